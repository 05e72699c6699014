/* The boards with no mapper chip: at most a latch that takes any write to the ROM. */
#include "engine/nes/mappers/mapper.h"

enum { LATCH };
enum { BUS_CONFLICT_SUBMAPPER = 2 };

/* On some boards the ROM answers a write too, and its zeros win. A game made for those writes a byte over its equal, so
 * leaving this out is the safe guess where the header does not say. */
bool nes_write_latch(nes_console *nes, uint16_t address, uint8_t data)
{
    nes_cartridge *cartridge = &nes->cartridge;
    if (address < NES_CART_ROM)
        return false;
    if (cartridge->header.submapper == BUS_CONFLICT_SUBMAPPER)
        data &= cartridge->cpu_pages[address / NES_PRG_PAGE][address % NES_PRG_PAGE];
    cartridge->registers[LATCH] = data;
    return true;
}

void nes_map_as_unrom(nes_cartridge *cartridge, unsigned bank)
{
    nes_map_prg(cartridge, 0x8000, KIB(16), bank);
    nes_map_prg(cartridge, 0xc000, KIB(16), nes_last_prg_bank(cartridge, KIB(16)));
}

static void map_whole(nes_cartridge *cartridge, unsigned prg_bank, unsigned chr_bank)
{
    nes_map_prg(cartridge, 0x8000, KIB(32), prg_bank);
    nes_map_chr(cartridge, 0, KIB(8), chr_bank);
}

static void map_nrom(nes_cartridge *cartridge)
{
    map_whole(cartridge, 0, 0);
}

static void map_uxrom(nes_cartridge *cartridge)
{
    nes_map_as_unrom(cartridge, cartridge->registers[LATCH]);
    nes_map_chr(cartridge, 0, KIB(8), 0);
}

static void map_cnrom(nes_cartridge *cartridge)
{
    map_whole(cartridge, 0, cartridge->registers[LATCH]);
}

static void map_axrom(nes_cartridge *cartridge)
{
    uint8_t latch = cartridge->registers[LATCH];
    map_whole(cartridge, latch & 0x0f, 0);
    nes_map_nametables(cartridge, latch & 0x10 ? NES_SECOND_SCREEN : NES_FIRST_SCREEN);
}

static void map_color_dreams(nes_cartridge *cartridge)
{
    uint8_t latch = cartridge->registers[LATCH];
    map_whole(cartridge, latch & 0x0f, latch >> 4);
}

static void map_bnrom(nes_cartridge *cartridge)
{
    map_whole(cartridge, cartridge->registers[LATCH], 0);
}

static void map_gxrom(nes_cartridge *cartridge)
{
    uint8_t latch = cartridge->registers[LATCH];
    map_whole(cartridge, latch >> 4, latch & 0x0f);
}

#define BOARD(title, bank, most, function) \
    { \
        .name = (title), .bank_size = KIB(bank), .most_prg = KIB(most), .map = (function), .write = nes_write_latch \
    }

const nes_mapper nes_nrom = {.name = "NROM", .bank_size = KIB(32), .most_prg = KIB(32), .map = map_nrom};
const nes_mapper nes_uxrom = BOARD("UxROM", 16, 4096, map_uxrom);
const nes_mapper nes_cnrom = BOARD("CNROM", 32, 32, map_cnrom);
const nes_mapper nes_axrom = BOARD("AxROM", 32, 512, map_axrom);
const nes_mapper nes_color_dreams = BOARD("Color Dreams", 32, 512, map_color_dreams);
const nes_mapper nes_bnrom = BOARD("BNROM", 32, 8192, map_bnrom);
const nes_mapper nes_gxrom = BOARD("GxROM", 32, 512, map_gxrom);
