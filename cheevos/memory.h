/* A trace's memory as an achievement reads it, over one window of frames.
 *
 * A long read goes to the trace's lists of changes. A pointer that keeps moving makes thousands of short ones, so for
 * those each byte is decoded once a window, into a strip that has its value on every frame. */
#ifndef RTR_CHEEVOS_MEMORY_H
#define RTR_CHEEVOS_MEMORY_H

#include "trace/base/buffer.h"
#include "trace/model/series.h"

/* The bytes that an emulator asks its core for. If the last is past the console's memory, all read as 0. */
static inline uint32_t rtr_fetched_bytes(uint32_t bytes)
{
    return bytes == 3 ? 4 : bytes;
}

/* Which bits of a little-endian read the trace cannot tell, and if there are any, their lowest address. */
typedef struct rtr_unrecorded {
    uint32_t bits;
    uint32_t address;
} rtr_unrecorded;

typedef struct rtr_strip rtr_strip;

/* The zero value is ready for a trace. */
typedef struct rtr_memory {
    rtr_trace *trace;
    uint64_t end; /* of the console's memory; UINT64_MAX where the trace does not name its console */
    uint64_t first_frame;
    uint32_t length;
    rtr_series series; /* the last read, in which unrecorded bytes are 0 */

    rtr_strip *strips; /* open addressing, by address */
    size_t strip_room;
    size_t strip_count;
    rtr_buffer values;
} rtr_memory;

/* The trace is borrowed. */
void rtr_memory_start_trace(rtr_memory *memory, rtr_trace *trace);
void rtr_memory_enter(rtr_memory *memory, uint64_t first_frame, uint32_t length);
void rtr_memory_free(rtr_memory *memory);

rtr_unrecorded rtr_memory_unrecorded(const rtr_memory *memory, uint32_t address, uint32_t bytes);
/* Puts the values of 1 to 4 bytes into `series`, from a time in the window up to `end`. `unrecorded` may be NULL. */
bool rtr_memory_read(rtr_memory *memory, uint32_t address, uint32_t bytes, uint32_t time, uint32_t end,
                     rtr_unrecorded *unrecorded, rtr_error *error);

#endif
