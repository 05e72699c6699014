/* Mapper 4. It counts scanlines by the rises of the PPU's A12, when sprites and background use different patterns. */
#include "engine/nes/mappers/mapper.h"

enum { FIRST_PRG = 6, SECOND_PRG, SELECT, MIRRORING, PROTECT, PERIOD, COUNTER, RELOADS, IRQ_ENABLED };
enum { SELECT_BITS = 0x07, SWAPS_PRG = 0x40, SWAPS_CHR = 0x80, DENIES_WRITES = 0x40, ENABLES_RAM = 0x80 };
enum { DECODED_BITS = 0xe001, OLDER_CHIP_SUBMAPPER = 4 };

static void write_irq_register(nes_console *nes, unsigned address, uint8_t data)
{
    uint8_t *registers = nes->cartridge.registers;
    nes_ppu_catch_up(nes);
    if (address == 0xc000) {
        registers[PERIOD] = data;
    } else if (address == 0xc001) {
        registers[COUNTER] = 0;
        registers[RELOADS] = true;
    } else {
        registers[IRQ_ENABLED] = address & 1;
    }
    if (!registers[IRQ_ENABLED])
        nes_set_irq(&nes->cpu, NES_IRQ_MAPPER, false, nes->cpu.cycle);
    nes->cpu.until = 0;
}

static bool write_register(nes_console *nes, uint16_t address, uint8_t data)
{
    uint8_t *registers = nes->cartridge.registers;
    switch (address & DECODED_BITS) {
    case 0x8000: {
        bool swaps = (registers[SELECT] ^ data) & (SWAPS_PRG | SWAPS_CHR);
        registers[SELECT] = data;
        return swaps;
    }
    case 0x8001:
        registers[registers[SELECT] & SELECT_BITS] = data;
        return true;
    case 0xa000:
        registers[MIRRORING] = data;
        return true;
    case 0xa001:
        registers[PROTECT] = data;
        return true;
    default:
        if (address >= 0xc000)
            write_irq_register(nes, address & DECODED_BITS, data);
        return false;
    }
}

/* The older chip keeps quiet when its counter has run out and reloads with 0. */
static void see_a12(nes_console *nes, uint64_t cycle)
{
    uint8_t *registers = nes->cartridge.registers;
    bool is_quiet =
        nes->cartridge.header.submapper == OLDER_CHIP_SUBMAPPER && !registers[COUNTER] && !registers[RELOADS];
    registers[COUNTER] = registers[COUNTER] ? registers[COUNTER] - 1 : registers[PERIOD];
    registers[RELOADS] = false;
    if (!registers[COUNTER] && registers[IRQ_ENABLED] && !is_quiet)
        nes_set_irq(&nes->cpu, NES_IRQ_MAPPER, true, cycle);
}

static unsigned rises_to_irq(const nes_cartridge *cartridge)
{
    const uint8_t *registers = cartridge->registers;
    if (!registers[IRQ_ENABLED])
        return 0;
    return registers[COUNTER] ? registers[COUNTER] : registers[PERIOD] + 1U;
}

/* An iNES file may be of the MMC6, whose games write other things to the register that protects RAM. */
static nes_access ram_access(const nes_cartridge *cartridge)
{
    uint8_t protect = cartridge->registers[PROTECT];
    if (!cartridge->header.is_nes2)
        return NES_WRITABLE;
    if (!(protect & ENABLES_RAM))
        return NES_DISABLED;
    return protect & DENIES_WRITES ? NES_READ_ONLY : NES_WRITABLE;
}

static void map(nes_cartridge *cartridge)
{
    const uint8_t *registers = cartridge->registers;
    unsigned prg_swap = registers[SELECT] & SWAPS_PRG ? 0x4000 : 0;
    unsigned last = nes_last_prg_bank(cartridge, KIB(8));
    nes_map_ram(cartridge, 0, ram_access(cartridge));
    nes_map_prg(cartridge, 0x8000 ^ prg_swap, KIB(8), registers[FIRST_PRG]);
    nes_map_prg(cartridge, 0xa000, KIB(8), registers[SECOND_PRG]);
    nes_map_prg(cartridge, 0xc000 ^ prg_swap, KIB(8), last - 1);
    nes_map_prg(cartridge, 0xe000, KIB(8), last);

    unsigned chr_swap = registers[SELECT] & SWAPS_CHR ? 0x1000 : 0;
    for (unsigned i = 0; i < 2; i++)
        nes_map_chr(cartridge, i * KIB(2) ^ chr_swap, KIB(2), registers[i] / 2);
    for (unsigned i = 0; i < 4; i++)
        nes_map_chr(cartridge, (0x1000 + i * KIB(1)) ^ chr_swap, KIB(1), registers[2 + i]);
    if (!cartridge->header.has_other_nametables)
        nes_map_nametables(cartridge, registers[MIRRORING] & 1 ? NES_HORIZONTAL : NES_VERTICAL);
}

const nes_mapper nes_mmc3 = {
    .name = "MMC3",
    .bank_size = KIB(8),
    .most_prg = KIB(2048),
    /* A chip starts with any banks. Programs that forget to set them expect these, which are in order. */
    .first_registers = {0, 2, 4, 5, 6, 7, 0, 1, [PROTECT] = ENABLES_RAM},
    .map = map,
    .write = write_register,
    .see_a12 = see_a12,
    .rises_to_irq = rises_to_irq,
};
