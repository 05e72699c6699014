/* The 6502 an instruction at a time, with every cycle going out to the bus, where DMA can halt any read. */
#include "engine/nes/core.h"

enum { JAMMED_ADDRESS = 0xffff };

static __attribute__((noinline)) uint8_t read_cycle(nes_console *nes, uint16_t address, uint32_t flags)
{
    if (nes->cpu.cycle >= nes->dma.halt_at)
        nes_dma_run(nes, address);
    nes->cpu.data = nes_bus_read(nes, address);
    nes_record_cycle(nes, rtr_bus_cycle_of(address, nes->cpu.data, flags));
    nes->cpu.cycle++;
    return nes->cpu.data;
}

static __attribute__((noinline)) void write_cycle(nes_console *nes, uint16_t address, uint8_t data)
{
    if (nes->machine.observer)
        nes_observe_write(nes, address);
    nes->cpu.data = data;
    nes_bus_write(nes, address, data);
    nes_record_cycle(nes, rtr_bus_cycle_of(address, data, RTR_BUS_WRITE));
    nes->cpu.cycle++;
}

INLINE uint8_t read_as(core *c, uint16_t address, uint32_t flags)
{
    uint8_t data = read_cycle(c->nes, address, flags);
    c->was_held = c->nes->cpu.cycle != c->cycle + 1;
    c->cycle = c->nes->cpu.cycle;
    return data;
}

INLINE uint8_t read_at(core *c, unsigned address)
{
    return read_as(c, (uint16_t)address, RTR_BUS_READ);
}

INLINE uint8_t read_operand(core *c, uint16_t address)
{
    return read_at(c, address);
}

INLINE uint8_t fetch_at(core *c, uint16_t address)
{
    return read_as(c, address, RTR_BUS_FETCH);
}

INLINE void write_at(core *c, uint16_t address, uint8_t data)
{
    write_cycle(c->nes, address, data);
    c->cycle++;
}

#include "engine/m6502/instructions.h"

void nes_cpu_step(nes_console *nes)
{
    core c = core_of(nes);
    run_instruction(&c);
    nes->cpu.registers = c.r;
}

void nes_cpu_enter(nes_console *nes, rtr_m6502_interrupt interrupt)
{
    core c = core_of(nes);
    run_interrupt(&c, interrupt);
    nes->cpu.registers = c.r;
}

void nes_cpu_idle(nes_console *nes)
{
    read_cycle(nes, JAMMED_ADDRESS, RTR_BUS_READ);
}
