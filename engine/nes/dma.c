/* The 2A03's two DMA units, after the NESdev wiki's page "DMA" and AccuracyCoin's tests of them.
 *
 * A unit halts the 6502 on its next read, which the 6502 then repeats on every cycle that neither unit uses. */
#include "engine/nes/nes.h"

enum { OAM_DATA = 0x2004, DMC_LEAD = 2 }; /* the DMC's halt and dummy cycles */
enum { MOST_CYCLES = 1024 };              /* 514, and a few for each of the DMC's bytes in that time */

typedef struct transfer {
    uint16_t cpu_address;
    uint64_t oam_from;
    unsigned oam_count;
    bool holds_byte;
    uint8_t byte;
    uint64_t dmc_wants_from;
    uint64_t dmc_halt; /* NES_NEVER while the DMC is not taking part */
} transfer;

void nes_dma_plan(nes_console *nes)
{
    nes->dma.halt_at = nes->dma.copies_oam ? 0 : nes_dmc_wants_from(nes);
    nes->cpu.until = 0;
}

/* A sample that is stopped just after the halt lets the 6502 go; any later, and its byte is read all the same. */
static bool dmc_takes_part(nes_console *nes, transfer *dma)
{
    uint64_t cycle = nes->cpu.cycle;
    bool is_stopped = cycle >= nes->apu.dmc.enabled_until;
    if (dma->dmc_halt == NES_NEVER && cycle >= dma->dmc_wants_from && !is_stopped)
        dma->dmc_halt = cycle;
    else if (dma->dmc_halt == cycle - 1 && is_stopped)
        dma->dmc_halt = NES_NEVER;
    return dma->dmc_halt != NES_NEVER;
}

static rtr_bus_cycle get_sample(nes_console *nes, transfer *dma)
{
    uint16_t address = nes->apu.dmc.address | NES_CART_ROM;
    uint8_t data = nes_bus_dma_read(nes, address, dma->cpu_address);
    nes_dmc_take(nes, data);
    dma->dmc_halt = NES_NEVER;
    dma->dmc_wants_from = nes_dmc_wants_from(nes);
    return rtr_bus_cycle_of(address, data, RTR_BUS_READ);
}

static rtr_bus_cycle get_sprite_byte(nes_console *nes, transfer *dma)
{
    uint16_t address = (uint16_t)(nes->dma.oam_page << 8 | dma->oam_count);
    dma->byte = nes_bus_dma_read(nes, address, dma->cpu_address);
    dma->holds_byte = true;
    return rtr_bus_cycle_of(address, dma->byte, RTR_BUS_READ);
}

static rtr_bus_cycle put_sprite_byte(nes_console *nes, transfer *dma)
{
    nes_bus_dma_write(nes, dma->byte);
    dma->holds_byte = false;
    nes->dma.copies_oam = ++dma->oam_count < NES_OAM_SIZE;
    return rtr_bus_cycle_of(OAM_DATA, dma->byte, RTR_BUS_WRITE);
}

static rtr_bus_cycle run_cycle(nes_console *nes, transfer *dma)
{
    uint64_t cycle = nes->cpu.cycle;
    bool gets = !nes_is_put_cycle(cycle);
    if (gets && dma->dmc_halt != NES_NEVER && cycle >= dma->dmc_halt + DMC_LEAD)
        return get_sample(nes, dma);
    if (gets && nes->dma.copies_oam && cycle >= dma->oam_from)
        return get_sprite_byte(nes, dma);
    if (dma->holds_byte)
        return put_sprite_byte(nes, dma);
    nes->cpu.data = nes_bus_read(nes, dma->cpu_address);
    return rtr_bus_cycle_of(dma->cpu_address, nes->cpu.data, RTR_BUS_READ);
}

void nes_dma_run(nes_console *nes, uint16_t cpu_address)
{
    transfer dma = {.cpu_address = cpu_address,
                    .oam_from = nes->cpu.cycle + 1,
                    .dmc_wants_from = nes_dmc_wants_from(nes),
                    .dmc_halt = NES_NEVER};
    rtr_bus_cycle cycles[MOST_CYCLES];
    size_t count = 0;
    while ((dmc_takes_part(nes, &dma) || nes->dma.copies_oam) && count < MOST_CYCLES) {
        cycles[count++] = run_cycle(nes, &dma);
        nes->cpu.cycle++;
    }
    nes_record_dma(nes, cycles, count);
    nes_dma_plan(nes);
}
