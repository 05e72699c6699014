/* The contents of a memory chunk: a group's bytes at the first frame, then a list of changes for each byte that has
 * any. Each list has its own encoding and decodes alone. Frames here count from the chunk's first.
 *
 * A chunk that is in a sheet has rows in place of lists. */
#ifndef RTR_TRACE_CODEC_MEMORY_H
#define RTR_TRACE_CODEC_MEMORY_H

#include "trace/codec/rows.h"

/* A changed byte: its offset in the group, a frame after the first, and its new value. */
typedef uint32_t rtr_byte_change;

static inline rtr_byte_change rtr_byte_change_of(uint32_t offset, uint32_t frame, uint8_t value)
{
    return offset << 20 | frame << 8 | value;
}

static inline uint32_t rtr_byte_change_offset(rtr_byte_change change)
{
    return change >> 20;
}

static inline uint32_t rtr_byte_change_frame(rtr_byte_change change)
{
    return change >> 8 & (RTR_SPAN_FRAMES - 1);
}

/* The changes come in order of frame. */
void rtr_memory_encode(const uint8_t *start, uint32_t size, const rtr_byte_change *changes, size_t count,
                       rtr_buffer *out);

typedef struct rtr_byte_list {
    uint16_t offset;
    uint16_t count;
    uint16_t modes;
    uint16_t gaps_size;
    uint16_t values_size;
    uint32_t gaps; /* positions in the contents */
    uint32_t values;
} rtr_byte_list;

typedef struct rtr_memory_chunk {
    rtr_buffer contents;            /* begins with the bytes at the first frame */
    RTR_ARRAY(rtr_byte_list) lists; /* by offset */
    rtr_rows rows;                  /* by frame, the first being whole; their positions are in the contents */
    uint32_t last_frame;
} rtr_memory_chunk;

typedef struct rtr_byte_history {
    uint16_t frames[RTR_SPAN_FRAMES];
    uint8_t values[RTR_SPAN_FRAMES];
    uint32_t count;
} rtr_byte_history;

/* Finds the lists in `memory->contents`, which the caller has loaded. */
bool rtr_memory_parse(rtr_memory_chunk *memory, const rtr_chunk *chunk, uint32_t size, rtr_error *error);
/* Copies the chunk's own rows out of its sheet's. */
bool rtr_memory_take_rows(rtr_memory_chunk *memory, const rtr_chunk *chunk, uint32_t size, const rtr_rows *rows,
                          const uint8_t *lines, rtr_error *error);
void rtr_memory_chunk_free(rtr_memory_chunk *memory);
/* The index of the first list at or after an offset. */
size_t rtr_memory_find_list(const rtr_memory_chunk *memory, uint32_t offset);
bool rtr_memory_decode_list(const rtr_memory_chunk *memory, const rtr_byte_list *list, rtr_byte_history *history,
                            rtr_error *error);
/* One byte's changes after the first frame, whether from a list or from rows. */
bool rtr_memory_decode_byte(const rtr_memory_chunk *memory, uint32_t offset, rtr_byte_history *history,
                            rtr_error *error);
/* Some of the group's bytes at a frame. */
bool rtr_memory_read_at(const rtr_memory_chunk *memory, uint32_t frame, uint32_t offset, uint8_t *bytes, uint32_t size,
                        rtr_error *error);

#endif
