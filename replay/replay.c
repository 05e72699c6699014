#include "replay/replay.h"

#include "engine/cores.h"
#include "engine/pad/columns.h"
#include "replay/content.h"
#include "replay/restore.h"
#include "trace/base/file.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/read/lookahead.h"
#include "trace/write/emit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NO_KEYFRAME UINT64_MAX

struct rtr_replay {
    rtr_trace *trace;
    rtr_machine_desc desc; /* kept, because a machine that has refused a state must be opened again */
    RTR_ARRAY(rtr_option) options;
    rtr_words strings;
    char *content;
    char *found_system_dir;
    char content_hash[RTR_SHA256_TEXT];
    bool from_power_on;
    rtr_pad_reader *pads;

    rtr_session *session;
    bool fresh;     /* the machine is as it was powered on */
    bool begun;     /* it is at a frame of the trace */
    bool restored;  /* by way of a keyframe */
    bool recording; /* to the caller's writer */
    rtr_writer *first_writer;
    rtr_verifier *verifier;
    bool has_verified;
    rtr_lookahead loads;
    rtr_lookahead screenshots;
    size_t next_marker;
    rtr_desync desync;
    rtr_buffer state;
};

static const char *keep_string(rtr_replay *replay, const char *text, bool *ok)
{
    char *copy = text ? strdup(text) : NULL;
    if (text && (!copy || !RTR_ARRAY_PUSH(replay->strings, copy))) {
        free(copy);
        *ok = false;
        return NULL;
    }
    return copy;
}

static bool describe_machine(rtr_replay *replay, const rtr_machine_desc *given, rtr_error *error)
{
    const rtr_header *header = rtr_trace_header(replay->trace);
    const char *recorded_core = rtr_header_property(header, RTR_KEY_CORE_NAME);
    if (!given->core && rtr_core_is_path(recorded_core))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: its core's name is a path, which a trace may not supply",
                        rtr_trace_name(replay->trace));
    bool ok = true;
    size_t prefix = strlen(RTR_KEY_OPTION_PREFIX);
    for (size_t i = 0; ok && i < header->properties.count; i++) {
        rtr_property property = header->properties.items[i];
        if (strncmp(property.key, RTR_KEY_OPTION_PREFIX, prefix) == 0)
            ok = RTR_ARRAY_PUSH(replay->options, (rtr_option){property.key + prefix, property.value});
    }
    replay->desc = *given;
    replay->desc.recorded_option_count = replay->options.count;
    for (size_t i = 0; ok && i < given->option_count; i++) {
        rtr_option option = {.key = keep_string(replay, given->options[i].key, &ok)};
        option.value = keep_string(replay, given->options[i].value, &ok);
        ok = ok && RTR_ARRAY_PUSH(replay->options, option);
    }
    replay->desc.options = replay->options.items;
    replay->desc.option_count = replay->options.count;
    replay->desc.content = replay->content;
    replay->desc.core = keep_string(replay, given->core ? given->core : recorded_core, &ok);
    if (!given->system_dir)
        replay->found_system_dir = rtr_content_system_dir(rtr_header_property(header, RTR_KEY_CONTENT_HASH));
    replay->desc.system_dir =
        keep_string(replay, given->system_dir ? given->system_dir : replay->found_system_dir, &ok);
    return ok || rtr_fail_memory(error);
}

static bool check_content(rtr_replay *replay, const rtr_replay_desc *desc, rtr_error *error)
{
    const char *recorded = rtr_trace_property(replay->trace, RTR_KEY_CONTENT_HASH);
    const char *name = rtr_trace_property(replay->trace, RTR_KEY_CONTENT_NAME);
    if (!desc->machine.content) {
        snprintf(replay->content_hash, sizeof replay->content_hash, "%s", recorded);
        return rtr_content_find(replay->trace, &replay->content, error);
    }
    replay->content = strdup(desc->machine.content);
    if (!replay->content)
        return rtr_fail_memory(error);
    uint64_t size;
    if (!rtr_file_sha256(replay->content, replay->content_hash, &size, error))
        return false;
    return desc->other_content || strcmp(recorded, replay->content_hash) == 0 ||
           rtr_fail(error, RTR_ERROR_OTHER_CONTENT,
                    "%s: not the content that %s was recorded with: its SHA-256 hash is %s, and that of %s was %s",
                    replay->content, rtr_trace_name(replay->trace), replay->content_hash, name ? name : "the original",
                    recorded);
}

static const char *or_blank(const char *text)
{
    return text ? text : "";
}

