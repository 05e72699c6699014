/* Genesis Plus GX's states. They leave out the cartridge's RAM, and the cycle of the 68000's next memory refresh, which
 * stalls it for 2 cycles in 128; without that, most games part from their run within a few frames of a load. The core
 * fills only the beginning of a state, so both go at its end, where the core never looks. */
#include "engine/libretro/host.h"

#include <stdlib.h>
#include <string.h>

static const char signature[8] = "retrace";

/* The state's last bytes. The cartridge's RAM comes just before them. */
typedef struct trailer {
    uint32_t save_size;
    uint32_t has_refresh;
    int32_t next_refresh;
    char signature[sizeof signature];
} trailer;

/* The core's 68000 begins with a table of its banks, of which the last 32 all point at work RAM. Its clock follows. */
enum { POINTERS_IN_BANK = 5, WORK_RAM_BANKS = 32, REFRESH_PERIOD = 128 * 7 };

typedef struct cpu_clock {
    uint32_t idle_detection[3];
    int32_t cycles;
    int32_t next_refresh;
} cpu_clock;

typedef struct genesis {
    cpu_clock *clock; /* NULL on the Z80 consoles, and for a build in which it was not found */
} genesis;

/* At power-on the next refresh is the first after the cycles that the reset took, which no other layout would show. */
static cpu_clock *find_clock(const rtr_host *host)
{
    const uint8_t *work_ram = host->core.get_memory_data(RETRO_MEMORY_SYSTEM_RAM);
    const uint8_t *variables;
    size_t size;
    if (!work_ram || !rtr_library_variables(host->core.library, &variables, &size))
        return NULL;
    const size_t bank_size = POINTERS_IN_BANK * sizeof work_ram;
    const size_t table_size = WORK_RAM_BANKS * bank_size;
    for (size_t at = 0; at + table_size + sizeof(cpu_clock) <= size; at += sizeof work_ram) {
        size_t banks = 0;
        while (banks < WORK_RAM_BANKS && !memcmp(variables + at + banks * bank_size, &work_ram, sizeof work_ram))
            banks++;
        if (banks < WORK_RAM_BANKS)
            continue;
        cpu_clock *clock = (void *)(variables + at + table_size);
        if (clock->cycles > 0 && clock->next_refresh == (clock->cycles / REFRESH_PERIOD + 1) * REFRESH_PERIOD)
            return clock;
    }
    return NULL;
}

static bool after_load(rtr_host *host, rtr_error *error)
{
    genesis *self = host->hook_data = calloc(1, sizeof *self);
    if (!self)
        return rtr_fail_memory(error);
    if (rtr_host_console_is(host, "md") || rtr_host_console_is(host, "segacd"))
        self->clock = find_clock(host);
    return true;
}

static bool is_unused(const uint8_t *bytes, size_t size)
{
    return !bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static void complete_state(rtr_host *host, uint8_t *state, size_t size)
{
    const genesis *self = host->hook_data;
    rtr_memory_block save = host->memory.blocks[RETRO_MEMORY_SAVE_RAM];
    trailer end = {.save_size = (uint32_t)save.size};
    if (self->clock) {
        end.has_refresh = true;
        end.next_refresh = self->clock->next_refresh;
    }
    memcpy(end.signature, signature, sizeof signature);
    size_t added = save.size + sizeof end;
    if (size < added || !is_unused(state + size - added, added))
        return;
    if (save.size)
        memcpy(state + size - added, save.bytes, save.size);
    memcpy(state + size - sizeof end, &end, sizeof end);
}

static bool unserialize(rtr_host *host, const uint8_t *state, size_t size)
{
    if (!host->core.unserialize(state, size))
        return false;
    const genesis *self = host->hook_data;
    rtr_memory_block save = host->memory.blocks[RETRO_MEMORY_SAVE_RAM];
    trailer end;
    if (size < save.size + sizeof end)
        return true;
    memcpy(&end, state + size - sizeof end, sizeof end);
    if (memcmp(end.signature, signature, sizeof signature) != 0)
        return true;
    if (save.size && end.save_size == save.size)
        memcpy(save.bytes, state + size - sizeof end - save.size, save.size);
    if (self->clock && end.has_refresh)
        self->clock->next_refresh = end.next_refresh;
    return true;
}

const rtr_host_hooks rtr_genesis_plus_hooks = {
    .after_load = after_load,
    .complete_state = complete_state,
    .unserialize = unserialize,
};
