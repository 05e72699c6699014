/* The contents of an event chunk: the frames, the sizes, then the bodies. A small event's body is its bytes; a large
 * one's is the hashes of its blocks, or for a savestate, its plan and recipe. */
#ifndef RTR_TRACE_CODEC_EVENTS_H
#define RTR_TRACE_CODEC_EVENTS_H

#include "trace/model/chunk.h"

enum { RTR_SMALL_EVENT = 2048, RTR_BLOCK_SIZE = 16384, RTR_BLOCK_HASH_SIZE = 8 };

typedef struct rtr_event {
    uint64_t frame;
    uint32_t size;
    uint32_t body;      /* its position in the bytes that hold the bodies */
    uint32_t plan_size; /* of the body of a savestate that has a plan, and otherwise 0: see trace/codec/state.h */
} rtr_event;

typedef struct rtr_event_chunk {
    rtr_buffer bytes;
    RTR_ARRAY(rtr_event) events;
} rtr_event_chunk;

static inline size_t rtr_event_body_size(size_t size)
{
    return size <= RTR_SMALL_EVENT ? size : (size + RTR_BLOCK_SIZE - 1) / RTR_BLOCK_SIZE * RTR_BLOCK_HASH_SIZE;
}

static inline size_t rtr_event_stored_size(rtr_event event)
{
    return event.plan_size ? event.plan_size : rtr_event_body_size(event.size);
}

/* `events->bytes` holds just the bodies. */
void rtr_events_encode(const rtr_event_chunk *events, uint64_t first_frame, rtr_buffer *out);
/* Finds the events in `events->bytes`, into which the caller has loaded the contents. */
bool rtr_events_parse(rtr_event_chunk *events, const rtr_chunk *chunk, bool may_have_plans, rtr_error *error);
void rtr_event_chunk_free(rtr_event_chunk *events);

/* A line of printable ASCII for an event's body, cut to fit; "nothing" for NULL. There is room for at least 32. */
void rtr_event_describe(const uint8_t *body, size_t size, char *text, size_t room);

#endif
