#include "trace/model/ranges.h"

#include <stdio.h>
#include <stdlib.h>

static int compare_ranges(const void *a, const void *b)
{
    return RTR_COMPARE(((const rtr_range *)a)->address, ((const rtr_range *)b)->address);
}

void rtr_ranges_tidy(rtr_ranges *ranges)
{
    if (!ranges->count)
        return;
    qsort(ranges->items, ranges->count, sizeof(rtr_range), compare_ranges);
    rtr_range *last = ranges->items;
    for (size_t i = 1; i < ranges->count; i++) {
        rtr_range next = ranges->items[i];
        uint64_t end = RTR_MAX(rtr_range_end(*last), rtr_range_end(next));
        if (next.address <= rtr_range_end(*last))
            last->size = (uint32_t)RTR_MIN(end - last->address, UINT32_MAX);
        else
            *++last = next;
    }
    ranges->count = (size_t)(last - ranges->items) + 1;
}

bool rtr_ranges_add(rtr_ranges *ranges, rtr_range range)
{
    if (ranges->count == ranges->capacity) {
        rtr_ranges_tidy(ranges);
        if (!RTR_ARRAY_RESERVE(*ranges, 2 * ranges->count))
            return false;
    }
    return !range.size || RTR_ARRAY_PUSH(*ranges, range);
}

/* Takes the parts of the ranges that lie inside the others, or those that lie outside. */
static bool sift(const rtr_ranges *ranges, const rtr_ranges *others, bool wants_inside, rtr_ranges *result)
{
    size_t next = 0;
    result->count = 0;
    for (size_t i = 0; i < ranges->count; i++) {
        uint64_t end = rtr_range_end(ranges->items[i]);
        for (uint64_t address = ranges->items[i].address, edge; address < end; address = edge) {
            while (next < others->count && rtr_range_end(others->items[next]) <= address)
                next++;
            bool is_inside = next < others->count && others->items[next].address <= address;
            edge = end;
            if (next < others->count)
                edge = RTR_MIN(end, is_inside ? rtr_range_end(others->items[next]) : others->items[next].address);
            rtr_range part = {(uint32_t)address, (uint32_t)(edge - address)};
            if (is_inside == wants_inside && !RTR_ARRAY_PUSH(*result, part))
                return false;
        }
    }
    return true;
}

bool rtr_ranges_intersect(const rtr_ranges *ranges, const rtr_ranges *others, rtr_ranges *result)
{
    return sift(ranges, others, true, result);
}

bool rtr_ranges_subtract(const rtr_ranges *ranges, const rtr_ranges *removed, rtr_ranges *result)
{
    return sift(ranges, removed, false, result);
}

uint64_t rtr_ranges_size(const rtr_ranges *ranges)
{
    uint64_t size = 0;
    for (size_t i = 0; i < ranges->count; i++)
        size += ranges->items[i].size;
    return size;
}

const char *rtr_range_text(rtr_range range, char text[RTR_RANGE_TEXT])
{
    snprintf(text, RTR_RANGE_TEXT, "0x%04x-0x%04x", range.address, range.address + range.size - 1);
    return text;
}

void rtr_ranges_print(const rtr_range *ranges, size_t count, rtr_buffer *text)
{
    char range[RTR_RANGE_TEXT];
    for (size_t i = 0; i < count; i++)
        rtr_buffer_printf(text, "%s%s", i ? "," : "", rtr_range_text(ranges[i], range));
}