static void report_other_build(const rtr_replay *replay)
{
    static const char *const keys[] = {RTR_KEY_CORE_NAME, RTR_KEY_CORE_VERSION, RTR_KEY_CORE_HASH};
    const rtr_header *live = rtr_writer_header(rtr_session_writer(replay->session));
    const char *was[RTR_COUNT(keys)];
    const char *is[RTR_COUNT(keys)];
    bool same = true;
    for (size_t i = 0; i < RTR_COUNT(keys); i++) {
        was[i] = or_blank(rtr_trace_property(replay->trace, keys[i]));
        is[i] = or_blank(rtr_header_property(live, keys[i]));
        same &= strcmp(was[i], is[i]) == 0;
    }
    if (!same)
        rtr_warn(replay->desc.warnings, "another core build: %s was recorded with %s %s %.12s, and this is %s %s %.12s",
                 rtr_trace_name(replay->trace), was[0], was[1], was[2], is[0], is[1], is[2]);
}

static void report_other_media(const rtr_replay *replay)
{
    const rtr_header *live = rtr_writer_header(rtr_session_writer(replay->session));
    size_t prefix = strlen(RTR_KEY_MEDIA_PREFIX);
    for (size_t i = 0; i < live->properties.count; i++) {
        rtr_property property = live->properties.items[i];
        const char *was = rtr_trace_property(replay->trace, property.key);
        if (strncmp(property.key, RTR_KEY_MEDIA_PREFIX, prefix) == 0 && was && strcmp(was, property.value) != 0)
            rtr_warn(replay->desc.warnings, "another %s: %s was recorded with hash %.16s, and this one has %.16s",
                     property.key + prefix, rtr_trace_name(replay->trace), was, property.value);
    }
}

static bool power_on(rtr_replay *replay, rtr_error *error)
{
    bool ok = rtr_session_close(replay->session, error);
    replay->session = NULL;
    replay->begun = replay->restored = replay->recording = false;
    replay->fresh = ok && rtr_session_open(&replay->desc, replay->content_hash, &replay->session, error) &&
                    rtr_session_attach(replay->session, NULL, rtr_trace_first_frame(replay->trace), error);
    return replay->fresh;
}

bool rtr_replay_check_trace(const rtr_trace *trace, rtr_error *error)
{
    return (rtr_trace_property(trace, RTR_KEY_CORE_NAME) && rtr_trace_property(trace, RTR_KEY_CONTENT_HASH)) ||
           rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: it cannot be replayed: no machine of retrace's recorded it",
                    rtr_trace_name(trace));
}

bool rtr_replay_open(rtr_trace *trace, const rtr_replay_desc *desc, rtr_replay **replay, rtr_error *error)
{
    rtr_replay *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->trace = trace;
    made->from_power_on = !rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME);
    if (!rtr_replay_check_trace(trace, error) || !check_content(made, desc, error) ||
        !describe_machine(made, &desc->machine, error) || !rtr_pad_reader_open(trace, &made->pads, error) ||
        !power_on(made, error)) {
        rtr_replay_close(made, &(rtr_error){0});
        return false;
    }
    report_other_build(made);
    report_other_media(made);
    *replay = made;
    return true;
}

static void stop_following(rtr_replay *replay)
{
    rtr_verifier_close(replay->verifier);
    rtr_cursor_close(replay->loads.cursor);
    rtr_cursor_close(replay->screenshots.cursor);
    replay->verifier = NULL;
    replay->loads = replay->screenshots = (rtr_lookahead){0};
}

bool rtr_replay_close(rtr_replay *replay, rtr_error *error)
{
    if (!replay)
        return true;
    stop_following(replay);
    bool ok = rtr_session_close(replay->session, error);
    if (replay->pads)
        rtr_pad_reader_close(replay->pads);
    rtr_words_free(&replay->strings);
    free(replay->content);
    free(replay->found_system_dir);
    free(replay->options.items);
    rtr_buffer_free(&replay->state);
    free(replay);
    return ok;
}

static bool follow_events(rtr_replay *replay, const char *name, uint64_t frame, rtr_lookahead *ahead, rtr_error *error)
{
    rtr_column column;
    return !rtr_trace_find_column(replay->trace, name, &column) ||
           rtr_lookahead_open(ahead, replay->trace, column, frame, error);
}

