#include "trace/file/salvage.h"

#include "tools/cli/cli.h"

#include <inttypes.h>
#include <string.h>

extern const cli_command cli_salvage_command;

static int run(int argc, char **argv)
{
    cli_call call = cli_parse(&cli_salvage_command, argc, argv, NULL);
    json_t *steps = json_array();
    rtr_trace *trace = NULL;
    bool ok = rtr_trace_salvage(call.operands[0], (rtr_warnings){cli_warn_and_list, steps}, &trace, &call.error) &&
              cli_save_trace(&call, trace);
    if (ok && call.json)
        cli_print_json(json_pack("{s:I, s:I, s:O}", "first_frame", (json_int_t)rtr_trace_first_frame(trace),
                                 "last_frame", (json_int_t)rtr_trace_last_frame(trace), "damage", steps));
    else if (ok)
        printf("saved frames %" PRIu64 " to %" PRIu64 " in %s\n", rtr_trace_first_frame(trace),
               rtr_trace_last_frame(trace), call.output);
    json_decref(steps);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_salvage_command = {
    .name = "salvage",
    .summary = "Save what is intact of a damaged or interrupted .rtr file",
    .operands = "FILE -o TRACE",
    .help = "A single flipped bit is mended. Otherwise the result ends before the first damage that matters, and what "
            "was lost is listed.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON | CLI_OUTPUT,
    .run = run,
};
