/* What a trace has at an address: recorded bytes, no memory, or something that it cannot tell. */
#include "trace/model/memory_check.h"
#include "trace/model/names.h"
#include "trace/read/absence.h"
#include "trace/read/source.h"

#include <stdlib.h>

#define ADDRESSES ((uint64_t)UINT32_MAX + 1)

static int compare_extents(const void *a, const void *b)
{
    return RTR_COMPARE(((const rtr_extent *)a)->address, ((const rtr_extent *)b)->address);
}

/* Leaves out what the map says is missing. */
static bool add_extents(rtr_trace *trace, rtr_extent whole)
{
    uint64_t end = (uint64_t)whole.address + whole.size;
    bool is_kept = false;
    for (uint64_t next = whole.address, stop; next < end; next = stop) {
        const rtr_area *area = rtr_map_area_at(&trace->header.map, (uint32_t)next, &stop);
        bool continues = is_kept;
        is_kept = !area || area->kind != RTR_AREA_MISSING;
        if (!is_kept)
            continue;
        uint32_t size = (uint32_t)(RTR_MIN(stop, end) - next);
        rtr_extent part = {(uint32_t)next, size, whole.column, (uint32_t)(whole.offset + next - whole.address)};
        if (continues)
            trace->extents.items[trace->extents.count - 1].size += size;
        else if (!RTR_ARRAY_PUSH(trace->extents, part))
            return false;
    }
    return true;
}

bool rtr_trace_list_extents(rtr_trace *trace, rtr_error *error)
{
    trace->extents.count = 0;
    for (rtr_column column = 0; column < trace->header.columns.count; column++) {
        const rtr_column_info *info = &trace->header.columns.items[column];
        uint32_t offset = 0;
        for (size_t i = 0; i < info->ranges.count; i++) {
            rtr_range range = info->ranges.items[i];
            if (!add_extents(trace, (rtr_extent){range.address, range.size, column, offset}))
                return rtr_fail_memory(error);
            offset += range.size;
        }
    }
    if (trace->extents.count)
        qsort(trace->extents.items, trace->extents.count, sizeof(rtr_extent), compare_extents);
    return true;
}

size_t rtr_trace_range_count(const rtr_trace *trace)
{
    return trace->extents.count;
}

const char *rtr_trace_range_at(const rtr_trace *trace, size_t index, uint32_t *address, uint32_t *size)
{
    if (index >= trace->extents.count)
        return NULL;
    const rtr_extent *extent = &trace->extents.items[index];
    *address = extent->address;
    *size = extent->size;
    return rtr_trace_column_name(trace, extent->column);
}

const rtr_extent *rtr_trace_extent_from(const rtr_trace *trace, uint64_t address)
{
    return rtr_find_extent(trace, address);
}

/* An address that lies in no area of the map. The answer is the same up to `end`, which this may lower. */
static rtr_place_kind beyond_areas(const rtr_map *map, rtr_space space, uint32_t address, uint64_t *end)
{
    if (!*map->console)
        return RTR_PLACE_UNKNOWN;
    uint64_t bus_end = (uint64_t)1 << map->bus_bits;
    if (space == RTR_SPACE_ACHIEVEMENTS || address >= bus_end)
        return RTR_PLACE_NOTHING;
    /* The bus has more than the map lists, such as ROM and registers. */
    *end = RTR_MIN(*end, bus_end);
    return RTR_PLACE_UNKNOWN;
}

/* Follows no mirror, and gives an unknown place for one. */
static rtr_place locate_directly(const rtr_trace *trace, rtr_space space, uint32_t address)
{
    const rtr_extent *extent = rtr_find_extent(trace, address);
    if (extent && extent->address <= address)
        return rtr_place_in_extent(extent, address);
    rtr_place place = {.kind = RTR_PLACE_UNKNOWN, .address = address};
    uint64_t end;
    place.area = rtr_map_area_at(&trace->header.map, address, &end);
    if (!place.area)
        place.kind = beyond_areas(&trace->header.map, space, address, &end);
    else if (place.area->kind == RTR_AREA_NOTHING ||
             (space == RTR_SPACE_ACHIEVEMENTS && rtr_area_is_on_bus(place.area)))
        place.kind = RTR_PLACE_NOTHING;
    if (extent)
        end = RTR_MIN(end, extent->address);
    place.size = end - address;
    return place;
}

static rtr_place locate(const rtr_trace *trace, rtr_space space, uint64_t address)
{
    if (address >= ADDRESSES)
        return (rtr_place){.kind = RTR_PLACE_NOTHING, .size = ADDRESSES};
    rtr_place place = locate_directly(trace, space, (uint32_t)address);
    if (place.kind != RTR_PLACE_UNKNOWN || !place.area || !rtr_area_is_alias(place.area))
        return place;
    uint32_t inside = place.address - place.area->address;
    /* A mirror that its source runs into repeats the bytes between the two. */
    if (place.area->source < place.area->address)
        inside %= place.area->address - place.area->source;
    if (place.area->kind == RTR_AREA_BUS_SWAPPED) {
        inside ^= 1;
        place.size = 1;
    }
    rtr_place source = locate_directly(trace, space, place.area->source + inside);
    source.size = RTR_MIN(source.size, place.size);
    return source;
}

