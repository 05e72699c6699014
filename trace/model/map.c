#include "trace/model/map.h"

#include "trace/base/text.h"

#include <string.h>

#define ADDRESSES ((uint64_t)UINT32_MAX + 1)

uint16_t rtr_buttons_mask(const rtr_buttons *buttons)
{
    unsigned mask = 0;
    for (unsigned bit = 0; buttons && bit < RTR_BUTTON_COUNT; bit++)
        if (*buttons->names[bit])
            mask |= 1U << bit;
    return mask ? (uint16_t)mask : UINT16_MAX;
}

uint64_t rtr_console_memory_end(const rtr_console_map *console)
{
    /* Its map goes on to the SuperGrafx's RAM, which RetroAchievements leaves out. */
    enum { PC_ENGINE = 8, PC_ENGINE_RAM = 0x2000 };
    if (console->achievements_id == PC_ENGINE)
        return PC_ENGINE_RAM;
    uint64_t end = 0;
    for (const rtr_area *area = console->areas; area < console->areas + console->area_count; area++)
        if (!rtr_area_is_on_bus(area))
            end = RTR_MAX(end, rtr_area_end(area));
    return end;
}

bool rtr_map_add(rtr_map *map, const rtr_area *area, rtr_error *error)
{
    size_t length = strnlen(area->name, sizeof area->name);
    if (length == sizeof area->name || !rtr_text_is_utf8(area->name, length))
        return rtr_fail(error, RTR_ERROR_INVALID, "an area's name is UTF-8 text of at most %d bytes", RTR_MAP_TEXT - 1);
    uint64_t source_end = rtr_area_is_alias(area) ? (uint64_t)area->source + area->size : 0;
    if (!area->size || rtr_area_end(area) > ADDRESSES || source_end > ADDRESSES)
        return rtr_fail(error, RTR_ERROR_INVALID, "the area at 0x%x is empty or past 32 bits", area->address);
    if (map->areas.count == RTR_MAX_AREAS)
        return rtr_fail(error, RTR_ERROR_LIMIT, "an address map has at most %d areas", RTR_MAX_AREAS);
    return RTR_ARRAY_PUSH(map->areas, *area) || rtr_fail_memory(error);
}

static bool replace_areas(rtr_map *map, const rtr_area *areas, size_t count, rtr_error *error)
{
    map->areas.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!rtr_map_add(map, &areas[i], error))
            return false;
    return true;
}

bool rtr_map_of_console(rtr_map *map, const rtr_console_map *console, rtr_error *error)
{
    snprintf(map->console, sizeof map->console, "%s", console->name);
    snprintf(map->title, sizeof map->title, "%s", console->title);
    map->bus_bits = console->bus_bits;
    map->buttons = console->buttons ? *console->buttons : (rtr_buttons){0};
    return replace_areas(map, console->areas, console->area_count, error);
}

bool rtr_map_copy(rtr_map *map, const rtr_map *original, rtr_error *error)
{
    rtr_map copy = *original;
    copy.areas = map->areas;
    *map = copy;
    return replace_areas(map, original->areas.items, original->areas.count, error);
}

const rtr_area *rtr_map_area_at(const rtr_map *map, uint32_t address, uint64_t *end)
{
    *end = ADDRESSES;
    for (size_t i = map->areas.count; i--;) {
        const rtr_area *area = &map->areas.items[i];
        if (area->address > address) {
            *end = RTR_MIN(*end, area->address);
        } else if (rtr_area_end(area) > address) {
            *end = RTR_MIN(*end, rtr_area_end(area));
            return area;
        }
    }
    return NULL;
}

const char *rtr_area_kind_name(rtr_area_kind kind)
{
    static const char *const names[RTR_AREA_KIND_COUNT] = {"ram",    "save",        "video",   "registers",
                                                           "header", "rom",         "nothing", "mirror",
                                                           "bus",    "bus-swapped", "missing", "extra"};
    return names[kind];
}
