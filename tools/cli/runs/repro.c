/* The commands that make a trace small and safe to share. */
#include "replay/repro.h"

#include "tools/cli/machines.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

extern const cli_command cli_cut_command;
extern const cli_command cli_strip_command;

/* Without the content there is no state at `from`, and the cut begins at the keyframe before it. */
static bool find_state(cli_call *call, rtr_trace *trace, uint64_t *from, rtr_buffer *state)
{
    uint64_t start;
    if (!rtr_repro_find_start(trace, *from, &start, &call->error))
        return false;
    if (start == *from)
        return true;
    rtr_replay_desc desc = cli_replay_desc(call);
    if (rtr_snapshot_state(trace, &desc, *from, state, &call->error))
        return true;
    if (call->content || (call->error.code != RTR_ERROR_NO_CONTENT && call->error.code != RTR_ERROR_NOT_FOUND))
        return false;
    rtr_warn(cli_warnings, "%s; so the cut begins at frame %" PRIu64, call->error.message, start);
    *from = start;
    state->size = 0;
    return true;
}

static bool cut(cli_call *call, rtr_trace *trace, uint64_t *from, uint64_t to, rtr_writer *writer)
{
    const rtr_header *header = rtr_trace_header(trace);
    for (rtr_column i = 0; i < header->columns.count; i++)
        if (header->columns.items[i].clock && header->columns.items[i].stream == i)
            rtr_warn(cli_warnings, "the cut leaves out '%s' and the other columns timed in %ss",
                     header->columns.items[i].name, header->columns.items[i].clock);
    rtr_buffer state = {0};
    bool ok = find_state(call, trace, from, &state) &&
              rtr_repro_cut(trace, *from, to, state.size ? &state : NULL, writer, &call->error);
    rtr_buffer_free(&state);
    return ok;
}

static bool strip(cli_call *call, rtr_trace *trace, uint64_t *from, uint64_t to, rtr_writer *writer)
{
    return (*from == rtr_trace_first_frame(trace) ||
            rtr_fail(&call->error, RTR_ERROR_INVALID, "a stripped trace has no savestates, so it takes no --from")) &&
           rtr_repro_strip(trace, to, writer, &call->error);
}

/* The result is made in memory, so that a failure replaces nothing and -o may name the trace itself. */
static int run(const cli_command *command, int argc, char **argv)
{
    cli_call call = cli_parse(command, argc, argv, NULL);
    cli_guard_against_crash(&call);
    rtr_trace *trace = NULL;
    rtr_trace *made = NULL;
    rtr_writer *writer = NULL;
    uint64_t from;
    uint64_t to;
    bool ok = cli_open_trace(&call, call.operands[0], &trace, &call.error) && cli_span(&call, trace, &from, &to) &&
              rtr_writer_create_memory(call.operands[0], RTR_EFFORT_SMALL, &writer, &call.error) &&
              (command == &cli_cut_command ? cut : strip)(&call, trace, &from, to, writer);
    if (!ok)
        rtr_writer_abandon(writer);
    ok = ok && rtr_writer_finish_memory(writer, &made, &call.error) && cli_save_trace(&call, made);
    if (ok && call.json)
        cli_print_json(json_pack("{s:I, s:I}", "first_frame", (json_int_t)from, "last_frame", (json_int_t)to));
    else if (ok)
        printf("saved frames %" PRIu64 " to %" PRIu64 " in %s\n", from, to, call.output);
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
    .help = "The result begins with a savestate, which takes the content to make. Without the content it begins at the "
            "keyframe before --from.",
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
