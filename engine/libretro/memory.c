#include "engine/libretro/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct retro_memory_descriptor descriptor;

static const rtr_memory_block nothing;

/* The addresses of most consoles begin with their system RAM. */
static const rtr_area unknown_console = {"ram", RTR_AREA_RAM, 0, RTR_MAX_MEMORY, 0};

/* rc_libretro's rule for blocks finds nothing on the Game Boy, whose addresses begin with ROM. */
static const struct {
    const char *area;
    uint32_t offset;
} game_boy_blocks[] = {
    {"ram", 0}, {"ram.bank1", 0x1000}, {"ram.banks", 0x2000}, {"cart_ram", 0}, {"cart_ram.banks", 0x2000},
};

bool rtr_core_memory_set_map(rtr_core_memory *memory, const struct retro_memory_map *map)
{
    memory->map.count = 0;
    memory->map_changed = true;
    for (unsigned i = 0; i < map->num_descriptors; i++)
        if (!RTR_ARRAY_PUSH(memory->map, map->descriptors[i]))
            return false;
    return true;
}

static size_t drop_bits(size_t value, size_t dropped)
{
    size_t kept = 0;
    for (size_t bit = 1, place = 1; bit && bit <= value; bit <<= 1) {
        if (dropped & bit)
            continue;
        kept |= value & bit ? place : 0;
        place <<= 1;
    }
    return kept;
}

/* Cores map all of a banked cartridge's RAM from the address of its first bank, over whatever comes next. */
static size_t usable_length(const rtr_console_map *console, const descriptor *entry)
{
    for (const rtr_area *area = console->areas; area < console->areas + console->area_count; area++)
        if (area->kind == RTR_AREA_SAVE && area->source == entry->start)
            return RTR_MIN(entry->len, (size_t)area->size);
    return entry->len;
}

static rtr_memory_block find_in_map(const rtr_core_memory *memory, const rtr_area *area, uint32_t area_offset)
{
    uint32_t address = area->source + area_offset;
    for (size_t i = 0; i < memory->map.count; i++) {
        const descriptor *entry = &memory->map.items[i];
        if (address < entry->start || (address ^ entry->start) & entry->select)
            continue;
        size_t disconnect = entry->select ? entry->disconnect : 0;
        size_t offset = drop_bits(address - entry->start, disconnect);
        size_t length = usable_length(memory->console, entry);
        if (offset >= length)
            continue;
        /* RetroAchievements looks for the Mega Drive's saves at address 0, where a full map has the ROM. */
        if (!entry->ptr || (entry->flags & RETRO_MEMDESC_CONST && area->kind != RTR_AREA_HEADER))
            return nothing;
        size_t size = length - offset;
        size_t lowest_disconnected = disconnect & -disconnect;
        if (lowest_disconnected)
            size = RTR_MIN(size, lowest_disconnected - (address - entry->start) % lowest_disconnected);
        return (rtr_memory_block){(uint8_t *)entry->ptr + entry->offset + offset, size};
    }
    return nothing;
}

static unsigned block_of(const rtr_area *area)
{
    if (area->kind == RTR_AREA_SAVE)
        return RETRO_MEMORY_SAVE_RAM;
    return area->kind == RTR_AREA_VIDEO ? RETRO_MEMORY_VIDEO_RAM : RETRO_MEMORY_SYSTEM_RAM;
}

static bool place_in_game_boy_block(const rtr_area *area, size_t *offset)
{
    for (size_t i = 0; i < RTR_COUNT(game_boy_blocks); i++) {
        *offset = game_boy_blocks[i].offset;
        if (strcmp(area->name, game_boy_blocks[i].area) == 0)
            return true;
    }
    return false;
}

/* A block begins at the first area of its kind. rc_libretro leaves the blocks alone once there is a map; we still take
 * from them the saves, and the system RAM that the addresses begin with, since some maps leave those out. */
