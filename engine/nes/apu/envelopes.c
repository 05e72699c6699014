/* What the sequencer paces: envelopes, the triangle's linear counter, lengths and sweeps. */
#include "engine/nes/apu/parts.h"

enum { RATE_BITS = 0x0f, IS_CONSTANT = 0x10, HOLDS = 0x20, TRIANGLE_HOLDS = 0x80, LINEAR_BITS = 0x7f, LOUDEST = 15 };
enum { SHIFT_BITS = 0x07, SWEEPS_UP = 0x08, SWEEPS = 0x80, SHORTEST_PERIOD = 8, LONGEST_PERIOD = 0x7ff };

static void count_envelope(nes_channel *channel, uint8_t control)
{
    if (!channel->restarts && channel->divider) {
        channel->divider--;
        return;
    }
    channel->divider = control & RATE_BITS;
    if (channel->restarts || (!channel->decay && control & HOLDS))
        channel->decay = LOUDEST;
    else if (channel->decay)
        channel->decay--;
    channel->restarts = false;
}

static void count_linear(nes_channel *channel, uint8_t control)
{
    if (channel->restarts)
        channel->decay = control & LINEAR_BITS;
    else if (channel->decay)
        channel->decay--;
    if (!(control & TRIANGLE_HOLDS))
        channel->restarts = false;
}

void nes_count_quarter_frame(nes_apu *apu)
{
    for (nes_voice voice = 0; voice < NES_DMC; voice++) {
        if (voice == NES_TRIANGLE)
            count_linear(&apu->channels[voice], register_of(apu, voice, VOLUME));
        else
            count_envelope(&apu->channels[voice], register_of(apu, voice, VOLUME));
    }
}

/* The first pulse subtracts one more than the second. */
static int sweep_target(const nes_apu *apu, nes_voice voice)
{
    uint8_t sweep = register_of(apu, voice, SWEEP);
    int period = apu->channels[voice].period;
    int change = period >> (sweep & SHIFT_BITS);
    return sweep & SWEEPS_UP ? period - change - (voice == NES_PULSE_1) : period + change;
}

static bool is_muted(const nes_apu *apu, nes_voice voice)
{
    return apu->channels[voice].period < SHORTEST_PERIOD || sweep_target(apu, voice) > LONGEST_PERIOD;
}

static void count_sweep(nes_apu *apu, nes_voice voice)
{
    nes_channel *channel = &apu->channels[voice];
    uint8_t sweep = register_of(apu, voice, SWEEP);
    if (!channel->sweep_divider && sweep & SWEEPS && sweep & SHIFT_BITS && !is_muted(apu, voice))
        channel->period = (uint16_t)sweep_target(apu, voice);
    if (!channel->sweep_divider || channel->restarts_sweep)
        channel->sweep_divider = sweep >> 4 & 7;
    else
        channel->sweep_divider--;
    channel->restarts_sweep = false;
}

void nes_count_half_frame(nes_apu *apu)
{
    apu->sequencer.length_cycle = apu->cycle;
    apu->sequencer.counted_lengths = 0;
    for (nes_voice voice = 0; voice < NES_DMC; voice++) {
        bool holds = register_of(apu, voice, VOLUME) & (voice == NES_TRIANGLE ? TRIANGLE_HOLDS : HOLDS);
        if (holds || !apu->channels[voice].length)
            continue;
        apu->channels[voice].length--;
        apu->sequencer.counted_lengths |= (uint8_t)(1 << voice);
    }
    count_sweep(apu, NES_PULSE_1);
    count_sweep(apu, NES_PULSE_2);
}

unsigned nes_volume_of(const nes_apu *apu, nes_voice voice)
{
    uint8_t control = register_of(apu, voice, VOLUME);
    if (!apu->channels[voice].length || (voice <= NES_PULSE_2 && is_muted(apu, voice)))
        return 0;
    return (control & IS_CONSTANT ? control : apu->channels[voice].decay) & LOUDEST;
}
