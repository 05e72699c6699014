/* A cursor decodes one window of time at once. Windows begin wherever a chunk that it reads begins. */
#include "trace/read/source.h"

#include <stdlib.h>

enum { MAX_GROUPS = 8 };

typedef struct group_id {
    rtr_column column;
    uint32_t group;
} group_id;

typedef struct window {
    uint64_t first;
    uint64_t last;
    rtr_series values; /* after the first window, entry 0 is the value just before this one */
    rtr_event_chunk events;
    size_t begin; /* the entries that are stops */
    size_t end;
} window;

struct rtr_cursor {
    rtr_trace *trace;
    rtr_column_kind kind;
    rtr_column column;
    uint32_t address;
    size_t size;
    group_id groups[MAX_GROUPS];
    size_t group_count;
    bool empty;
    uint64_t first;
    uint64_t last;

    bool placed; /* false before the first stop */
    window current;
    window trial; /* searched first, so that a search that finds nothing leaves the cursor alone */
    size_t index;
    rtr_buffer event;
};

static bool copy_cursor(const rtr_cursor *made, rtr_cursor **cursor, rtr_error *error)
{
    *cursor = malloc(sizeof **cursor);
    if (*cursor)
        **cursor = *made;
    return *cursor || rtr_fail_memory(error);
}

bool rtr_cursor_open(rtr_trace *trace, rtr_column signal_or_event, rtr_cursor **cursor, rtr_error *error)
{
    if (signal_or_event >= trace->header.columns.count ||
        rtr_trace_column_kind(trace, signal_or_event) == RTR_COLUMN_MEMORY)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: column %u is neither a signal nor events", trace->name,
                        signal_or_event);
    const rtr_column_info *info = &trace->header.columns.items[signal_or_event];
    rtr_cursor made = {
        .trace = trace, .kind = info->kind, .column = signal_or_event, .groups = {{info->stream, 0}}, .group_count = 1};
    made.empty = !rtr_trace_column_span(trace, signal_or_event, &made.first, &made.last);
    return copy_cursor(&made, cursor, error);
}

bool rtr_cursor_open_memory(rtr_trace *trace, uint32_t address, size_t size, rtr_cursor **cursor, rtr_error *error)
{
    if (!size || size > MAX_GROUPS)
        return rtr_fail(error, RTR_ERROR_INVALID, "a value has 1 to %d bytes, not %zu", MAX_GROUPS, size);
    rtr_cursor made = {.trace = trace,
                       .kind = RTR_COLUMN_MEMORY,
                       .address = address,
                       .size = size,
                       .first = rtr_trace_first_frame(trace),
                       .last = rtr_trace_last_frame(trace)};
    for (uint64_t byte = address; byte < (uint64_t)address + size; byte++) {
        rtr_place place = rtr_trace_locate(trace, RTR_SPACE_ALL, byte);
        if (place.kind == RTR_PLACE_UNKNOWN)
            return rtr_trace_fail_unrecorded(trace, byte, error);
        if (place.kind == RTR_PLACE_NOTHING)
            continue;
        uint32_t group = place.offset / trace->header.columns.items[place.column].group_size;
        made.groups[made.group_count++] = (group_id){place.column, group};
    }
    return copy_cursor(&made, cursor, error);
}

static void free_window(window *stops)
{
    rtr_series_free(&stops->values);
    rtr_event_chunk_free(&stops->events);
}

void rtr_cursor_close(rtr_cursor *cursor)
{
    if (!cursor)
        return;
    free_window(&cursor->current);
    free_window(&cursor->trial);
    rtr_buffer_free(&cursor->event);
    free(cursor);
}

static bool load_trial(rtr_cursor *cursor, uint64_t time, rtr_error *error)
{
    window *trial = &cursor->trial;
    const rtr_chunk *chunk = NULL;
    trial->first = cursor->first;
    trial->last = cursor->last;
    for (size_t i = 0; i < cursor->group_count; i++) {
        group_id id = cursor->groups[i];
        const rtr_chunk *next = rtr_trace_chunk_after(cursor->trace, id.column, id.group, time);
        chunk = rtr_trace_chunk_at(cursor->trace, id.column, id.group, time);
        if (chunk)
            trial->first = RTR_MAX(trial->first, chunk->first);
        if (next)
            trial->last = RTR_MIN(trial->last, next->first - 1);
    }
    trial->begin = trial->end = 0;
    if (cursor->kind == RTR_COLUMN_EVENT) {
        bool ok = !chunk || rtr_trace_load_events(cursor->trace, chunk, &trial->events, error);
        trial->end = chunk ? trial->events.events.count : 0;
        return ok;
    }
    trial->begin = trial->first > cursor->first;
    uint64_t from = trial->first - trial->begin;
    bool ok = cursor->kind == RTR_COLUMN_SIGNAL
                  ? rtr_series_load_signal(cursor->trace, cursor->column, from, trial->last, &trial->values, error)
                  : rtr_series_load_memory(cursor->trace, cursor->address, cursor->size, from, trial->last,
                                           &trial->values, error);
    trial->end = trial->values.count;
    return ok;
}

