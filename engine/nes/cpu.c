/* The 6502 while no DMA is near: plain memory is read in line, and only the rest goes out to the bus. */
#include "engine/nes/core.h"

INLINE uint8_t drive(core *c, uint16_t address, uint8_t data, uint32_t flags)
{
    if (c->is_tapped)
        rtr_bus_tap_cycle(&c->tap, c->cycle, address, data, flags);
    c->cycle++;
    c->data = data;
    return data;
}

static __attribute__((noinline)) uint8_t read_device(nes_console *nes, uint16_t address, uint64_t cycle, uint8_t data)
{
    nes->cpu.cycle = cycle;
    nes->cpu.data = data;
    return nes_bus_read(nes, address);
}

INLINE uint8_t load(const core *c, uint16_t address)
{
    if (address < NES_PPU_REGISTERS)
        return c->nes->ram[address % NES_RAM_SIZE];
    const uint8_t *page = c->nes->cartridge.cpu_pages[address / NES_PRG_PAGE];
    if (__builtin_expect(page != NULL, 1))
        return page[address % NES_PRG_PAGE];
    return read_device(c->nes, address, c->cycle, c->data);
}

INLINE uint8_t read_at(core *c, unsigned address)
{
    return drive(c, (uint16_t)address, load(c, (uint16_t)address), RTR_BUS_READ);
}

INLINE uint8_t read_operand(core *c, uint16_t address)
{
    return read_at(c, address);
}

INLINE uint8_t fetch_at(core *c, uint16_t address)
{
    return drive(c, address, load(c, address), RTR_BUS_FETCH);
}

INLINE void write_at(core *c, uint16_t address, uint8_t data)
{
    if (address < NES_PPU_REGISTERS) {
        c->nes->ram[address % NES_RAM_SIZE] = data;
    } else {
        c->nes->cpu.cycle = c->cycle;
        nes_bus_write(c->nes, address, data);
    }
    drive(c, address, data, RTR_BUS_WRITE);
}

#include "engine/m6502/instructions.h"

INLINE void run_instructions(core *c)
{
    nes_cpu *cpu = &c->nes->cpu;
    while (c->cycle < cpu->until)
        run_instruction(c);
    cpu->registers = c->r;
    cpu->cycle = c->cycle;
    cpu->data = c->data;
}

static __attribute__((noinline)) void run_untapped(nes_console *nes)
{
    core c = core_of(nes);
    run_instructions(&c);
}

static __attribute__((noinline)) void run_tapped(nes_console *nes, rtr_bus_tap *tap)
{
    core c = core_of(nes);
    c.is_tapped = true;
    c.tap = *tap;
    run_instructions(&c);
    *tap = c.tap;
}

void nes_cpu_run(nes_console *nes, rtr_bus_tap *tap)
{
    if (tap)
        run_tapped(nes, tap);
    else
        run_untapped(nes);
}
