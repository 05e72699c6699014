/* Bringing a replay to a frame, from its start or a keyframe, and finding out the keyframes that mislead. */
#include "replay/replay_parts.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

static bool restore_settings(rtr_replay *replay, uint64_t frame, rtr_error *error)
{
    uint64_t found;
    rtr_buffer text = {0};
    bool ok = rtr_trace_find_event(replay->trace, RTR_NAME_SETTINGS, frame, &found, error);
    if (ok && found != UINT64_MAX)
        ok = rtr_trace_read_event(replay->trace, RTR_NAME_SETTINGS, frame, &found, &text, error);
    ok = ok && rtr_session_change_settings(replay->session, (const char *)text.data, text.size, error);
    rtr_buffer_free(&text);
    return ok;
}

/* The state is from after the frame, which for a lead-in is the one before the trace's first. */
static bool load_state(rtr_replay *replay, uint64_t frame, const rtr_buffer *state, rtr_error *error)
{
    uint64_t first = rtr_trace_first_frame(replay->trace);
    /* A machine that has refused a state must be opened again. */
    if (!replay->fresh && !replay->begun && !rtr_replay_rewind(replay, error))
        return false;
    replay->fresh = replay->begun = false;
    replay->restored = true;
    replay->restored_at_start = frame <= first;
    replay->short_cut = NO_KEYFRAME;
    replay->desync.count = 0;
    if (!restore_settings(replay, RTR_MAX(frame, first), error) ||
        !rtr_session_load_keyframe(replay->session, frame, state, error))
        return rtr_fail_in(error, "%s: the keyframe at frame %" PRIu64, rtr_trace_name(replay->trace), frame);
    return true;
}

static bool read_keyframe(rtr_replay *replay, uint64_t frame, rtr_error *error)
{
    const rtr_waypoint *waypoint = rtr_waypoints_before(&replay->waypoints, frame + 1);
    if (waypoint && waypoint->frame == frame)
        return rtr_waypoint_unpack(waypoint, &replay->state, error);
    uint64_t found;
    if (!rtr_trace_read_event(replay->trace, RTR_NAME_KEYFRAME, frame, &found, &replay->state, error))
        return false;
    return found == frame || rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: there is no keyframe at frame %" PRIu64,
                                      rtr_trace_name(replay->trace), frame);
}

static bool load_keyframe(rtr_replay *replay, uint64_t frame, rtr_writer *writer, rtr_error *error)
{
    if (replay->lead_in_state.size && frame == rtr_trace_first_frame(replay->trace))
        return load_state(replay, frame - 1, &replay->lead_in_state, error) &&
               rtr_replay_open_with(replay, writer, frame, error);
    return read_keyframe(replay, frame, error) && load_state(replay, frame, &replay->state, error) &&
           rtr_replay_take_over(replay, writer, frame, error);
}

bool rtr_replay_return(rtr_replay *replay, uint64_t frame, const rtr_buffer *state, rtr_error *error)
{
    replay->fresh = replay->begun = false;
    replay->restored = true;
    replay->restored_at_start = false;
    replay->desync.count = 0;
    return restore_settings(replay, frame, error) && rtr_session_load_keyframe(replay->session, frame, state, error) &&
           rtr_replay_take_over(replay, NULL, frame, error);
}

bool rtr_replay_restore(rtr_replay *replay, uint64_t frame, rtr_error *error)
{
    return load_keyframe(replay, frame, NULL, error);
}

/* From power-on the first frame has yet to run. Otherwise it is the keyframe that the trace begins with. */
static bool go_to_start(rtr_replay *replay, rtr_writer *writer, rtr_error *error)
{
    uint64_t first = rtr_trace_first_frame(replay->trace);
    replay->desync.count = 0;
    if (!replay->fresh && !rtr_replay_rewind(replay, error))
        return false;
    return replay->from_power_on ? rtr_replay_attach(replay, writer, first, error)
                                 : load_keyframe(replay, first, writer, error);
}

