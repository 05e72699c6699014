/* The table of consoles' address maps: those that RetroAchievements shares with a libretro core that draws in software,
 * and our own machines.
 *
 * Addresses, sizes, kinds and places in a core's memory map are as in src/rcheevos/consoleinfo.c of rcheevos 12.4, with
 * neighbours of one kind joined. Bus addresses are that file's real addresses where they are the hardware's and clash
 * with nothing, and their usual mirrors. Buttons are where the cores' input descriptors put them on libretro's pad. */
#include "trace/model/map.h"

#include <ctype.h>

/* The bits of a pad's mask. */
enum { SELECT, L3, R3, START, UP, RIGHT, DOWN, LEFT, L2, R2, L1, R1, TRIANGLE, CIRCLE, CROSS, SQUARE };

#define DIRECTIONS [UP] = "UP", [RIGHT] = "RIGHT", [DOWN] = "DOWN", [LEFT] = "LEFT"
#define MENU [SELECT] = "SELECT", [START] = "START"
#define A_AND_B [CIRCLE] = "A", [CROSS] = "B"
#define SHOULDERS [L1] = "L", [R1] = "R"
#define SHAPES [TRIANGLE] = "TRIANGLE", [CIRCLE] = "CIRCLE", [CROSS] = "CROSS", [SQUARE] = "SQUARE"

static const rtr_buttons nes_pad = {{DIRECTIONS, MENU, A_AND_B}};
/* On the Famicom Disk System, cores change and eject the disk with the shoulder buttons. */
static const rtr_buttons advance_pad = {{DIRECTIONS, MENU, A_AND_B, SHOULDERS}};
static const rtr_buttons snes_pad = {{DIRECTIONS, MENU, A_AND_B, SHOULDERS, [TRIANGLE] = "X", [SQUARE] = "Y"}};
static const rtr_buttons master_system_pad = {{DIRECTIONS, [START] = "PAUSE", [CROSS] = "1", [CIRCLE] = "2"}};
static const rtr_buttons game_gear_pad = {{DIRECTIONS, [START] = "START", [CROSS] = "1", [CIRCLE] = "2"}};
static const rtr_buttons mega_drive_pad = {{DIRECTIONS, [SELECT] = "MODE", [START] = "START", [SQUARE] = "A",
                                            [CROSS] = "B", [CIRCLE] = "C", [L1] = "X", [TRIANGLE] = "Y", [R1] = "Z"}};
static const rtr_buttons playstation_pad = {
    {DIRECTIONS, MENU, SHAPES, [L1] = "L1", [R1] = "R1", [L2] = "L2", [R2] = "R2", [L3] = "L3", [R3] = "R3"}};
static const rtr_buttons psp_pad = {{DIRECTIONS, MENU, SHAPES, SHOULDERS}};

/* An area is its name, kind, address, size and source. */

static const rtr_area nes[] = {
    {"ram", RTR_AREA_RAM, 0, 0x800, 0},
    {"ram", RTR_AREA_MIRROR, 0x800, 0x800, 0},
    {"ram", RTR_AREA_MIRROR, 0x1000, 0x800, 0},
    {"ram", RTR_AREA_MIRROR, 0x1800, 0x800, 0},
    {"ppu", RTR_AREA_REGISTERS, 0x2000, 0x2000, 0x2000},
    {"apu", RTR_AREA_REGISTERS, 0x4000, 0x20, 0x4000},
    {"expansion", RTR_AREA_ROM, 0x4020, 0x1fe0, 0x4020},
    {"cart_ram", RTR_AREA_SAVE, 0x6000, 0x2000, 0x6000},
    {"rom", RTR_AREA_ROM, 0x8000, 0x8000, 0x8000},
};

