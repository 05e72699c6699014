/* The APU's registers, and the sequencer that paces its envelopes and lengths and can interrupt the CPU. */
#include "engine/nes/apu/parts.h"

enum { QUARTER = 1, HALF = 2, RAISES_FLAG = 4, SETTLES_FLAG = 8 };
enum { STATUS_FRAME_IRQ = 0x40, STATUS_DMC_IRQ = 0x80 };

/* By PAL or not, and by mode: the cycle of each step since the restart (wiki, "APU Frame Counter"). */
static const uint16_t step_cycles[2][2][NES_SEQUENCE_STEPS] = {
    {{7457, 14913, 22371, 29828, 29829, 29830}, {7457, 14913, 22371, 29829, 37281, 37282}},
    {{8313, 16627, 24939, 33252, 33253, 33254}, {8313, 16627, 24939, 33253, 41565, 41566}},
};

static const uint8_t step_actions[2][NES_SEQUENCE_STEPS] = {
    {QUARTER, QUARTER | HALF, QUARTER, RAISES_FLAG, QUARTER | HALF | RAISES_FLAG, SETTLES_FLAG},
    {QUARTER, QUARTER | HALF, QUARTER, 0, QUARTER | HALF, 0},
};

/* Wiki, "APU Length Counter". */
static const uint8_t lengths[32] = {10, 254, 20, 2,  40, 4,  80, 6,  160, 8,  60, 10, 14, 12, 26, 14,
                                    12, 16,  24, 18, 48, 20, 96, 22, 192, 24, 72, 26, 16, 28, 32, 30};

static void go_to_step(nes_console *nes, unsigned step)
{
    nes_sequencer *sequencer = &nes->apu.sequencer;
    const uint16_t *cycles = step_cycles[nes->setup.tv == NES_PAL][sequencer->has_five_steps];
    sequencer->step = (uint8_t)step;
    sequencer->timer = (uint16_t)(cycles[step] - (step ? cycles[step - 1] : 0));
}

static bool inhibits_irq(const nes_apu *apu)
{
    return apu->registers[SEQUENCER] & INHIBITS_IRQ;
}

/* Even when inhibited, the flag shows for two cycles. */
static void act(nes_apu *apu, unsigned actions)
{
    if (actions & QUARTER)
        nes_count_quarter_frame(apu);
    if (actions & HALF)
        nes_count_half_frame(apu);
    if (actions & RAISES_FLAG)
        apu->sequencer.flag = true;
    if (actions & SETTLES_FLAG)
        apu->sequencer.flag = !inhibits_irq(apu);
}

static bool runs_out(uint8_t *delay, unsigned cycle_count)
{
    if (!*delay)
        return false;
    *delay = (uint8_t)(*delay - cycle_count);
    return !*delay;
}

static void run_sequencer(nes_console *nes, unsigned cycle_count)
{
    nes_apu *apu = &nes->apu;
    nes_sequencer *sequencer = &apu->sequencer;
    unsigned actions = 0;
    if (runs_out(&sequencer->clear_delay, cycle_count))
        sequencer->flag = false;
    sequencer->timer = (uint16_t)(sequencer->timer - cycle_count);
    if (!sequencer->timer) {
        actions = step_actions[sequencer->has_five_steps][sequencer->step];
        go_to_step(nes, (sequencer->step + 1U) % NES_SEQUENCE_STEPS);
    }
    if (runs_out(&sequencer->restart_delay, cycle_count)) {
        sequencer->has_five_steps = apu->registers[SEQUENCER] & FIVE_STEPS;
        go_to_step(nes, 0);
        /* This count stands for one that fell due a cycle ago. */
        if (sequencer->has_five_steps && sequencer->length_cycle + 1 != apu->cycle)
            actions |= QUARTER | HALF;
    }
    act(apu, actions);
    nes_set_irq(&nes->cpu, NES_IRQ_FRAME, sequencer->flag && !inhibits_irq(apu), apu->cycle);
}

static unsigned cycles_to_event(const nes_sequencer *sequencer)
{
    unsigned count = sequencer->timer;
    if (sequencer->restart_delay)
        count = RTR_MIN(count, sequencer->restart_delay);
    if (sequencer->clear_delay)
        count = RTR_MIN(count, sequencer->clear_delay);
    return count;
}

void nes_apu_run(nes_console *nes, uint64_t cycle)
{
    nes_apu *apu = &nes->apu;
    while (apu->cycle < cycle) {
        unsigned to_event = cycles_to_event(&apu->sequencer);
        unsigned cycle_count = (unsigned)RTR_MIN(cycle - apu->cycle, to_event);
        nes_run_waves(nes, cycle_count);
        apu->cycle += cycle_count;
        run_sequencer(nes, cycle_count);
    }
}

uint64_t nes_apu_run_events(nes_console *nes)
{
    nes_apu *apu = &nes->apu;
    if (apu->cycle + cycles_to_event(&apu->sequencer) <= nes->cpu.cycle)
        nes_apu_run(nes, nes->cpu.cycle);
    return apu->cycle + RTR_MAX(cycles_to_event(&apu->sequencer), 1);
}

