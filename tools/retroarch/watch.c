#include "tools/retroarch/watch.h"

#include "engine/poke.h"
#include "replay/restore.h"

#include <stdlib.h>
#include <string.h>

bool wrapper_watch_remember(wrapper_watch *watch, const rtr_machine *machine, rtr_error *error)
{
    watch->expected.size = 0;
    for (size_t i = 0; i < machine->region_count; i++)
        rtr_buffer_put(&watch->expected, machine->regions[i].bytes, machine->regions[i].size);
    return rtr_buffer_check(&watch->expected, error);
}

static bool add_pokes(rtr_pokes *pokes, rtr_machine *machine, const rtr_region *region, const uint8_t *expected)
{
    rtr_error ignored;
    for (uint32_t offset = 0; offset < region->size; offset++) {
        if (region->bytes[offset] == expected[offset])
            continue;
        rtr_poke poke = {.address = region->address + offset,
                         .size = RTR_SIZE_OF_BYTE,
                         .value = rtr_scalar_of(RTR_SIZE_OF_BYTE, region->bytes[offset])};
        if (!rtr_machine_check_poke(machine, &poke, &ignored) || !rtr_pokes_add(pokes, &poke, &ignored))
            return false;
    }
    return true;
}

bool wrapper_watch_find_pokes(wrapper_watch *watch, rtr_session *session)
{
    rtr_machine *machine = rtr_session_machine(session);
    bool is_remembered = watch->expected.size != 0;
    watch->pokes.count = 0;
    size_t offset = 0;
    for (size_t i = 0; i < machine->region_count; i++) {
        const rtr_region *region = &machine->regions[i];
        const uint8_t *expected = is_remembered ? watch->expected.data + offset : rtr_session_last_memory(session, i);
        offset += region->size;
        if (memcmp(region->bytes, expected, region->size) == 0 || add_pokes(&watch->pokes, machine, region, expected))
            continue;
        watch->pokes.count = 0;
        return false;
    }
    return true;
}

void wrapper_watch_after_frame(wrapper_watch *watch)
{
    watch->expected.size = 0;
    watch->pokes.count = 0;
}

void wrapper_watch_free(wrapper_watch *watch)
{
    rtr_buffer_free(&watch->expected);
    free(watch->pokes.items);
}
