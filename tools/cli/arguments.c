/* The options that commands share, and the end of a command. */
#include "tools/cli/cli.h"
#include "trace/base/text.h"
#include "trace/store/store.h"

#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    KEY_STORE = 0x100,
    KEY_JSON,
    KEY_FORCE,
    KEY_AT,
    KEY_FROM,
    KEY_TO,
    KEY_CORE,
    KEY_OPTION,
    KEY_SYSTEM_DIR,
    KEY_CONTENT,
    KEY_OTHER_CONTENT,
    KEY_ASSUME_ZERO
};
enum { MAX_JOBS = 1024 };

static const struct {
    unsigned needs;
    struct argp_option option;
} shared_options[] = {
    {0, {"store", KEY_STORE, "DIR", 0, "The store (default: $RETRACE_STORE, else ./.retrace)", 0}},
    {CLI_JSON, {"json", KEY_JSON, NULL, 0, "Report as JSON", 0}},
    {CLI_OUTPUT, {"output", 'o', "OUTPUT", 0, "Where to write", 0}},
    {CLI_FORCE, {"force", KEY_FORCE, NULL, 0, "Replace a file that is in the way, unless it is an input", 0}},
    {CLI_AT, {"at", KEY_AT, "WHEN", 0, "A frame number or a marker", 0}},
    {CLI_SPAN, {"from", KEY_FROM, "WHEN", 0, "The first frame (default: the trace's)", 0}},
    {CLI_SPAN, {"to", KEY_TO, "WHEN", 0, "The last frame (default: the trace's)", 0}},
    {CLI_MACHINE, {"core", KEY_CORE, "NAME|PATH", 0, "6502, psp, or a libretro core", 0}},
    {CLI_MACHINE, {"option", KEY_OPTION, "K=V", 0, "An option of the core; may be repeated", 0}},
    {CLI_MACHINE, {"system-dir", KEY_SYSTEM_DIR, "DIR", 0, "The folder of the core's firmware", 0}},
    {CLI_CONTENT, {"content", KEY_CONTENT, "FILE", 0, "The game or program (default: found by its hash)", 0}},
    {CLI_CONTENT,
     {"other-content", KEY_OTHER_CONTENT, NULL, 0, "Allow content with another hash, such as a rebuilt ROM", 0}},
    {CLI_ASSUME_ZERO, {"assume-zero", KEY_ASSUME_ZERO, NULL, 0, "Read memory that was not recorded as 0", 0}},
    {CLI_JOBS, {"jobs", 'j', "N", 0, "Run this many at once (default: the number of processors)", 0}},
};

typedef struct parsing {
    const cli_command *command;
    cli_call *call;
    void *own_options;
} parsing;

uint64_t cli_number(struct argp_state *state, const char *option, const char *text, uint64_t least, uint64_t most)
{
    uint64_t number = 0;
    if (!rtr_text_to_u64(text, &number) || number < least || number > most)
        argp_error(state, "%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'", option, least, most, text);
    return number;
}

static void add_core_option(struct argp_state *state, cli_call *call, char *text)
{
    char *equals = strchr(text, '=');
    if (!equals || equals == text) {
        argp_error(state, "--option takes KEY=VALUE, not '%s'", text);
        return;
    }
    *equals = 0;
    if (!RTR_ARRAY_PUSH(call->options, (rtr_option){text, equals + 1}))
        argp_failure(state, CLI_BAD, ENOMEM, "--option");
}

static const char **text_option(cli_call *call, int key)
{
    switch (key) {
    case KEY_STORE:
        return &call->store_path;
    case 'o':
        return &call->output;
    case KEY_AT:
        return &call->at;
    case KEY_FROM:
        return &call->from;
    case KEY_TO:
        return &call->to;
    case KEY_CORE:
        return &call->core;
    case KEY_SYSTEM_DIR:
        return &call->system_dir;
    case KEY_CONTENT:
        return &call->content;
    default:
        return NULL;
    }
}

