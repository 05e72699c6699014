/* Writing into the memory that a core shows. */
#include "engine/libretro/host.h"

#include <inttypes.h>
#include <string.h>

/* The address is in one of them. */
static size_t region_at(const rtr_machine *machine, uint32_t address)
{
    size_t index = 0;
    while (address < machine->regions[index].address ||
           address - machine->regions[index].address >= machine->regions[index].size)
        index++;
    return index;
}

/* The core's own byte, which the region may have only a copy of. NULL until the core shows it. */
static uint8_t *find_byte(const rtr_host *host, const rtr_region_source *source, uint32_t address)
{
    uint32_t offset = address - source->part.area->address;
    if (source->fixed)
        return (uint8_t *)(uintptr_t)(source->fixed + offset); /* NOLINT(performance-no-int-to-ptr) */
    return rtr_core_memory_locate(&host->memory, source->part.area, offset).bytes;
}

/* A byte that makes no difference to the core's state is a copy that it made for show. */
static bool is_for_show(rtr_machine *machine, uint8_t *byte)
{
    rtr_buffer plain = {0};
    rtr_buffer marked = {0};
    rtr_error ignored;
    uint8_t value = *byte;
    bool saved = rtr_host_save_state(machine, &plain, &ignored);
    *byte = (uint8_t)~value;
    saved = saved && rtr_host_save_state(machine, &marked, &ignored);
    *byte = value;
    bool same = saved && plain.size == marked.size && memcmp(plain.data, marked.data, plain.size) == 0;
    rtr_buffer_free(&plain);
    rtr_buffer_free(&marked);
    return same;
}

bool rtr_host_check_poke(rtr_machine *machine, uint32_t address, rtr_error *error)
{
    rtr_host *host = (rtr_host *)machine;
    rtr_region_source *source = &host->memory.sources.items[region_at(machine, address)];
    uint8_t *byte = find_byte(host, source, address);
    /* The cores that we have tried show the real thing, and a state need not hold a battery. */
    if (host->quirks->title || source->part.area->kind == RTR_AREA_SAVE || source->is_real || !byte)
        return true;
    source->is_real = !is_for_show(machine, byte);
    return source->is_real ||
           rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                    "the core %s shows only a copy of 0x%04" PRIx32 ", so a poke would not reach the game",
                    host->core.name, address);
}

bool rtr_host_poke(rtr_machine *machine, uint32_t address, uint8_t value, rtr_error *error)
{
    rtr_host *host = (rtr_host *)machine;
    size_t index = region_at(machine, address);
    const rtr_region_source *source = &host->memory.sources.items[index];
    uint8_t *byte = find_byte(host, source, address);
    if (!byte)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the core %s does not show 0x%04" PRIx32 " until a frame has run",
                        host->core.name, address);
    *byte = value;
    if (source->copy)
        source->copy[address - machine->regions[index].address] = value;
    return true;
}