static const rtr_area fds[] = {
    {"ram", RTR_AREA_RAM, 0, 0x800, 0},
    {"ram", RTR_AREA_MIRROR, 0x800, 0x800, 0},
    {"ram", RTR_AREA_MIRROR, 0x1000, 0x800, 0},
    {"ram", RTR_AREA_MIRROR, 0x1800, 0x800, 0},
    {"ppu", RTR_AREA_REGISTERS, 0x2000, 0x2000, 0x2000},
    {"apu", RTR_AREA_REGISTERS, 0x4000, 0x20, 0x4000},
    {"disk_io", RTR_AREA_REGISTERS, 0x4020, 0xe0, 0x4020},
    {"expansion", RTR_AREA_ROM, 0x4100, 0x1f00, 0x4100},
    {"disk_ram", RTR_AREA_RAM, 0x6000, 0x8000, 0x6000},
    {"bios", RTR_AREA_ROM, 0xe000, 0x2000, 0xe000},
};

static const rtr_area game_boy[] = {
    {"rom", RTR_AREA_ROM, 0, 0x134, 0},
    {"cart_header", RTR_AREA_HEADER, 0x134, 0x1c, 0x134},
    {"rom", RTR_AREA_ROM, 0x150, 0x7eb0, 0x150},
    {"vram", RTR_AREA_VIDEO, 0x8000, 0x2000, 0x8000},
    {"cart_ram", RTR_AREA_SAVE, 0xa000, 0x2000, 0xa000},
    {"ram", RTR_AREA_RAM, 0xc000, 0x1000, 0xc000},
    {"ram.bank1", RTR_AREA_RAM, 0xd000, 0x1000, 0xd000},
    {"ram", RTR_AREA_MIRROR, 0xe000, 0x1e00, 0xc000},
    {"oam", RTR_AREA_VIDEO, 0xfe00, 0xa0, 0xfe00},
    {"unused", RTR_AREA_NOTHING, 0xfea0, 0x60, 0xfea0},
    {"io", RTR_AREA_REGISTERS, 0xff00, 0x80, 0xff00},
    {"hram", RTR_AREA_RAM, 0xff80, 0x7f, 0xff80},
    {"interrupt_enable", RTR_AREA_REGISTERS, 0xffff, 0x1, 0xffff},
    {"ram.banks", RTR_AREA_NOTHING, 0x10000, 0x6000, 0x10000},
    {"cart_ram.banks", RTR_AREA_SAVE, 0x16000, 0x1e000, 0x16000},
};

/* 0xd000 is always bank 1 of work RAM, and 0xa000 bank 0 of the cartridge's, whichever the game has switched in. */
static const rtr_area game_boy_color[] = {
    {"rom", RTR_AREA_ROM, 0, 0x134, 0},
    {"cart_header", RTR_AREA_HEADER, 0x134, 0x1c, 0x134},
    {"rom", RTR_AREA_ROM, 0x150, 0x7eb0, 0x150},
    {"vram", RTR_AREA_VIDEO, 0x8000, 0x2000, 0x8000},
    {"cart_ram", RTR_AREA_SAVE, 0xa000, 0x2000, 0xa000},
    {"ram", RTR_AREA_RAM, 0xc000, 0x1000, 0xc000},
    {"ram.bank1", RTR_AREA_RAM, 0xd000, 0x1000, 0xd000},
    {"ram", RTR_AREA_MIRROR, 0xe000, 0x1e00, 0xc000},
    {"oam", RTR_AREA_VIDEO, 0xfe00, 0xa0, 0xfe00},
    {"unused", RTR_AREA_NOTHING, 0xfea0, 0x60, 0xfea0},
    {"io", RTR_AREA_REGISTERS, 0xff00, 0x80, 0xff00},
    {"hram", RTR_AREA_RAM, 0xff80, 0x7f, 0xff80},
    {"interrupt_enable", RTR_AREA_REGISTERS, 0xffff, 0x1, 0xffff},
    {"ram.banks", RTR_AREA_RAM, 0x10000, 0x6000, 0x10000},
    {"cart_ram.banks", RTR_AREA_SAVE, 0x16000, 0x1e000, 0x16000},
};

