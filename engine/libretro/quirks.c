/* What each core that we have tried does in a way of its own, from its source and from running it. */
#include "engine/libretro/host.h"

#include <string.h>

static const rtr_core_quirks cores[] = {
    {.title = "Nestopia",
     .keeps_pixels = true,
     .drops_opposites = true,
     .fill_key = "nestopia_ram_power_state",
     .region_key = "nestopia_favored_system",
     .region_values = {"ntsc", "pal", "dendy"}},
    {.title = "FCEUmm",
     .drops_opposites = true,
     .passes_opposites = {"fceumm_up_down_allowed", "enabled"},
     .fill_key = "fceumm_ramstate",
     .region_key = "fceumm_region",
     .region_values = {"NTSC", "PAL", "Dendy"}},
    {.title = "Mesen",
     .drops_opposites = true,
     .fill_key = "mesen_ramstate",
     .region_key = "mesen_region",
     .region_values = {"NTSC", "PAL", "Dendy"}},
    {.title = "mGBA",
     .keeps_pixels = true,
     .sets_up_late = true,
     .masks_battery = true,
     .forgets_gb_picture = true,
     .drops_opposites = true,
     .passes_opposites = {"mgba_allow_opposing_directions", "yes"},
     .reads_it_on_change = true,
     .hooks = &rtr_mgba_hooks},
    {.title = "Gambatte", .forgets_gb_picture = true, .passes_opposites = {"gambatte_up_down_allowed", "enabled"}},
    {.title = "bsnes-mercury",
     .runs_on_to_save = true,
     .drops_opposites = true,
     .region_key = "bsnes_region",
     .region_values = {"ntsc", "pal"}},
    {.title = "Snes9x",
     .drops_opposites = true,
     .passes_opposites = {"snes9x_up_down_allowed", "enabled"},
     .region_key = "snes9x_region",
     .region_values = {"ntsc", "pal"}},
    {.title = "Genesis Plus GX",
     .region_key = "genesis_plus_gx_region_detect",
     .region_values = {"ntsc-u", "pal"},
     .hooks = &rtr_genesis_plus_hooks},
    /* Its states lack the cycles by which the Z80 overran the last frame. */
    {.title = "SMS Plus GX",
     .has_inexact_states = true,
     .region_key = "smsplus_region",
     .region_values = {"ntsc-u", "pal"}},
    {.title = "Mednafen PSX"},
};

const rtr_core_quirks *rtr_core_quirks_find(const char *library_name)
{
    static const rtr_core_quirks none;
    for (size_t i = 0; i < RTR_COUNT(cores); i++)
        if (strcmp(library_name, cores[i].title) == 0)
            return &cores[i];
    return &none;
}