/* The flag is cleared as the next get cycle begins. */
uint8_t nes_apu_read_status(nes_console *nes)
{
    nes_apu *apu = &nes->apu;
    nes_apu_run(nes, nes->cpu.cycle);
    unsigned status = apu->dmc.bytes_left ? 1U << NES_DMC : 0;
    for (nes_voice voice = 0; voice < NES_DMC; voice++)
        if (apu->channels[voice].length)
            status |= 1U << voice;
    if (nes_irq_is_low(&nes->cpu, NES_IRQ_DMC))
        status |= STATUS_DMC_IRQ;
    if (apu->sequencer.flag) {
        status |= STATUS_FRAME_IRQ;
        apu->sequencer.clear_delay = nes_is_put_cycle(nes->cpu.cycle) ? 1 : 2;
        nes->cpu.until = 0;
    }
    return (uint8_t)status;
}

/* A length that is loaded just as it counts down keeps the count. */
static void start_note(nes_apu *apu, nes_voice voice, uint8_t data)
{
    nes_channel *channel = &apu->channels[voice];
    const nes_sequencer *sequencer = &apu->sequencer;
    bool is_counting = sequencer->length_cycle == apu->cycle && sequencer->counted_lengths >> voice & 1;
    if (apu->registers[ENABLES] >> voice & 1 && !is_counting)
        channel->length = lengths[data >> 3];
    channel->period = (uint16_t)((channel->period & 0xff) | (data & 7) << 8);
    channel->restarts = true;
    if (voice <= NES_PULSE_2)
        channel->step = 0;
}

static void write_voice(nes_apu *apu, nes_voice voice, unsigned index, uint8_t data)
{
    nes_channel *channel = &apu->channels[voice];
    if (index == SWEEP)
        channel->restarts_sweep = true;
    else if (index == PERIOD)
        channel->period = (channel->period & 0x700) | data;
    else if (index == LENGTH)
        start_note(apu, voice, data);
}

static void write_enables(nes_console *nes, uint8_t data)
{
    for (nes_voice voice = 0; voice < NES_DMC; voice++)
        if (!(data >> voice & 1))
            nes->apu.channels[voice].length = 0;
    nes_set_irq(&nes->cpu, NES_IRQ_DMC, false, nes->cpu.cycle + 1);
    nes_dmc_enable(nes, data >> NES_DMC & 1);
}

static void write_sequencer(nes_console *nes, uint8_t data)
{
    nes_sequencer *sequencer = &nes->apu.sequencer;
    sequencer->restart_delay = (uint8_t)write_delay(nes->cpu.cycle);
    if (data & INHIBITS_IRQ) {
        sequencer->flag = false;
        nes_set_irq(&nes->cpu, NES_IRQ_FRAME, false, nes->cpu.cycle + 1);
    }
}

/* A write to a voice lands as its cycle ends. */
void nes_apu_write(nes_console *nes, unsigned index, uint8_t data)
{
    nes_apu *apu = &nes->apu;
    bool is_apus = index <= DMC_LENGTH || index == ENABLES || index == SEQUENCER;
    if (is_apus)
        nes_apu_run(nes, nes->cpu.cycle + (index < DMC_CONTROL));
    apu->registers[index] = data;
    if (index < DMC_CONTROL)
        write_voice(apu, index / VOICE_REGISTERS, index % VOICE_REGISTERS, data);
    else if (index == DMC_CONTROL && !(data & DMC_INTERRUPTS))
        nes_set_irq(&nes->cpu, NES_IRQ_DMC, false, nes->cpu.cycle + 1);
    else if (index == DMC_LEVEL)
        apu->dmc.level = data & 0x7f;
    else if (index == ENABLES)
        write_enables(nes, data);
    else if (index == SEQUENCER)
        write_sequencer(nes, data);
    if (is_apus && index >= DMC_CONTROL)
        nes_dma_plan(nes);
}

/* The sequencer restarts in the mode last written (blargg's apu_reset). */
void nes_apu_reset(nes_console *nes)
{
    nes_apu *apu = &nes->apu;
    nes_apu_write(nes, ENABLES, 0);
    apu->channels[NES_TRIANGLE].step = 0;
    apu->dmc.level &= 1;
    apu->sequencer.flag = false;
    apu->sequencer.restart_delay = 0;
    apu->sequencer.has_five_steps = apu->registers[SEQUENCER] & FIVE_STEPS;
    go_to_step(nes, 0);
    apu->sequencer.timer = (uint16_t)(apu->sequencer.timer + nes_is_put_cycle(apu->cycle));
    nes_set_irq(&nes->cpu, NES_IRQ_FRAME, false, nes->cpu.cycle);
}

void nes_apu_power_on(nes_console *nes)
{
    nes_apu *apu = &nes->apu;
    apu->noise = 1;
    for (nes_voice voice = 0; voice < NES_VOICE_COUNT; voice++)
        apu->channels[voice].timer = 2;
    /* The resting triangle is no silence, but a speaker has long since settled on it. */
    apu->sound.levels[OTHER_PIN] = nes->mixer.other_levels[3 * 15];
}
