#include "replay/debug/writers.h"

#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct search {
    rtr_trace *trace;
    const rtr_writer_query *query;
    rtr_value_size size;
    rtr_found_writes *found;
    rtr_cursor *cursor;
    rtr_replay *replay;
    rtr_watch watch;

    /* The frame in hand. Of its changes, a ring keeps as many of the last as are still wanted. */
    uint64_t frame;
    const char *from_outside; /* what the trace says was done to the machine in it, or NULL */
    rtr_found_write *ring;
    size_t ring_size;
    uint64_t change_count;
} search;

static bool differ(const search *s, uint64_t a, uint64_t b)
{
    return rtr_scalar_significant(s->size, a) != rtr_scalar_significant(s->size, b);
}

static uint64_t raw_of(const search *s, const uint8_t *bytes)
{
    uint64_t raw = 0;
    for (size_t i = s->size.bytes; i-- > 0;)
        raw = raw << 8 | bytes[i];
    return raw;
}

static const char *name_of(const search *s, const rtr_watched_change *change)
{
    if (change->culprit == RTR_CULPRIT_WRITE)
        return change->name;
    if (change->culprit != RTR_CULPRIT_NO_WRITE && s->from_outside)
        return s->from_outside;
    if (change->culprit == RTR_CULPRIT_BEFORE_FRAME)
        return "the machine itself, before the frame's first instruction";
    return "the machine itself, with no write to it: a bank switch, or a device's own register";
}

static void on_change(void *user, const rtr_watched_change *change)
{
    search *s = user;
    uint64_t before = raw_of(s, change->before);
    uint64_t after = raw_of(s, change->after);
    if (!differ(s, before, after))
        return;
    s->ring[s->change_count++ % s->ring_size] = (rtr_found_write){
        .frame = s->frame,
        .before = before,
        .after = after,
        .has_before = true,
        .was_replayed = true,
        .actor = change->actor,
        .name = name_of(s, change),
        .has_spot = change->has_spot,
        .spot = change->spot,
    };
}

static void on_begin(rtr_probe *probe)
{
    search *s = probe->user;
    s->change_count = 0;
    rtr_watch_begin(&s->watch, probe);
}

static void on_step(rtr_probe *probe)
{
    rtr_watch_step(&((search *)probe->user)->watch, probe);
}

static void on_write(rtr_probe *probe, const rtr_access *write)
{
    rtr_watch_write(&((search *)probe->user)->watch, probe, write);
}

static bool find_outside_cause(rtr_trace *trace, uint64_t frame, const char **cause, rtr_error *error)
{
    uint64_t loaded;
    uint64_t poked;
    if (!rtr_trace_find_event(trace, RTR_NAME_LOAD, frame, &loaded, error) ||
        !rtr_trace_find_event(trace, RTR_NAME_POKE, frame, &poked, error))
        return false;
    *cause = NULL;
    if (loaded == frame)
        *cause = poked == frame ? "loading a savestate, or a poke" : "loading a savestate";
    else if (poked == frame)
        *cause = "a poke";
    return true;
}

static bool require_sync(const search *s, rtr_error *error)
{
    const rtr_desync *desync = rtr_replay_desync(s->replay);
    if (!desync)
        return true;
    return rtr_fail(error, RTR_ERROR_UNRECORDED,
                    "%s: cannot tell who wrote: the replay parts from the recording at frame %" PRIu64,
                    rtr_trace_name(s->trace), desync->frame);
}

static bool replay_frame(search *s, rtr_error *error)
{
    rtr_probe probe = {on_begin, on_step, on_write, s, .source = s->query->source};
    if (!find_outside_cause(s->trace, s->frame, &s->from_outside, error) ||
        !rtr_probe_run(&probe, s->replay, s->trace, s->frame, error))
        return false;
    rtr_watch_end(&s->watch, &probe);
    return require_sync(s, error);
}

static bool open_replay(search *s, rtr_error *error)
{
    if (s->replay || s->found->only_frames)
        return true;
    if (!rtr_replay_open(s->trace, &s->query->replay, &s->replay, error))
        return false;
    s->found->only_frames = !rtr_session_machine(rtr_replay_session(s->replay))->debugger;
    return true;
}

static bool add(search *s, const rtr_found_write *write, rtr_error *error)
{
    return RTR_ARRAY_PUSH(s->found->writes, *write) || rtr_fail_memory(error);
}

/* `recorded` is the change as the trace has it. The first frame may hold none, and is added only if a replay finds it.
 */
static bool look_into(search *s, const rtr_found_write *recorded, rtr_error *error)
{
    s->frame = recorded->frame;
    s->ring_size = s->query->count - s->found->writes.count;
    bool ok = open_replay(s, error) && (s->found->only_frames || replay_frame(s, error));
    if (!ok || s->found->only_frames)
        return (!recorded->has_before || add(s, recorded, error)) && ok;
    if (recorded->has_before && (!s->change_count || differ(s, raw_of(s, s->watch.change.after), recorded->after)))
        return rtr_fail(error, RTR_ERROR_UNRECORDED,
                        "%s: cannot tell who wrote: the replay of frame %" PRIu64 " does not make the recorded change",
                        rtr_trace_name(s->trace), s->frame);
    for (uint64_t i = 1; i <= RTR_MIN(s->change_count, s->ring_size); i++)
        if (!add(s, &s->ring[(s->change_count - i) % s->ring_size], error))
            return false;
    return true;
}