static const rtr_area advance[] = {
    {"iwram", RTR_AREA_RAM, 0, 0x8000, 0x3000000},
    {"ewram", RTR_AREA_RAM, 0x8000, 0x40000, 0x2000000},
    {"cart_ram", RTR_AREA_SAVE, 0x48000, 0x10000, 0xe000000},
    {"ewram", RTR_AREA_BUS, 0x2000000, 0x40000, 0x8000},
    {"iwram", RTR_AREA_BUS, 0x3000000, 0x8000, 0},
    {"iwram", RTR_AREA_BUS, 0x3ff8000, 0x8000, 0},
    {"cart_ram", RTR_AREA_BUS, 0xe000000, 0x10000, 0x48000},
};

static const rtr_area snes[] = {
    {"ram", RTR_AREA_RAM, 0, 0x20000, 0x7e0000},
    {"cart_ram", RTR_AREA_SAVE, 0x20000, 0x80000, 0x1000000},
    {"sa1_ram", RTR_AREA_EXTRA, 0xa0000, 0x800, 0x1080000},
    {"ram", RTR_AREA_BUS, 0x7e0000, 0x20000, 0},
    {"ram", RTR_AREA_BUS, 0x800000, 0x2000, 0},
};

static const rtr_area virtual_boy[] = {
    {"ram", RTR_AREA_RAM, 0, 0x10000, 0x5000000},
    {"cart_ram", RTR_AREA_SAVE, 0x10000, 0x10000, 0x6000000},
    {"ram", RTR_AREA_BUS, 0x5000000, 0x10000, 0},
};

static const rtr_area pokemon_mini[] = {
    {"bios_ram", RTR_AREA_RAM, 0, 0x1000, 0},
    {"ram", RTR_AREA_RAM, 0x1000, 0x1000, 0x1000},
};

static const rtr_area n64[] = {
    {"ram", RTR_AREA_RAM, 0, 0x800000, 0x80000000},
};

static const rtr_area ds[] = {
    {"ram", RTR_AREA_RAM, 0, 0x400000, 0x2000000},
    {"dsi_ram", RTR_AREA_NOTHING, 0x400000, 0xc00000, 0x2400000},
    {"dtcm", RTR_AREA_RAM, 0x1000000, 0x4000, 0xe000000},
    {"ram", RTR_AREA_BUS, 0x2000000, 0x400000, 0},
};

static const rtr_area dsi[] = {
    {"ram", RTR_AREA_RAM, 0, 0x1000000, 0x2000000},
    {"dtcm", RTR_AREA_RAM, 0x1000000, 0x4000, 0xe000000},
    {"ram", RTR_AREA_BUS, 0x2000000, 0x1000000, 0},
};

static const rtr_area sg1000[] = {
    {"ram", RTR_AREA_RAM, 0, 0x400, 0xc000},
    {"ram.extra", RTR_AREA_EXTRA, 0x400, 0x1c00, 0xc400},
    {"cart_ram.low", RTR_AREA_EXTRA, 0x2000, 0x2000, 0x2000},
    {"cart_ram.high", RTR_AREA_EXTRA, 0x4000, 0x2000, 0x8000},
    {"ram", RTR_AREA_BUS, 0xc000, 0x400, 0},
};

static const rtr_area master_system[] = {
    {"ram", RTR_AREA_RAM, 0, 0x2000, 0xc000},
    {"cart_ram", RTR_AREA_SAVE, 0x2000, 0x8000, 0x10000},
    {"ram", RTR_AREA_BUS, 0xc000, 0x2000, 0},
    {"ram", RTR_AREA_BUS, 0xe000, 0x2000, 0},
};

/* Cores keep the 68000's words in the host's byte order, and achievements are written against that. */
static const rtr_area mega_drive[] = {
    {"ram", RTR_AREA_RAM, 0, 0x10000, 0xff0000},
    {"cart_ram", RTR_AREA_SAVE, 0x10000, 0x10000, 0},
    {"ram", RTR_AREA_BUS_SWAPPED, 0xff0000, 0x10000, 0},
    {"ram", RTR_AREA_BUS_SWAPPED, 0xffff0000, 0x10000, 0},
};