static uint64_t time_of(const rtr_cursor *cursor, const window *stops, size_t index)
{
    return cursor->kind == RTR_COLUMN_EVENT ? stops->events.events.items[index].frame : stops->values.times[index];
}

/* The index after the window's last stop at or before the time. */
static size_t index_after(const rtr_cursor *cursor, const window *stops, uint64_t time)
{
    size_t low = stops->begin;
    for (size_t high = stops->end; low < high;) {
        size_t middle = (low + high) / 2;
        if (time_of(cursor, stops, middle) <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static rtr_step enter_trial(rtr_cursor *cursor, size_t index)
{
    window spare = cursor->current;
    cursor->current = cursor->trial;
    cursor->trial = spare;
    cursor->index = index;
    cursor->placed = true;
    return RTR_STEP_MOVED;
}

static rtr_step search_back(rtr_cursor *cursor, uint64_t time, rtr_error *error)
{
    for (;; time = cursor->trial.first - 1) {
        if (!load_trial(cursor, time, error))
            return RTR_STEP_FAILED;
        size_t after = index_after(cursor, &cursor->trial, time);
        if (after > cursor->trial.begin)
            return enter_trial(cursor, after - 1);
        if (cursor->trial.first == cursor->first)
            return RTR_STEP_END;
    }
}

rtr_step rtr_cursor_seek(rtr_cursor *cursor, uint64_t time, rtr_error *error)
{
    time = RTR_MIN(time, cursor->last);
    if (cursor->placed && time <= cursor->current.last) {
        size_t after = index_after(cursor, &cursor->current, time);
        if (after > cursor->current.begin) {
            cursor->index = after - 1;
            return RTR_STEP_MOVED;
        }
    }
    rtr_step step = cursor->empty || time < cursor->first ? RTR_STEP_END : search_back(cursor, time, error);
    if (step == RTR_STEP_END)
        cursor->placed = false;
    return step;
}

rtr_step rtr_cursor_next(rtr_cursor *cursor, rtr_error *error)
{
    if (cursor->placed && cursor->index + 1 < cursor->current.end) {
        cursor->index++;
        return RTR_STEP_MOVED;
    }
    uint64_t time = cursor->placed ? cursor->current.last + 1 : cursor->first;
    for (; !cursor->empty && time <= cursor->last; time = cursor->trial.last + 1) {
        if (!load_trial(cursor, time, error))
            return RTR_STEP_FAILED;
        if (cursor->trial.begin < cursor->trial.end)
            return enter_trial(cursor, cursor->trial.begin);
    }
    return RTR_STEP_END;
}

rtr_step rtr_cursor_previous(rtr_cursor *cursor, rtr_error *error)
{
    if (cursor->placed && cursor->index > cursor->current.begin) {
        cursor->index--;
        return RTR_STEP_MOVED;
    }
    if (!cursor->placed || cursor->current.first == cursor->first)
        return RTR_STEP_END;
    return search_back(cursor, cursor->current.first - 1, error);
}

uint64_t rtr_cursor_time(const rtr_cursor *cursor)
{
    return cursor->placed ? time_of(cursor, &cursor->current, cursor->index) : 0;
}

int64_t rtr_cursor_value(const rtr_cursor *cursor)
{
    if (!cursor->placed)
        return 0;
    return cursor->kind == RTR_COLUMN_EVENT ? cursor->current.events.events.items[cursor->index].size
                                            : cursor->current.values.values[cursor->index];
}

const uint8_t *rtr_cursor_event_body(const rtr_cursor *cursor)
{
    return cursor->current.events.bytes.data + cursor->current.events.events.items[cursor->index].body;
}

bool rtr_cursor_event(rtr_cursor *cursor, const void **bytes, size_t *size, rtr_error *error)
{
    if (cursor->kind != RTR_COLUMN_EVENT || !cursor->placed)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: the cursor is not at an event", cursor->trace->name);
    *size = (size_t)rtr_cursor_value(cursor);
    const rtr_event_chunk *events = &cursor->current.events;
    if (!rtr_trace_expand_event(cursor->trace, cursor->column, events->events.items[cursor->index], events->bytes.data,
                                &cursor->event, error))
        return false;
    *bytes = cursor->event.data;
    return true;
}
