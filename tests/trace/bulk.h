/* A run of a large memory that is used as a PSP game uses it, with savestates as cores make them. */
#ifndef RTR_TESTS_TRACE_BULK_H
#define RTR_TESTS_TRACE_BULK_H

#include "tests/support/support.h"
#include "trace/read/inspect.h"
#include "trace/write/emit.h"

enum {
    BULK_BYTES = (1 << 20) + 70001, /* its last group and its last line are short */
    BULK_SCREEN = 0x40000,          /* a picture that scrolls */
    BULK_SCREEN_BYTES = 0x3000,
    BULK_COUNTERS = 0x50000, /* dense, and yet best as lists */
    BULK_VARIABLES = 0x60000,
    BULK_HEAP = 0x80000, /* files are loaded and copied from here to the end */
    BULK_KEYFRAME_PERIOD = 32,
};

/* Frame after frame, from a seed. */
typedef struct bulk_run {
    uint64_t seed;
    uint64_t frame;
    uint8_t *memory; /* the caller frees it */
} bulk_run;

/* Gives it at its first frame. */
bulk_run bulk_begin(uint64_t seed, uint64_t first_frame);
void bulk_step(bulk_run *run);
/* The memory with a swap of bytes, among other things. Replaces the buffer's contents. */
void bulk_state(const bulk_run *run, rtr_buffer *state);

/* The columns are "ram" and "keyframe". With `flipped` above 0, that address differs on the frame `flip_frame`. */
typedef struct bulk_desc {
    uint64_t seed;
    uint64_t first;
    uint64_t frames;
    uint32_t flipped;
    uint64_t flip_frame;
} bulk_desc;

/* The writer is left unfinished. */
void bulk_write(const bulk_desc *desc, rtr_writer *writer);
rtr_trace *bulk_trace(const bulk_desc *desc, rtr_effort effort);
/* Asserts that the trace has the run's memory and savestates, as far as it goes. Gives how many of those it has. */
size_t bulk_assert_equal(const bulk_desc *desc, rtr_trace *trace);

#endif
