/* A core's battery: the block that RetroArch keeps as .srm, and after it the clock that it keeps as .rtc. */
#include "engine/battery.h"

#include "engine/libretro/host.h"
#include "trace/base/text.h"

#include <inttypes.h>
#include <string.h>

/* Nintendo's library for the clock chip leaves its name in a game's ROM. */
#define GBA_CLOCK_LIBRARY "SIIRTC_V"

enum { MICROSECONDS = 1000000, YEAR = 365 * 24 * 60 * 60 };

static rtr_memory_block block_of(const rtr_host *host, unsigned id)
{
    uint8_t *bytes = host->core.get_memory_data(id);
    return (rtr_memory_block){bytes, bytes ? host->core.get_memory_size(id) : 0};
}

static bool has_gba_clock(const rtr_host *host)
{
    return rtr_host_console_is(host, "gba") && host->content.size &&
           memmem(host->content.data, host->content.size, GBA_CLOCK_LIBRARY, strlen(GBA_CLOCK_LIBRARY));
}

/* Gambatte keeps only the date at which the clock read 0. */
static bool is_origin(const rtr_host *host, rtr_memory_block clock)
{
    return clock.size == sizeof(uint64_t) && (rtr_host_console_is(host, "gb") || rtr_host_console_is(host, "gbc"));
}

/* A game would see its clock run backwards, so the date goes on from when the save was written. */
static int64_t date_of_save(const rtr_host *host, const rtr_battery *battery)
{
    rtr_reader save = rtr_reader_of(battery->bytes, battery->size);
    int64_t date = rtr_battery_clock_date(rtr_battery_take_clock(&save, host->machine.console));
    return !date && host->has_gba_clock ? battery->written : date;
}

bool rtr_host_choose_date(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error)
{
    const char *given = rtr_machine_option(desc, RTR_OPTION_CLOCK);
    host->has_gba_clock = has_gba_clock(host);
    uint64_t date = (uint64_t)date_of_save(host, &desc->battery);
    if (given && (!rtr_text_to_u64(given, &date) || date > UINT32_MAX))
        return rtr_fail(error, RTR_ERROR_INVALID, "the option " RTR_OPTION_CLOCK " takes seconds since 1970, not '%s'",
                        given);
    if (!given && (!date || date > UINT32_MAX)) {
        host->first_date = RTR_USUAL_DATE;
        return true;
    }
    host->first_date = (int64_t)date;
    char number[sizeof "18446744073709551615"];
    char choices[2 * sizeof number];
    snprintf(number, sizeof number, "%" PRIu64, date);
    snprintf(choices, sizeof choices, "; %s", given ? given : number);
    rtr_core_options_declare(&host->options, (const struct retro_variable[]){{RTR_OPTION_CLOCK, choices}, {0}});
    return true;
}

static void set_clock(const rtr_host *host, rtr_memory_block clock, rtr_reader saved)
{
    if (!saved.left || !clock.size)
        return;
    if (!is_origin(host, clock) || saved.left == clock.size) {
        memset(clock.bytes, 0, clock.size);
        memcpy(clock.bytes, saved.next, RTR_MIN(saved.left, clock.size));
        return;
    }
    int64_t date = rtr_battery_clock_date(saved);
    int64_t origin = (date ? date : host->first_date) - rtr_gb_clock_seconds(saved);
    memcpy(clock.bytes, &origin, sizeof origin);
}

bool rtr_host_load_battery(rtr_host *host, const rtr_battery *battery, rtr_error *error)
{
    rtr_memory_block memory = block_of(host, RETRO_MEMORY_SAVE_RAM);
    host->battery_room = memory.size;
    if (!battery->size)
        return true;
    rtr_memory_block clock = block_of(host, RETRO_MEMORY_RTC);
    rtr_reader save = rtr_reader_of(battery->bytes, battery->size);
    rtr_reader saved_clock = rtr_battery_take_clock(&save, host->machine.console);
    if (!saved_clock.left && clock.size && save.left == memory.size + clock.size) {
        saved_clock = rtr_reader_of(save.next + memory.size, clock.size);
        save.left = memory.size;
    }
    set_clock(host, clock, saved_clock);
    host->given_battery_size = save.left;
    bool is_only_a_clock = !save.left && !memory.size && clock.size;
    return is_only_a_clock || rtr_battery_fit(save, host->machine.console, memory.bytes, memory.size, error) ||
           rtr_fail_in(error, "%s", battery->name);
}

/* Some cores give the size of the largest chip until the game has shown its own, and some only of what is in use. A
 * save comes back at the size that it was given, where that loses nothing. */
static size_t size_to_save(const rtr_host *host, rtr_memory_block memory)
{
    size_t given = host->given_battery_size;
    if (!given || given > host->battery_room || !memory.bytes)
        return memory.size;
    bool is_resized = rtr_host_console_is(host, "gba") && memory.size == host->battery_room;
    if (given < memory.size && !is_resized)
        return memory.size;
    for (size_t i = given; i < memory.size; i++)
        if (memory.bytes[i] != UINT8_MAX)
            return memory.size;
    return given;
}

static void put_clock(rtr_host *host, rtr_buffer *battery)
{
    rtr_memory_block clock = block_of(host, RETRO_MEMORY_RTC);
    int64_t date = rtr_host_time(host) / MICROSECONDS;
    if (host->has_gba_clock)
        rtr_gba_clock_put(battery, date);
    else if (is_origin(host, clock))
        rtr_gb_clock_put_since(battery, (int64_t)rtr_load_le(clock.bytes, clock.size), date);
    else if (clock.size && host->hooks.put_clock)
        host->hooks.put_clock(host, battery);
    else if (clock.size)
        rtr_buffer_put(battery, clock.bytes, clock.size);
}

bool rtr_host_save_battery(rtr_machine *machine, rtr_buffer *battery, rtr_error *error)
{
    rtr_host *host = (rtr_host *)machine;
    rtr_host_enter();
    rtr_memory_block memory = block_of(host, RETRO_MEMORY_SAVE_RAM);
    size_t size = size_to_save(host, memory);
    if (size)
        rtr_buffer_put(battery, memory.bytes, size);
    put_clock(host, battery);
    rtr_host_leave();
    return rtr_buffer_check(battery, error);
}

void rtr_host_inspect_state(rtr_machine *machine, const void *state, size_t size, rtr_state_facts *facts)
{
    rtr_host *host = (rtr_host *)machine;
    rtr_host_enter();
    /* Gambatte's state does not say when it was saved. If its clock began on a real date, its file does. */
    rtr_memory_block clock = block_of(host, RETRO_MEMORY_RTC);
    if (is_origin(host, clock) && rtr_load_le(clock.bytes, clock.size) > RTR_USUAL_DATE + YEAR)
        facts->date = facts->written;
    if (host->hooks.inspect_state)
        host->hooks.inspect_state(host, state, size, facts);
    rtr_host_leave();
}
