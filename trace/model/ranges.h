/* Sets of addresses. */
#ifndef RTR_TRACE_MODEL_RANGES_H
#define RTR_TRACE_MODEL_RANGES_H

#include "trace/base/buffer.h"

typedef struct rtr_range {
    uint32_t address;
    uint32_t size;
} rtr_range;

/* A tidy list rises, and its ranges neither meet nor touch. Release one with free(ranges.items). */
typedef RTR_ARRAY(rtr_range) rtr_ranges;

static inline uint64_t rtr_range_end(rtr_range range)
{
    return (uint64_t)range.address + range.size;
}

/* Those that return a bool give false when memory runs out. */

/* The list may be left untidy, but its length follows the addresses and not how often they were added. */
bool rtr_ranges_add(rtr_ranges *ranges, rtr_range range);
void rtr_ranges_tidy(rtr_ranges *ranges);
/* Both take rising lists, and replace the result, which is neither of them. */
bool rtr_ranges_intersect(const rtr_ranges *ranges, const rtr_ranges *others, rtr_ranges *result);
bool rtr_ranges_subtract(const rtr_ranges *ranges, const rtr_ranges *removed, rtr_ranges *result);
uint64_t rtr_ranges_size(const rtr_ranges *ranges);

enum { RTR_RANGE_TEXT = sizeof "0xffffffff-0xffffffff" };

/* As people type it: "0x0200-0x02ff". */
const char *rtr_range_text(rtr_range range, char text[RTR_RANGE_TEXT]);
/* Appends them, with commas between. */
void rtr_ranges_print(const rtr_range *ranges, size_t count, rtr_buffer *text);

#endif
