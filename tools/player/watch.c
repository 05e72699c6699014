/* `replay --window`: a replay at the game's own speed, checked as any other. */
#include "engine/pad/columns.h"
#include "tools/player/player.h"
#include "trace/base/file.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

enum { JUMP_FRAMES = 300, MARKER_GRACE_FRAMES = 60 };

typedef struct watch_state {
    player_state player;
    rtr_trace *trace;
    rtr_replay *replay;
    rtr_pad_reader *pads;
    rtr_check_result seen;
} watch_state;

static bool present(watch_state *watch, rtr_error *error)
{
    rtr_session *session = rtr_replay_session(watch->replay);
    watch->seen.last = rtr_session_next_frame(session) - 1;
    uint64_t marked;
    const char *name;
    for (size_t i = 0; (name = rtr_trace_marker_at(watch->trace, i, &marked)) && marked <= watch->seen.last; i++)
        if (marked == watch->seen.last)
            player_note(&watch->player, "%s", name);
    if (rtr_replay_desync(watch->replay) && !watch->seen.desync.count) {
        watch->seen.desync = *rtr_replay_desync(watch->replay);
        player_note(&watch->player, "desync at frame %" PRIu64, watch->seen.desync.frame);
    }
    rtr_input input;
    return rtr_pad_reader_at(watch->pads, watch->seen.last, &input, error) &&
           player_present(&watch->player, rtr_session_machine(session), watch->seen.last, &input, error);
}

static bool jump(watch_state *watch, uint64_t frame, rtr_error *error)
{
    watch->seen.first =
        RTR_MIN(RTR_MAX(frame, rtr_trace_first_frame(watch->trace)), rtr_trace_last_frame(watch->trace));
    return rtr_replay_seek(watch->replay, watch->seen.first, NULL, error) && present(watch, error);
}

static uint64_t frames_back(const watch_state *watch, uint64_t count)
{
    return watch->seen.last - RTR_MIN(count, watch->seen.last);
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
        if (marked > watch->seen.last)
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
        return jump(watch, watch->seen.last + JUMP_FRAMES, error);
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
    while (ok && (watch->player.paused || !(watch->seen.desync.count || rtr_replay_at_end(watch->replay)))) {
        player_action action = player_next(&watch->player);
        if (action == PLAYER_QUIT)
            break;
        ok = obey(watch, action, error);
    }
    return ok;
}

bool player_watch(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t first, rtr_check_result *watched,
                  rtr_error *error)
{
    watch_state watch = {.player.warnings = desc->machine.warnings, .trace = trace};
    bool ok = rtr_replay_open(trace, desc, &watch.replay, error) && rtr_pad_reader_open(trace, &watch.pads, error) &&
              player_open(&watch.player, rtr_path_name(rtr_trace_name(trace)), error) &&
              run_window(&watch, first, error) && rtr_check_conclude(trace, watch.replay, &watch.seen, error);
    player_close(&watch.player);
    rtr_pad_reader_close(watch.pads);
    rtr_error later;
    ok &= rtr_replay_close(watch.replay, ok ? error : &later);
    *watched = watch.seen;
    return ok;
}
