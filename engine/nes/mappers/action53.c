/* Mapper 28, for multicarts: an outer bank holds a game, within which it acts as one of the simple boards. */
#include "engine/nes/mappers/mapper.h"

enum { CHR, INNER, MODE, OUTER, SELECT };
enum { MIRRORING = 0x03, TWO_SCREENS = 0x02, FIXED_HALF = 0x04, SPLITS_PRG = 0x08, SIZE_SHIFT = 4 };

static bool write_register(nes_console *nes, uint16_t address, uint8_t data)
{
    uint8_t *registers = nes->cartridge.registers;
    if (address >= 0x5000 && address < NES_CART_RAM)
        registers[SELECT] = data;
    if (address < NES_CART_ROM)
        return false;
    unsigned index = (registers[SELECT] >> 7) * 2 + (registers[SELECT] & 1U);
    registers[index] = data;
    if (index < MODE && !(registers[MODE] & TWO_SCREENS))
        registers[MODE] = (uint8_t)((registers[MODE] & ~1) | (data >> 4 & 1));
    return true;
}

static unsigned bank_in_half(const uint8_t *registers, unsigned half)
{
    unsigned mode = registers[MODE];
    unsigned outer = registers[OUTER] * 2U;
    if (mode & SPLITS_PRG && half == (mode & FIXED_HALF ? 1 : 0))
        return outer + half;
    unsigned inner = mode & SPLITS_PRG ? registers[INNER] : registers[INNER] * 2U + half;
    unsigned inner_bits = (2U << (mode >> SIZE_SHIFT & 3)) - 1;
    return (outer & ~inner_bits) | (inner & inner_bits);
}

static void map(nes_cartridge *cartridge)
{
    const uint8_t *registers = cartridge->registers;
    nes_map_prg(cartridge, 0x8000, KIB(16), bank_in_half(registers, 0));
    nes_map_prg(cartridge, 0xc000, KIB(16), bank_in_half(registers, 1));
    nes_map_chr(cartridge, 0, KIB(8), registers[CHR] & 3);
    nes_map_nametables(cartridge, registers[MODE] & MIRRORING);
}

const nes_mapper nes_action53 = {
    .name = "Action 53",
    .bank_size = KIB(16),
    .most_prg = KIB(8192),
    .usual_chr_ram = KIB(32),
    .first_registers = {[OUTER] = 0xff},
    .map = map,
    .write = write_register,
};
