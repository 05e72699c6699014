/* Mappers 9 and 10. Each half of the patterns has two banks, and drawing tile $FD or $FE picks one. */
#include "engine/nes/mappers/mapper.h"

enum { PRG, FIRST_CHR, MIRRORING = FIRST_CHR + 4, FIRST_LATCH };
enum { FIRST_REGISTER = 0xa000, TILE_FD = 0x0fd8, TILE_FE = 0x0fe8, ROW_BITS = 0x0007, HALF = 0x1000 };

static bool write_register(nes_console *nes, uint16_t address, uint8_t data)
{
    if (address < FIRST_REGISTER)
        return false;
    unsigned index = (address - FIRST_REGISTER) / KIB(4);
    if (index != PRG)
        nes_ppu_catch_up(nes);
    nes->cartridge.registers[index] = data;
    return true;
}

static bool see_mmc4_tile(nes_cartridge *cartridge, unsigned address)
{
    unsigned tile = address % HALF & ~(unsigned)ROW_BITS;
    if (tile != TILE_FD && tile != TILE_FE)
        return false;
    cartridge->registers[FIRST_LATCH + address / HALF] = tile == TILE_FE;
    return true;
}

/* In the first half, only the top row counts. */
static bool see_mmc2_tile(nes_cartridge *cartridge, unsigned address)
{
    return (address >= HALF || !(address & ROW_BITS)) && see_mmc4_tile(cartridge, address);
}

static void map_video(nes_cartridge *cartridge)
{
    const uint8_t *registers = cartridge->registers;
    for (unsigned half = 0; half < 2; half++) {
        unsigned latch = registers[FIRST_LATCH + half] & 1;
        nes_map_chr(cartridge, half * HALF, HALF, registers[FIRST_CHR + 2 * half + latch] & 0x1f);
    }
    nes_map_nametables(cartridge, registers[MIRRORING] & 1 ? NES_HORIZONTAL : NES_VERTICAL);
}

static void map_mmc2(nes_cartridge *cartridge)
{
    nes_map_prg(cartridge, 0x8000, KIB(32), nes_last_prg_bank(cartridge, KIB(32)));
    nes_map_prg(cartridge, 0x8000, KIB(8), cartridge->registers[PRG] & 0x0f);
    map_video(cartridge);
}

static void map_mmc4(nes_cartridge *cartridge)
{
    nes_map_as_unrom(cartridge, cartridge->registers[PRG] & 0x0f);
    map_video(cartridge);
}

const nes_mapper nes_mmc2 = {.name = "MMC2",
                             .bank_size = KIB(8),
                             .most_prg = KIB(128),
                             .map = map_mmc2,
                             .write = write_register,
                             .see_tile = see_mmc2_tile};
const nes_mapper nes_mmc4 = {.name = "MMC4",
                             .bank_size = KIB(16),
                             .most_prg = KIB(256),
                             .map = map_mmc4,
                             .write = write_register,
                             .see_tile = see_mmc4_tile};
