#include "tools/cli/cli.h"
#include "trace/file/rtr_file.h"
#include "trace/formats/importers.h"
#include "trace/read/cpulog.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

extern const cli_command cli_import_command;

enum { KEY_SET = CLI_OWN_KEY };

static const cli_option options[] = {
    {"set", KEY_SET, "K=V", "A setting of the source's format; may be repeated"},
    {0},
};

static void parse(int key, char *argument, const cli_parser *parser)
{
    rtr_words *settings = parser->input;
    (void)key;
    if (!strchr(argument, '='))
        cli_refuse(parser, "--set takes KEY=VALUE, not '%s'", argument);
    cli_require_memory(parser, RTR_ARRAY_PUSH(*settings, argument));
}

/* The whole trace is made before any of it is saved, so a bad source leaves the output as it was. */
static bool read_source(cli_call *call, const rtr_words *settings, rtr_trace **trace)
{
    const char *source = call->operands[0];
    if (!rtr_file_exists(source) || rtr_file_has_magic(source) || rtr_path_has_extension(source, "rtr"))
        return cli_open_trace(call, source, trace, &call->error);
    return rtr_import(&(rtr_import_desc){source, *settings, RTR_EFFORT_SMALL, cli_warnings}, trace, &call->error);
}

/* A log's frames are not those of its game, so they would only mislead. */
static bool report(cli_call *call, rtr_trace *trace)
{
    if (!rtr_trace_has_cpulog(trace)) {
        printf("imported frames %" PRIu64 " to %" PRIu64 " into %s\n", rtr_trace_first_frame(trace),
               rtr_trace_last_frame(trace), call->output);
        return true;
    }
    rtr_cpulog log;
    bool ok = rtr_cpulog_open(trace, &log, &call->error);
    if (ok)
        printf("imported %" PRIu64 " instructions into %s\n", log.clock.end_tick - log.clock.first_tick, call->output);
    rtr_cpulog_close(&log);
    return ok;
}

static int run(int argc, char **argv)
{
    rtr_words settings = {0};
    cli_call call = cli_parse(&cli_import_command, argc, argv, &settings);
    rtr_trace *trace = NULL;
    bool ok = read_source(&call, &settings, &trace) && cli_save_trace(&call, trace);
    if (ok && call.json)
        cli_print_json(json_pack("{s:o, s:I, s:I}", "trace", rtr_json_string(call.output), "first_frame",
                                 (json_int_t)rtr_trace_first_frame(trace), "last_frame",
                                 (json_int_t)rtr_trace_last_frame(trace)));
    else if (ok)
        ok = report(&call, trace);
    rtr_trace_close(trace);
    free(settings.items);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_import_command = {
    .name = "import",
    .summary = "Make a trace from another tool's recording, or copy one",
    .operands = "SOURCE -o TRACE",
    .help = "SOURCE is a playtest scenario or its recording.txt, a CPU log, a DuckStation log with its frames, a "
            ".pspstate, or a trace. Copying an interrupted recording seals it.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON | CLI_OUTPUT,
    .options = options,
    .parse = parse,
    .run = run,
};
