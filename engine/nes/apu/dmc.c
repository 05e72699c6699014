/* The delta modulation channel: it plays a byte a bit at a time, while DMA fetches the next into a buffer. */
#include "engine/nes/apu/parts.h"

enum { FIRST_SAMPLE_ADDRESS = 0xc000, LOUDEST = 127 };

/* In cycles, for NTSC and PAL (wiki, "APU DMC"). */
static const uint16_t periods[2][16] = {
    {428, 380, 340, 320, 286, 254, 226, 214, 190, 160, 142, 128, 106, 84, 72, 54},
    {398, 354, 316, 298, 276, 236, 210, 198, 176, 148, 132, 118, 98, 78, 66, 50},
};

unsigned nes_dmc_period(const nes_console *nes)
{
    return periods[nes->setup.tv == NES_PAL][nes->apu.registers[DMC_CONTROL] & 0x0f];
}

void nes_dmc_step(nes_apu *apu, uint64_t cycle)
{
    nes_dmc *dmc = &apu->dmc;
    nes_channel *channel = &apu->channels[NES_DMC];
    int level = dmc->level + (dmc->bits & 1 ? 2 : -2);
    if (dmc->has_bits && level >= 0 && level <= LOUDEST)
        dmc->level = (uint8_t)level;
    dmc->bits >>= 1;
    channel->step = (channel->step + 1U) % 8;
    if (channel->step)
        return;
    dmc->bits = dmc->buffer;
    dmc->has_bits = dmc->has_buffer;
    if (dmc->has_buffer)
        dmc->emptied = cycle + 1;
    dmc->has_buffer = false;
}

uint64_t nes_dmc_wants_from(const nes_console *nes)
{
    const nes_apu *apu = &nes->apu;
    const nes_dmc *dmc = &apu->dmc;
    const nes_channel *channel = &apu->channels[NES_DMC];
    uint64_t emptied = dmc->emptied;
    if (dmc->has_buffer)
        emptied = apu->cycle + channel->timer + (7U - channel->step % 8) * nes_dmc_period(nes) + 1;
    uint64_t from = RTR_MAX(emptied, dmc->enabled_from);
    return RTR_MAX(from, nes->cpu.cycle) < dmc->enabled_until ? from : NES_NEVER;
}

static void restart(nes_apu *apu)
{
    apu->dmc.address = (uint16_t)(FIRST_SAMPLE_ADDRESS + 64 * apu->registers[DMC_ADDRESS]);
    apu->dmc.bytes_left = (uint16_t)(16 * apu->registers[DMC_LENGTH] + 1);
}

void nes_dmc_enable(nes_console *nes, bool enables)
{
    nes_dmc *dmc = &nes->apu.dmc;
    uint64_t heard = nes->cpu.cycle + write_delay(nes->cpu.cycle);
    if (!enables) {
        dmc->bytes_left = 0;
        dmc->enabled_until = RTR_MIN(dmc->enabled_until, heard);
    } else if (!dmc->bytes_left) {
        restart(&nes->apu);
        dmc->enabled_from = heard;
        dmc->enabled_until = NES_NEVER;
    }
}

void nes_dmc_take(nes_console *nes, uint8_t byte)
{
    nes_apu *apu = &nes->apu;
    nes_dmc *dmc = &apu->dmc;
    nes_apu_run(nes, nes->cpu.cycle);
    dmc->buffer = byte;
    dmc->has_buffer = true;
    if (!dmc->bytes_left)
        return;
    dmc->address++;
    if (--dmc->bytes_left)
        return;
    if (apu->registers[DMC_CONTROL] & DMC_LOOPS) {
        restart(apu);
        return;
    }
    nes_dmc_enable(nes, false);
    if (apu->registers[DMC_CONTROL] & DMC_INTERRUPTS)
        nes_set_irq(&nes->cpu, NES_IRQ_DMC, true, nes->cpu.cycle);
}
