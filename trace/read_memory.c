#include "trace/source.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LIMIT = 96 << 20, MAX_VALUE_SIZE = 8 };

bool rtr_trace_load_memory(rtr_trace *trace, const rtr_chunk *chunk, rtr_memory_chunk *memory, rtr_error *error)
{
    uint32_t size = rtr_column_group_bytes(&trace->header.columns.items[chunk->column], chunk->group);
    return rtr_trace_load_chunk(trace, chunk, &memory->contents, error) &&
           (rtr_memory_parse(memory, chunk, size, error) || rtr_trace_fail_in_chunk(trace, chunk, error));
}

void rtr_trace_forget_memories(rtr_trace *trace)
{
    for (size_t i = 0; trace->memories && i < trace->chunks.count; i++) {
        if (trace->memories[i])
            rtr_memory_chunk_free(trace->memories[i]);
        free(trace->memories[i]);
    }
    free(trace->memories);
    trace->memories = NULL;
    trace->memories_size = 0;
}

/* The result lasts until the next call. */
static const rtr_memory_chunk *cached_memory(rtr_trace *trace, const rtr_chunk *chunk, rtr_error *error)
{
    size_t index = (size_t)(chunk - trace->chunks.items);
    if (trace->memories && trace->memories[index])
        return trace->memories[index];
    if (trace->memories_size > CACHE_LIMIT)
        rtr_trace_forget_memories(trace);
    if (!trace->memories)
        trace->memories = calloc(trace->chunks.count, sizeof(rtr_memory_chunk *));
    rtr_memory_chunk *memory = trace->memories ? calloc(1, sizeof *memory) : NULL;
    if (!memory) {
        rtr_fail_memory(error);
        return NULL;
    }
    if (!rtr_trace_load_memory(trace, chunk, memory, error)) {
        rtr_memory_chunk_free(memory);
        free(memory);
        return NULL;
    }
    trace->memories_size += memory->contents.capacity + memory->lists.capacity * sizeof(rtr_byte_list);
    return trace->memories[index] = memory;
}

static bool read_group(rtr_trace *trace, const rtr_chunk *chunk, uint64_t frame, uint32_t offset, uint8_t *bytes,
                       uint32_t size, rtr_error *error)
{
    const rtr_memory_chunk *memory = cached_memory(trace, chunk, error);
    if (!memory)
        return false;
    memcpy(bytes, memory->contents.data + offset, size);
    for (size_t i = rtr_memory_find_list(memory, offset); i < memory->lists.count; i++) {
        const rtr_byte_list *list = &memory->lists.items[i];
        if (list->offset >= offset + size || frame == chunk->first)
            break;
        rtr_byte_history history;
        if (!rtr_memory_decode_list(memory, list, &history, error))
            return rtr_trace_fail_in_chunk(trace, chunk, error);
        size_t passed = 0;
        while (passed < list->count && chunk->first + history.frames[passed] <= frame)
            passed++;
        if (passed)
            bytes[list->offset - offset] = history.values[passed - 1];
    }
    return true;
}

bool rtr_trace_read_column(rtr_trace *trace, rtr_column column, uint64_t frame, uint32_t offset, uint8_t *bytes,
                           size_t size, rtr_error *error)
{
    uint32_t group_size = trace->header.columns.items[column].group_size;
    for (uint32_t done = 0, step; done < size; done += step) {
        uint32_t inside = (offset + done) % group_size;
        step = (uint32_t)RTR_MIN(size - done, group_size - inside);
        const rtr_chunk *chunk = rtr_trace_chunk_at(trace, column, (offset + done) / group_size, frame);
        if (!chunk)
            memset(bytes + done, 0, step);
        else if (!read_group(trace, chunk, frame, inside, bytes + done, step, error))
            return false;
    }
    return true;
}

