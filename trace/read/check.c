#include "trace/read/source.h"

typedef struct scratch {
    rtr_memory_chunk memory;
    rtr_event_chunk events;
} scratch;

static bool check_memory(rtr_trace *trace, const rtr_chunk *chunk, rtr_memory_chunk *memory, rtr_error *error)
{
    if (!rtr_trace_load_memory(trace, chunk, memory, error))
        return false;
    rtr_byte_history history;
    for (size_t i = 0; i < memory->lists.count; i++)
        if (!rtr_memory_decode_list(memory, &memory->lists.items[i], &history, error))
            return rtr_trace_fail_in_chunk(trace, chunk, error);
    return true;
}

static bool check_events(rtr_trace *trace, const rtr_chunk *chunk, rtr_event_chunk *events, rtr_error *error)
{
    if (chunk->group == RTR_GROUP_BLOCKS)
        return rtr_trace_load_chunk(trace, chunk, &events->bytes, error);
    bool ok = rtr_trace_load_events(trace, chunk, events, error);
    for (size_t i = 0; ok && i < events->events.count; i++)
        ok = rtr_trace_check_event(trace, chunk->column, events->events.items[i], events->bytes.data, error);
    return ok;
}

static bool check_chunk(rtr_trace *trace, const rtr_chunk *chunk, scratch *buffers, rtr_error *error)
{
    if (chunk->group == RTR_GROUP_POOLS)
        return rtr_trace_decode_pool(trace, chunk, error) != NULL;
    if (chunk->group == RTR_GROUP_SHEETS)
        return rtr_trace_decode_sheet(trace, chunk, error) != NULL;
    rtr_column_kind kind = rtr_trace_column_kind(trace, chunk->column);
    if (kind == RTR_COLUMN_MEMORY)
        return check_memory(trace, chunk, &buffers->memory, error);
    if (kind == RTR_COLUMN_EVENT)
        return check_events(trace, chunk, &buffers->events, error);
    int64_t value;
    for (size_t i = rtr_header_stream_width(&trace->header, chunk->column); i-- > 0;)
        if (!rtr_trace_read_signal(trace, chunk->first, chunk->column + (rtr_column)i, &value, error))
            return false;
    return true;
}

bool rtr_trace_check_chunk(rtr_trace *trace, const rtr_chunk *chunk, rtr_error *error)
{
    scratch buffers = {0};
    bool ok = check_chunk(trace, chunk, &buffers, error);
    rtr_memory_chunk_free(&buffers.memory);
    rtr_event_chunk_free(&buffers.events);
    return ok;
}

bool rtr_trace_check(rtr_trace *trace, rtr_warnings damage, rtr_error *error)
{
    size_t damaged = 0;
    for (size_t i = 0; i < trace->chunks.count; i++) {
        if (rtr_trace_check_chunk(trace, &trace->chunks.items[i], error))
            continue;
        rtr_warn(damage, "%s", error->message);
        damaged++;
    }
    return !damaged || rtr_fail(error, RTR_ERROR_DAMAGED, "%s: damaged in %zu of its %zu chunks", trace->name, damaged,
                                trace->chunks.count);
}
