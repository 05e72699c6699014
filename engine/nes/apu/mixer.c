/* From the changes of the two sound pins to samples, in integers, so that every host makes the same ones. */
#include "engine/nes/apu/parts.h"

#include <string.h>

enum { FULL_SCALE = 30000, EDGE_SCALE = 1 << 14 };
enum { SETTLING_SAMPLES = 128 }; /* a high-pass filter near 60 Hz, for the console's coupling capacitors */

/* A cubic B-spline, for an edge that lies `phase` of the way from one sample to the next. */
static void shape_edge(uint32_t edge[NES_EDGE_TAPS], uint64_t phase)
{
    const uint64_t whole = NES_EDGE_PHASES;
    const uint64_t divisor = 6 * whole * whole * whole;
    uint64_t rest = whole - phase;
    edge[0] = (uint32_t)(rest * rest * rest * EDGE_SCALE / divisor);
    edge[1] = (uint32_t)((4 * whole * whole * whole - 3 * phase * phase * (2 * whole - phase)) * EDGE_SCALE / divisor);
    edge[3] = (uint32_t)(phase * phase * phase * EDGE_SCALE / divisor);
    edge[2] = EDGE_SCALE - edge[0] - edge[1] - edge[3];
}

/* The levels are the wiki's ("APU Mixer"): 95.52 / (8128 / n + 100), and 163.67 / (24329 / n + 100). */
void nes_mixer_init(nes_mixer *mixer, uint32_t cycles_per_second)
{
    mixer->samples_per_cycle = ((uint64_t)NES_SAMPLE_RATE << 32) / cycles_per_second;
    for (uint64_t n = 0; n < NES_PULSE_LEVELS; n++)
        mixer->pulse_levels[n] = (uint16_t)(n * FULL_SCALE * 9552 / (100 * (8128 + 100 * n)));
    for (uint64_t n = 0; n < NES_OTHER_LEVELS; n++)
        mixer->other_levels[n] = (uint16_t)(n * FULL_SCALE * 16367 / (100 * (24329 + 100 * n)));
    for (size_t phase = 0; phase < NES_EDGE_PHASES; phase++)
        shape_edge(mixer->edges[phase], phase);
}

void nes_mixer_begin_frame(nes_console *nes)
{
    nes->mixer.first_cycle = nes->apu.cycle;
    memcpy(nes->mixer.changes, nes->apu.sound.spill, sizeof nes->apu.sound.spill);
}

rtr_audio nes_mixer_end_frame(nes_console *nes)
{
    nes_mixer *mixer = &nes->mixer;
    nes_sound *sound = &nes->apu.sound;
    uint64_t end = (nes->apu.cycle - mixer->first_cycle) * mixer->samples_per_cycle + sound->fraction;
    size_t count = (size_t)RTR_MIN(end >> 32, NES_MOST_SAMPLES);
    uint32_t output = sound->output;
    for (size_t i = 0; i < count; i++) {
        output += mixer->changes[i];
        int32_t sample = (int32_t)output / EDGE_SCALE;
        output -= (uint32_t)(sample * (EDGE_SCALE / SETTLING_SAMPLES));
        mixer->samples[2 * i] = (int16_t)sample;
        mixer->samples[2 * i + 1] = (int16_t)sample;
    }
    sound->output = output;
    sound->fraction = (uint32_t)end;
    memcpy(sound->spill, mixer->changes + count, sizeof sound->spill);
    memset(mixer->changes, 0, (count + NES_EDGE_TAPS) * sizeof mixer->changes[0]);
    return (rtr_audio){mixer->samples, count, NES_SAMPLE_RATE};
}