rtr_place rtr_trace_locate(const rtr_trace *trace, rtr_space space, uint64_t address)
{
    rtr_place place = locate(trace, space, address);
    if (place.kind == RTR_PLACE_UNKNOWN && trace->assumes_zero)
        place.kind = RTR_PLACE_NOTHING;
    return place;
}

/* The first of these bytes whose kind of place is among `kinds`, which has a bit for each. */
static bool find_byte(const rtr_trace *trace, uint32_t address, size_t size, unsigned kinds, uint64_t *found)
{
    rtr_place place;
    for (*found = address; *found - address < size; *found += place.size) {
        place = rtr_trace_locate(trace, RTR_SPACE_ALL, *found);
        if (kinds >> place.kind & 1)
            return true;
    }
    return false;
}

bool rtr_trace_covers(const rtr_trace *trace, uint32_t address, size_t size)
{
    return !find_byte(trace, address, size, 1U << RTR_PLACE_UNKNOWN | 1U << RTR_PLACE_NOTHING, &(uint64_t){0});
}

bool rtr_trace_knows(const rtr_trace *trace, uint32_t address, size_t size, uint32_t *unknown)
{
    uint64_t found;
    if (!find_byte(trace, address, size, 1U << RTR_PLACE_UNKNOWN, &found))
        return true;
    *unknown = (uint32_t)found;
    return false;
}

bool rtr_trace_find_check(const rtr_trace *trace, const char *name, rtr_column *check)
{
    char check_name[RTR_MAX_NAME + sizeof RTR_CHECK_SUFFIX];
    snprintf(check_name, sizeof check_name, "%s" RTR_CHECK_SUFFIX, name);
    if (!rtr_trace_find_column(trace, check_name, check))
        return false;
    const rtr_column_info *info = &trace->header.columns.items[*check];
    return info->kind == RTR_COLUMN_SIGNAL && !info->clock;
}

bool rtr_trace_leaves_memory_out(const rtr_trace *trace)
{
    return rtr_trace_property(trace, RTR_KEY_LEFT_OUT) || rtr_trace_property_is(trace, RTR_KEY_KIND, RTR_KIND_STRIPPED);
}

bool rtr_trace_list_recorded(const rtr_trace *trace, rtr_ranges *recorded)
{
    recorded->count = 0;
    for (const rtr_extent *extent = trace->extents.items; extent != RTR_ARRAY_END(trace->extents); extent++)
        if (!RTR_ARRAY_PUSH(*recorded, (rtr_range){extent->address, extent->size}))
            return false;
    return true;
}

static bool was_left_out(const rtr_trace *trace, uint32_t address)
{
    const char *list = rtr_trace_property(trace, RTR_KEY_LEFT_OUT);
    for (char *end; list; list = *end == ',' ? end + 1 : NULL) {
        uint64_t first = strtoull(list, &end, 16);
        if (*end == '-' && address <= strtoull(end + 1, &end, 16) && address >= first)
            return true;
    }
    return false;
}

static void describe_absence(const rtr_trace *trace, rtr_place place, char *text, size_t size)
{
    const rtr_map *map = &trace->header.map;
    if (place.kind == RTR_PLACE_NOTHING && *map->console)
        snprintf(text, size, ": the %s has no memory there", map->title);
    else if (rtr_trace_property_is(trace, RTR_KEY_KIND, RTR_KIND_STRIPPED))
        snprintf(text, size, ": the trace is stripped of %s", trace->extents.count ? "it" : "memory");
    else if (was_left_out(trace, place.address))
        snprintf(text, size, ": it was left out, and a replay can record it");
    else if (place.area && place.area->kind == RTR_AREA_MISSING)
        snprintf(text, size, ": %s", place.area->name);
    else if (place.area)
        snprintf(text, size, " (in the %s's %s)", map->title, place.area->name);
}

rtr_absence rtr_trace_absence(const rtr_trace *trace, uint64_t address)
{
    rtr_absence absence = {""};
    describe_absence(trace, locate(trace, RTR_SPACE_ALL, address), absence.text, sizeof absence.text);
    return absence;
}

bool rtr_trace_fail_unrecorded(const rtr_trace *trace, uint64_t address, rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_UNRECORDED, "%s: address 0x%04llx was never recorded%s", trace->name,
                    (unsigned long long)address, rtr_trace_absence(trace, address).text);
}

bool rtr_trace_require_memory(const rtr_trace *trace, uint32_t address, size_t size, rtr_error *error)
{
    uint64_t found;
    if (trace->assumes_zero ||
        !find_byte(trace, address, size, 1U << RTR_PLACE_UNKNOWN | 1U << RTR_PLACE_NOTHING, &found))
        return true;
    return rtr_trace_fail_unrecorded(trace, found, error);
}

bool rtr_trace_assumes_zero(const rtr_trace *trace)
{
    return trace->assumes_zero;
}

void rtr_trace_assume_zero(rtr_trace *trace)
{
    trace->assumes_zero = true;
}