static error_t parse_shared(int key, char *argument, struct argp_state *state)
{
    const parsing *context = state->input;
    const cli_command *command = context->command;
    cli_call *call = context->call;
    switch (key) {
    case ARGP_KEY_INIT:
        if (command->parse)
            state->child_inputs[0] = context->own_options;
        return 0;
    case KEY_JSON:
        call->json = true;
        return 0;
    case KEY_FORCE:
        call->force = true;
        return 0;
    case KEY_OTHER_CONTENT:
        call->other_content = true;
        return 0;
    case KEY_ASSUME_ZERO:
        call->assume_zero = true;
        return 0;
    case KEY_OPTION:
        add_core_option(state, call, argument);
        return 0;
    case 'j':
        call->jobs = (unsigned)cli_number(state, "--jobs", argument, 1, MAX_JOBS);
        return 0;
    case ARGP_KEY_ARGS:
        call->operands = state->argv + state->next;
        call->operand_count = state->argc - state->next;
        return 0;
    case ARGP_KEY_END:
        if (call->operand_count < command->least_operands)
            argp_error(state, "expected %s", command->operands);
        if (call->operand_count > command->most_operands)
            argp_error(state, "'%s' is one argument too many", call->operands[command->most_operands]);
        return 0;
    default:
        if (!text_option(call, key))
            return ARGP_ERR_UNKNOWN;
        *text_option(call, key) = argument;
        return 0;
    }
}

cli_call cli_parse(const cli_command *command, int argc, char **argv, void *own_options)
{
    /* A parent that ignores this signal would leave no children to wait for. */
    signal(SIGCHLD, SIG_DFL);
    cpu_set_t processors;
    cli_call call = {
        .jobs = sched_getaffinity(0, sizeof processors, &processors) == 0 ? (unsigned)CPU_COUNT(&processors) : 1,
        .store_path = rtr_store_default_path(),
        .takes_force = command->shared & CLI_FORCE,
        .takes_assume_zero = command->shared & CLI_ASSUME_ZERO};
    struct argp_option options[RTR_COUNT(shared_options) + 1] = {0};
    for (size_t i = 0, count = 0; i < RTR_COUNT(shared_options); i++)
        if (!(shared_options[i].needs & ~command->shared))
            options[count++] = shared_options[i].option;
    struct argp own = {.options = command->options, .parser = command->parse};
    struct argp_child children[] = {{.argp = &own}, {0}};
    char *help = rtr_format("%s.\v%s", command->summary, command->help ? command->help : "");
    struct argp parser = {.options = options,
                          .parser = parse_shared,
                          .args_doc = command->operands,
                          .doc = help,
                          .children = command->parse ? children : NULL};
    argp_err_exit_status = CLI_BAD;
    if (argp_parse(&parser, argc, argv, 0, NULL, &(parsing){command, &call, own_options}) != 0)
        exit(CLI_BAD);
    free(help);
    for (int i = 0; i < call.operand_count; i++)
        rtr_input_note(call.operands[i], NULL);
    rtr_input_note(call.content, NULL);
    return call;
}

/* A library's message names no flag, so the one that helps is added here. */
static const char *advice(const cli_call *call)
{
    if (call->error.code == RTR_ERROR_EXISTS && call->takes_force && !call->force)
        return "; --force replaces it";
    if (call->error.code == RTR_ERROR_UNRECORDED && call->takes_assume_zero)
        return "; --assume-zero reads it as 0";
    if (call->error.code == RTR_ERROR_NO_CONTENT)
        return "; name it with --content";
    if (call->error.code == RTR_ERROR_OTHER_CONTENT)
        return "; --other-content allows a rebuilt one";
    if (call->error.code == RTR_ERROR_OTHER_STATE)
        return "; if the builds keep their data at the same addresses, --other-savestates loads it all the same";
    return "";
}

int cli_finish(cli_call *call, int status)
{
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != CLI_BAD) {
        rtr_fail_errno(&call->error, "standard output");
        status = CLI_BAD;
    }
    if (status == CLI_BAD && *call->error.message)
        fprintf(stderr, "retrace: %s%s\n", call->error.message, advice(call));
    rtr_store_close(call->store);
    free(call->options.items);
    return status;
}

bool cli_frame(cli_call *call, const rtr_trace *trace, uint64_t *frame)
{
    *frame = rtr_trace_last_frame(trace);
    return !call->at || rtr_trace_resolve(trace, call->at, frame, &call->error);
}

bool cli_span(cli_call *call, const rtr_trace *trace, uint64_t *from, uint64_t *to)
{
    *from = rtr_trace_first_frame(trace);
    *to = rtr_trace_last_frame(trace);
    return (!call->from || rtr_trace_resolve(trace, call->from, from, &call->error)) &&
           (!call->to || rtr_trace_resolve(trace, call->to, to, &call->error)) &&
           (*from <= *to ||
            rtr_fail(&call->error, RTR_ERROR_INVALID,
                     "--from is frame %" PRIu64 ", which comes after --to, frame %" PRIu64, *from, *to));
}

double cli_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
