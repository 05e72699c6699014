/* The commands that make a trace small and safe to share. */
#include "replay/repro.h"

#include "tools/cli/machines.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

extern const cli_command cli_cut_command;
extern const cli_command cli_strip_command;

static bool cut(cli_call *call, rtr_trace *trace, uint64_t from, uint64_t to, rtr_trace **made)
{
    rtr_replay_desc desc = cli_replay_desc(call);
    desc.progress = cli_progress("replaying frame");
    bool ok = rtr_repro_cut(trace, &desc, from, to, made, &call->error);
    cli_progress_end();
    return ok;
}

static bool strip(cli_call *call, rtr_trace *trace, uint64_t from, uint64_t to, rtr_trace **made)
{
    if (from != rtr_trace_first_frame(trace))
        return rtr_fail(&call->error, RTR_ERROR_INVALID, "a stripped trace has no savestates, so it takes no --from");
    return rtr_repro_strip(trace, to, cli_warnings, made, &call->error);
}

/* The result is made in memory, so that a failure replaces nothing. */
static int run(const cli_command *command, int argc, char **argv)
{
    cli_call call = cli_parse(command, argc, argv, NULL);
    cli_guard_against_crash(&call);
    rtr_trace *trace = NULL;
    rtr_trace *made = NULL;
    uint64_t from;
    uint64_t to;
    bool ok = cli_open_trace(&call, call.operands[0], &trace, &call.error) && cli_span(&call, trace, &from, &to) &&
              (command == &cli_cut_command ? cut : strip)(&call, trace, from, to, &made) && cli_save_trace(&call, made);
    if (ok && call.json)
        cli_print_json(json_pack("{s:I, s:I}", "first_frame", (json_int_t)rtr_trace_first_frame(made), "last_frame",
                                 (json_int_t)to));
    else if (ok)
        printf("saved frames %" PRIu64 " to %" PRIu64 " in %s\n", rtr_trace_first_frame(made), to, call.output);
    rtr_trace_close(made);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

static int run_cut(int argc, char **argv)
{
    return run(&cli_cut_command, argc, argv);
}

static int run_strip(int argc, char **argv)
{
    return run(&cli_strip_command, argc, argv);
}

const cli_command cli_cut_command = {
    .name = "cut",
    .summary = "Keep a span of a trace that still replays by itself",
    .operands = "TRACE [--from WHEN] [--to WHEN] -o TRACE",
    .help =
        "The result begins with a savestate, and is replayed to prove it. Both take the content; without it, the cut "
        "begins at the keyframe before --from.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON | CLI_OUTPUT | CLI_SPAN | CLI_MACHINE | CLI_CONTENT,
    .run = run_cut,
};

const cli_command cli_strip_command = {
    .name = "strip",
    .summary = "Keep only a trace's inputs and check values, with no game memory",
    .operands = "TRACE [--to WHEN] -o TRACE",
    .help = "A replay of the result still checks every frame, and `replay -o` makes a whole trace of it again.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON | CLI_OUTPUT | CLI_SPAN,
    .run = run_strip,
};
