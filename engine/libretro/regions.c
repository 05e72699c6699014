/* Finding a console's regions in a core's memory. */
#include "engine/libretro/host.h"

#include <string.h>

static bool find_in_map(const rtr_host *host, const rtr_region_rule *rule, rtr_region *region)
{
    for (size_t i = 0; i < host->map.count; i++) {
        const struct retro_memory_descriptor *block = &host->map.items[i];
        size_t offset = rule->bus_address - block->start;
        if (!block->ptr || block->disconnect || rule->bus_address < block->start || offset >= block->len)
            continue;
        region->bytes = (const uint8_t *)block->ptr + block->offset + offset;
        region->size = block->len - offset;
        return true;
    }
    return false;
}

static bool find_by_id(const rtr_host *host, const rtr_region_rule *rule, rtr_region *region)
{
    if (rule->memory_id == RTR_NO_MEMORY_ID)
        return false;
    const uint8_t *bytes = host->core.get_memory_data(rule->memory_id);
    size_t size = host->core.get_memory_size(rule->memory_id);
    if (!bytes || size <= rule->memory_offset)
        return false;
    region->bytes = bytes + rule->memory_offset;
    region->size = size - rule->memory_offset;
    return true;
}

void rtr_host_add_region(rtr_host *host, rtr_region region)
{
    if (host->machine.region_count < RTR_HOST_MAX_REGIONS)
        host->regions[host->machine.region_count++] = region;
}

void rtr_host_find_regions(rtr_host *host)
{
    /* After a state is loaded, mGBA's guest uses a private copy of the save data that the host cannot see. */
    bool hides_saves = strcmp(host->core.info.library_name, "mGBA") == 0;
    for (const rtr_region_rule *rule = host->console->regions; rule && rule->name; rule++) {
        rtr_region region = {.name = rule->name, .address = rule->address};
        if (!(host->console->map_first && find_in_map(host, rule, &region)) && !find_by_id(host, rule, &region) &&
            !find_in_map(host, rule, &region))
            continue;
        region.size = RTR_MIN(region.size, rule->size);
        if (hides_saves && rule->memory_id == RETRO_MEMORY_SAVE_RAM)
            region.flags = RTR_COLUMN_UNRESTORED;
        rtr_host_add_region(host, region);
    }
}