/* Points the session at a writer, and everything that follows the trace at a frame. */
static bool attach(rtr_replay *replay, rtr_writer *writer, uint64_t frame, rtr_error *error)
{
    stop_following(replay);
    replay->begun = true;
    replay->fresh = false;
    replay->recording = writer != NULL;
    replay->next_marker = 0;
    unsigned ignored = RTR_COLUMN_ASIDE | (replay->restored ? RTR_COLUMN_UNRESTORED : 0);
    rtr_warnings warnings = replay->has_verified ? (rtr_warnings){0} : replay->desc.warnings;
    replay->has_verified = true;
    return rtr_session_attach(replay->session, writer, frame, error) &&
           rtr_verifier_open(replay->trace, rtr_session_writer(replay->session), ignored, warnings, &replay->verifier,
                             error) &&
           follow_events(replay, RTR_NAME_LOAD, frame, &replay->loads, error) &&
           (!writer || follow_events(replay, RTR_NAME_SCREENSHOT, frame, &replay->screenshots, error));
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

static bool load_keyframe(rtr_replay *replay, uint64_t frame, rtr_writer *writer, rtr_error *error)
{
    uint64_t found;
    if (!rtr_trace_read_event(replay->trace, RTR_NAME_KEYFRAME, frame, &found, &replay->state, error) ||
        (!replay->fresh && !replay->begun && !power_on(replay, error)))
        return false;
    replay->fresh = replay->begun = false;
    replay->restored = true;
    replay->desync.count = 0;
    return (rtr_session_load_keyframe(replay->session, replay->trace, frame, &replay->state, error) ||
            rtr_fail_in(error, "%s: the keyframe at frame %" PRIu64, rtr_trace_name(replay->trace), frame)) &&
           take_over(replay, writer, frame, error);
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
    if (!replay->from_power_on)
        return load_keyframe(replay, first, writer, error);
    return (replay->fresh || power_on(replay, error)) && attach(replay, writer, first, error);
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

bool rtr_replay_step(rtr_replay *replay, rtr_error *error)
{
    if (!replay->begun) {
        if (!go_to_start(replay, replay->first_writer, error))
            return false;
        if (!replay->from_power_on)
            return true;
    }
    uint64_t frame = rtr_session_next_frame(replay->session);
    rtr_move move = {0};
    if (!rtr_trace_has_frame(replay->trace, frame, error) ||
        !rtr_pad_reader_at(replay->pads, frame, &move.input, error) ||
        (frame && !rtr_lookahead_reach(&replay->screenshots, frame - 1, error)))
        return false;
    const char *marker = copy_markers(replay, frame);
    if (rtr_lookahead_time(&replay->screenshots) == frame)
        move.shot = marker ? marker : "";
    if (rtr_lookahead_time(&replay->loads) == frame &&
        !rtr_cursor_event(replay->loads.cursor, &move.state, &move.state_size, error))
        return false;
    return rtr_session_step(replay->session, &move, error) && rtr_lookahead_reach(&replay->loads, frame, error) &&
           verify(replay, error);
}

/* Strictly before the frame, because a core shows no picture until it has run one. The first frame is left to
 * go_to_start. A damaged list of keyframes is passed over a span at a time. */
static uint64_t keyframe_before(const rtr_replay *replay, uint64_t frame)
{
    uint64_t first = rtr_trace_first_frame(replay->trace);
    rtr_column column;
    rtr_cursor *cursor = NULL;
    rtr_error error;
    if (!rtr_trace_find_column(replay->trace, RTR_NAME_KEYFRAME, &column) ||
        !rtr_cursor_open(replay->trace, column, &cursor, &error))
        return NO_KEYFRAME;
    rtr_step step = RTR_STEP_END;
    while (frame > first && (step = rtr_cursor_seek(cursor, frame - 1, &error)) == RTR_STEP_FAILED) {
        rtr_warn(replay->desc.warnings, "%s; trying earlier keyframes", error.message);
        const rtr_chunk *damaged = rtr_trace_chunk_at(replay->trace, column, RTR_GROUP_EVENTS, frame - 1);
        frame = damaged ? damaged->first : first;
    }
    uint64_t found = step == RTR_STEP_MOVED && rtr_cursor_time(cursor) > first ? rtr_cursor_time(cursor) : NO_KEYFRAME;
    rtr_cursor_close(cursor);
    return found;
}

static bool restore_near(rtr_replay *replay, uint64_t frame, rtr_error *error)
{
    for (uint64_t keyframe = keyframe_before(replay, frame);; keyframe = keyframe_before(replay, keyframe)) {
        uint64_t next = replay->begun && !replay->desync.count ? rtr_session_next_frame(replay->session) : UINT64_MAX;
        if (next <= frame + 1 && (keyframe == NO_KEYFRAME || next > keyframe))
            return true;
        if (keyframe == NO_KEYFRAME)
            return go_to_start(replay, NULL, error);
        bool loaded = load_keyframe(replay, keyframe, NULL, error);
        if (loaded && !replay->desync.count)
            return true;
        if (loaded)
            rtr_fail(error, RTR_ERROR_DAMAGED,
                     "%s: the keyframe at frame %" PRIu64 " does not give the recorded memory",
                     rtr_trace_name(replay->trace), keyframe);
        rtr_warn(replay->desc.warnings, "%s; trying an earlier one", error->message);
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

bool rtr_replay_branch(rtr_replay *replay, rtr_writer *writer, rtr_error *error)
{
    return take_over(replay, writer, rtr_session_next_frame(replay->session) - 1, error);
}

const rtr_desync *rtr_replay_desync(const rtr_replay *replay)
{
    return replay->desync.count ? &replay->desync : NULL;
}

rtr_session *rtr_replay_session(rtr_replay *replay)
{
    return replay->session;
}
