/* mGBA's states. Given one with cartridge RAM, the core makes a private copy for the game to use, and the block that it
 * shows goes stale. So it gets the state without that RAM, and the RAM goes into the block. */
#include "engine/battery.h"
#include "engine/libretro/host.h"
#include "engine/libretro/mgba_debug/attach.h"
#include "trace/base/reader.h"

#include <stdlib.h>
#include <string.h>

/* A state is a part of fixed size, and then a list of extras, each with a 32-bit tag and size and a 64-bit offset. */
enum { ADVANCE_FIXED_SIZE = 0x61000, GAME_BOY_FIXED_SIZE = 0x11800, ENTRY_SIZE = 16 };
enum { TAG_END = 0, TAG_SAVE_DATA = 2, UNKNOWN_TAG_BYTE = 0x7f, ERASED = 0xff };

/* Gives where the list has the cartridge RAM, or NULL. */
static const uint8_t *find_save_data(const rtr_host *host, const uint8_t *state, size_t size, rtr_reader *data)
{
    rtr_reader list = rtr_reader_of(state, size);
    rtr_read_bytes(&list, rtr_host_console_is(host, "gba") ? ADVANCE_FIXED_SIZE : GAME_BOY_FIXED_SIZE);
    while (list.left >= ENTRY_SIZE) {
        const uint8_t *entry = list.next;
        uint64_t tag = rtr_read_le(&list, sizeof(uint32_t));
        uint64_t data_size = rtr_read_le(&list, sizeof(uint32_t));
        uint64_t offset = rtr_read_le(&list, sizeof(uint64_t));
        if (tag == TAG_END)
            break;
        if (tag == TAG_SAVE_DATA && offset <= size && data_size <= size - offset) {
            *data = rtr_reader_of(state + offset, data_size);
            return entry;
        }
    }
    return NULL;
}

static bool unserialize(rtr_host *host, const uint8_t *state, size_t size)
{
    rtr_reader data;
    const uint8_t *entry = find_save_data(host, state, size, &data);
    if (!entry)
        return host->core.unserialize(state, size);
    uint8_t *edited = malloc(size);
    if (!edited)
        return false;
    memcpy(edited, state, size);
    memset(edited + (entry - state), UNKNOWN_TAG_BYTE, sizeof(uint32_t));
    bool loaded = host->core.unserialize(edited, size);
    free(edited);

    /* The core works out the kind of save chip as the game runs, so the state may have a larger or a smaller one. */
    rtr_memory_block block = host->memory.blocks[RETRO_MEMORY_SAVE_RAM];
    if (loaded && block.bytes) {
        memset(block.bytes, ERASED, block.size);
        memcpy(block.bytes, data.next, RTR_MIN(data.left, host->core.get_memory_size(RETRO_MEMORY_SAVE_RAM)));
    }
    return loaded;
}

/* Where a state has the Game Boy's clock and the date on which it was read, and the Game Boy Advance's calendar. */
enum { GB_CLOCK_AT = 0x17f, GB_DATE_AT = 0x184, GBA_CLOCK_AT = 0x2b0 };

/* The core brings the clock that it shows up to date only some time after the game has written to its RAM. */
static void put_clock(rtr_host *host, rtr_buffer *battery)
{
    size_t size = host->core.serialize_size();
    uint8_t *state = size >= GAME_BOY_FIXED_SIZE ? malloc(size) : NULL;
    if (state && host->core.serialize(state, size))
        rtr_gb_clock_put(battery, state + GB_CLOCK_AT, (int64_t)rtr_load_le(state + GB_DATE_AT, sizeof(uint64_t)));
    else
        battery->failed = true;
    free(state);
}

static void inspect_state(rtr_host *host, const uint8_t *state, size_t size, rtr_state_facts *facts)
{
    if (size < GAME_BOY_FIXED_SIZE)
        return;
    if (host->has_gba_clock)
        facts->date = rtr_battery_clock_date(rtr_reader_of(state + GBA_CLOCK_AT, RTR_GBA_CLOCK_SIZE));
    else if (host->core.get_memory_size(RETRO_MEMORY_RTC))
        facts->date = (int64_t)rtr_load_le(state + GB_DATE_AT, sizeof(uint32_t));
}

const rtr_host_hooks rtr_mgba_hooks = {
    .after_load = rtr_mgba_offer_debugger,
    .before_frame = rtr_mgba_prepare_frame,
    .unserialize = unserialize,
    .put_clock = put_clock,
    .inspect_state = inspect_state,
};
