/* `replay --window`: a replay at the game's own speed, checked as any other. */
#include "engine/pad/columns.h"
#include "tools/cli/machines.h"
#include "tools/player/player.h"

#include <inttypes.h>

extern const cli_command cli_replay_command;

enum { JUMP_FRAMES = 300, MARKER_GRACE_FRAMES = 60 };

typedef struct watch_state {
    player_state player;
    rtr_trace *trace;
    rtr_replay *replay;
    rtr_pad_reader *pads;
    uint64_t since; /* where the last jump landed: every frame from there on has been checked */
    uint64_t frame;
    rtr_desync desync; /* the first, which a jump would make the replay forget */
} watch_state;

static bool present(watch_state *watch, rtr_error *error)
{
    rtr_session *session = rtr_replay_session(watch->replay);
    watch->frame = rtr_session_next_frame(session) - 1;
    uint64_t marked;
    const char *name;
    for (size_t i = 0; (name = rtr_trace_marker_at(watch->trace, i, &marked)) && marked <= watch->frame; i++)
        if (marked == watch->frame)
            player_note(&watch->player, "%s", name);
    if (rtr_replay_desync(watch->replay) && !watch->desync.count) {
        watch->desync = *rtr_replay_desync(watch->replay);
        player_note(&watch->player, "desync at frame %" PRIu64, watch->desync.frame);
    }
    rtr_input input;
    return rtr_pad_reader_at(watch->pads, watch->frame, &input, error) &&
           player_present(&watch->player, rtr_session_machine(session), watch->frame, &input, error);
}

static bool jump(watch_state *watch, uint64_t frame, rtr_error *error)
{
    watch->since = RTR_MIN(RTR_MAX(frame, rtr_trace_first_frame(watch->trace)), rtr_trace_last_frame(watch->trace));
    return rtr_replay_seek(watch->replay, watch->since, NULL, error) && present(watch, error);
}

static uint64_t frames_back(const watch_state *watch, uint64_t count)
{
    return watch->frame - RTR_MIN(count, watch->frame);
}

/* While it runs, a marker that has only just gone by is passed over, or no key press could get behind it. */
static uint64_t previous_marker(const watch_state *watch)
{
    uint64_t before = frames_back(watch, watch->player.paused ? 0 : MARKER_GRACE_FRAMES);
    uint64_t found = 0;
    uint64_t marked;
    for (size_t i = 0; rtr_trace_marker_at(watch->trace, i, &marked) && marked < before; i++)
        found = marked;
    return found;
}

static bool jump_to_next_marker(watch_state *watch, rtr_error *error)
{
    uint64_t marked;
    for (size_t i = 0; rtr_trace_marker_at(watch->trace, i, &marked); i++)
        if (marked > watch->frame)
            return jump(watch, marked, error);
    player_note(&watch->player, "no later marker");
    return true;
}

static bool obey(watch_state *watch, player_action action, rtr_error *error)
{
    switch (action) {
    case PLAYER_STEP:
        if (!rtr_replay_at_end(watch->replay))
            return rtr_replay_step(watch->replay, error) && present(watch, error);
        player_note(&watch->player, "the end");
        return true;
    case PLAYER_STEP_BACK:
        return jump(watch, frames_back(watch, 1), error);
    case PLAYER_JUMP_BACK:
        return jump(watch, frames_back(watch, JUMP_FRAMES), error);
    case PLAYER_JUMP_ON:
        return jump(watch, watch->frame + JUMP_FRAMES, error);
    case PLAYER_PREVIOUS_MARKER:
        return jump(watch, previous_marker(watch), error);
    case PLAYER_NEXT_MARKER:
        return jump_to_next_marker(watch, error);
    case PLAYER_RESTART:
        return jump(watch, 0, error);
    default:
        return true;
    }
}

static bool run_window(watch_state *watch, uint64_t first, rtr_error *error)
{
    bool ok = jump(watch, first, error);
    while (ok && (watch->player.paused || !(watch->desync.count || rtr_replay_at_end(watch->replay)))) {
        player_action action = player_next(&watch->player);
        if (action == PLAYER_QUIT)
            break;
        ok = obey(watch, action, error);
    }
    return ok;
}

static bool watch_trace(cli_call *call, watch_state *watch)
{
    rtr_error *error = &call->error;
    if (call->output)
        return rtr_fail(error, RTR_ERROR_INVALID,
                        "--window cannot be used with -o; `play --from` branches from a trace");
    if (!cli_open_trace(call, call->operands[0], &watch->trace, error))
        return false;
    uint64_t first = rtr_trace_first_frame(watch->trace);
    return (!call->at || cli_frame(call, watch->trace, &first)) &&
           cli_open_replay(call, watch->trace, &watch->replay) &&
           rtr_pad_reader_open(watch->trace, &watch->pads, error) &&
           player_open(&watch->player, rtr_path_name(call->operands[0]), error) && run_window(watch, first, error);
}

int player_watch(int argc, char **argv)
{
    bool window;
    cli_call call = cli_parse(&cli_replay_command, argc, argv, &window);
    cli_guard_against_crash(&call);
    watch_state watch = {0};
    bool ok = watch_trace(&call, &watch);
    player_close(&watch.player);
    rtr_pad_reader_close(watch.pads);
    rtr_error later;
    ok &= rtr_replay_close(watch.replay, ok ? &call.error : &later);
    if (ok)
        cli_report_replay(&call, watch.trace, watch.since, watch.frame, watch.desync.count ? &watch.desync : NULL);
    rtr_trace_close(watch.trace);
    return cli_finish(&call, !ok ? CLI_BAD : watch.desync.count ? CLI_DIFFERENT : CLI_OK);
}
