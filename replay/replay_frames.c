/* Giving the machine each frame's inputs from the trace, and checking what it does. */
#include "replay/replay_parts.h"
#include "trace/base/text.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/read/restarts.h"
#include "trace/write/emit.h"

#include <inttypes.h>
#include <stdlib.h>

void rtr_replay_stop_following(rtr_replay *replay)
{
    rtr_verifier_close(replay->verifier);
    rtr_cursor_close(replay->loads.cursor);
    rtr_cursor_close(replay->settings.cursor);
    rtr_cursor_close(replay->saved.cursor);
    rtr_cursor_close(replay->poke_events.cursor);
    rtr_cursor_close(replay->screenshots.cursor);
    replay->verifier = NULL;
    replay->loads = replay->settings = replay->saved = replay->poke_events = replay->screenshots = (rtr_lookahead){0};
}

static bool follow_events(rtr_replay *replay, const char *name, uint64_t frame, rtr_lookahead *ahead, rtr_error *error)
{
    rtr_column column;
    return !rtr_trace_find_column(replay->trace, name, &column) ||
           rtr_lookahead_open(ahead, replay->trace, column, frame, error);
}

/* With the recorded core, sound that differs after a keyframe is the savestate's doing. With another it may be the very
 * thing that is looked for, so it is compared wherever a run from the trace's start could confirm it. */
uint64_t rtr_replay_compared_from(const rtr_replay *replay, rtr_column column)
{
    const rtr_column_info *info = &rtr_trace_header(replay->trace)->columns.items[column];
    if (!replay->restored || !(info->flags & RTR_COLUMN_UNRESTORED))
        return 0;
    if (!replay->restored_at_start && !(replay->thorough && replay->setup.other_core))
        return UINT64_MAX;
    if (replay->from_power_on)
        return 0;
    char key[RTR_RUNNING_TEXT];
    snprintf(key, sizeof key, RTR_KEY_EXACT_PREFIX "%s", info->name);
    const char *exact = rtr_trace_property(replay->trace, key);
    uint64_t frame;
    return exact && rtr_text_to_u64(exact, &frame) ? frame : UINT64_MAX;
}

/* Points everything that follows the trace at a frame, and at the session's new writer. */
static bool follow(rtr_replay *replay, bool recording, uint64_t frame, rtr_error *error)
{
    rtr_replay_stop_following(replay);
    replay->can_repeat = false;
    replay->begun = true;
    replay->fresh = false;
    replay->recording = recording;
    replay->next_marker = 0;
    replay->listed_shots = recording ? rtr_trace_property(replay->trace, RTR_KEY_SHOTS) : NULL;
    rtr_warnings warnings = replay->has_verified ? (rtr_warnings){0} : replay->warnings;
    replay->has_verified = true;
    const rtr_writer *writer = rtr_session_writer(replay->session);
    if (!rtr_verifier_open(replay->trace, writer, &replay->choice, warnings, &replay->verifier, error))
        return false;
    for (rtr_column column = 0; column < rtr_trace_header(replay->trace)->columns.count; column++)
        rtr_verifier_delay(replay->verifier, column, rtr_replay_compared_from(replay, column));
    return follow_events(replay, RTR_NAME_LOAD, frame, &replay->loads, error) &&
           follow_events(replay, RTR_NAME_SETTINGS, frame, &replay->settings, error) &&
           follow_events(replay, RTR_NAME_SAVED, frame, &replay->saved, error) &&
           follow_events(replay, RTR_NAME_POKE, frame, &replay->poke_events, error) &&
           (!recording || follow_events(replay, RTR_NAME_SCREENSHOT, frame, &replay->screenshots, error));
}

bool rtr_replay_attach(rtr_replay *replay, rtr_writer *writer, uint64_t frame, rtr_error *error)
{
    return rtr_session_attach(replay->session, writer, frame, error) && follow(replay, writer != NULL, frame, error);
}

/* Gives the last of them, or NULL. */
static const char *copy_markers(rtr_replay *replay, uint64_t frame)
{
    const char *last = NULL;
    uint64_t marked;
    for (const char *name; replay->recording &&
                           (name = rtr_trace_marker_at(replay->trace, replay->next_marker, &marked)) && marked <= frame;
         replay->next_marker++) {
        if (marked == frame) {
            rtr_writer_mark(rtr_session_writer(replay->session), name);
            last = name;
        }
    }
    return last;
}

static bool verify(rtr_replay *replay, rtr_error *error)
{
    return replay->desync.count || rtr_verifier_check(replay->verifier, &replay->desync, error);
}

bool rtr_replay_take_over(rtr_replay *replay, rtr_writer *writer, uint64_t frame, rtr_error *error)
{
    if (!rtr_replay_attach(replay, writer, frame, error))
        return false;
    copy_markers(replay, frame);
    rtr_verifier_pass_over_events(replay->verifier, frame);
    return rtr_session_take_over(replay->session, replay->trace, error) &&
           rtr_lookahead_reach(&replay->loads, frame, error) && verify(replay, error);
}

bool rtr_replay_extend(rtr_replay *replay, rtr_trace *longer, rtr_error *error)
{
    rtr_replay_stop_following(replay);
    rtr_pad_reader_close(replay->pads);
    replay->pads = NULL;
    replay->trace = longer;
    if (!rtr_pad_reader_open(longer, &replay->pads, error))
        return false;
    return !replay->begun || rtr_replay_take_over(replay, NULL, rtr_session_next_frame(replay->session) - 1, error);
}

