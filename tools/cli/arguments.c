/* The options that commands share, and the end of a command. */
#include "tools/cli/cli.h"
#include "trace/base/os/threads.h"
#include "trace/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 1024, KEY_OPTION = 0x100, KEY_FIRST_ROW };

/* A row with a field sets it: a text if the option has an argument, and else a bool. It needs no key of its own. */
static const struct {
    unsigned needs;
    size_t field;
    struct argp_option option;
} shared_options[] = {
#define FIELD(name) offsetof(cli_call, name)
    {0, FIELD(store_path), {"store", .arg = "DIR", .doc = "The store (default: $RETRACE_STORE, else ./.retrace)"}},
    {CLI_JSON, FIELD(json), {"json", .doc = "Report as JSON"}},
    {CLI_OUTPUT, FIELD(output), {"output", 'o', "OUTPUT", .doc = "Where to write"}},
    {CLI_FORCE, FIELD(force), {"force", .doc = "Replace a file that is in the way, unless it is an input"}},
    {CLI_AT, FIELD(at), {"at", .arg = "WHEN", .doc = "A frame number or a marker"}},
    {CLI_SPAN, FIELD(from), {"from", .arg = "WHEN", .doc = "The first frame (default: the trace's)"}},
    {CLI_SPAN, FIELD(to), {"to", .arg = "WHEN", .doc = "The last frame (default: the trace's)"}},
    {CLI_MACHINE, FIELD(core), {"core", .arg = "NAME|PATH", .doc = "6502, nes, psp, or a libretro core"}},
    {CLI_MACHINE, 0, {"option", KEY_OPTION, "K=V", .doc = "An option of the core; may be repeated"}},
    {CLI_MACHINE, FIELD(system_dir), {"system-dir", .arg = "DIR", .doc = "The folder of the core's firmware"}},
    {CLI_CONTENT,
     FIELD(content),
     {"content", .arg = "FILE", .doc = "The game or program (default: found by its hash)"}},
    {CLI_CONTENT,
     FIELD(other_content),
     {"other-content", .doc = "Allow content with another hash, such as a rebuilt ROM"}},
    {CLI_CONTENT,
     FIELD(other_savestates),
     {"other-savestates", .doc = "With --other-content, let a rebuilt cartridge load the trace's savestates"}},
    {CLI_SYMBOLS,
     FIELD(symbols),
     {"symbols", .arg = "FILE", .doc = "The build's symbols (default: beside the content)"}},
    {CLI_ASSUME_ZERO, FIELD(assume_zero), {"assume-zero", .doc = "Read memory that was not recorded as 0"}},
    {CLI_JOBS, 0, {"jobs", 'j', "N", .doc = "Run this many at once (default: the number of processors)"}},
#undef FIELD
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

static int key_of(size_t row)
{
    return shared_options[row].option.key ? shared_options[row].option.key : KEY_FIRST_ROW + (int)row;
}

static error_t set_field(cli_call *call, int key, const char *argument)
{
    for (size_t row = 0; row < RTR_COUNT(shared_options); row++) {
        if (key_of(row) != key)
            continue;
        void *field = (char *)call + shared_options[row].field;
        if (argument)
            *(const char **)field = argument;
        else
            *(bool *)field = true;
        return 0;
    }
    return ARGP_ERR_UNKNOWN;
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
        return set_field(call, key, argument);
    }
}

cli_call cli_parse(const cli_command *command, int argc, char **argv, void *own_options)
{
    cli_call call = {.shared = command->shared, .jobs = rtr_processor_count(), .store_path = rtr_store_default_path()};
    struct argp_option options[RTR_COUNT(shared_options) + 1] = {0};
    for (size_t row = 0, count = 0; row < RTR_COUNT(shared_options); row++) {
        if (shared_options[row].needs & ~command->shared)
            continue;
        options[count] = shared_options[row].option;
        options[count++].key = key_of(row);
    }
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
    if (call->error.code == RTR_ERROR_EXISTS && call->shared & CLI_FORCE && !call->force)
        return "; --force replaces it";
    if (call->error.code == RTR_ERROR_UNRECORDED && call->shared & CLI_ASSUME_ZERO)
        return "; --assume-zero reads it as 0";
    if (call->error.code == RTR_ERROR_NO_CONTENT)
        return "; name it with --content";
    if (call->error.code == RTR_ERROR_NO_BUS)
        return "; record it with --bus";
    if (call->error.code == RTR_ERROR_NO_CORE)
        return "; install one, or give its name or path with --core";
    if (call->error.code == RTR_ERROR_NO_FIRMWARE)
        return "; give --system-dir a folder that has it under that name, in lower case";
    if (call->error.code == RTR_ERROR_OTHER_CONTENT)
        return "; --other-content allows a rebuilt one";
    if (call->error.code == RTR_ERROR_OTHER_STATE)
        return "; if you know that the game keeps its data at the same addresses, --other-savestates allows it";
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
    free(call->options.items);
    return status;
}
