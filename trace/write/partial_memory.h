/* Memory of which a trace gets only some addresses, and beside them a check value of it all. */
#ifndef RTR_TRACE_WRITE_PARTIAL_MEMORY_H
#define RTR_TRACE_WRITE_PARTIAL_MEMORY_H

#include "trace/write/emit.h"

typedef struct rtr_partial_memory rtr_partial_memory;

typedef struct rtr_partial_desc {
    const char *name;
    unsigned flags;
    const rtr_ranges *whole; /* the addresses of the bytes that it is given, which lie end to end */
    const rtr_ranges *kept;  /* tidy; what lies outside `whole` does not count */
    bool needs_check;        /* false for memory that was partial already, and so has its check values */
} rtr_partial_desc;

/* Adds the column, unless nothing is kept, and NAME.check. Every byte is 0 at first. The writer reads from it until its
 * last frame has ended. */
bool rtr_partial_memory_open(rtr_writer *writer, const rtr_partial_desc *desc, rtr_partial_memory **memory,
                             rtr_error *error);
void rtr_partial_memory_close(rtr_partial_memory *memory);

/* One of these two goes before the end of each frame. `dirty` is as in rtr_region. */
void rtr_partial_memory_scan(rtr_partial_memory *memory, const uint8_t *bytes, uint8_t *dirty);
void rtr_partial_memory_change(rtr_partial_memory *memory, const uint8_t *bytes, const uint32_t *offsets, size_t count);
/* All of it, as it was last given. */
const uint8_t *rtr_partial_memory_bytes(const rtr_partial_memory *memory);

/* Once the writer has its map: sees to it that these addresses are unknown where they are not kept. A machine may have
 * memory where its console's map has a mirror or nothing, and there they would read as other bytes, or as 0. */
void rtr_partial_memory_claim(rtr_writer *writer, const char *name, const rtr_ranges *whole);

#endif
