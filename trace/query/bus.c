#include "trace/query/bus.h"

static bool has_area(const rtr_map *map, rtr_area_kind kind)
{
    for (size_t i = 0; i < map->areas.count; i++)
        if (map->areas.items[i].kind == kind)
            return true;
    return false;
}

rtr_value_size rtr_bus_pointer_size(const rtr_trace *trace)
{
    /* Consoles with a narrower bus have 8-bit or 16-bit processors, whose pointers stay within a bank. */
    enum { WIDEST_BANKED_BUS = 24, SHORT_POINTER = 2, LONG_POINTER = 4 };
    const rtr_map *map = &rtr_trace_header(trace)->map;
    bool is_long = map->bus_bits > WIDEST_BANKED_BUS;
    if (!*map->console)
        is_long = rtr_trace_extent_from(trace, UINT16_MAX + 1);
    return (rtr_value_size){.bytes = is_long ? LONG_POINTER : SHORT_POINTER,
                            .kind = 'u',
                            .big_endian = has_area(map, RTR_AREA_BUS_SWAPPED)};
}

static void add_window(rtr_bus *bus, uint64_t pointer_values, rtr_bus_window window)
{
    window.first = (uint32_t)(window.first % pointer_values);
    window.size = RTR_MIN(window.size, pointer_values - window.first);
    if (bus->count < RTR_COUNT(bus->windows))
        bus->windows[bus->count++] = window;
}

void rtr_bus_of(const rtr_trace *trace, unsigned pointer_bytes, rtr_bus *bus)
{
    const rtr_map *map = &rtr_trace_header(trace)->map;
    uint64_t values = (uint64_t)1 << 8 * RTR_MIN(pointer_bytes, sizeof(uint32_t));
    bus->count = 0;
    if (!*map->console) {
        add_window(bus, values, (rtr_bus_window){.size = values});
        return;
    }
    for (const rtr_area *area = map->areas.items; area != RTR_ARRAY_END(map->areas); area++)
        if (rtr_area_is_on_bus(area))
            add_window(bus, values,
                       (rtr_bus_window){area->address, area->size, area->address, area->source,
                                        area->kind == RTR_AREA_BUS_SWAPPED, false});
    /* Memory is also where a core's memory map has it. A core makes up places for what is not on the bus. */
    bool has_bus_areas = bus->count;
    for (const rtr_area *area = map->areas.items; area != RTR_ARRAY_END(map->areas); area++) {
        bool is_on_bus = (uint64_t)area->source >> map->bus_bits == 0;
        if (area->kind == RTR_AREA_MIRROR)
            add_window(bus, values,
                       (rtr_bus_window){area->address, area->size, area->source, area->source, false, true});
        else if (is_on_bus && (has_bus_areas ? area->kind == RTR_AREA_RAM : rtr_area_is_recordable(area)))
            add_window(bus, values,
                       (rtr_bus_window){area->source, area->size, area->address, area->address, false, has_bus_areas});
    }
}

const rtr_bus_window *rtr_bus_window_at(const rtr_bus *bus, uint64_t pointer)
{
    for (size_t i = 0; i < bus->count; i++)
        if (pointer - bus->windows[i].first < bus->windows[i].size)
            return &bus->windows[i];
    return NULL;
}

const rtr_area *rtr_bus_swapped_area(const rtr_trace *trace, uint32_t listed)
{
    const rtr_map *map = &rtr_trace_header(trace)->map;
    for (const rtr_area *area = map->areas.items; area != RTR_ARRAY_END(map->areas); area++)
        if (area->kind == RTR_AREA_BUS_SWAPPED && listed - area->source < area->size)
            return area;
    return NULL;
}
