#include "trace/write/partial_memory.h"

#include "trace/model/memory_check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROW = 64 };

/* Bytes that are kept, and their places among all the bytes and among the kept ones. */
typedef struct piece {
    uint32_t offset;
    uint32_t kept_offset;
    uint32_t size;
} piece;

struct rtr_partial_memory {
    rtr_writer *writer;
    bool has_check;
    rtr_column check_column;
    rtr_memory_check check;
    uint32_t size;
    bool has_been_scanned;
    RTR_ARRAY(piece) pieces;
    uint8_t *kept;
    uint8_t *kept_dirty;
};

static bool list_pieces(rtr_partial_memory *memory, const rtr_ranges *whole, const rtr_ranges *kept)
{
    const rtr_range *around = whole->items;
    uint32_t around_offset = 0;
    uint32_t kept_offset = 0;
    for (const rtr_range *range = kept->items; range != RTR_ARRAY_END(*kept); range++) {
        for (; rtr_range_end(*around) <= range->address; around++)
            around_offset += around->size;
        piece found = {around_offset + (range->address - around->address), kept_offset, range->size};
        if (!RTR_ARRAY_PUSH(memory->pieces, found))
            return false;
        kept_offset += range->size;
    }
    return true;
}

static bool add_columns(rtr_partial_memory *memory, const rtr_partial_desc *desc, const rtr_ranges *kept)
{
    size_t kept_size = (size_t)rtr_ranges_size(kept);
    memory->check.bytes = calloc(memory->size + 1, 1);
    memory->kept = calloc(kept_size + 1, 1);
    memory->kept_dirty = calloc(kept_size / RTR_DIRTY_PAGE + 1, 1);
    if (!memory->check.bytes || !memory->kept || !memory->kept_dirty || !list_pieces(memory, desc->whole, kept))
        return false;
    if (kept_size) {
        rtr_column column = rtr_writer_add_ranges(memory->writer, desc->name, kept->items, kept->count, memory->kept);
        rtr_writer_follow_dirty(memory->writer, column, memory->kept_dirty);
        rtr_writer_flag(memory->writer, column, desc->flags);
    }
    char name[RTR_MAX_NAME + sizeof RTR_CHECK_SUFFIX];
    snprintf(name, sizeof name, "%s" RTR_CHECK_SUFFIX, desc->name);
    memory->has_check = desc->needs_check && (kept_size < memory->size || !kept_size);
    if (memory->has_check)
        memory->check_column = rtr_writer_add_check(memory->writer, name, desc->flags | RTR_COLUMN_NARROW);
    return true;
}

bool rtr_partial_memory_open(rtr_writer *writer, const rtr_partial_desc *desc, rtr_partial_memory **memory,
                             rtr_error *error)
{
    rtr_partial_memory *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->writer = writer;
    made->size = (uint32_t)rtr_ranges_size(desc->whole);
    rtr_ranges kept = {0};
    bool ok = rtr_ranges_intersect(desc->whole, desc->kept, &kept) && add_columns(made, desc, &kept);
    free(kept.items);
    if (!ok) {
        rtr_partial_memory_close(made);
        return rtr_fail_memory(error);
    }
    *memory = made;
    return true;
}

void rtr_partial_memory_close(rtr_partial_memory *memory)
{
    if (!memory)
        return;
    free(memory->check.bytes);
    free(memory->pieces.items);
    free(memory->kept);
    free(memory->kept_dirty);
    free(memory);
}

static size_t first_piece_after(const rtr_partial_memory *memory, uint32_t offset)
{
    size_t low = 0;
    for (size_t high = memory->pieces.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (memory->pieces.items[middle].offset + memory->pieces.items[middle].size <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Of no more than a page, so that the kept part lies in at most two. */
static void pass_on(rtr_partial_memory *memory, uint32_t begin, uint32_t end)
{
    for (size_t i = first_piece_after(memory, begin); i < memory->pieces.count; i++) {
        piece kept = memory->pieces.items[i];
        if (kept.offset >= end)
            return;
        uint32_t first = RTR_MAX(begin, kept.offset);
        uint32_t size = RTR_MIN(end, kept.offset + kept.size) - first;
        uint32_t place = kept.kept_offset + (first - kept.offset);
        memcpy(memory->kept + place, memory->check.bytes + first, size);
        memory->kept_dirty[place / RTR_DIRTY_PAGE] = 1;
        memory->kept_dirty[(place + size - 1) / RTR_DIRTY_PAGE] = 1;
    }
}

static void scan_page(rtr_partial_memory *memory, const uint8_t *bytes, uint32_t begin, uint32_t end)
{
    if (memcmp(bytes + begin, memory->check.bytes + begin, end - begin) == 0)
        return;
    rtr_memory_check check = memory->check;
    for (uint32_t row = begin; row < end; row += ROW) {
        uint32_t row_end = RTR_MIN(row + ROW, end);
        if (memcmp(bytes + row, check.bytes + row, row_end - row) == 0)
            continue;
        for (uint32_t offset = row; offset < row_end; offset++)
            if (bytes[offset] != check.bytes[offset])
                rtr_memory_check_put(&check, offset, bytes[offset]);
    }
    memory->check = check;
    pass_on(memory, begin, end);
}

static void set_check(const rtr_partial_memory *memory)
{
    if (memory->has_check)
        rtr_writer_set_check(memory->writer, memory->check_column, rtr_memory_check_hash(&memory->check));
}

void rtr_partial_memory_scan(rtr_partial_memory *memory, const uint8_t *bytes, uint8_t *dirty)
{
    uint32_t page = 0;
    for (uint32_t begin = 0; begin < memory->size; begin += RTR_DIRTY_PAGE, page++)
        if (!dirty || dirty[page] || !memory->has_been_scanned)
            scan_page(memory, bytes, begin, RTR_MIN(begin + RTR_DIRTY_PAGE, memory->size));
    if (dirty)
        memset(dirty, 0, page);
    memory->has_been_scanned = true;
    set_check(memory);
}

void rtr_partial_memory_change(rtr_partial_memory *memory, const uint8_t *bytes, const uint32_t *offsets, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        rtr_memory_check_put(&memory->check, offsets[i], bytes[offsets[i]]);
        pass_on(memory, offsets[i], offsets[i] + 1);
    }
    set_check(memory);
}

const uint8_t *rtr_partial_memory_bytes(const rtr_partial_memory *memory)
{
    return memory->check.bytes;
}

static bool would_be_known(const rtr_map *map, const rtr_area *area)
{
    if (!area)
        return *map->console != 0;
    return area->kind == RTR_AREA_NOTHING || rtr_area_is_alias(area);
}

void rtr_partial_memory_claim(rtr_writer *writer, const char *name, const rtr_ranges *whole)
{
    const rtr_map *map = &rtr_writer_header(writer)->map;
    for (const rtr_range *range = whole->items; range != RTR_ARRAY_END(*whole); range++) {
        for (uint64_t address = range->address, end; address < rtr_range_end(*range); address = end) {
            bool needs_area = would_be_known(map, rtr_map_area_at(map, (uint32_t)address, &end));
            end = RTR_MIN(end, rtr_range_end(*range));
            if (!needs_area)
                continue;
            rtr_area area = {.kind = RTR_AREA_EXTRA, .address = (uint32_t)address, .size = (uint32_t)(end - address)};
            snprintf(area.name, sizeof area.name, "%s", strlen(name) < sizeof area.name ? name : "memory");
            rtr_writer_add_area(writer, &area);
        }
    }
}
