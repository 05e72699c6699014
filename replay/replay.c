#include "replay/lead_in.h"
#include "replay/replay_parts.h"
#include "replay/symbols.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/write/emit.h"

#include <inttypes.h>
#include <stdlib.h>

enum { WAYPOINT_INTERVAL = 1024, WAYPOINTS_LIMIT = 256 << 20 };

bool rtr_replay_rewind(rtr_replay *replay, rtr_error *error)
{
    bool closed = rtr_session_close(replay->session, error);
    replay->session = NULL;
    replay->fresh = replay->begun = replay->restored = replay->recording = false;
    replay->short_cut = NO_KEYFRAME;
    if (!closed || !rtr_session_open(&replay->setup.machine, replay->setup.content_hash, &replay->session, error))
        return false;
    replay->fresh = rtr_session_attach(replay->session, NULL, rtr_trace_first_frame(replay->trace), error);
    return replay->fresh;
}

bool rtr_replay_check_trace(const rtr_trace *trace, rtr_error *error)
{
    return (rtr_trace_property(trace, RTR_KEY_CORE_NAME) && rtr_trace_property(trace, RTR_KEY_CONTENT_HASH)) ||
           rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: it cannot be replayed: no machine of retrace's recorded it",
                    rtr_trace_name(trace));
}

bool rtr_replay_find_savestate(rtr_trace *trace, uint64_t last, uint64_t *frame, rtr_error *error)
{
    bool has_lead_in;
    if (!rtr_trace_has_lead_in(trace, &has_lead_in, error))
        return false;
    *frame = rtr_trace_first_frame(trace);
    if (!has_lead_in && rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME))
        return true;
    return rtr_trace_find_event(trace, RTR_NAME_LOAD, last, frame, error);
}

static bool check_savestates(const rtr_replay *replay, rtr_error *error)
{
    uint64_t frame;
    if (!replay->setup.other_program)
        return true;
    if (!rtr_replay_find_savestate(replay->trace, rtr_trace_last_frame(replay->trace), &frame, error))
        return false;
    return frame == UINT64_MAX || rtr_session_check_other_state(replay->session, replay->other_savestates, error) ||
           rtr_fail_in(error, "%s: frame %" PRIu64, rtr_trace_name(replay->trace), frame);
}

/* A trace of the machine as it is switched on, in which to look up its build's names. */
static bool make_stand_in(rtr_replay *replay, const char *content, rtr_trace **trace, rtr_error *error)
{
    rtr_writer *writer;
    if (!rtr_writer_create_memory(replay->setup.machine.content, RTR_EFFORT_QUICK, &writer, error))
        return false;
    bool ok = rtr_session_attach(replay->session, writer, 0, error) && rtr_writer_end_frame(writer, error);
    replay->setup.machine.warnings = (rtr_warnings){0};
    if (rtr_replay_rewind(replay, ok ? error : &(rtr_error){0}) && ok)
        return rtr_writer_finish_memory(writer, trace, error) &&
               rtr_trace_use_symbols(*trace, NULL, content, replay->warnings, error);
    rtr_writer_abandon(writer);
    return false;
}

static bool choose_compared(rtr_replay *replay, const rtr_replay_desc *desc, rtr_error *error)
{
    rtr_choice *choice = &replay->choice;
    if (!rtr_choice_parse(choice, desc->compared, error))
        return false;
    if (!rtr_choice_may_have_names(choice, replay->trace) || !replay->setup.other_program)
        return rtr_choice_resolve(choice, replay->trace, replay->trace, error);
    rtr_trace *other = NULL;
    bool ok = make_stand_in(replay, desc->machine.content, &other, error) &&
              rtr_choice_resolve(choice, replay->trace, other, error);
    rtr_trace_close(other);
    return ok;
}

static bool run_lead_in(rtr_replay *replay, const rtr_replay_desc *desc, rtr_error *error)
{
    rtr_replay_desc found = *desc;
    found.machine.content = replay->setup.machine.content;
    return rtr_lead_in_run(replay->trace, &found, &replay->lead_in_state, error);
}

bool rtr_replay_open(rtr_trace *trace, const rtr_replay_desc *desc, rtr_replay **replay, rtr_error *error)
{
    rtr_replay *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->trace = trace;
    made->warnings = desc->machine.warnings;
    made->thorough = desc->thorough;
    made->progress = desc->progress;
    made->other_savestates = desc->other_savestates;
    made->from_power_on = !rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME);
    if (desc->keeps_waypoints && rtr_trace_leaves_memory_out(trace))
        made->waypoints = (rtr_waypoints){.interval = WAYPOINT_INTERVAL, .limit = WAYPOINTS_LIMIT};
    bool ok = rtr_setup_make(trace, desc, &made->setup, error) && rtr_pad_reader_open(trace, &made->pads, error) &&
              run_lead_in(made, desc, error) && rtr_replay_rewind(made, error);
    if (ok)
        rtr_setup_compare(&made->setup, trace, rtr_writer_header(rtr_session_writer(made->session)));
    if (!ok || !check_savestates(made, error) || !choose_compared(made, desc, error)) {
        rtr_unpacked_explain(&made->setup.content, error);
        rtr_replay_close(made, &(rtr_error){0});
        return false;
    }
    /* Opening the machine again would only repeat itself. */
    made->setup.machine.warnings = (rtr_warnings){0};
    *replay = made;
    return true;
}

bool rtr_replay_close(rtr_replay *replay, rtr_error *error)
{
    if (!replay)
        return true;
    rtr_replay_stop_following(replay);
    bool ok = rtr_session_close(replay->session, error);
    if (replay->pads)
        rtr_pad_reader_close(replay->pads);
    rtr_setup_free(&replay->setup);
    rtr_choice_free(&replay->choice);
    free(replay->pokes.items);
    rtr_buffer_free(&replay->state);
    rtr_buffer_free(&replay->lead_in_state);
    rtr_waypoints_free(&replay->waypoints);
    free(replay);
    return ok;
}

bool rtr_replay_record(rtr_replay *replay, rtr_writer *writer, rtr_error *error)
{
    replay->first_writer = writer;
    return replay->fresh || rtr_fail(error, RTR_ERROR_INVALID, "the replay has already begun");
}

bool rtr_replay_at_end(const rtr_replay *replay)
{
    return replay->begun && rtr_session_next_frame(replay->session) > rtr_trace_last_frame(replay->trace);
}

bool rtr_replay_is_restored(const rtr_replay *replay)
{
    return replay->restored;
}

bool rtr_replay_require_all(const rtr_replay *replay, rtr_error *error)
{
    return rtr_verifier_require_all(replay->verifier, error);
}

const rtr_desync *rtr_replay_desync(const rtr_replay *replay)
{
    return replay->desync.count ? &replay->desync : NULL;
}

const rtr_verifier *rtr_replay_verifier(const rtr_replay *replay)
{
    return replay->verifier;
}

rtr_session *rtr_replay_session(rtr_replay *replay)
{
    return replay->session;
}
