#include "tools/cli/cli.h"
#include "trace/query/summary.h"

#include <inttypes.h>
#include <string.h>

extern const cli_command cli_check_command;

static int run(int argc, char **argv)
{
    cli_call call = cli_parse(&cli_check_command, argc, argv, NULL);
    json_t *damage = json_array();
    rtr_trace *trace = NULL;
    bool ok = cli_open_trace(&call, call.operands[0], &trace, &call.error) &&
              rtr_trace_check(trace, (rtr_warnings){cli_warn_and_list, damage}, &call.error);
    if (!ok && !trace)
        json_array_append_new(damage, rtr_json_string(call.error.message));
    if (call.json)
        cli_print_json(json_pack("{s:b, s:O}", "ok", ok, "damage", damage));
    else if (ok)
        printf("%s: frames %" PRIu64 " to %" PRIu64 " are intact (%s)\n", call.operands[0],
               rtr_trace_first_frame(trace), rtr_trace_last_frame(trace),
               rtr_trace_state_name(rtr_trace_get_state(trace)));
    json_decref(damage);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_check_command = {
    .name = "check",
    .summary = "Verify every checksum of a trace",
    .operands = "TRACE",
    .help = "Damage gives exit status 2, with the column, addresses and frames of each damaged chunk.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON,
    .run = run,
};