static bool place_in_block(const rtr_core_memory *memory, const rtr_area *area, size_t *offset)
{
    *offset = 0;
    if (!memory->console)
        return true;
    if (strcmp(memory->console->name, "gb") == 0 || strcmp(memory->console->name, "gbc") == 0)
        return place_in_game_boy_block(area, offset);
    const rtr_area *first = memory->console->areas;
    while (block_of(first) != block_of(area))
        first++;
    *offset = area->address - first->address;
    return !memory->map.count || area->kind == RTR_AREA_SAVE || !area->address;
}

static rtr_memory_block find_in_block(const rtr_core_memory *memory, const rtr_area *area, uint32_t area_offset)
{
    rtr_memory_block block = memory->blocks[block_of(area)];
    size_t offset;
    if (!block.bytes || !place_in_block(memory, area, &offset) || offset + area_offset >= block.size)
        return nothing;
    offset += area_offset;
    return (rtr_memory_block){block.bytes + offset, block.size - offset};
}

static rtr_memory_block find_piece(const rtr_core_memory *memory, const rtr_area *area, uint32_t offset)
{
    rtr_memory_block piece = memory->console ? find_in_map(memory, area, offset) : nothing;
    return piece.bytes ? piece : find_in_block(memory, area, offset);
}

rtr_memory_block rtr_core_memory_locate(const rtr_core_memory *memory, const rtr_area *area, uint32_t offset)
{
    size_t room = area->size - offset;
    rtr_memory_block found = find_piece(memory, area, offset);
    while (found.bytes && found.size < room) {
        rtr_memory_block next = find_piece(memory, area, offset + (uint32_t)found.size);
        if (next.bytes != found.bytes + found.size)
            break;
        found.size += next.size;
    }
    found.size = RTR_MIN(found.size, room);
    return found;
}

/* A block keeps its size while it stays in place. Later on, cores give the size of the part that is worth saving. */
static bool update_blocks(rtr_core_memory *memory)
{
    static const unsigned ids[] = {RETRO_MEMORY_SYSTEM_RAM, RETRO_MEMORY_SAVE_RAM, RETRO_MEMORY_VIDEO_RAM};
    bool moved = false;
    for (size_t i = 0; i < RTR_COUNT(ids); i++) {
        rtr_memory_block *block = &memory->blocks[ids[i]];
        uint8_t *bytes = memory->core->get_memory_data(ids[i]);
        if (bytes == block->bytes && (block->size || !memory->is_awaited))
            continue;
        *block = (rtr_memory_block){bytes, bytes ? memory->core->get_memory_size(ids[i]) : 0};
        moved = true;
    }
    return moved;
}

/* The next offset in the area at which a descriptor begins, or the area's size. */
static uint32_t next_descriptor(const rtr_core_memory *memory, const rtr_area *area, uint32_t offset)
{
    size_t next = area->size;
    for (size_t i = 0; memory->console && i < memory->map.count; i++)
        if (memory->map.items[i].start > (size_t)area->source + offset)
            next = RTR_MIN(next, memory->map.items[i].start - area->source);
    return (uint32_t)next;
}

static bool survey_area(const rtr_core_memory *memory, const rtr_area *area, rtr_memory_layout *layout)
{
    for (uint32_t offset = 0; offset < area->size; offset = next_descriptor(memory, area, offset)) {
        uint32_t start = offset;
        for (size_t size; offset < area->size && (size = rtr_core_memory_locate(memory, area, offset).size);)
            offset += (uint32_t)size;
        if (offset > start && !RTR_ARRAY_PUSH(*layout, (rtr_shown_part){area, start, offset - start}))
            return false;
    }
    return true;
}

bool rtr_core_memory_survey(rtr_core_memory *memory, rtr_memory_layout *layout, rtr_error *error)
{
    memset(memory->blocks, 0, sizeof memory->blocks);
    update_blocks(memory);
    const rtr_area *areas = memory->console ? memory->console->areas : &unknown_console;
    size_t count = memory->console ? memory->console->area_count : 1;
    for (size_t i = 0; i < count; i++)
        if (rtr_area_is_recordable(&areas[i]) && !survey_area(memory, &areas[i], layout))
            return rtr_fail_memory(error);
    return true;
}

