#include "replay/replay.h"

#include "engine/pad/columns.h"
#include "replay/lead_in.h"
#include "replay/restore.h"
#include "replay/setup.h"
#include "replay/symbols.h"
#include "trace/base/text.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/read/lookahead.h"
#include "trace/read/restarts.h"
#include "trace/write/emit.h"

#include <inttypes.h>
#include <stdlib.h>

#define NO_KEYFRAME UINT64_MAX

struct rtr_replay {
    rtr_trace *trace;
    rtr_setup setup;
    rtr_choice choice;
    rtr_warnings warnings;
    rtr_progress progress;
    uint64_t frames_run;
    bool other_savestates;
    bool thorough;
    bool from_power_on;
    rtr_pad_reader *pads;

    rtr_session *session;
    bool fresh;    /* the machine is as it was powered on */
    bool begun;    /* it is at a frame of the trace */
    bool restored; /* by way of a keyframe */
    bool restored_at_start;
    bool recording; /* to the caller's writer */
    rtr_writer *first_writer;
    rtr_verifier *verifier;
    bool has_verified;
    rtr_lookahead loads;
    rtr_lookahead settings;
    rtr_lookahead saved;
    rtr_lookahead poke_events;
    rtr_pokes pokes;
    rtr_lookahead screenshots;
    const char *listed_shots; /* what is left of the property */
    size_t next_marker;
    rtr_desync desync;
    rtr_buffer state;
    rtr_buffer first_state; /* of a trace with a lead-in */
    rtr_move last_move;
    bool can_repeat;

    uint64_t short_cut; /* the keyframe that a seek chose for this run, or NO_KEYFRAME */
    uint64_t bad_from;  /* the keyframes from here up to `bad_end` have been found wanting */
    uint64_t bad_end;
    bool parts_from_start; /* so later desyncs need no confirming */
};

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
    *frame = rtr_trace_first_frame(trace);
    return rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME) ||
           rtr_trace_find_event(trace, RTR_NAME_LOAD, last, frame, error);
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
    return rtr_lead_in_run(replay->trace, &found, &replay->first_state, error);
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

static void stop_following(rtr_replay *replay)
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

bool rtr_replay_close(rtr_replay *replay, rtr_error *error)
{
    if (!replay)
        return true;
    stop_following(replay);
    bool ok = rtr_session_close(replay->session, error);
    if (replay->pads)
        rtr_pad_reader_close(replay->pads);
    rtr_setup_free(&replay->setup);
    rtr_choice_free(&replay->choice);
    free(replay->pokes.items);
    rtr_buffer_free(&replay->state);
    rtr_buffer_free(&replay->first_state);
    free(replay);
    return ok;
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
    stop_following(replay);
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

static bool attach(rtr_replay *replay, rtr_writer *writer, uint64_t frame, rtr_error *error)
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

static bool take_over(rtr_replay *replay, rtr_writer *writer, uint64_t frame, rtr_error *error)
{
    if (!attach(replay, writer, frame, error))
        return false;
    copy_markers(replay, frame);
    return rtr_session_take_over(replay->session, replay->trace, error) &&
           rtr_lookahead_reach(&replay->loads, frame, error) && verify(replay, error);
}

bool rtr_replay_extend(rtr_replay *replay, rtr_trace *longer, rtr_error *error)
{
    stop_following(replay);
    rtr_pad_reader_close(replay->pads);
    replay->pads = NULL;
    replay->trace = longer;
    if (!rtr_pad_reader_open(longer, &replay->pads, error))
        return false;
    return !replay->begun || take_over(replay, NULL, rtr_session_next_frame(replay->session) - 1, error);
}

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

static bool load_keyframe(rtr_replay *replay, uint64_t frame, rtr_writer *writer, rtr_error *error)
{
    const char *name = rtr_trace_name(replay->trace);
    uint64_t found = frame;
    bool is_led_in = replay->first_state.size && frame == rtr_trace_first_frame(replay->trace);
    const rtr_buffer *state = is_led_in ? &replay->first_state : &replay->state;
    if (!is_led_in && !rtr_trace_read_event(replay->trace, RTR_NAME_KEYFRAME, frame, &found, &replay->state, error))
        return false;
    if (found != frame)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: there is no keyframe at frame %" PRIu64, name, frame);
    /* A machine that has refused a state must be opened again. */
    if (!replay->fresh && !replay->begun && !rtr_replay_rewind(replay, error))
        return false;
    replay->fresh = replay->begun = false;
    replay->restored = true;
    replay->restored_at_start = frame == rtr_trace_first_frame(replay->trace);
    replay->short_cut = NO_KEYFRAME;
    replay->desync.count = 0;
    if (!restore_settings(replay, frame, error) || !rtr_session_load_keyframe(replay->session, frame, state, error))
        return rtr_fail_in(error, "%s: the keyframe at frame %" PRIu64, name, frame);
    return take_over(replay, writer, frame, error);
}

bool rtr_replay_return(rtr_replay *replay, uint64_t frame, const rtr_buffer *state, rtr_error *error)
{
    replay->fresh = replay->begun = false;
    replay->restored = true;
    replay->restored_at_start = false;
    replay->desync.count = 0;
    return restore_settings(replay, frame, error) && rtr_session_load_keyframe(replay->session, frame, state, error) &&
           take_over(replay, NULL, frame, error);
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
    return replay->from_power_on ? attach(replay, writer, first, error) : load_keyframe(replay, first, writer, error);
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

static bool run_frame(rtr_replay *replay, rtr_error *error)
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

/* Strictly before the frame, because a core shows no picture until it has run one. The first frame is left to
 * go_to_start. A damaged list of keyframes is passed over a span at a time. */
static uint64_t keyframe_before(const rtr_replay *replay, uint64_t frame)
{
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

static bool run_through(rtr_replay *replay, uint64_t frame, rtr_error *error)
{
    while (rtr_session_next_frame(replay->session) <= frame)
        if (!run_frame(replay, error))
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
    if (!run_frame(replay, error))
        return false;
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

bool rtr_replay_seek(rtr_replay *replay, uint64_t frame, rtr_writer *writer, rtr_error *error)
{
    if (replay->recording)
        return rtr_fail(error, RTR_ERROR_INVALID, "a replay that is being recorded cannot seek");
    if (!rtr_trace_has_frame(replay->trace, frame, error) || !restore_near(replay, frame, error))
        return false;
    while (rtr_session_next_frame(replay->session) <= frame)
        if (!rtr_replay_step(replay, error))
            return false;
    return !writer || rtr_replay_branch(replay, writer, error);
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
    bool ok = take_over(replay, writer, frame, error);
    if (ok)
        rtr_verifier_continue(replay->verifier, earlier);
    rtr_verifier_close(earlier);
    return ok;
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

rtr_session *rtr_replay_session(rtr_replay *replay)
{
    return replay->session;
}
