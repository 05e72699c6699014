/* Finding the bytes that changed since the last frame. */
#ifndef RTR_TRACE_WRITE_SCAN_H
#define RTR_TRACE_WRITE_SCAN_H

#include "trace/codec/rows.h"

enum { RTR_LARGE_MEMORY = 1 << 20 };

typedef struct rtr_scanned {
    const uint8_t *memory;
    uint8_t *shadow;
    /* A line in which many bytes changed is given as if all had, which is quicker for everyone. For a large memory. */
    bool widens;
} rtr_scanned;

/* Brings the shadow up to date from `begin`, a multiple of RTR_LINE, to `end`. For each line that changed it appends
 * the line's number, a 32-bit mask of the changed bytes, and their new values. */
typedef void rtr_scan(rtr_scanned column, size_t begin, size_t end, rtr_buffer *out);

rtr_scan rtr_scan_portable;
/* The fastest that this processor runs. All of them write the same bytes. */
rtr_scan *rtr_scan_choose(void);

/* Walks what a scan wrote. Set `lines`, and leave the rest zero. */
typedef struct rtr_scan_reader {
    rtr_reader lines;
    uint64_t line_offset;
    uint32_t mask;
} rtr_scan_reader;

static inline bool rtr_scan_next(rtr_scan_reader *scan, uint64_t *offset, uint8_t *value)
{
    while (!scan->mask) {
        if (!scan->lines.left)
            return false;
        scan->line_offset = rtr_read_varint(&scan->lines) * RTR_LINE;
        scan->mask = (uint32_t)rtr_read_le(&scan->lines, sizeof scan->mask);
    }
    *offset = scan->line_offset + (unsigned)__builtin_ctz(scan->mask);
    *value = rtr_read_byte(&scan->lines);
    scan->mask &= scan->mask - 1;
    return true;
}

#endif
