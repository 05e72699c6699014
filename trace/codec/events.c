#include "trace/codec/events.h"

#include "trace/model/header.h"

#include <stdio.h>
#include <stdlib.h>

/* Added to an event's size, when the size of its plan follows. */
enum { HAS_PLAN = 2 * RTR_MAX_EVENT };

void rtr_events_encode(const rtr_event_chunk *events, uint64_t first_frame, rtr_buffer *out)
{
    const rtr_event *items = events->events.items;
    rtr_buffer_put_varint(out, events->events.count);
    for (size_t i = 0; i < events->events.count; i++)
        rtr_buffer_put_varint(out, items[i].frame - (i ? items[i - 1].frame : first_frame));
    for (size_t i = 0; i < events->events.count; i++) {
        rtr_buffer_put_varint(out, items[i].size + (items[i].plan_size ? HAS_PLAN : 0));
        if (items[i].plan_size)
            rtr_buffer_put_varint(out, items[i].plan_size);
    }
    rtr_buffer_put(out, events->bytes.data, events->bytes.size);
}

static bool read_size(rtr_reader *reader, bool may_have_plan, rtr_event *event)
{
    uint64_t size = rtr_read_varint(reader);
    bool has_plan = may_have_plan && size > HAS_PLAN + RTR_SMALL_EVENT;
    uint64_t plan_size = has_plan ? rtr_read_varint(reader) : 0;
    if (has_plan)
        size -= HAS_PLAN;
    event->size = (uint32_t)size;
    event->plan_size = (uint32_t)plan_size;
    return size <= RTR_MAX_EVENT && plan_size <= reader->left && has_plan == (plan_size > 0);
}

static bool place_events(rtr_event *items, size_t count, const rtr_chunk *chunk, bool may_have_plans,
                         rtr_reader *reader)
{
    uint64_t frame = chunk->first;
    for (size_t i = 0; i < count; i++) {
        uint64_t gap = rtr_read_varint(reader);
        if (gap > chunk->last - frame)
            return false;
        items[i].frame = frame += gap;
    }
    for (size_t i = 0; i < count; i++)
        if (!read_size(reader, may_have_plans, &items[i]))
            return false;
    for (size_t i = 0; i < count; i++) {
        items[i].body = (uint32_t)(chunk->size - reader->left);
        rtr_read_bytes(reader, rtr_event_stored_size(items[i]));
    }
    return !reader->failed && !reader->left;
}

bool rtr_events_parse(rtr_event_chunk *events, const rtr_chunk *chunk, bool may_have_plans, rtr_error *error)
{
    rtr_reader reader = rtr_reader_of(events->bytes.data, events->bytes.size);
    uint64_t count = rtr_read_varint(&reader);
    events->events.count = 0;
    if (count <= reader.left / 2) {
        if (!RTR_ARRAY_RESERVE(events->events, (size_t)count))
            return rtr_fail_memory(error);
        if (place_events(events->events.items, (size_t)count, chunk, may_have_plans, &reader)) {
            events->events.count = (size_t)count;
            return true;
        }
    }
    return rtr_fail(error, RTR_ERROR_DAMAGED, "its list of events is malformed");
}

void rtr_event_chunk_free(rtr_event_chunk *events)
{
    rtr_buffer_free(&events->bytes);
    free(events->events.items);
    *events = (rtr_event_chunk){0};
}

void rtr_event_describe(const uint8_t *body, size_t size, char *text, size_t room)
{
    if (!body || size > RTR_SMALL_EVENT) {
        snprintf(text, room, body ? "%zu bytes" : "nothing", size);
        return;
    }
    size_t used = 0;
    size_t i = 0;
    text[used++] = '"';
    for (; i < size && used + sizeof "\\xff\"..." <= room; i++) {
        bool plain = body[i] >= ' ' && body[i] <= '~';
        used += (size_t)snprintf(text + used, room - used, plain ? "%c" : body[i] == '\n' ? "\\n" : "\\x%02x", body[i]);
    }
    snprintf(text + used, room - used, i < size ? "\"..." : "\"");
}
