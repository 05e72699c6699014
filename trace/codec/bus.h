/* The contents of a bus chunk. Encoder and decoder predict each cycle alike, and only surprises are stored.
 *
 * An instruction is expected to repeat the addresses that it used last time, a read to give what the address last
 * held, and a write to change its byte by the same amount as last time. docs/6502.md has the byte layout. */
#ifndef RTR_TRACE_CODEC_BUS_H
#define RTR_TRACE_CODEC_BUS_H

#include "trace/codec/bus_tap.h"

enum { RTR_BUS_BLOCK_SLOTS = 1024 };

/* The zero value has no chunk begun. */
struct rtr_bus_encoder {
    rtr_bus_model *model;
    rtr_buffer surprises;
    rtr_buffer notes;
    size_t count; /* of cycles in the chunk so far */
    size_t note_count;
    size_t after_surprise; /* the index of the cycle after the last surprise */
    size_t slot;
    uint64_t first_tick;                                  /* of the chunk, as the open tap's user counts */
    bool block_used[RTR_BUS_SLOTS / RTR_BUS_BLOCK_SLOTS]; /* so that only those are cleared */
};

/* A chunk takes at most RTR_BUS_CHUNK_CYCLES. A failed allocation is reported when the chunk is finished. */
void rtr_bus_encode(rtr_bus_encoder *encoder, const rtr_bus_cycle *cycles, size_t count);
/* The quicker way, for cycles with the ticks from `tick` and before `end`. Opening fails only for want of memory. */
bool rtr_bus_tap_open(rtr_bus_encoder *encoder, uint64_t tick, rtr_bus_tap *tap);
void rtr_bus_tap_close(const rtr_bus_tap *tap, uint64_t end);
/* Pins up to RTR_BUS_NOTE_SIZE bytes to the next cycle, which must follow in the same chunk. */
void rtr_bus_encode_note(rtr_bus_encoder *encoder, const void *bytes, size_t size);
/* Replaces the buffer's contents with the chunk's, and begins the next chunk. */
bool rtr_bus_encoder_finish(rtr_bus_encoder *encoder, rtr_buffer *contents, rtr_error *error);
void rtr_bus_encoder_free(rtr_bus_encoder *encoder);

/* A decoded chunk. The zero value is empty, and a span can be decoded into again and again. */
typedef struct rtr_bus_span {
    uint64_t first;
    RTR_ARRAY(rtr_bus_cycle) cycles;
    RTR_ARRAY(rtr_bus_note) notes; /* in order of time */
} rtr_bus_span;

/* The contents begin with their codec byte, and may be a stranger's. Both ticks are included. */
bool rtr_bus_decode(const void *contents, size_t size, uint64_t first, uint64_t last, rtr_bus_span *span,
                    rtr_error *error);
void rtr_bus_span_free(rtr_bus_span *span);

#endif