static const rtr_area sega_cd[] = {
    {"ram", RTR_AREA_RAM, 0, 0x10000, 0xff0000},
    {"program_ram", RTR_AREA_RAM, 0x10000, 0x80000, 0x80020000},
    {"word_ram", RTR_AREA_RAM, 0x90000, 0x20000, 0x200000},
    {"ram", RTR_AREA_BUS_SWAPPED, 0xff0000, 0x10000, 0},
    {"ram", RTR_AREA_BUS_SWAPPED, 0xffff0000, 0x10000, 0},
};

static const rtr_area sega_32x[] = {
    {"ram", RTR_AREA_RAM, 0, 0x10000, 0xff0000},           {"sdram", RTR_AREA_RAM, 0x10000, 0x40000, 0x6000000},
    {"cart_ram", RTR_AREA_SAVE, 0x50000, 0x10000, 0},      {"ram", RTR_AREA_BUS_SWAPPED, 0xff0000, 0x10000, 0},
    {"ram", RTR_AREA_BUS_SWAPPED, 0xffff0000, 0x10000, 0},
};

static const rtr_area saturn[] = {
    {"ram.low", RTR_AREA_RAM, 0, 0x100000, 0x200000},
    {"ram.high", RTR_AREA_RAM, 0x100000, 0x100000, 0x6000000},
};

static const rtr_area playstation[] = {
    {"ram", RTR_AREA_RAM, 0, 0x200000, 0},
    {"scratchpad", RTR_AREA_RAM, 0x200000, 0x400, 0x1f800000},
    {"scratchpad", RTR_AREA_BUS, 0x1f800000, 0x400, 0x200000},
    {"ram", RTR_AREA_BUS, 0x80000000, 0x200000, 0},
    {"scratchpad", RTR_AREA_BUS, 0x9f800000, 0x400, 0x200000},
    {"ram", RTR_AREA_BUS, 0xa0000000, 0x200000, 0},
};

/* Later models have the second 32 MiB. */
static const rtr_area psp[] = {
    {"ram", RTR_AREA_RAM, 0, 0x2000000, 0x8000000},  {"ram.extra", RTR_AREA_EXTRA, 0x2000000, 0x2000000, 0xa000000},
    {"ram", RTR_AREA_BUS, 0x8000000, 0x4000000, 0},  {"ram", RTR_AREA_BUS, 0x48000000, 0x4000000, 0},
    {"ram", RTR_AREA_BUS, 0x88000000, 0x4000000, 0}, {"ram", RTR_AREA_BUS, 0xa8000000, 0x4000000, 0},
};

/* RetroAchievements has only the first 8 KiB. The rest is the SuperGrafx's, which some cores show for any game. */
static const rtr_area pc_engine[] = {
    {"ram", RTR_AREA_RAM, 0, 0x8000, 0x1f0000},
    {"ram", RTR_AREA_BUS, 0x1f0000, 0x8000, 0},
};

static const rtr_area pc_engine_cd[] = {
    {"ram", RTR_AREA_RAM, 0, 0x2000, 0x1f0000},
    {"cd_ram", RTR_AREA_RAM, 0x2000, 0x10000, 0x100000},
    {"card_ram", RTR_AREA_EXTRA, 0x12000, 0x30000, 0xd0000},
    {"backup_ram", RTR_AREA_SAVE, 0x42000, 0x800, 0x1ee000},
    {"card_ram", RTR_AREA_BUS, 0xd0000, 0x30000, 0x12000},
    {"cd_ram", RTR_AREA_BUS, 0x100000, 0x10000, 0x2000},
    {"ram", RTR_AREA_BUS, 0x1f0000, 0x2000, 0},
};

static const rtr_area pc_fx[] = {
    {"ram", RTR_AREA_RAM, 0, 0x200000, 0},
    {"backup_ram", RTR_AREA_SAVE, 0x200000, 0x8000, 0xe0000000},
    {"backup_card", RTR_AREA_SAVE, 0x208000, 0x8000, 0xe8000000},
};

static const rtr_area pc88[] = {
    {"ram", RTR_AREA_RAM, 0, 0x10000, 0},
    {"text_vram", RTR_AREA_VIDEO, 0x10000, 0x1000, 0x10000},
};

