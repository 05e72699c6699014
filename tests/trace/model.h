/* A run kept as plain arrays, one entry a frame: the model that codecs, cursors and diff are held against. */
#ifndef RTR_TESTS_TRACE_MODEL_H
#define RTR_TESTS_TRACE_MODEL_H

#include "tests/support/support.h"
#include "trace/read/inspect.h"
#include "trace/write/emit.h"

/* The memory crosses a group's edge, and has a hole from MODEL_HOLE to MODEL_HIGH. */
enum { MODEL_LOW = 0x100, MODEL_HOLE = 0x100 + 1000, MODEL_HIGH = 0x2000, MODEL_BYTES = 1100, MODEL_SIGNALS = 5 };

typedef struct model_frame {
    uint8_t memory[MODEL_BYTES];
    int64_t signals[MODEL_SIGNALS];
    unsigned event_count;
    uint64_t event_seed;
} model_frame;

typedef struct model {
    uint64_t first;
    size_t count;
    model_frame *frames; /* the caller frees these */
} model;

/* Counters, toggles, noise and long silences, in proportions that the seed picks. */
model model_make(uint64_t seed, size_t count);
uint32_t model_address(size_t offset);
uint64_t model_value(const model *run, size_t index, uint32_t address, size_t size);
/* Replaces the buffer's contents. */
void model_event(const model_frame *frame, unsigned number, rtr_buffer *bytes);

/* The columns are "ram", "s0" to "s4", and "log". The writer is left unfinished. */
void model_write(const model *run, rtr_writer *writer);
rtr_trace *model_trace(const model *run);
/* Asserts that the trace holds just the model's frames, as far as the trace goes. */
void model_assert_equal(const model *run, rtr_trace *trace);

#endif