uint64_t rtr_replay_waypoint_before(const rtr_replay *replay, uint64_t frame)
{
    const rtr_waypoint *waypoint = rtr_waypoints_before(&replay->waypoints, frame);
    return waypoint ? waypoint->frame : NO_KEYFRAME;
}

static void keep_waypoint(rtr_replay *replay)
{
    const rtr_machine *machine = rtr_session_machine(replay->session);
    uint64_t frame = rtr_session_next_frame(replay->session) - 1;
    if (replay->desync.count || machine->saving_disturbs || machine->states_are_inexact)
        return;
    if (rtr_waypoints_want(&replay->waypoints, frame) &&
        rtr_session_save_state(replay->session, &replay->state, &(rtr_error){0}))
        rtr_waypoints_keep(&replay->waypoints, frame, &replay->state);
}

/* Strictly before the frame, because a core shows no picture until it has run one. The first frame is left to
 * go_to_start. A damaged list of keyframes is passed over a span at a time. */
static uint64_t keyframe_before(const rtr_replay *replay, uint64_t frame)
{
    if (replay->waypoints.interval)
        return rtr_replay_waypoint_before(replay, frame);
    uint64_t first = rtr_trace_first_frame(replay->trace);
    rtr_column column;
    rtr_cursor *cursor = NULL;
    rtr_error error;
    if (replay->setup.other_program || replay->setup.other_firmware ||
        !rtr_trace_find_column(replay->trace, RTR_NAME_KEYFRAME, &column) ||
        !rtr_cursor_open(replay->trace, column, &cursor, &error))
        return NO_KEYFRAME;
    rtr_step step = RTR_STEP_END;
    while (frame > first && (step = rtr_cursor_seek(cursor, frame - 1, &error)) == RTR_STEP_FAILED) {
        rtr_warn(replay->warnings, "%s; trying earlier keyframes", error.message);
        const rtr_chunk *damaged = rtr_trace_chunk_at(replay->trace, column, RTR_GROUP_EVENTS, frame - 1);
        frame = damaged ? damaged->first : first;
    }
    uint64_t found = step == RTR_STEP_MOVED && rtr_cursor_time(cursor) > first ? rtr_cursor_time(cursor) : NO_KEYFRAME;
    rtr_cursor_close(cursor);
    return found;
}

static uint64_t good_keyframe_before(const rtr_replay *replay, uint64_t frame)
{
    uint64_t keyframe = keyframe_before(replay, frame);
    if (keyframe >= replay->bad_from && keyframe < replay->bad_end)
        return keyframe_before(replay, replay->bad_from);
    return keyframe;
}

bool rtr_replay_seeks_by_keyframe(const rtr_replay *replay, uint64_t frame)
{
    return good_keyframe_before(replay, frame) != NO_KEYFRAME;
}

static bool run_through(rtr_replay *replay, uint64_t frame, rtr_error *error)
{
    while (rtr_session_next_frame(replay->session) <= frame)
        if (!rtr_replay_run_frame(replay, error))
            return false;
    return true;
}

/* The keyframe before is a cheap way to clear the run, once. Only the trace's own start can convict it, since what one
 * savestate leaves out the others leave out too. */
static bool run_again(rtr_replay *replay, uint64_t suspect, uint64_t frame, rtr_error *error)
{
    uint64_t earlier = replay->bad_end ? NO_KEYFRAME : keyframe_before(replay, suspect);
    if (earlier != NO_KEYFRAME) {
        if (!rtr_replay_rewind(replay, error))
            return false;
        bool loaded = load_keyframe(replay, earlier, NULL, error);
        if (loaded && !run_through(replay, frame, error))
            return false;
        if (loaded && !replay->desync.count) {
            replay->short_cut = earlier;
            return true;
        }
    }
    return go_to_start(replay, NULL, error) && run_through(replay, frame, error);
}

