/* Mapper 34 with CHR ROM: three registers that lie over the last bytes of its RAM. */
#include "engine/nes/mappers/mapper.h"

enum { PRG, FIRST_CHR, SECOND_CHR };
enum { FIRST_REGISTER = 0x7ffd };

static bool write_register(nes_console *nes, uint16_t address, uint8_t data)
{
    if (address < FIRST_REGISTER || address >= NES_CART_ROM)
        return false;
    nes->cartridge.registers[address - FIRST_REGISTER] = data;
    return true;
}

static void map(nes_cartridge *cartridge)
{
    nes_map_prg(cartridge, 0x8000, KIB(32), cartridge->registers[PRG]);
    nes_map_chr(cartridge, 0x0000, KIB(4), cartridge->registers[FIRST_CHR]);
    nes_map_chr(cartridge, 0x1000, KIB(4), cartridge->registers[SECOND_CHR]);
}

const nes_mapper nes_nina001 = {
    .name = "NINA-001", .bank_size = KIB(32), .most_prg = KIB(8192), .map = map, .write = write_register};