static const rtr_area atari_2600[] = {
    {"ram", RTR_AREA_RAM, 0, 0x80, 0x80},
    {"ram", RTR_AREA_BUS, 0x80, 0x80, 0},
    {"ram", RTR_AREA_BUS, 0x180, 0x80, 0},
};

/* Documents disagree on what repeats from 0x2800, so it is taken as the core shows it. */
static const rtr_area atari_7800[] = {
    {"io", RTR_AREA_REGISTERS, 0, 0x1800, 0},
    {"ram", RTR_AREA_RAM, 0x1800, 0x1000, 0x1800},
    {"ram.mirrors", RTR_AREA_REGISTERS, 0x2800, 0x1800, 0x2800},
    {"cart_ram", RTR_AREA_SAVE, 0x4000, 0x4000, 0x4000},
    {"rom", RTR_AREA_ROM, 0x8000, 0x8000, 0x8000},
};

static const rtr_area lynx[] = {
    {"ram", RTR_AREA_RAM, 0, 0xfc00, 0},
    {"suzy", RTR_AREA_REGISTERS, 0xfc00, 0x100, 0xfc00},
    {"mikey", RTR_AREA_REGISTERS, 0xfd00, 0x100, 0xfd00},
    {"bios", RTR_AREA_ROM, 0xfe00, 0x1f8, 0xfe00},
    {"vectors", RTR_AREA_REGISTERS, 0xfff8, 0x8, 0xfff8},
};

static const rtr_area ram_2m[] = {
    {"ram", RTR_AREA_RAM, 0, 0x200000, 0},
};

static const rtr_area neo_geo_pocket[] = {
    {"ram", RTR_AREA_RAM, 0, 0x4000, 0x4000},
    {"ram", RTR_AREA_BUS, 0x4000, 0x4000, 0},
};

static const rtr_area neo_geo_cd[] = {
    {"ram", RTR_AREA_RAM, 0, 0x10000, 0x100000},
};

static const rtr_area wonderswan[] = {
    {"ram", RTR_AREA_RAM, 0, 0x10000, 0},
    {"cart_ram", RTR_AREA_SAVE, 0x10000, 0x80000, 0x10000},
};

static const rtr_area supervision[] = {
    {"ram", RTR_AREA_RAM, 0, 0x2000, 0},
    {"io", RTR_AREA_REGISTERS, 0x2000, 0x2000, 0x2000},
    {"vram", RTR_AREA_VIDEO, 0x4000, 0x2000, 0x4000},
};

static const rtr_area colecovision[] = {
    {"ram", RTR_AREA_RAM, 0, 0x400, 0x6000},
    {"sgm_ram.low", RTR_AREA_EXTRA, 0x400, 0x2000, 0x10000},
    {"sgm_ram.high", RTR_AREA_EXTRA, 0x2400, 0x6000, 0x12000},
};

/* Each 16-bit word takes four bytes. */
static const rtr_area intellivision[] = {
    {"state", RTR_AREA_VIDEO, 0, 0x80, 0xffffff},         {"stic", RTR_AREA_REGISTERS, 0x80, 0x200, 0},
    {"unused", RTR_AREA_NOTHING, 0x280, 0x200, 0x80},     {"ram", RTR_AREA_RAM, 0x480, 0x980, 0x100},
    {"unused", RTR_AREA_NOTHING, 0xe00, 0x280, 0x360},    {"cart_ram.low", RTR_AREA_EXTRA, 0x1080, 0x3000, 0x400},
    {"unused", RTR_AREA_NOTHING, 0x4080, 0x4000, 0x1000}, {"cart_ram.middle", RTR_AREA_EXTRA, 0x8080, 0x4000, 0x2000},
    {"vram", RTR_AREA_REGISTERS, 0xc080, 0x4000, 0x3000}, {"cart_ram.high", RTR_AREA_EXTRA, 0x10080, 0x30000, 0x4000},
};

static const rtr_area odyssey_2[] = {
    {"ram", RTR_AREA_RAM, 0, 0x40, 0},
    {"ram.external", RTR_AREA_RAM, 0x40, 0x100, 0x40},
};

