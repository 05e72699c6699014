/* Mapper 69, Sunsoft's FME-7, whose IRQ counts CPU cycles. The sound of the 5B, a later chip, is left out. */
#include "engine/nes/mappers/mapper.h"

enum { RAM = 8, FIRST_PRG, MIRRORING = 12, IRQ_CONTROL, COUNTER_LOW, COUNTER_HIGH, COMMAND };
enum { BANK_BITS = 0x3f, SELECTS_RAM = 0x40, ENABLES_RAM = 0x80, ENABLES_IRQ = 0x01, COUNTS = 0x80 };

static uint64_t catch_up(nes_console *nes)
{
    nes_cartridge *cartridge = &nes->cartridge;
    uint8_t *registers = cartridge->registers;
    uint64_t passed = nes->cpu.cycle - cartridge->cycle;
    uint16_t counter = (uint16_t)(registers[COUNTER_LOW] | registers[COUNTER_HIGH] << 8);
    cartridge->cycle = nes->cpu.cycle;
    if (!(registers[IRQ_CONTROL] & COUNTS))
        return NES_NEVER;
    bool interrupts = registers[IRQ_CONTROL] & ENABLES_IRQ;
    if (interrupts && passed > counter)
        nes_set_irq(&nes->cpu, NES_IRQ_MAPPER, true, nes->cpu.cycle - passed + counter + 1);
    counter = (uint16_t)(counter - passed);
    registers[COUNTER_LOW] = (uint8_t)counter;
    registers[COUNTER_HIGH] = (uint8_t)(counter >> 8);
    return interrupts ? nes->cpu.cycle + counter + 1 : NES_NEVER;
}

static bool write_register(nes_console *nes, uint16_t address, uint8_t data)
{
    uint8_t *registers = nes->cartridge.registers;
    if (address < NES_CART_ROM || address >= 0xc000)
        return false;
    unsigned index = address < 0xa000 ? COMMAND : registers[COMMAND] & 0x0f;
    if (index >= IRQ_CONTROL && index <= COUNTER_HIGH) {
        catch_up(nes);
        nes->cpu.until = 0;
    }
    if (index == IRQ_CONTROL)
        nes_set_irq(&nes->cpu, NES_IRQ_MAPPER, false, nes->cpu.cycle);
    registers[index] = data;
    return index < IRQ_CONTROL;
}

static void map(nes_cartridge *cartridge)
{
    static const nes_mirroring mirrorings[] = {NES_VERTICAL, NES_HORIZONTAL, NES_FIRST_SCREEN, NES_SECOND_SCREEN};
    const uint8_t *registers = cartridge->registers;
    for (unsigned i = 0; i < 8; i++)
        nes_map_chr(cartridge, i * KIB(1), KIB(1), registers[i]);
    nes_map_nametables(cartridge, mirrorings[registers[MIRRORING] & 3]);
    if (registers[RAM] & SELECTS_RAM)
        nes_map_ram(cartridge, registers[RAM] & BANK_BITS, registers[RAM] & ENABLES_RAM ? NES_WRITABLE : NES_DISABLED);
    else
        nes_map_prg(cartridge, NES_CART_RAM, KIB(8), registers[RAM] & BANK_BITS);
    for (unsigned i = 0; i < 3; i++)
        nes_map_prg(cartridge, NES_CART_ROM + i * KIB(8), KIB(8), registers[FIRST_PRG + i] & BANK_BITS);
    nes_map_prg(cartridge, 0xe000, KIB(8), nes_last_prg_bank(cartridge, KIB(8)));
}

const nes_mapper nes_fme7 = {.name = "FME-7",
                             .bank_size = KIB(8),
                             .most_prg = KIB(512),
                             .map = map,
                             .write = write_register,
                             .catch_up = catch_up};
