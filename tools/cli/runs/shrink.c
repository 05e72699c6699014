#include "tools/checks/shrink/shrink.h"

#include "tools/cli/formats.h"
#include "tools/cli/machines.h"
#include "trace/base/os/program.h"
#include "trace/base/os/streams.h"

#include <stdlib.h>
#include <string.h>

extern const cli_command cli_shrink_command;
extern const cli_exporter cli_script_exporter;

enum { KEY_TEST = CLI_OWN_KEY, KEY_ONLY, KEY_SCRIPT };

/* Between reports: on a terminal, and in a log. */
#define REDRAW_SECONDS 0.2
#define LOG_SECONDS 10.0

typedef struct shrink_options {
    const char *test;
    const char *only;
    const char *script;
} shrink_options;

static double last_report;

static void parse(int key, char *argument, const cli_parser *parser)
{
    shrink_options *own = parser->input;
    if (key == KEY_TEST)
        own->test = argument;
    else if (key == KEY_ONLY)
        own->only = argument;
    else if (key == KEY_SCRIPT)
        own->script = argument;
}

static void check_options(const cli_parser *parser)
{
    const shrink_options *own = parser->input;
    if (own->only && !own->test)
        cli_refuse(parser, "--only needs --test");
}

static void put_size(FILE *out, shrink_size size)
{
    fprintf(out, "%zu press%s in %zu frame%s", size.presses, size.presses == 1 ? "" : "es", size.frames,
            size.frames == 1 ? "" : "s");
}

static void show_progress(const shrink_result *so_far)
{
    bool on_terminal = rtr_stream_is_terminal(stderr);
    if (rtr_now() - last_report < (on_terminal ? REDRAW_SECONDS : LOG_SECONDS))
        return;
    last_report = rtr_now();
    fprintf(stderr, "%sdown to ", on_terminal ? "\r" : "");
    put_size(stderr, so_far->after);
    fprintf(stderr, " after %zu trials%s", so_far->trials, on_terminal ? "; Ctrl-C keeps that\033[K" : "\n");
}

/* Beside the trace, or for one in the store, in this folder. */
static char *name_script(const char *output)
{
    const char *name = rtr_name_is_file(output) ? output : rtr_path_name(output);
    size_t stem = strlen(name) - (rtr_path_has_extension(name, "rtr") ? strlen(".rtr") : 0);
    return rtr_format("%.*s.pad", (int)stem, name);
}

/* A search may take long, so what is in the way is refused first. */
static bool check_outputs(cli_call *call, const char *script)
{
    if (strcmp(call->output, script) == 0)
        return rtr_fail(&call->error, RTR_ERROR_INVALID, "%s: the trace and the script need a name each", script);
    if (!rtr_output_check(script, call->force, &call->error))
        return false;
    if (rtr_name_is_file(call->output))
        return rtr_output_check(call->output, call->force, &call->error);
    rtr_trace *existing;
    if (call->force || !rtr_named_open(call->store_path, call->output, (rtr_warnings){0}, &existing, &(rtr_error){0}))
        return true;
    rtr_trace_close(existing);
    return rtr_fail_exists(&call->error, call->output);
}

/* No script can load a state or change settings, and the trace is then the whole result. */
static bool write_script(cli_call *call, rtr_trace *trace, const char **script)
{
    cli_call export = {.output = *script, .force = call->force};
    if (cli_script_exporter.write(&export, trace))
        return true;
    call->error = export.error;
    if (export.error.code != RTR_ERROR_UNSUPPORTED)
        return false;
    rtr_warn(cli_warnings, "there is no script: the failure needs a state to be loaded or settings to change");
    *script = NULL;
    return true;
}

static json_t *size_json(shrink_size size)
{
    return json_pack("{s:I, s:I}", "frames", (json_int_t)size.frames, "presses", (json_int_t)size.presses);
}

static void report(const cli_call *call, const shrink_result *result, const char *script)
{
    if (call->json) {
        cli_print_json(json_pack("{s:o, s:o, s:o, s:o, s:b, s:I, s:I}", "before", size_json(result->before), "after",
                                 size_json(result->after), "failure", rtr_json_string((char *)result->failure.data),
                                 "script", rtr_json_string(script), "interrupted", result->was_interrupted, "trials",
                                 (json_int_t)result->trials, "frames_run", (json_int_t)result->frames_run));
        return;
    }
    put_size(stdout, result->before);
    printf(" shrank to ");
    put_size(stdout, result->after);
    printf(", in %zu trials\n", result->trials);
    if (result->was_interrupted)
        puts("it was interrupted, so shrinking the result may take out more");
    printf("\n%s\n", result->failure.data);
    if (!result->after.presses)
        puts("it fails with nothing pressed; if that is not the bug, also assert what the player must have done");
    printf("saved %s%s%s\n", call->output, script ? " and " : "", script ? script : "");
}

static bool shrink(cli_call *call, const shrink_options *own, const char *script)
{
    shrink_desc desc = {.place = {call->operands[0], call->store_path},
                        .replay = cli_replay_desc(call),
                        .test = own->test,
                        .only = own->only,
                        .symbols = call->symbols,
                        .assume_zero = call->assume_zero,
                        .jobs = call->jobs,
                        .report = show_progress};
    /* Only the workers read these. */
    const char *const inputs[] = {own->test, call->content, call->core, call->symbols};
    for (size_t i = 0; i < RTR_COUNT(inputs); i++)
        if (inputs[i])
            rtr_input_note(inputs[i], NULL);
    /* They are those of the build that is run, which need not be the trace's. */
    call->symbols = NULL;
    rtr_interrupts_catch();
    last_report = rtr_now();
    rtr_trace *trace = NULL;
    shrink_result result = {0};
    bool ok = cli_open_trace(call, call->operands[0], &trace, &call->error) && check_outputs(call, script) &&
              shrink_run(trace, &desc, &result, &call->error);
    if (rtr_stream_is_terminal(stderr))
        fputs("\r\033[K", stderr);
    ok = ok && cli_save_trace(call, result.trace) && write_script(call, result.trace, &script);
    if (ok)
        report(call, &result, script);
    shrink_result_free(&result);
    rtr_trace_close(trace);
    return ok;
}

static int run(int argc, char **argv)
{
    shrink_options own = {0};
    cli_call call = cli_parse(&cli_shrink_command, argc, argv, &own);
    if (!call.output) {
        rtr_fail(&call.error, RTR_ERROR_INVALID, "-o TRACE is needed: a .rtr file, or a name in the store");
        return cli_finish(&call, CLI_BAD);
    }
    char *script = own.script ? strdup(own.script) : name_script(call.output);
    bool ok = script ? shrink(&call, &own, script) : rtr_fail_memory(&call.error);
    free(script);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_shrink_command = {
    .name = "shrink",
    .summary = "Take presses and waits out of a recording, as long as it still fails",
    .operands = "TRACE [--test FILE] -o TRACE",
    .help = "The result fails in the same way: on the file's first failing assertion, or without --test, with the same "
            "fault. It comes with a pad script. Ctrl-C saves the best so far.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_SYMBOLS | CLI_JSON | CLI_OUTPUT | CLI_MACHINE | CLI_CONTENT | CLI_JOBS | CLI_ASSUME_ZERO,
    .options =
        (const cli_option[]){
            {"test", KEY_TEST, "FILE", "The assertions that fail"},
            {"only", KEY_ONLY, "TEXT", "Use the tests with this in their name"},
            {"script", KEY_SCRIPT, "FILE", "Write the pad script here (default: as -o, ending in .pad)"},
            {0},
        },
    .parse = parse,
    .check = check_options,
    .run = run,
};