bool rtr_core_memory_lacks(const rtr_core_memory *memory, const rtr_area *area)
{
    for (size_t i = 0; i < memory->sources.count; i++)
        if (memory->sources.items[i].part.area == area)
            return false;
    return true;
}

bool rtr_core_memory_add(rtr_core_memory *memory, rtr_shown_part part, const uint8_t *fixed, rtr_error *error)
{
    rtr_region_source source = {.part = part, .fixed = fixed};
    if (rtr_core_memory_lacks(memory, part.area))
        snprintf(source.name, sizeof source.name, "%s", part.area->name);
    else
        snprintf(source.name, sizeof source.name, "%s.%" PRIx32, part.area->name, part.area->address + part.offset);
    return RTR_ARRAY_PUSH(memory->sources, source) || rtr_fail_memory(error);
}

static bool gather(const rtr_core_memory *memory, const rtr_region_source *source)
{
    rtr_shown_part part = source->part;
    for (uint32_t done = 0; done < part.size;) {
        rtr_memory_block piece = rtr_core_memory_locate(memory, part.area, part.offset + done);
        if (!piece.bytes)
            return false;
        size_t size = RTR_MIN(piece.size, (size_t)(part.size - done));
        memcpy(source->copy + done, piece.bytes, size);
        done += (uint32_t)size;
    }
    return true;
}

/* Memory is read in place where it can be: a copy of a large one would cost as much as recording it. */
static bool point_region(const rtr_core_memory *memory, rtr_region_source *source, rtr_region *region, rtr_error *error)
{
    rtr_memory_block piece = rtr_core_memory_locate(memory, source->part.area, source->part.offset);
    if (piece.size >= region->size) {
        region->bytes = piece.bytes;
        return true;
    }
    if (!source->copy)
        source->copy = calloc(1, region->size);
    region->bytes = source->copy;
    return source->copy || rtr_fail_memory(error);
}

bool rtr_core_memory_start(rtr_core_memory *memory, rtr_error *error)
{
    memory->regions = calloc(memory->sources.count + 1, sizeof *memory->regions);
    if (!memory->regions)
        return rtr_fail_memory(error);
    update_blocks(memory);
    for (size_t i = 0; i < memory->sources.count; i++) {
        rtr_region_source *source = &memory->sources.items[i];
        rtr_region *region = &memory->regions[i];
        *region = (rtr_region){.name = source->name,
                               .address = source->part.area->address + source->part.offset,
                               .size = source->part.size,
                               .bytes = source->fixed};
        if (!source->fixed && !point_region(memory, source, region, error))
            return false;
        if (source->copy && !gather(memory, source))
            memory->is_awaited = true;
    }
    return true;
}

bool rtr_core_memory_follow(rtr_core_memory *memory, rtr_error *error)
{
    bool moved = update_blocks(memory) || memory->map_changed;
    memory->map_changed = false;
    memory->is_awaited = false;
    for (size_t i = 0; i < memory->sources.count; i++) {
        rtr_region_source *source = &memory->sources.items[i];
        rtr_region *region = &memory->regions[i];
        if (moved && !source->fixed && !point_region(memory, source, region, error))
            return false;
        /* A trace's addresses are fixed, and the last values seen would pass for the truth. */
        if (region->bytes == source->copy && !gather(memory, source))
            return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the core %s no longer shows all of %s, at 0x%04" PRIx32,
                            memory->core->name, region->name, region->address);
    }
    return true;
}

void rtr_core_memory_free(rtr_core_memory *memory)
{
    for (size_t i = 0; i < memory->sources.count; i++)
        free(memory->sources.items[i].copy);
    free(memory->sources.items);
    free(memory->regions);
    free(memory->map.items);
}