static const rtr_area vectrex[] = {
    {"ram", RTR_AREA_RAM, 0, 0x400, 0xc800},
    {"ram", RTR_AREA_BUS, 0xc800, 0x400, 0},
};

static const rtr_area channel_f[] = {
    {"ram", RTR_AREA_RAM, 0, 0x40, 0x100000},
    {"vram", RTR_AREA_VIDEO, 0x40, 0x800, 0x300000},
    {"cart_ram", RTR_AREA_EXTRA, 0x840, 0x10000, 0},
    {"f2102_ram", RTR_AREA_EXTRA, 0x10840, 0x400, 0x200000},
};

static const rtr_area arcadia[] = {
    {"ram", RTR_AREA_RAM, 0, 0x100, 0x1800},
    {"io", RTR_AREA_REGISTERS, 0x100, 0x100, 0x1900},
    {"ram.high", RTR_AREA_RAM, 0x200, 0x100, 0x1a00},
    {"ram", RTR_AREA_BUS, 0x1800, 0x300, 0},
};

static const rtr_area vc_4000[] = {
    {"cart_ram", RTR_AREA_EXTRA, 0, 0x400, 0x1800},
    {"io", RTR_AREA_REGISTERS, 0x400, 0x100, 0x1e00},
    {"ram", RTR_AREA_RAM, 0x500, 0x100, 0x1f00},
};

static const rtr_area elektor[] = {
    {"ram", RTR_AREA_RAM, 0, 0x1400, 0x800},
    {"unused", RTR_AREA_NOTHING, 0x1400, 0x100, 0x1c00},
    {"io", RTR_AREA_REGISTERS, 0x1500, 0x200, 0x1d00},
    {"ram.high", RTR_AREA_RAM, 0x1700, 0x100, 0x1f00},
};

static const rtr_area cassette_vision[] = {
    {"bios", RTR_AREA_ROM, 0, 0x1000, 0},
    {"unused", RTR_AREA_NOTHING, 0x1000, 0x1000, 0x1000},
    {"vram", RTR_AREA_VIDEO, 0x2000, 0x2000, 0x2000},
    {"unused", RTR_AREA_NOTHING, 0x4000, 0x4000, 0x4000},
    {"cart_ram", RTR_AREA_EXTRA, 0x8000, 0x7f80, 0x8000},
    {"ram", RTR_AREA_RAM, 0xff80, 0x80, 0xff80},
};

static const rtr_area amiga[] = {
    {"ram", RTR_AREA_RAM, 0, 0x80000, 0},
    {"ram.extra", RTR_AREA_EXTRA, 0x80000, 0x80000, 0x80000},
};

static const rtr_area amstrad[] = {
    {"ram", RTR_AREA_RAM, 0, 0x10000, 0},
    {"ram.extra", RTR_AREA_EXTRA, 0x10000, 0x80000, 0x10000},
};

static const rtr_area apple_2[] = {
    {"ram", RTR_AREA_RAM, 0, 0x10000, 0},
    {"ram.extra", RTR_AREA_EXTRA, 0x10000, 0x10000, 0x10000},
};

static const rtr_area ram_64k[] = {
    {"ram", RTR_AREA_RAM, 0, 0x10000, 0},
};

static const rtr_area msx[] = {
    {"ram", RTR_AREA_RAM, 0, 0x80000, 0x10000},
};

static const rtr_area dos[] = {
    {"ram", RTR_AREA_RAM, 0, 0xa0000, 0},
    {"unused", RTR_AREA_NOTHING, 0xa0000, 0x60000, 0xa0000},
    {"os_ram", RTR_AREA_RAM, 0x100000, 0xa0000, 0x100000},
    {"unused", RTR_AREA_NOTHING, 0x1a0000, 0x60000, 0x1a0000},
    {"ram.extra", RTR_AREA_EXTRA, 0x200000, 0x4000000, 0x200000},
};

static const rtr_area thomson[] = {
    {"ram", RTR_AREA_RAM, 0, 0x80000, 0},
};

/* The banks of a 128K model come in the order 5, 2, 0, 1, 3, 4, 6, 7. */
static const rtr_area zx_spectrum[] = {
    {"ram", RTR_AREA_RAM, 0, 0x20000, 0x4000},
};