const rtr_extent *rtr_trace_extent_from(const rtr_trace *trace, uint64_t address)
{
    const rtr_extent *extents = trace->extents.items;
    size_t low = 0;
    for (size_t high = trace->extents.count; low < high;) {
        size_t middle = (low + high) / 2;
        if ((uint64_t)extents[middle].address + extents[middle].size <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < trace->extents.count ? &extents[low] : NULL;
}

bool rtr_trace_covers(const rtr_trace *trace, uint32_t address, size_t size)
{
    for (uint64_t next = address; next - address < size;) {
        const rtr_extent *extent = rtr_trace_extent_from(trace, next);
        if (!extent || extent->address > next)
            return false;
        next = (uint64_t)extent->address + extent->size;
    }
    return true;
}

bool rtr_trace_read_memory(rtr_trace *trace, uint64_t frame, uint32_t address, void *bytes, size_t size,
                           rtr_error *error)
{
    if (!rtr_trace_has_frame(trace, frame, error))
        return false;
    memset(bytes, 0, size);
    uint64_t end = (uint64_t)address + size;
    const rtr_extent *extent;
    for (uint64_t next = address;
         next < end && (extent = rtr_trace_extent_from(trace, next)) && extent->address < end;) {
        uint64_t begin = RTR_MAX(next, extent->address);
        next = RTR_MIN(end, (uint64_t)extent->address + extent->size);
        if (!rtr_trace_read_column(trace, extent->column, frame, (uint32_t)(extent->offset + begin - extent->address),
                                   (uint8_t *)bytes + (begin - address), (size_t)(next - begin), error))
            return false;
    }
    return true;
}

static bool add_byte_changes(rtr_trace *trace, const rtr_chunk *chunk, uint32_t offset, uint64_t from, uint64_t to,
                             rtr_series *series, rtr_error *error)
{
    const rtr_memory_chunk *memory = cached_memory(trace, chunk, error);
    if (!memory)
        return false;
    size_t index = rtr_memory_find_list(memory, offset);
    const rtr_byte_list *list = index < memory->lists.count ? &memory->lists.items[index] : NULL;
    size_t count = list && list->offset == offset ? list->count : 0;
    rtr_byte_history history;
    if (count && !rtr_memory_decode_list(memory, list, &history, error))
        return rtr_trace_fail_in_chunk(trace, chunk, error);
    if (!rtr_series_reserve(series, series->count + count + 1))
        return rtr_fail_memory(error);
    rtr_series_add(series, RTR_MAX(chunk->first, from), memory->contents.data[offset]);
    size_t i = 0;
    for (; i < count && chunk->first + history.frames[i] <= from; i++)
        series->values[series->count - 1] = history.values[i];
    size_t used = series->count;
    for (; i < count && chunk->first + history.frames[i] <= to; i++) {
        series->times[used] = chunk->first + history.frames[i];
        series->values[used] = history.values[i];
        used += series->values[used] != series->values[used - 1];
    }
    series->count = used;
    return true;
}

static bool load_byte(rtr_trace *trace, uint64_t address, uint64_t from, uint64_t to, rtr_series *series,
                      rtr_error *error)
{
    series->count = 0;
    if (!rtr_series_add(series, from, 0))
        return rtr_fail_memory(error);
    const rtr_extent *extent = rtr_trace_extent_from(trace, address);
    if (!extent || extent->address > address)
        return true;
    uint32_t offset = (uint32_t)(extent->offset + address - extent->address);
    uint32_t group_size = trace->header.columns.items[extent->column].group_size;
    size_t count;
    const rtr_chunk *chunks = rtr_trace_chunks(trace, extent->column, offset / group_size, &count);
    const rtr_chunk *chunk = rtr_trace_chunk_at(trace, extent->column, offset / group_size, from);
    for (chunk = chunk ? chunk : chunks; chunk < chunks + count && chunk->first <= to; chunk++)
        if (!add_byte_changes(trace, chunk, offset % group_size, from, to, series, error))
            return false;
    return true;
}

/* Both begin at the same time, and `merged` has room for the two. */
static void merge_byte(const rtr_series *low, const rtr_series *byte, size_t position, rtr_series *merged)
{
    size_t count = 0;
    for (size_t i = 0, j = 0; i < low->count || j < byte->count; count++) {
        uint64_t low_time = i < low->count ? low->times[i] : UINT64_MAX;
        uint64_t byte_time = j < byte->count ? byte->times[j] : UINT64_MAX;
        i += low_time <= byte_time;
        j += byte_time <= low_time;
        merged->times[count] = RTR_MIN(low_time, byte_time);
        merged->values[count] = low->values[i - 1] | (int64_t)((uint64_t)byte->values[j - 1] << (8 * position));
    }
    merged->count = count;
}

bool rtr_series_load_memory(rtr_trace *trace, uint32_t address, size_t size, uint64_t from, uint64_t to,
                            rtr_series *series, rtr_error *error)
{
    if (!size || size > MAX_VALUE_SIZE)
        return rtr_fail(error, RTR_ERROR_INVALID, "a value has 1 to %d bytes, not %zu", MAX_VALUE_SIZE, size);
    rtr_series byte = {0};
    rtr_series merged = {0};
    bool ok = load_byte(trace, address, from, to, series, error);
    for (size_t position = 1; ok && position < size; position++) {
        ok = load_byte(trace, (uint64_t)address + position, from, to, &byte, error);
        if (!ok || (byte.count == 1 && !byte.values[0]))
            continue;
        ok = rtr_series_reserve(&merged, series->count + byte.count) || rtr_fail_memory(error);
        if (ok) {
            merge_byte(series, &byte, position, &merged);
            rtr_series spare = *series;
            *series = merged;
            merged = spare;
        }
    }
    rtr_series_free(&byte);
    rtr_series_free(&merged);
    return ok;
}
