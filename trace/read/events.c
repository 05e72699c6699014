#include "trace/codec/log.h"
#include "trace/codec/state.h"
#include "trace/read/lookahead.h"
#include "trace/read/source.h"

#include <inttypes.h>
#include <stdlib.h>

static bool load_log(rtr_trace *trace, const rtr_chunk *chunk, rtr_event_chunk *events, rtr_error *error)
{
    rtr_buffer contents = {0};
    bool ok = rtr_trace_load_chunk(trace, chunk, &contents, error);
    if (ok && !rtr_log_decode(contents.data, contents.size, chunk->first, chunk->last, events, error))
        ok = rtr_trace_fail_in_chunk(trace, chunk, error);
    rtr_buffer_free(&contents);
    return ok;
}

bool rtr_trace_load_events(rtr_trace *trace, const rtr_chunk *chunk, rtr_event_chunk *events, rtr_error *error)
{
    events->events.count = 0;
    const rtr_column_info *info = &trace->header.columns.items[chunk->column];
    if (info->flags & RTR_COLUMN_LOG)
        return load_log(trace, chunk, events, error);
    return rtr_trace_load_chunk(trace, chunk, &events->bytes, error) &&
           (rtr_events_parse(events, chunk, rtr_column_holds_states(info), error) ||
            rtr_trace_fail_in_chunk(trace, chunk, error));
}

static bool find_block(rtr_trace *trace, rtr_column column, const uint8_t *body, size_t size, size_t offset,
                       const rtr_chunk **block, rtr_error *error)
{
    uint64_t hash = rtr_load_le(body + offset / RTR_BLOCK_SIZE * RTR_BLOCK_HASH_SIZE, RTR_BLOCK_HASH_SIZE);
    if (!rtr_trace_find_shared(trace, column, RTR_GROUP_BLOCKS, hash, block, error))
        return false;
    return (*block)->size == RTR_MIN(size - offset, (size_t)RTR_BLOCK_SIZE) ||
           rtr_fail(error, RTR_ERROR_DAMAGED, "%s: column '%s': an event's block %016" PRIx64 " has the wrong size",
                    trace->name, rtr_trace_column_name(trace, column), hash);
}

bool rtr_trace_check_event(rtr_trace *trace, rtr_column column, rtr_event event, const uint8_t *bodies,
                           rtr_error *error)
{
    if (event.plan_size) {
        rtr_buffer state = {0};
        bool ok = rtr_trace_expand_state(trace, column, event, bodies + event.body, &state, error);
        rtr_buffer_free(&state);
        return ok;
    }
    const rtr_chunk *block = NULL;
    for (size_t offset = 0; event.size > RTR_SMALL_EVENT && offset < event.size; offset += RTR_BLOCK_SIZE)
        if (!find_block(trace, column, bodies + event.body, event.size, offset, &block, error))
            return false;
    return true;
}

static bool join_blocks(rtr_trace *trace, rtr_column column, const uint8_t *body, size_t size, rtr_buffer *bytes,
                        rtr_error *error)
{
    bytes->size = 0;
    if (!rtr_buffer_room(bytes, size))
        return rtr_fail_memory(error);
    if (size <= RTR_SMALL_EVENT)
        rtr_buffer_put(bytes, body, size);
    rtr_buffer contents = {0};
    const rtr_chunk *loaded = NULL;
    bool ok = true;
    while (ok && bytes->size < size) {
        const rtr_chunk *block = NULL;
        ok = find_block(trace, column, body, size, bytes->size, &block, error) &&
             (block == loaded || rtr_trace_load_chunk(trace, block, &contents, error));
        loaded = block;
        if (ok)
            rtr_buffer_put(bytes, contents.data, contents.size);
    }
    rtr_buffer_free(&contents);
    return ok;
}

bool rtr_trace_expand_event(rtr_trace *trace, rtr_column column, rtr_event event, const uint8_t *bodies,
                            rtr_buffer *bytes, rtr_error *error)
{
    const uint8_t *body = bodies + event.body;
    bool ok = event.plan_size ? rtr_trace_expand_state(trace, column, event, body, bytes, error)
                              : join_blocks(trace, column, body, event.size, bytes, error);
    if (ok)
        bytes->data[bytes->size] = 0;
    return ok;
}

static rtr_step seek_event(rtr_trace *trace, const char *name, uint64_t frame, rtr_cursor **cursor, rtr_error *error)
{
    rtr_column column;
    if (!rtr_trace_find_column(trace, name, &column))
        return RTR_STEP_END;
    return rtr_cursor_open(trace, column, cursor, error) ? rtr_cursor_seek(*cursor, frame, error) : RTR_STEP_FAILED;
}

bool rtr_trace_find_event(rtr_trace *trace, const char *column, uint64_t frame, uint64_t *event_frame, rtr_error *error)
{
    rtr_cursor *cursor = NULL;
    rtr_step step = seek_event(trace, column, frame, &cursor, error);
    *event_frame = step == RTR_STEP_MOVED ? rtr_cursor_time(cursor) : UINT64_MAX;
    rtr_cursor_close(cursor);
    return step != RTR_STEP_FAILED;
}

bool rtr_trace_read_event(rtr_trace *trace, const char *column, uint64_t frame, uint64_t *event_frame,
                          rtr_buffer *bytes, rtr_error *error)
{
    rtr_cursor *cursor = NULL;
    rtr_step step = seek_event(trace, column, frame, &cursor, error);
    const void *found;
    size_t size;
    bool ok = step == RTR_STEP_MOVED && rtr_cursor_event(cursor, &found, &size, error);
    if (ok) {
        *event_frame = rtr_cursor_time(cursor);
        bytes->size = 0;
        rtr_buffer_put(bytes, found, size);
        ok = rtr_buffer_check(bytes, error);
    } else if (step == RTR_STEP_END) {
        rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: there is no %s at or before frame %" PRIu64, trace->name, column,
                 RTR_MIN(frame, rtr_trace_last_frame(trace)));
    }
    rtr_cursor_close(cursor);
    return ok;
}

bool rtr_trace_join_events(rtr_trace *trace, rtr_column column, uint64_t from, uint64_t to, rtr_buffer *bytes,
                           rtr_error *error)
{
    rtr_lookahead ahead;
    bool ok = rtr_lookahead_open(&ahead, trace, column, from, error);
    while (ok && rtr_lookahead_time(&ahead) <= to) {
        const void *event;
        size_t size;
        ok = rtr_cursor_event(ahead.cursor, &event, &size, error);
        if (ok)
            rtr_buffer_put(bytes, event, size);
        ok = ok && rtr_lookahead_pass(&ahead, error);
    }
    rtr_cursor_close(ahead.cursor);
    rtr_buffer_room(bytes, 1);
    return ok && rtr_buffer_check(bytes, error);
}