/* Leaves the machine at the same frame, with a desync only if it is not the keyframe's doing. */
static bool confirm_desync(rtr_replay *replay, rtr_error *error)
{
    uint64_t suspect = replay->short_cut;
    uint64_t parted = replay->desync.frame;
    if (!run_again(replay, suspect, rtr_session_next_frame(replay->session) - 1, error))
        return false;
    if (replay->desync.count) {
        replay->parts_from_start = true;
        return true;
    }
    replay->bad_from = replay->short_cut == NO_KEYFRAME ? 0 : suspect;
    replay->bad_end = RTR_MAX(replay->bad_end, suspect + 1);
    rtr_warn(replay->warnings,
             "%s: the keyframe at frame %" PRIu64 " was passed over: the savestate is incomplete, since the run parts "
             "from the recording at frame %" PRIu64 " after it, but not from an earlier start",
             rtr_trace_name(replay->trace), suspect, parted);
    return true;
}

bool rtr_replay_step(rtr_replay *replay, rtr_error *error)
{
    if (!replay->begun) {
        if (!go_to_start(replay, replay->first_writer, error))
            return false;
        if (!replay->from_power_on)
            return true;
    }
    if (!rtr_replay_run_frame(replay, error))
        return false;
    keep_waypoint(replay);
    bool doubtful = replay->desync.count && replay->short_cut != NO_KEYFRAME && !replay->parts_from_start;
    return !doubtful || confirm_desync(replay, error);
}

/* A run that has desynced starts again, unless no keyframe could set it right. */
static bool can_run_on(const rtr_replay *replay, uint64_t keyframe, uint64_t frame)
{
    if (!replay->begun)
        return false;
    uint64_t next = rtr_session_next_frame(replay->session);
    if (keyframe == NO_KEYFRAME)
        return next <= frame + 1;
    return !replay->desync.count && next > keyframe && next <= frame + 1;
}

static bool restore_near(rtr_replay *replay, uint64_t frame, rtr_error *error)
{
    for (uint64_t keyframe = good_keyframe_before(replay, frame);; keyframe = good_keyframe_before(replay, keyframe)) {
        if (can_run_on(replay, keyframe, frame))
            return true;
        if (keyframe == NO_KEYFRAME)
            return go_to_start(replay, NULL, error);
        bool loaded = load_keyframe(replay, keyframe, NULL, error);
        if (loaded && !replay->desync.count) {
            replay->short_cut = keyframe;
            return true;
        }
        if (loaded)
            rtr_fail(error, RTR_ERROR_DAMAGED,
                     "%s: the keyframe at frame %" PRIu64 " does not give the recorded memory",
                     rtr_trace_name(replay->trace), keyframe);
        rtr_warn(replay->warnings, "%s; trying an earlier one", error->message);
        if (!rtr_replay_rewind(replay, error))
            return false;
    }
}

static bool reach(rtr_replay *replay, uint64_t frame, rtr_error *error)
{
    if (!restore_near(replay, frame, error))
        return false;
    while (rtr_session_next_frame(replay->session) <= frame)
        if (!rtr_replay_step(replay, error))
            return false;
    return true;
}

/* A stripped trace has no output to give the new trace's first frame, so that frame is run into the writer. */
static bool branch_by_running(rtr_replay *replay, uint64_t frame, rtr_writer *writer, rtr_error *error)
{
    if (frame == rtr_trace_first_frame(replay->trace))
        return go_to_start(replay, writer, error) && run_through(replay, frame, error);
    return reach(replay, frame - 1, error) && rtr_replay_open_with(replay, writer, frame, error);
}

bool rtr_replay_seek(rtr_replay *replay, uint64_t frame, rtr_writer *writer, rtr_error *error)
{
    if (replay->recording)
        return rtr_fail(error, RTR_ERROR_INVALID, "a replay that is being recorded cannot seek");
    if (!rtr_trace_has_frame(replay->trace, frame, error))
        return false;
    if (writer && rtr_trace_property_is(replay->trace, RTR_KEY_KIND, RTR_KIND_STRIPPED))
        return branch_by_running(replay, frame, writer, error);
    return reach(replay, frame, error) && (!writer || rtr_replay_branch(replay, writer, error));
}
