/* The search goes back from the targets. Having chosen a chain's last offsets, it knows for each frame the places from
 * which those lead to the target. An offset before them is worth trying only if, on every frame, some pointer is that
 * far short of such a place. A place that is among them on every frame begins a chain. */
#include "trace/query/pointer_search.h"

#include "trace/base/reader.h"
#include "trace/query/bus.h"
#include "trace/query/names.h"
#include "trace/query/search.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1 << 20, MOST_STEPS = 1 << 24, LONG_POINTER = 4 };
enum { SHORT_DEPTH = 2, SHORT_OFFSET = 0xff, LONG_DEPTH = 3, LONG_OFFSET = 0x1000 };

/* A pointer. Its key is where it leads, or how far short of a wanted place. */
typedef struct pointer_link {
    uint32_t key;
    uint32_t place;
} pointer_link;

typedef RTR_ARRAY(pointer_link) links;

/* Part of a list of links, by rising place. */
typedef struct places {
    const pointer_link *items;
    size_t count;
} places;

typedef struct search {
    rtr_trace *trace;
    rtr_chain_shape shape;
    links pointers[RTR_MAX_POINTER_TARGETS]; /* all of each frame's */
    uint32_t max_offset;
    rtr_range range;
    uint64_t limit;
    rtr_chain chain; /* the one in hand, whose offsets are chosen from the last */
    uint64_t steps;
    rtr_pointer_search_result *result;
    rtr_error *error;
} search;

static int compare_links(const void *a, const void *b)
{
    const pointer_link *one = a;
    const pointer_link *other = b;
    if (one->key != other->key)
        return RTR_COMPARE(one->key, other->key);
    return RTR_COMPARE(one->place, other->place);
}

static int compare_places(const void *a, const void *b)
{
    return RTR_COMPARE(((const pointer_link *)a)->place, ((const pointer_link *)b)->place);
}

static void sort_links(links *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof(pointer_link), compare_links);
}

