/* The history of a value in memory. */
#include "trace/read/source.h"

enum { MAX_VALUE_SIZE = 8 };

/* Bytes of a value that lie side by side in one group. */
typedef struct piece {
    rtr_column column;
    uint32_t group;
    uint32_t offset; /* in the group */
    uint32_t size;
    unsigned shift; /* of its first byte, in the value */
} piece;

/* One byte's changes that are still to be taken. */
typedef struct byte_changes {
    rtr_byte_history history;
    uint32_t next;
    unsigned shift;
} byte_changes;

static uint32_t next_frame(const byte_changes *byte)
{
    return byte->next < byte->history.count ? byte->history.frames[byte->next] : RTR_SPAN_FRAMES;
}

/* Takes each byte's changes for as long as no other byte has an earlier one. The series has room for them all. */
static void interleave(byte_changes *bytes, size_t count, uint64_t first, uint32_t last_frame, rtr_series *series)
{
    uint64_t *time = &series->times[series->count - 1];
    int64_t *value = &series->values[series->count - 1];
    for (;;) {
        byte_changes *earliest = bytes;
        uint32_t limit = last_frame;
        for (byte_changes *other = bytes + 1; other < bytes + count; other++) {
            limit = RTR_MIN(limit, RTR_MAX(next_frame(other), next_frame(earliest)));
            earliest = next_frame(other) < next_frame(earliest) ? other : earliest;
        }
        if (next_frame(earliest) > last_frame)
            break;
        const rtr_byte_history *history = &earliest->history;
        unsigned shift = earliest->shift;
        uint64_t rest = (uint64_t)*value & ~((uint64_t)UINT8_MAX << shift);
        uint32_t i = earliest->next;
        for (uint32_t end = history->count; i < end && history->frames[i] <= limit; i++) {
            int64_t changed = (int64_t)(rest | (uint64_t)history->values[i] << shift);
            if (first + history->frames[i] > *time && changed != *value) {
                *++time = first + history->frames[i];
                value++;
            }
            *value = changed;
        }
        earliest->next = i;
    }
    series->count = (size_t)(time - series->times) + 1;
}

static bool add_changes(rtr_trace *trace, const rtr_chunk *chunk, piece part, uint64_t from, uint64_t to,
                        rtr_series *series, rtr_error *error)
{
    const rtr_memory_chunk *memory = rtr_trace_keep_memory(trace, chunk, error);
    if (!memory)
        return false;
    byte_changes bytes[MAX_VALUE_SIZE];
    size_t count = 0;
    size_t changes = 0;
    for (uint32_t i = 0; i < part.size; i++) {
        byte_changes *byte = &bytes[count];
        if (!rtr_memory_decode_byte(memory, part.offset + i, &byte->history, error))
            return rtr_trace_fail_in_chunk(trace, chunk, error);
        byte->next = 0;
        byte->shift = part.shift + 8 * i;
        changes += byte->history.count;
        count += byte->history.count > 0;
    }
    if (!rtr_series_reserve(series, series->count + changes + 1))
        return rtr_fail_memory(error);
    uint64_t start = rtr_load_le(memory->contents.data + part.offset, part.size) << part.shift;
    rtr_series_add(series, RTR_MAX(chunk->first, from), (int64_t)start);
    if (count)
        interleave(bytes, count, chunk->first, (uint32_t)(RTR_MIN(to, chunk->last) - chunk->first), series);
    return true;
}

static bool start_series(rtr_series *series, uint64_t from, rtr_error *error)
{
    series->count = 0;
    return rtr_series_add(series, from, 0) || rtr_fail_memory(error);
}

static bool load_piece(rtr_trace *trace, piece part, uint64_t from, uint64_t to, rtr_series *series, rtr_error *error)
{
    const rtr_chunk *end = RTR_ARRAY_END(trace->chunks);
    const rtr_chunk *chunk = rtr_trace_chunk_at(trace, part.column, part.group, from);
    if (!chunk)
        chunk = rtr_trace_chunk_after(trace, part.column, part.group, from);
    for (; chunk && chunk < end && chunk->column == part.column && chunk->group == part.group && chunk->first <= to;
         chunk++)
        if (!add_changes(trace, chunk, part, from, to, series, error))
            return false;
    return true;
}

/* Both begin at the same time, and have no bits in common. */
static bool merge(rtr_series *series, const rtr_series *other, rtr_error *error)
{
    rtr_series merged = {0};
    if (!rtr_series_reserve(&merged, series->count + other->count)) {
        rtr_series_free(&merged);
        return rtr_fail_memory(error);
    }
    for (size_t i = 0, j = 0; i < series->count || j < other->count; merged.count++) {
        uint64_t time = i < series->count ? series->times[i] : UINT64_MAX;
        uint64_t other_time = j < other->count ? other->times[j] : UINT64_MAX;
        i += time <= other_time;
        j += other_time <= time;
        merged.times[merged.count] = RTR_MIN(time, other_time);
        merged.values[merged.count] = series->values[i - 1] | other->values[j - 1];
    }
    rtr_series_free(series);
    *series = merged;
    return true;
}

static bool add_piece(rtr_trace *trace, piece part, uint64_t from, uint64_t to, rtr_series *series, rtr_error *error)
{
    if (series->count == 1 && !series->values[0])
        return load_piece(trace, part, from, to, series, error);
    rtr_series other = {0};
    bool ok = start_series(&other, from, error) && load_piece(trace, part, from, to, &other, error) &&
              merge(series, &other, error);
    rtr_series_free(&other);
    return ok;
}

static bool load_value(rtr_trace *trace, rtr_space space, uint32_t address, size_t size, uint64_t from, uint64_t to,
                       rtr_series *series, rtr_error *error)
{
    if (!size || size > MAX_VALUE_SIZE)
        return rtr_fail(error, RTR_ERROR_INVALID, "a value has 1 to %d bytes, not %zu", MAX_VALUE_SIZE, size);
    if (!start_series(series, from, error))
        return false;
    for (uint32_t done = 0, step; done < size; done += step) {
        rtr_place place = rtr_locate_for_read(trace, space, (uint64_t)address + done);
        step = (uint32_t)RTR_MIN(place.size, size - done);
        if (place.kind == RTR_PLACE_UNKNOWN && space == RTR_SPACE_ALL)
            return rtr_trace_fail_unrecorded(trace, (uint64_t)address + done, error);
        if (place.kind != RTR_PLACE_RECORDED)
            continue;
        uint32_t group_size = trace->header.columns.items[place.column].group_size;
        step = RTR_MIN(step, group_size - place.offset % group_size);
        piece part = {place.column, place.offset / group_size, place.offset % group_size, step, 8 * done};
        if (!add_piece(trace, part, from, to, series, error))
            return false;
    }
    return true;
}

bool rtr_series_load_memory(rtr_trace *trace, uint32_t address, size_t size, uint64_t from, uint64_t to,
                            rtr_series *series, rtr_error *error)
{
    return load_value(trace, RTR_SPACE_ALL, address, size, from, to, series, error);
}

bool rtr_series_load_peek(rtr_trace *trace, uint32_t address, size_t size, uint64_t from, uint64_t to,
                          rtr_series *series, rtr_error *error)
{
    return load_value(trace, RTR_SPACE_ACHIEVEMENTS, address, size, from, to, series, error);
}