static bool walk_back(search *s, rtr_error *error)
{
    rtr_step step = rtr_cursor_seek(s->cursor, s->query->frame, error);
    while (step == RTR_STEP_MOVED && s->found->writes.count < s->query->count) {
        rtr_found_write recorded = {.frame = rtr_cursor_time(s->cursor),
                                    .after = (uint64_t)rtr_cursor_value(s->cursor)};
        step = rtr_cursor_previous(s->cursor, error);
        if (step == RTR_STEP_FAILED)
            break;
        recorded.has_before = step == RTR_STEP_MOVED;
        recorded.before = (uint64_t)rtr_cursor_value(s->cursor);
        bool may_change = recorded.has_before ? differ(s, recorded.before, recorded.after)
                                              : recorded.frame == rtr_trace_first_run_frame(s->trace);
        if (may_change && !look_into(s, &recorded, error))
            return false;
    }
    return step != RTR_STEP_FAILED;
}

static bool locate(search *s, rtr_error *error)
{
    const rtr_value *value = s->query->value;
    rtr_reading reading;
    if (value->kind != RTR_COLUMN_MEMORY)
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s' is a column, and not an address in memory", value->name);
    if (!rtr_value_read_raw(s->trace, value, s->query->frame, &reading, error) ||
        !rtr_reading_require(s->trace, value, reading, error))
        return false;
    s->found->address = reading.address;
    s->found->raw = reading.raw;
    for (; s->watch.count < s->size.bytes; s->watch.count++) {
        uint64_t address = reading.address + (uint64_t)s->watch.count;
        rtr_place place = rtr_trace_locate(s->trace, RTR_SPACE_ALL, address);
        if (place.kind != RTR_PLACE_RECORDED)
            return rtr_fail(error, RTR_ERROR_UNRECORDED, "%s: has no memory at 0x%04" PRIx64, rtr_trace_name(s->trace),
                            address);
        s->watch.addresses[s->watch.count] = place.address;
    }
    return rtr_cursor_open_memory(s->trace, reading.address, s->size.bytes, &s->cursor, error);
}

bool rtr_find_writers(rtr_trace *trace, const rtr_writer_query *query, rtr_found_writes *found, rtr_error *error)
{
    *found = (rtr_found_writes){.only_frames = !rtr_probe_suits(trace)};
    search s = {trace, query, query->value->size, found, .watch = {.changed = on_change, .user = &s}};
    s.ring = calloc(query->count, sizeof *s.ring);
    if (!s.ring)
        return rtr_fail_memory(error);
    bool ok = locate(&s, error) && walk_back(&s, error);
    ok &= rtr_replay_close(s.replay, ok ? error : &(rtr_error){0});
    rtr_cursor_close(s.cursor);
    free(s.ring);
    return ok;
}

static bool find_last_stop(rtr_trace *trace, uint32_t address, uint64_t frame, uint64_t *stop, rtr_error *error)
{
    rtr_cursor *cursor;
    if (!rtr_cursor_open_memory(trace, address, 1, &cursor, error))
        return false;
    bool ok = rtr_cursor_seek(cursor, frame, error) != RTR_STEP_FAILED;
    *stop = rtr_cursor_time(cursor);
    rtr_cursor_close(cursor);
    return ok;
}

bool rtr_find_last_changed_byte(rtr_trace *trace, rtr_range range, uint64_t frame, uint32_t *address, size_t *count,
                                rtr_error *error)
{
    enum { MOST_BYTES = 4096 };
    if (range.size > MOST_BYTES)
        return rtr_fail(error, RTR_ERROR_LIMIT, "the writer is looked for in at most %d bytes; name a part of these",
                        MOST_BYTES);
    uint64_t latest = rtr_trace_first_frame(trace);
    *address = range.address;
    *count = 0;
    for (uint32_t offset = 0; offset < range.size; offset++) {
        uint64_t stop;
        if (!find_last_stop(trace, range.address + offset, frame, &stop, error))
            return false;
        if (stop > latest) {
            latest = stop;
            *address = range.address + offset;
            *count = 1;
        } else if (stop == latest && *count) {
            ++*count;
        }
    }
    return true;
}

bool rtr_was_last_changed_from_outside(rtr_trace *trace, uint32_t address, uint64_t frame, bool *was, rtr_error *error)
{
    uint64_t stop;
    const char *cause = NULL;
    bool ok = find_last_stop(trace, address, frame, &stop, error) && find_outside_cause(trace, stop, &cause, error);
    *was = cause;
    return ok;
}