static const rtr_area ti83[] = {
    {"ram", RTR_AREA_RAM, 0, 0x8000, 0x8000},
    {"ram", RTR_AREA_BUS, 0x8000, 0x8000, 0},
};

static const rtr_area arduboy[] = {
    {"registers", RTR_AREA_RAM, 0, 0x100, 0},
    {"ram", RTR_AREA_RAM, 0x100, 0xa00, 0x100},
    {"eeprom", RTR_AREA_SAVE, 0xb00, 0x400, 0x80000000},
};

static const rtr_area uzebox[] = {
    {"ram", RTR_AREA_RAM, 0, 0x1000, 0},
};

static const rtr_area tic80[] = {
    {"ram", RTR_AREA_RAM, 0, 0x14004, 0},
    {"save_ram", RTR_AREA_SAVE, 0x14004, 0x400, 0x14004},
    {"ram.high", RTR_AREA_RAM, 0x14404, 0x3bfc, 0x14404},
};

#define AREAS(areas) areas, RTR_COUNT(areas)

static const rtr_console_map consoles[] = {
    {"nes", "NES", 7, 16, AREAS(nes), &nes_pad},
    {"fds", "Famicom Disk System", 81, 16, AREAS(fds), &advance_pad},
    {"gb", "Game Boy", 4, 16, AREAS(game_boy), &nes_pad},
    {"gbc", "Game Boy Color", 6, 16, AREAS(game_boy_color), &nes_pad},
    {"gba", "Game Boy Advance", 5, 28, AREAS(advance), &advance_pad},
    {"snes", "SNES", 3, 24, AREAS(snes), &snes_pad},
    {"vb", "Virtual Boy", 28, 32, AREAS(virtual_boy), NULL},
    {"pokemini", "Pokemon Mini", 24, 24, AREAS(pokemon_mini), NULL},
    {"n64", "Nintendo 64", 2, 32, AREAS(n64), NULL},
    {"nds", "Nintendo DS", 18, 32, AREAS(ds), NULL},
    {"dsi", "Nintendo DSi", 78, 32, AREAS(dsi), NULL},
    {"sg1000", "SG-1000", 33, 16, AREAS(sg1000), &master_system_pad},
    {"sms", "Master System", 11, 16, AREAS(master_system), &master_system_pad},
    {"gg", "Game Gear", 15, 16, AREAS(master_system), &game_gear_pad},
    {"md", "Mega Drive", 1, 32, AREAS(mega_drive), &mega_drive_pad},
    {"segacd", "Sega CD", 9, 32, AREAS(sega_cd), &mega_drive_pad},
    {"32x", "32X", 10, 32, AREAS(sega_32x), &mega_drive_pad},
    {"saturn", "Saturn", 39, 32, AREAS(saturn), NULL},
    {"ps1", "PlayStation", 12, 32, AREAS(playstation), &playstation_pad},
    {"psp", "PSP", 41, 32, AREAS(psp), &psp_pad},
    {"pce", "PC Engine", 8, 21, AREAS(pc_engine), NULL},
    {"pcecd", "PC Engine CD", 76, 21, AREAS(pc_engine_cd), NULL},
    {"pcfx", "PC-FX", 49, 32, AREAS(pc_fx), NULL},
    {"pc88", "PC-8800", 47, 16, AREAS(pc88), NULL},
    {"2600", "Atari 2600", 25, 16, AREAS(atari_2600), NULL},
    {"7800", "Atari 7800", 51, 16, AREAS(atari_7800), NULL},
    {"lynx", "Atari Lynx", 13, 16, AREAS(lynx), NULL},
    {"jaguar", "Atari Jaguar", 17, 24, AREAS(ram_2m), NULL},
    {"jaguarcd", "Atari Jaguar CD", 77, 24, AREAS(ram_2m), NULL},
    {"3do", "3DO", 43, 32, AREAS(ram_2m), NULL},
    {"ngp", "Neo Geo Pocket", 14, 24, AREAS(neo_geo_pocket), NULL},
    {"neogeocd", "Neo Geo CD", 56, 24, AREAS(neo_geo_cd), NULL},
    {"wonderswan", "WonderSwan", 53, 20, AREAS(wonderswan), NULL},
    {"supervision", "Watara Supervision", 63, 16, AREAS(supervision), NULL},
    {"megaduck", "Mega Duck", 69, 16, game_boy, RTR_COUNT(game_boy) - 2, &nes_pad}, /* no banks */
    {"coleco", "ColecoVision", 44, 16, AREAS(colecovision), NULL},
    {"intellivision", "Intellivision", 45, 16, AREAS(intellivision), NULL},
    {"odyssey2", "Magnavox Odyssey 2", 23, 12, AREAS(odyssey_2), NULL},
    {"vectrex", "Vectrex", 46, 16, AREAS(vectrex), NULL},
    {"channelf", "Fairchild Channel F", 57, 16, AREAS(channel_f), NULL},
    {"arcadia", "Arcadia 2001", 73, 15, AREAS(arcadia), NULL},
    {"vc4000", "Interton VC 4000", 74, 15, AREAS(vc_4000), NULL},
    {"elektor", "Elektor TV Games Computer", 75, 15, AREAS(elektor), NULL},
    {"scv", "Super Cassette Vision", 55, 16, AREAS(cassette_vision), NULL},
    {"amiga", "Amiga", 35, 32, AREAS(amiga), NULL},
    {"cpc", "Amstrad CPC", 37, 16, AREAS(amstrad), NULL},
    {"apple2", "Apple II", 38, 16, AREAS(apple_2), NULL},
    {"c64", "Commodore 64", 30, 16, AREAS(ram_64k), NULL},
    {"oric", "Oric", 32, 16, AREAS(ram_64k), NULL},
    {"msx", "MSX", 29, 16, AREAS(msx), NULL},
    {"dos", "MS-DOS", 26, 32, AREAS(dos), NULL},
    {"to8", "Thomson TO8", 66, 16, AREAS(thomson), NULL},
    {"zxspectrum", "ZX Spectrum", 59, 16, AREAS(zx_spectrum), NULL},
    {"ti83", "TI-83", 79, 16, AREAS(ti83), NULL},
    {"arduboy", "Arduboy", 71, 16, AREAS(arduboy), NULL},
    {"uzebox", "Uzebox", 80, 16, AREAS(uzebox), NULL},
    {"tic80", "TIC-80", 65, 17, AREAS(tic80), NULL},
    {"wasm4", "WASM-4", 72, 16, AREAS(ram_64k), NULL},
    {"6502", "6502 board", 0, 16, AREAS(ram_64k), NULL},
};

