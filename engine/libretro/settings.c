/* The options that mean the same on every core: region, ram_fill and opposites. Each is declared like a core's own, but
 * only when it is given, and then turned into whatever this core understands. */
#include "engine/libretro/host.h"

#include <stdlib.h>
#include <string.h>

#define INSTEAD "; the option " RTR_OPTION_OPPOSITES "=core leaves them to the core all the same"

/* PAL and Dendy consoles show 50 frames a second, and NTSC ones 60. */
enum { SLOWEST_NTSC = 55 * RTR_FRAME_RATE_SECONDS };

static const char *const region_names[RTR_TV_COUNT] = {"ntsc", "pal", "dendy"};

static void declare(rtr_host *host, const char *key, const char *description)
{
    rtr_core_options_declare(&host->options, (const struct retro_variable[]){{key, description}, {0}});
}

static bool option_is(const rtr_host *host, rtr_option option)
{
    const char *value = rtr_core_options_get(&host->options, option.key);
    return value && strcmp(value, option.value) == 0;
}

/* RTR_TV_COUNT when it is left to the core. */
static unsigned wanted_region(const rtr_host *host)
{
    unsigned region = 0;
    while (region < RTR_TV_COUNT && !option_is(host, (rtr_option){RTR_OPTION_REGION, region_names[region]}))
        region++;
    return region;
}

static bool leaves_opposites_to_core(const rtr_host *host)
{
    return option_is(host, (rtr_option){RTR_OPTION_OPPOSITES, "core"});
}

/* Any bytes in hexadecimal are a choice. Anything else is refused with examples. */
static void declare_fill(rtr_host *host, const char *fill)
{
    size_t digits = strspn(fill, "0123456789abcdefABCDEF");
    bool is_bytes = digits && digits % 2 == 0 && !fill[digits];
    char *description = rtr_format("; core|%s", is_bytes ? fill : "00|ff|00000000ffffffff|other bytes in hexadecimal");
    declare(host, RTR_OPTION_RAM_FILL, description);
    free(description);
}

/* Of two options that set one thing the later counts, as when a user's follows a movie's. A trace has them all. */
static bool comes_later(const rtr_machine_desc *desc, const char *key, const char *other)
{
    for (size_t i = desc->option_count; key && i-- > desc->recorded_option_count;) {
        if (strcmp(desc->options[i].key, key) == 0)
            return true;
        if (strcmp(desc->options[i].key, other) == 0)
            return false;
    }
    return false;
}

void rtr_host_choose_settings(rtr_host *host, const rtr_machine_desc *desc)
{
    const rtr_core_quirks *quirks = host->quirks;
    if (rtr_machine_option(desc, RTR_OPTION_FRONTEND))
        declare(host, RTR_OPTION_FRONTEND, "; none|libretro");
    host->machine.has_settings = option_is(host, (rtr_option){RTR_OPTION_FRONTEND, "libretro"});
    /* A player may save on any frame, so a core that we have not tried is not trusted to take no notice. */
    host->machine.saving_disturbs = quirks->runs_on_to_save || (host->machine.has_settings && !quirks->title);

    if (rtr_machine_option(desc, RTR_OPTION_REGION))
        declare(host, RTR_OPTION_REGION, "; core|ntsc|pal|dendy");
    unsigned region = wanted_region(host);
    if (region < RTR_TV_COUNT && quirks->region_values[region])
        rtr_core_options_prefer(&host->options, (rtr_option){quirks->region_key, quirks->region_values[region]});

    if (rtr_machine_option(desc, RTR_OPTION_OPPOSITES))
        declare(host, RTR_OPTION_OPPOSITES, "; game|core");
    if (quirks->passes_opposites.key && !leaves_opposites_to_core(host))
        rtr_core_options_prefer(&host->options, quirks->passes_opposites);

    const char *fill = rtr_machine_option(desc, RTR_OPTION_RAM_FILL);
    if (fill && (rtr_host_console_is(host, "nes") || rtr_host_console_is(host, "fds")))
        declare_fill(host, fill);
    if (fill && comes_later(desc, quirks->fill_key, RTR_OPTION_RAM_FILL))
        rtr_core_options_ask(&host->options, &(rtr_machine_desc){.options = &(rtr_option){RTR_OPTION_RAM_FILL, "core"},
                                                                 .option_count = 1});
}

static bool check_region(const rtr_host *host, rtr_error *error)
{
    const rtr_core_quirks *quirks = host->quirks;
    unsigned region = wanted_region(host);
    if (region == RTR_TV_COUNT)
        return true;
    bool runs_as_ntsc = host->machine.frame_rate >= SLOWEST_NTSC;
    /* The frame rate cannot tell PAL from Dendy. */
    bool is_dendy = quirks->region_values[RTR_TV_DENDY] &&
                    option_is(host, (rtr_option){quirks->region_key, quirks->region_values[RTR_TV_DENDY]});
    if (runs_as_ntsc == (region == RTR_TV_NTSC) && is_dendy == (region == RTR_TV_DENDY))
        return true;
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                    "the region must be %s, and the core %s runs this in another, at %.2f frames a second; the "
                    "option " RTR_OPTION_REGION "=core takes the core's all the same",
                    region_names[region], host->core.name, (double)host->machine.frame_rate / RTR_FRAME_RATE_SECONDS);
}

static bool fill_ram(rtr_host *host, rtr_error *error)
{
    const char *fill = rtr_core_options_get(&host->options, RTR_OPTION_RAM_FILL);
    if (!fill || strcmp(fill, "core") == 0)
        return true;
    const rtr_area *ram = &host->machine.console->areas[0];
    size_t digit_count = strlen(fill);
    for (uint32_t offset = 0; offset < ram->size; offset++) {
        uint8_t *byte = rtr_core_memory_locate(&host->memory, ram, offset).bytes;
        if (!byte)
            return rtr_fail(
                error, RTR_ERROR_UNSUPPORTED,
                "RAM must begin as %s, and the core %s does not show it at power-on; the option " RTR_OPTION_RAM_FILL
                "=core takes the core's all the same",
                fill, host->core.name);
        const char *digits = fill + 2 * (size_t)offset % digit_count;
        *byte = (uint8_t)strtoul((char[]){digits[0], digits[1], 0}, NULL, 16);
    }
    return true;
}

static const char *why_opposites_are_dropped(const rtr_host *host)
{
    rtr_option passes = host->quirks->passes_opposites;
    if (leaves_opposites_to_core(host))
        return NULL;
    if (passes.key && rtr_core_options_get(&host->options, passes.key))
        return option_is(host, passes) ? NULL : "an option of the core is set to drop opposite directions" INSTEAD;
    return host->quirks->drops_opposites ? "this core drops opposite directions" INSTEAD : NULL;
}

bool rtr_host_apply_settings(rtr_host *host, rtr_error *error)
{
    host->announces_options = host->quirks->reads_it_on_change && option_is(host, host->quirks->passes_opposites);
    host->machine.drops_opposites = why_opposites_are_dropped(host);
    if (host->machine.has_settings && host->machine.pad_count == RTR_PORT_COUNT)
        host->machine.pad_count = RTR_PAD_COUNT;
    return check_region(host, error) && fill_ram(host, error);
}
