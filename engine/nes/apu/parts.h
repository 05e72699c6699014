/* What the APU's own files share. */
#ifndef RTR_ENGINE_NES_APU_PARTS_H
#define RTR_ENGINE_NES_APU_PARTS_H

#include "engine/nes/nes.h"

/* Each voice has four registers. */
enum { VOLUME, SWEEP, PERIOD, LENGTH, VOICE_REGISTERS };
enum { DMC_CONTROL = 0x10, DMC_LEVEL, DMC_ADDRESS, DMC_LENGTH, ENABLES = 0x15, SEQUENCER = 0x17 };
enum { DMC_LOOPS = 0x40, DMC_INTERRUPTS = 0x80, INHIBITS_IRQ = 0x40, FIVE_STEPS = 0x80 };

/* The two pulses share one of the chip's sound pins, and the rest the other. */
typedef enum pin { PULSE_PIN, OTHER_PIN } pin;

/* waves.c: over cycles in which no register, envelope or length changes. */
void nes_run_waves(nes_console *nes, unsigned cycle_count);
/* envelopes.c */
void nes_count_quarter_frame(nes_apu *apu);
void nes_count_half_frame(nes_apu *apu);
/* 0 while it is silenced. */
unsigned nes_volume_of(const nes_apu *apu, nes_voice voice);
/* dmc.c */
unsigned nes_dmc_period(const nes_console *nes);
void nes_dmc_step(nes_apu *apu, uint64_t cycle);
void nes_dmc_enable(nes_console *nes, bool enables);

static inline uint8_t register_of(const nes_apu *apu, nes_voice voice, unsigned index)
{
    return apu->registers[VOICE_REGISTERS * voice + index];
}

/* Some writes take effect only as the second get cycle after them begins. */
static inline unsigned write_delay(uint64_t cycle)
{
    return nes_is_put_cycle(cycle) ? 3 : 4;
}

/* The change is spread over a few samples, which keeps what is above their rate from folding back. */
static inline void set_level(nes_console *nes, pin which, uint64_t cycle, uint16_t level)
{
    nes_mixer *mixer = &nes->mixer;
    nes_sound *sound = &nes->apu.sound;
    uint32_t change = (uint32_t)level - sound->levels[which];
    if (!change)
        return;
    sound->levels[which] = level;
    uint64_t position = (cycle - mixer->first_cycle) * mixer->samples_per_cycle + sound->fraction;
    const uint32_t *edge = mixer->edges[(uint32_t)position / (UINT32_MAX / NES_EDGE_PHASES + 1)];
    uint32_t *changes = &mixer->changes[RTR_MIN(position >> 32, NES_MOST_SAMPLES)];
    for (size_t tap = 0; tap < NES_EDGE_TAPS; tap++)
        changes[tap] += change * edge[tap];
}

#endif
