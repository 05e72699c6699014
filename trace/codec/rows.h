/* Memory that is rewritten in bulk, such as a frame buffer or a file being loaded, is stored as rows. A row is the
 * lines of one group that changed on one frame. A sheet holds the rows of several groups, in order of time. */
#ifndef RTR_TRACE_CODEC_ROWS_H
#define RTR_TRACE_CODEC_ROWS_H

#include "trace/model/chunk.h"

enum {
    RTR_LINE = 32,
    RTR_MAX_LINES = RTR_MAX_GROUP / RTR_LINE,
    RTR_LINE_WORDS = RTR_MAX_LINES / 64,
    RTR_MAX_SHEET = 32 << 20, /* bytes of lines */
};

typedef struct rtr_row {
    uint32_t group;
    uint32_t frame;
    uint32_t position;              /* of its lines, which lie end to end */
    uint64_t lines[RTR_LINE_WORDS]; /* a bit for each that it has */
} rtr_row;

typedef RTR_ARRAY(rtr_row) rtr_rows;

static inline bool rtr_row_has(const rtr_row *row, uint32_t line)
{
    return row->lines[line / 64] >> line % 64 & 1;
}

static inline void rtr_row_add(rtr_row *row, uint32_t line)
{
    row->lines[line / 64] |= (uint64_t)1 << line % 64;
}

/* The bytes that its lines before this one take. */
static inline uint32_t rtr_row_bytes_before(const rtr_row *row, uint32_t line)
{
    int count = 0;
    for (uint32_t word = 0; word < line / 64; word++)
        count += __builtin_popcountll(row->lines[word]);
    if (line % 64)
        count += __builtin_popcountll(row->lines[line / 64] << (64 - line % 64));
    return (uint32_t)count * RTR_LINE;
}

static inline uint32_t rtr_row_bytes(const rtr_row *row)
{
    return rtr_row_bytes_before(row, RTR_MAX_LINES);
}

/* A recipe for the lines follows the list of rows. */
void rtr_sheet_encode(const rtr_rows *rows, rtr_buffer *out);
/* Leaves the reader at the recipe, and gives the size of the lines. */
bool rtr_sheet_decode(rtr_reader *reader, rtr_rows *rows, size_t *size, rtr_error *error);

#endif