static const struct {
    const char *spelling;
    const char *name;
} spellings[] = {
    {"Famicom", "nes"},
    {"NES/Famicom", "nes"},
    {"Super Nintendo", "snes"},
    {"SNES/Super Famicom", "snes"},
    {"Genesis", "md"},
    {"Genesis/Mega Drive", "md"},
    {"PSX", "ps1"},
    {"PlayStation Portable", "psp"},
    {"DS", "nds"},
    {"TurboGrafx-16", "pce"},
    {"PC Engine/TurboGrafx-16", "pce"},
};

const rtr_console_map *rtr_console_map_at(size_t index)
{
    return index < RTR_COUNT(consoles) ? &consoles[index] : NULL;
}

static bool same_letters(const char *a, const char *b)
{
    for (;; a++, b++) {
        while (*a && !isalnum((unsigned char)*a))
            a++;
        while (*b && !isalnum((unsigned char)*b))
            b++;
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
        if (!*a)
            return true;
    }
}

const rtr_console_map *rtr_console_map_find(const char *name)
{
    for (size_t i = 0; i < RTR_COUNT(spellings); i++)
        if (same_letters(name, spellings[i].spelling))
            name = spellings[i].name;
    for (size_t i = 0; i < RTR_COUNT(consoles); i++)
        if (same_letters(name, consoles[i].name) || same_letters(name, consoles[i].title))
            return &consoles[i];
    return NULL;
}
