/* Writing a span of one trace into another, at a cost in proportion to what changes. */
#ifndef RTR_TRACE_WRITE_COPY_H
#define RTR_TRACE_WRITE_COPY_H

#include "trace/read/lookahead.h"
#include "trace/write/emit.h"

typedef enum rtr_copy_mode {
    RTR_COPY_WHOLE,
    RTR_COPY_NOTHING,
    RTR_COPY_CHECK, /* for memory or events: a signal of check values in their place */
} rtr_copy_mode;

typedef struct rtr_copy_desc {
    uint64_t from;
    uint64_t to;
    const rtr_copy_mode *modes; /* one for each column; NULL copies them all whole */
    const rtr_ranges *kept;     /* tidy: addresses that stay beside their column's check values; may be NULL */
} rtr_copy_desc;

/* Copies the properties, the span's markers and the columns that are timed in frames, to a writer with no frames yet.
 * What the caller has already emitted goes into the first frame. Every frame is ended. */
bool rtr_trace_copy(rtr_trace *trace, const rtr_copy_desc *desc, rtr_writer *writer, rtr_error *error);
bool rtr_trace_copy_to_memory(rtr_trace *trace, const rtr_copy_desc *desc, rtr_effort effort, rtr_trace **copy,
                              rtr_error *error);
/* Emits the events of the writer's frame in progress, and passes them. */
bool rtr_copy_events(rtr_lookahead *ahead, rtr_writer *writer, rtr_column column, rtr_error *error);
/* A frame's check value for events comes from 0, by taking in the stored body and the size of each event. */
uint64_t rtr_copy_hash_event(uint64_t hash, const uint8_t *body, size_t size);

#endif