/* Only a run that came by way of a savestate has given up comparing what savestates do not carry. */
bool rtr_replay_can_repeat(const rtr_replay *replay)
{
    return replay->can_repeat && replay->restored && !replay->restored_at_start && !replay->recording;
}

bool rtr_replay_repeat(rtr_replay *replay, const rtr_buffer *state, rtr_error *error)
{
    return rtr_session_repeat(replay->session, state, &replay->last_move, error);
}

static bool report_progress(rtr_replay *replay, uint64_t frame, rtr_error *error)
{
    uint64_t done = ++replay->frames_run;
    uint64_t total = done + rtr_trace_last_frame(replay->trace) - frame;
    return !replay->progress.report || replay->progress.report(replay->progress.user, done, total) ||
           rtr_fail(error, RTR_ERROR_SYSTEM, "interrupted after frame %" PRIu64, frame);
}

static bool read_load(rtr_replay *replay, uint64_t frame, rtr_move *move, rtr_error *error)
{
    rtr_restarts load = {0};
    bool ok = rtr_trace_list_restarts(replay->trace, frame, frame, &load, error);
    if (ok && load.count) {
        move->state_is_own = load.items->knows_state;
        move->state_frame = load.items->saved_frame;
    }
    free(load.items);
    return ok && rtr_cursor_event(replay->loads.cursor, &move->state, &move->state_size, error);
}

static bool read_settings(rtr_replay *replay, uint64_t frame, rtr_move *move, rtr_error *error)
{
    if (frame && !rtr_lookahead_reach(&replay->settings, frame - 1, error))
        return false;
    if (rtr_lookahead_time(&replay->settings) != frame)
        return true;
    const void *text;
    if (!rtr_cursor_event(replay->settings.cursor, &text, &move->settings_size, error))
        return false;
    move->settings = text;
    return true;
}

static bool repeat_saving(rtr_replay *replay, uint64_t frame, rtr_move *move, rtr_error *error)
{
    if (!rtr_lookahead_reach(&replay->saved, frame, error))
        return false;
    move->was_saved = replay->saved.value != 0;
    return !move->was_saved || rtr_session_save_state(replay->session, &replay->state, error);
}

static bool is_listed_shot(rtr_replay *replay, uint64_t frame)
{
    for (char *end; replay->listed_shots; replay->listed_shots = *end == ',' ? end + 1 : NULL) {
        uint64_t listed = strtoull(replay->listed_shots, &end, 10);
        if (listed >= frame)
            return listed == frame;
    }
    return false;
}

bool rtr_replay_run_frame(rtr_replay *replay, rtr_error *error)
{
    uint64_t frame = rtr_session_next_frame(replay->session);
    rtr_move move = {0};
    if (!rtr_trace_has_frame(replay->trace, frame, error) ||
        !rtr_pad_reader_at(replay->pads, frame, &move.input, error) ||
        (frame && !rtr_lookahead_reach(&replay->screenshots, frame - 1, error)))
        return false;
    const char *marker = copy_markers(replay, frame);
    if (rtr_lookahead_time(&replay->screenshots) == frame || is_listed_shot(replay, frame))
        move.shot = marker ? marker : "";
    if (rtr_lookahead_time(&replay->loads) == frame && !read_load(replay, frame, &move, error))
        return false;
    if (!read_settings(replay, frame, &move, error) || !repeat_saving(replay, frame, &move, error))
        return false;
    if (!rtr_pokes_read(&replay->poke_events, frame, &replay->pokes, error))
        return rtr_fail_in(error, "%s", rtr_trace_name(replay->trace));
    move.pokes = replay->pokes.items;
    move.poke_count = replay->pokes.count;
    replay->last_move = move;
    replay->can_repeat = !move.state && !move.settings && !move.was_saved;
    return rtr_session_step(replay->session, &move, error) && rtr_lookahead_reach(&replay->loads, frame, error) &&
           verify(replay, error) && report_progress(replay, frame, error);
}

bool rtr_replay_open_with(rtr_replay *replay, rtr_writer *writer, uint64_t frame, rtr_error *error)
{
    rtr_verifier *earlier = replay->begun ? replay->verifier : NULL;
    if (earlier)
        replay->verifier = NULL;
    bool ok = rtr_replay_attach(replay, writer, frame, error);
    if (ok && earlier)
        rtr_verifier_continue(replay->verifier, earlier);
    rtr_verifier_close(earlier);
    if (!ok)
        return false;
    replay->short_cut = NO_KEYFRAME;
    rtr_session_open_trace(replay->session);
    return rtr_replay_run_frame(replay, error);
}

static bool carry_on(rtr_replay *replay, rtr_writer *writer, uint64_t frame, rtr_error *error)
{
    uint64_t marked;
    const char *name;
    for (size_t i = 0; (name = rtr_trace_marker_at(replay->trace, i, &marked)); i++)
        if (marked == frame)
            rtr_writer_mark_at(writer, name, frame);
    return rtr_session_carry_on(replay->session, writer, error) && follow(replay, true, frame + 1, error);
}

bool rtr_replay_branch(rtr_replay *replay, rtr_writer *writer, rtr_error *error)
{
    uint64_t frame = rtr_session_next_frame(replay->session) - 1;
    replay->short_cut = NO_KEYFRAME;
    /* What was not compared may have parted unseen. */
    if (replay->desync.count || replay->choice.texts.count)
        return carry_on(replay, writer, frame, error);
    rtr_verifier *earlier = replay->verifier;
    replay->verifier = NULL;
    bool ok = rtr_replay_take_over(replay, writer, frame, error);
    if (ok)
        rtr_verifier_continue(replay->verifier, earlier);
    rtr_verifier_close(earlier);
    return ok;
}
