#include "tools/cli/machines.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

extern const cli_command cli_replay_command;

enum { KEY_WINDOW = CLI_OWN_KEY };

static bool has_stream(const rtr_trace *trace)
{
    const rtr_header *header = rtr_trace_header(trace);
    for (size_t i = 0; i < header->columns.count; i++)
        if (header->columns.items[i].clock)
            return true;
    return false;
}

/* A replay that is being recorded goes on past a desync, so that `diff` can show what became of it. */
static bool run_to_end(cli_call *call, rtr_replay *replay, uint64_t first, uint64_t last, rtr_writer *writer)
{
    rtr_progress progress = cli_progress("replaying frame");
    bool ok = call->at ? rtr_replay_seek(replay, first, writer, &call->error)
                       : rtr_replay_record(replay, writer, &call->error);
    while (ok && !rtr_replay_at_end(replay) && (writer || !rtr_replay_desync(replay))) {
        ok = rtr_replay_step(replay, &call->error);
        uint64_t next = ok ? rtr_session_next_frame(rtr_replay_session(replay)) : 0;
        if (ok && !progress.report(progress.user, next - first, last - first + 1))
            ok = rtr_fail(&call->error, RTR_ERROR_SYSTEM, "interrupted after frame %" PRIu64, next - 1);
    }
    cli_progress_end();
    return ok;
}

void cli_report_replay(const cli_call *call, const rtr_trace *trace, uint64_t first, uint64_t last,
                       const rtr_desync *desync)
{
    if (call->json)
        cli_print_json(json_pack("{s:b, s:I, s:I, s:o}", "ok", !desync, "from", (json_int_t)first, "to",
                                 (json_int_t)last, "desync", cli_desync_json(trace, desync)));
    else if (desync)
        cli_print_desync(trace, desync);
    else
        printf("frames %" PRIu64 " to %" PRIu64 " replay as recorded\n", first, last);
}

static int replay_trace(cli_call *call, rtr_trace *trace)
{
    uint64_t first = rtr_trace_first_frame(trace);
    rtr_writer *writer = NULL;
    rtr_replay *replay = NULL;
    call->bus = call->output && has_stream(trace);
    if ((call->at && !cli_frame(call, trace, &first)) || (call->output && !cli_create_writer(call, &writer)) ||
        !cli_open_replay(call, trace, &replay)) {
        rtr_writer_abandon(writer);
        return CLI_BAD;
    }
    bool ok = run_to_end(call, replay, first, rtr_trace_last_frame(trace), writer);
    rtr_desync desync = rtr_replay_desync(replay) ? *rtr_replay_desync(replay) : (rtr_desync){0};
    rtr_error later;
    ok &= rtr_replay_close(replay, ok ? &call->error : &later);
    ok &= !writer || rtr_writer_finish(writer, ok ? &call->error : &later);
    if (!ok)
        return CLI_BAD;
    cli_report_replay(call, trace, first, rtr_trace_last_frame(trace), desync.count ? &desync : NULL);
    return desync.count ? CLI_DIFFERENT : CLI_OK;
}

static error_t parse(int key, char *argument, struct argp_state *state)
{
    (void)argument;
    if (key != KEY_WINDOW)
        return ARGP_ERR_UNKNOWN;
    *(bool *)state->input = true;
    return 0;
}

static int hand_to_player(cli_call *call, char **argv)
{
    /* Parsing has cut each K=V in two, and the player parses them again. */
    for (size_t i = 0; i < call->options.count; i++)
        ((char *)call->options.items[i].value)[-1] = '=';
    return cli_finish(call, cli_run_sibling("play", argv));
}

static int run(int argc, char **argv)
{
    bool window = false;
    cli_call call = cli_parse(&cli_replay_command, argc, argv, &window);
    if (window)
        return hand_to_player(&call, argv);
    cli_guard_against_crash(&call);
    rtr_trace *trace = NULL;
    int status = cli_open_trace(&call, call.operands[0], &trace, &call.error) ? replay_trace(&call, trace) : CLI_BAD;
    rtr_trace_close(trace);
    return cli_finish(&call, status);
}

const cli_command cli_replay_command = {
    .name = "replay",
    .summary = "Run a trace's inputs again, checking every frame",
    .operands = "TRACE",
    .help = "--at starts from the nearest keyframe. -o records the replay, to its end even after a desync, for `diff`. "
            "A desync gives exit status 1.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON | CLI_OUTPUT | CLI_AT | CLI_MACHINE | CLI_CONTENT,
    .options =
        (const struct argp_option[]){{"window", KEY_WINDOW, NULL, 0, "Watch it, with the keys of `retrace play`", 0},
                                     {0}},
    .parse = parse,
    .run = run,
};
