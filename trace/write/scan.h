/* Finding the bytes that changed since the last frame. */
#ifndef RTR_TRACE_WRITE_SCAN_H
#define RTR_TRACE_WRITE_SCAN_H

#include "trace/base/buffer.h"
#include "trace/base/reader.h"

enum { RTR_SCAN_ROW = 32 };

/* Brings `shadow` up to date from `begin`, a multiple of RTR_SCAN_ROW, to `end`. For each row that changed it appends
 * the row's number, a 32-bit mask of the changed bytes, and their new values. */
typedef void rtr_scan(const uint8_t *memory, uint8_t *shadow, size_t begin, size_t end, rtr_buffer *out);

rtr_scan rtr_scan_portable;
/* The fastest that this processor runs. All of them write the same bytes. */
rtr_scan *rtr_scan_choose(void);

/* Walks what a scan wrote. Set `rows`, and leave the rest zero. */
typedef struct rtr_scan_reader {
    rtr_reader rows;
    uint64_t row_offset;
    uint32_t mask;
} rtr_scan_reader;

static inline bool rtr_scan_next(rtr_scan_reader *scan, uint64_t *offset, uint8_t *value)
{
    while (!scan->mask) {
        if (!scan->rows.left)
            return false;
        scan->row_offset = rtr_read_varint(&scan->rows) * RTR_SCAN_ROW;
        scan->mask = (uint32_t)rtr_read_le(&scan->rows, sizeof scan->mask);
    }
    *offset = scan->row_offset + (unsigned)__builtin_ctz(scan->mask);
    *value = rtr_read_byte(&scan->rows);
    scan->mask &= scan->mask - 1;
    return true;
}

#endif
