/* The consoles that the host knows, with their places in the RetroAchievements address space. Mirrors and ROM are left
 * out: a mirror would double the history, and a trace should be shareable without the game. */
#include "engine/libretro/host.h"
#include "engine/libretro/psx.h"

#include <string.h>

static const rtr_region_rule nes_regions[] = {
    {"ram", 0x0000, 0x800, 0x0000, RETRO_MEMORY_SYSTEM_RAM, 0},
    {"cart_ram", 0x6000, 0x2000, 0x6000, RETRO_MEMORY_SAVE_RAM, 0},
    {0},
};

static const rtr_region_rule game_boy_regions[] = {
    {"cart_header", 0x0134, 0x1c, 0x0134, RTR_NO_MEMORY_ID, 0},
    {"vram", 0x8000, 0x2000, 0x8000, RTR_NO_MEMORY_ID, 0},
    {"cart_ram", 0xa000, 0x2000, 0xa000, RETRO_MEMORY_SAVE_RAM, 0},
    {"ram", 0xc000, 0x1000, 0xc000, RETRO_MEMORY_SYSTEM_RAM, 0},
    {"ram.bank1", 0xd000, 0x1000, 0xd000, RETRO_MEMORY_SYSTEM_RAM, 0x1000},
    {"oam", 0xfe00, 0xa0, 0xfe00, RTR_NO_MEMORY_ID, 0},
    {"io", 0xff00, 0x80, 0xff00, RTR_NO_MEMORY_ID, 0},
    {"hram", 0xff80, 0x7f, 0xff80, RTR_NO_MEMORY_ID, 0},
    {"interrupt_enable", 0xffff, 1, 0xffff, RTR_NO_MEMORY_ID, 0},
    {"ram.banks", 0x10000, 0x6000, 0x10000, RETRO_MEMORY_SYSTEM_RAM, 0x2000},
    {"cart_ram.banks", 0x16000, 0x1e000, 0x16000, RETRO_MEMORY_SAVE_RAM, 0x2000},
    {0},
};

static const rtr_region_rule advance_regions[] = {
    {"iwram", 0x00000, 0x8000, 0x03000000, RTR_NO_MEMORY_ID, 0},
    {"ewram", 0x08000, 0x40000, 0x02000000, RTR_NO_MEMORY_ID, 0},
    {"cart_ram", 0x48000, 0x10000, 0x0e000000, RETRO_MEMORY_SAVE_RAM, 0},
    {0},
};

static const rtr_region_rule snes_regions[] = {
    {"ram", 0x00000, 0x20000, 0x7e0000, RETRO_MEMORY_SYSTEM_RAM, 0},
    {"cart_ram", 0x20000, 0x80000, UINT32_MAX, RETRO_MEMORY_SAVE_RAM, 0},
    {0},
};

/* Most other consoles' spaces begin with their system RAM. */
static const rtr_region_rule other_regions[] = {
    {"ram", 0, RTR_MAX_MEMORY, UINT32_MAX, RETRO_MEMORY_SYSTEM_RAM, 0},
    {0},
};

static const rtr_console nes = {.extensions = "nes fds unf unif ",
                                .magic = "NES\x1a",
                                .default_core = "nestopia",
                                .library_name = "Nestopia",
                                .regions = nes_regions};
/* Debian's gambatte does not restore its states exactly, so mgba is the default. */
static const rtr_console game_boy = {.extensions = "gb gbc sgb ",
                                     .default_core = "mgba",
                                     .library_name = "Gambatte",
                                     .regions = game_boy_regions,
                                     .map_first = true,
                                     .picture_flags = RTR_COLUMN_UNRESTORED};
static const rtr_console advance = {.extensions = "gba agb ",
                                    .default_core = "mgba",
                                    .library_name = "mGBA",
                                    .regions = advance_regions,
                                    .map_first = true};
static const rtr_console snes = {.extensions = "sfc smc ",
                                 .default_core = "bsnes_mercury",
                                 .library_name = "bsnes",
                                 .regions = snes_regions,
                                 .copier_header = 512};
static const rtr_console other = {.regions = other_regions};

static const rtr_console *const consoles[] = {&nes, &game_boy, &advance, &snes, &rtr_psx_console};

static bool has_extension(const rtr_console *console, const char *path)
{
    const char *dot = strrchr(rtr_path_name(path), '.');
    for (const char *known = console->extensions; dot && *known; known = strchr(known, ' ') + 1)
        if (strcspn(known, " ") == strlen(dot + 1) && strncasecmp(known, dot + 1, strlen(dot + 1)) == 0)
            return true;
    return false;
}

const rtr_console *rtr_console_find(const char *content_path, const char *library_name)
{
    char head[16] = "";
    rtr_file_read_head(content_path, head, &(size_t){sizeof head - 1}, &(rtr_error){0});
    for (size_t i = 0; i < RTR_COUNT(consoles); i++) {
        const char *magic = consoles[i]->magic;
        if (has_extension(consoles[i], content_path) || (magic && strncmp(head, magic, strlen(magic)) == 0))
            return consoles[i];
    }
    for (size_t i = 0; library_name && i < RTR_COUNT(consoles); i++)
        if (strncasecmp(library_name, consoles[i]->library_name, strlen(consoles[i]->library_name)) == 0)
            return consoles[i];
    return &other;
}
