/* Mapper 1. Its four registers are loaded a bit at a time. */
#include "engine/nes/mappers/mapper.h"

enum { CONTROL, FIRST_CHR, SECOND_CHR, PRG, SHIFTER };
enum { MIRRORING = 0x03, FIXES_LAST = 0x04, SPLITS_PRG = 0x08, SPLITS_CHR = 0x10 };
enum { RESET = 0x80, DISABLES_RAM = 0x10, OUTER_BANK = 0x10 };
enum { EMPTY_SHIFTER = 0x10 }; /* the 1 reaches bit 0 after four writes */
enum { FIXED_PRG_SUBMAPPER = 5 };

static bool write_register(nes_console *nes, uint16_t address, uint8_t data)
{
    nes_cartridge *cartridge = &nes->cartridge;
    uint8_t *registers = cartridge->registers;
    if (address < NES_CART_ROM)
        return false;
    bool follows_write = cartridge->cycle == nes->cpu.cycle;
    cartridge->cycle = nes->cpu.cycle + 1;
    if (data & RESET) {
        registers[SHIFTER] = EMPTY_SHIFTER;
        registers[CONTROL] |= SPLITS_PRG | FIXES_LAST;
        return true;
    }
    if (follows_write)
        return false;
    bool is_last = registers[SHIFTER] & 1;
    registers[SHIFTER] = (uint8_t)(registers[SHIFTER] >> 1 | (data & 1) << 4);
    if (!is_last)
        return false;
    registers[(address - NES_CART_ROM) / KIB(8)] = registers[SHIFTER];
    registers[SHIFTER] = EMPTY_SHIFTER;
    return true;
}

/* The larger boards wire the CHR register's spare bits to the program's ROM and RAM. */
static void map_program(nes_cartridge *cartridge)
{
    const uint8_t *registers = cartridge->registers;
    const nes_header *header = &cartridge->header;
    unsigned outer = header->prg_size > KIB(256) ? registers[FIRST_CHR] & OUTER_BANK : 0;
    unsigned bank = outer | (registers[PRG] & 0x0f);
    if (header->submapper == FIXED_PRG_SUBMAPPER) {
        nes_map_prg(cartridge, 0x8000, KIB(32), 0);
    } else if (!(registers[CONTROL] & SPLITS_PRG)) {
        nes_map_prg(cartridge, 0x8000, KIB(32), bank / 2);
    } else if (registers[CONTROL] & FIXES_LAST) {
        nes_map_prg(cartridge, 0x8000, KIB(16), bank);
        nes_map_prg(cartridge, 0xc000, KIB(16), RTR_MIN(outer | 0x0f, nes_last_prg_bank(cartridge, KIB(16))));
    } else {
        nes_map_prg(cartridge, 0x8000, KIB(16), outer);
        nes_map_prg(cartridge, 0xc000, KIB(16), bank);
    }
    unsigned ram_bank = registers[FIRST_CHR] >> (header->prg_ram_size > KIB(16) ? 2 : 3);
    if (cartridge->chr_size > KIB(8))
        ram_bank = registers[FIRST_CHR] >> 4;
    nes_map_ram(cartridge, ram_bank, registers[PRG] & DISABLES_RAM ? NES_DISABLED : NES_WRITABLE);
}

static void map(nes_cartridge *cartridge)
{
    const uint8_t *registers = cartridge->registers;
    map_program(cartridge);
    nes_map_nametables(cartridge, registers[CONTROL] & MIRRORING);
    if (registers[CONTROL] & SPLITS_CHR) {
        nes_map_chr(cartridge, 0x0000, KIB(4), registers[FIRST_CHR]);
        nes_map_chr(cartridge, 0x1000, KIB(4), registers[SECOND_CHR]);
    } else {
        nes_map_chr(cartridge, 0, KIB(8), registers[FIRST_CHR] / 2);
    }
}

const nes_mapper nes_mmc1 = {
    .name = "MMC1",
    .bank_size = KIB(16),
    .most_prg = KIB(512),
    .first_registers = {[CONTROL] = SPLITS_PRG | FIXES_LAST, [SHIFTER] = EMPTY_SHIFTER},
    .map = map,
    .write = write_register,
};