static size_t first_with_key(const links *list, uint32_t key)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (list->items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool scan_block(const search *work, const rtr_bus *bus, const uint8_t *bytes, rtr_range block, links *found)
{
    rtr_value_size size = work->shape.pointer_size;
    /* 32-bit processors keep pointers aligned, and the 68000 at even addresses. */
    uint32_t step = size.bytes == LONG_POINTER ? LONG_POINTER : 1;
    if (rtr_bus_swapped_area(work->trace, block.address))
        step = 2;
    for (uint32_t i = (0 - block.address) % step; i < BLOCK && i + size.bytes <= block.size; i += step) {
        uint32_t pointer = (uint32_t)rtr_load_le(bytes + i, size.bytes);
        if (size.big_endian)
            pointer = __builtin_bswap32(pointer) >> 8 * (LONG_POINTER - size.bytes);
        const rtr_bus_window *window = pointer ? rtr_bus_window_at(bus, pointer) : NULL;
        if (!window || window->is_rare)
            continue;
        if (!RTR_ARRAY_PUSH(*found, ((pointer_link){pointer - window->first + window->listed, block.address + i})))
            return rtr_fail_memory(work->error);
    }
    return true;
}

/* Recorded bytes that lie side by side, whatever their columns. */
static bool next_run(const rtr_trace *trace, uint64_t *address, uint64_t *end)
{
    const rtr_extent *extent = rtr_trace_extent_from(trace, *end);
    if (!extent)
        return false;
    *address = extent->address;
    const rtr_area *swapped = rtr_bus_swapped_area(trace, extent->address);
    do {
        *end = (uint64_t)extent->address + extent->size;
        extent = rtr_trace_extent_from(trace, *end);
    } while (extent && extent->address == *end && rtr_bus_swapped_area(trace, extent->address) == swapped);
    return true;
}

static bool read_block(const search *work, uint64_t frame, rtr_range block, uint8_t *bytes)
{
    if (!rtr_trace_read_memory(work->trace, frame, block.address, bytes, block.size, work->error))
        return false;
    if (!rtr_bus_swapped_area(work->trace, block.address))
        return true;
    for (size_t i = block.address % 2; i + 1 < block.size; i += 2) {
        uint8_t first = bytes[i];
        bytes[i] = bytes[i + 1];
        bytes[i + 1] = first;
    }
    return true;
}

static bool list_pointers(const search *work, uint64_t frame, links *found)
{
    rtr_bus bus;
    rtr_bus_of(work->trace, work->shape.pointer_size.bytes, &bus);
    uint8_t *bytes = malloc(BLOCK + LONG_POINTER);
    bool ok = bytes || rtr_fail_memory(work->error);
    for (uint64_t address, end = 0; ok && next_run(work->trace, &address, &end);) {
        for (; ok && address < end; address += BLOCK) {
            rtr_range block = {(uint32_t)address, (uint32_t)RTR_MIN(end - address, BLOCK + LONG_POINTER)};
            ok = read_block(work, frame, block, bytes) && scan_block(work, &bus, bytes, block, found);
        }
    }
    free(bytes);
    sort_links(found);
    return ok;
}

static bool is_over(const search *work)
{
    return work->result->has_more || work->steps > MOST_STEPS;
}

static bool add_chain(search *work, uint32_t address)
{
    rtr_chain chain = work->chain;
    chain.address = address;
    bool ok = rtr_chain_write(work->trace, &work->shape, &chain, work->error);
    if (ok && chain.text && work->result->chains.count == work->limit)
        work->result->has_more = true;
    else if (ok && chain.text && RTR_ARRAY_PUSH(work->result->chains, chain))
        return true;
    else if (ok && chain.text)
        ok = rtr_fail_memory(work->error);
    free(chain.text);
    free(chain.achievement);
    return ok;
}

static bool add_chains(search *work, const places *wanted)
{
    for (size_t i = 0; i < wanted->count && !is_over(work); i++) {
        const pointer_link *start = &wanted->items[i];
        bool is_everywhere = start->place - work->range.address < work->range.size;
        for (size_t frame = 1; is_everywhere && frame < work->shape.frame_count; frame++)
            is_everywhere =
                bsearch(start, wanted[frame].items, wanted[frame].count, sizeof(pointer_link), compare_places);
        if (is_everywhere && !add_chain(work, start->place))
            return false;
    }
    return true;
}

/* The pointers that are a little short of one of the places, by how short. */
static bool list_near(search *work, const links *pointers, places wanted, links *near)
{
    for (size_t i = 0; i < wanted.count && !is_over(work); i++) {
        uint32_t place = wanted.items[i].place;
        size_t next = first_with_key(pointers, place - RTR_MIN(place, work->max_offset));
        for (work->steps++; next < pointers->count && pointers->items[next].key <= place; next++, work->steps++)
            if (!RTR_ARRAY_PUSH(*near,
                                ((pointer_link){place - pointers->items[next].key, pointers->items[next].place})))
                return rtr_fail_memory(work->error);
    }
    sort_links(near);
    return true;
}

static places with_key(const links *list, uint32_t key)
{
    size_t first = first_with_key(list, key);
    return (places){list->items + first, first_with_key(list, key + 1) - first};
}

/* Chooses the offsets that are `left`. */
static bool extend(search *work, const places *wanted, size_t left)
{
    if (!left)
        return add_chains(work, wanted);
    size_t frame_count = work->shape.frame_count;
    links near[RTR_MAX_POINTER_TARGETS] = {0};
    bool ok = true;
    bool has_any = true;
    for (size_t frame = 0; ok && has_any && frame < frame_count; frame++) {
        ok = list_near(work, &work->pointers[frame], wanted[frame], &near[frame]);
        has_any = near[frame].count;
    }
    for (size_t next = 0; ok && has_any && next < near->count && !is_over(work);) {
        places earlier[RTR_MAX_POINTER_TARGETS] = {0};
        uint32_t offset = near->items[next].key;
        bool is_everywhere = true;
        for (size_t frame = 0; is_everywhere && frame < frame_count; frame++) {
            earlier[frame] = with_key(&near[frame], offset);
            is_everywhere = earlier[frame].count;
        }
        next += earlier->count;
        work->chain.offsets[left - 1] = offset;
        ok = !is_everywhere || extend(work, earlier, left - 1);
    }
    for (size_t frame = 0; frame < frame_count; frame++)
        free(near[frame].items);
    return ok;
}

/* Where a console's words are swapped, the address and the size become those that the game sees. */
static bool place_target(search *work, const char *text, uint32_t address, rtr_value_size size)
{
    rtr_chain_shape *shape = &work->shape;
    if (!rtr_trace_require_memory(work->trace, address, size.bytes, work->error))
        return false;
    uint32_t listed = rtr_trace_locate(work->trace, RTR_SPACE_ALL, address).address;
    bool is_swapped = rtr_bus_swapped_area(work->trace, listed);
    if (is_swapped && (listed != address || size.bytes == 1))
        listed ^= 1;
    else if (is_swapped && size.bytes == 2 && address % 2 == 0)
        size.big_endian = !size.big_endian;
    else if (is_swapped)
        return rtr_fail(work->error, RTR_ERROR_INVALID,
                        "'%s': the game sees these bytes in another order; give their bus address", text);
    shape->size = size;
    shape->targets[shape->frame_count++] = listed;
    return true;
}

static bool parse_target(search *work, const char *text, rtr_value_size size)
{
    const char *equals = strrchr(text, '=');
    rtr_range place;
    if (!equals || (!rtr_is_name(equals + 1) && !rtr_address_parse(equals + 1, strlen(equals + 1), &place.address)))
        return rtr_fail(work->error, RTR_ERROR_INVALID, "'%s' is not WHEN=ADDR, such as 200=0x1a40", text);
    if (!rtr_place_parse(work->trace, equals + 1, strlen(equals + 1), &place, work->error))
        return false;
    char *when = strndup(text, (size_t)(equals - text));
    bool ok = when ? rtr_trace_resolve(work->trace, when, &work->shape.frames[work->shape.frame_count], work->error)
                   : rtr_fail_memory(work->error);
    free(when);
    return ok && place_target(work, text, place.address, size);
}

static bool prepare(search *work, const rtr_pointer_search_desc *desc)
{
    for (size_t i = 0; i < desc->target_count; i++)
        if (!parse_target(work, desc->targets[i], desc->size))
            return false;
    if (desc->range && !rtr_range_parse(work->trace, desc->range, &work->range, work->error))
        return false;
    const rtr_map *map = &rtr_trace_header(work->trace)->map;
    const rtr_area *area = rtr_map_area_at(map, work->range.address, &(uint64_t){0});
    if (area && area->kind == RTR_AREA_BUS_SWAPPED)
        work->range.address += area->source - area->address;
    for (size_t i = 0; i < desc->target_count; i++)
        if (!list_pointers(work, work->shape.frames[i], &work->pointers[i]))
            return false;
    return true;
}

/* One length after another, so that the shorter chains come first. */
static bool find_chains(search *work, unsigned most_depth)
{
    pointer_link targets[RTR_MAX_POINTER_TARGETS];
    places wanted[RTR_MAX_POINTER_TARGETS] = {0};
    for (size_t i = 0; i < work->shape.frame_count; i++) {
        targets[i] = (pointer_link){.place = work->shape.targets[i]};
        wanted[i] = (places){&targets[i], 1};
    }
    for (size_t depth = 1; depth <= most_depth && !is_over(work); depth++) {
        work->chain.depth = depth;
        if (!extend(work, wanted, depth))
            return false;
    }
    if (work->steps > MOST_STEPS)
        work->result->unfinished_depth = work->chain.depth;
    if (work->result->chains.count || work->result->has_more)
        return true;
    if (work->result->unfinished_depth)
        return rtr_fail(work->error, RTR_ERROR_LIMIT,
                        "no shorter chain leads there, and those of %zu pointers are too many to try; name another "
                        "frame, or allow smaller offsets",
                        work->chain.depth);
    return rtr_search_confirm_no_match(work->trace, work->error);
}

bool rtr_pointer_search(rtr_trace *trace, const rtr_pointer_search_desc *desc, rtr_pointer_search_result *result,
                        rtr_error *error)
{
    *result = (rtr_pointer_search_result){0};
    search work = {.trace = trace, .range = {0, UINT32_MAX}, .limit = desc->limit, .result = result, .error = error};
    work.shape.pointer_size = desc->pointer_size.bytes ? desc->pointer_size : rtr_bus_pointer_size(trace);
    if (!rtr_value_size_is_pointer(work.shape.pointer_size))
        return rtr_fail(error, RTR_ERROR_INVALID, RTR_POINTER_SIZES_HELP);
    /* Nearly any two bytes could be a short pointer, so most long chains of them are chance. */
    bool is_long = work.shape.pointer_size.bytes > 2;
    unsigned depth = is_long ? LONG_DEPTH : SHORT_DEPTH;
    work.max_offset = is_long ? LONG_OFFSET : SHORT_OFFSET;
    if (desc->depth)
        depth = RTR_MIN(desc->depth, RTR_MAX_POINTERS);
    if (desc->has_max_offset)
        work.max_offset = RTR_MIN(desc->max_offset, INT32_MAX);
    bool ok = prepare(&work, desc) && find_chains(&work, depth);
    for (size_t i = 0; i < RTR_COUNT(work.pointers); i++)
        free(work.pointers[i].items);
    return ok;
}

void rtr_pointer_search_free(rtr_pointer_search_result *result)
{
    for (size_t i = 0; i < result->chains.count; i++) {
        free(result->chains.items[i].text);
        free(result->chains.items[i].achievement);
    }
    free(result->chains.items);
}
