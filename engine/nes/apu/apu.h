/* The 2A03's sound, after the NESdev wiki's pages "APU" and those of its parts. The timing of writes and flags is that
 * of blargg's tests and AccuracyCoin's. It moves from one change of a wave to the next, never a cycle at a time. */
#ifndef RTR_ENGINE_NES_APU_APU_H
#define RTR_ENGINE_NES_APU_APU_H

#include "engine/machine.h"

typedef struct nes_console nes_console;

typedef enum nes_voice { NES_PULSE_1, NES_PULSE_2, NES_TRIANGLE, NES_NOISE, NES_DMC, NES_VOICE_COUNT } nes_voice;

enum {
    NES_APU_REGISTER_COUNT = 0x20,
    NES_SEQUENCE_STEPS = 6,
    NES_SAMPLE_RATE = 48000,
    NES_MOST_SAMPLES = 2048, /* twice what a frame has */
    NES_EDGE_TAPS = 4,
    NES_EDGE_PHASES = 32,
    NES_PULSE_LEVELS = 2 * 15 + 1,
    NES_OTHER_LEVELS = 3 * 15 + 2 * 15 + 127 + 1,
};

/* Not every voice uses every field. */
typedef struct nes_channel {
    uint16_t period;
    uint16_t timer; /* cycles to its next step */
    uint8_t step;
    uint8_t length;
    bool restarts; /* the envelope, or the triangle's linear counter */
    uint8_t divider;
    uint8_t decay; /* the envelope's volume, or the linear counter */
    bool restarts_sweep;
    uint8_t sweep_divider;
} nes_channel;

typedef struct nes_dmc {
    uint16_t address;
    uint16_t bytes_left;
    uint8_t buffer;
    bool has_buffer;
    uint8_t bits;
    bool has_bits;
    uint8_t level;
    uint64_t emptied; /* the cycle after the buffer was last taken */
    /* DMA hears of the sample's start and end a few cycles late. */
    uint64_t enabled_from;
    uint64_t enabled_until;
} nes_dmc;

/* The "frame counter". */
typedef struct nes_sequencer {
    uint16_t timer;
    uint8_t step;
    bool has_five_steps;
    bool flag;
    uint8_t restart_delay; /* cycles, or 0 */
    uint8_t clear_delay;
    uint64_t length_cycle; /* when the lengths last counted, and a bit for each that was running */
    uint8_t counted_lengths;
} nes_sequencer;

/* What the sound carries from one frame to the next. */
typedef struct nes_sound {
    uint32_t fraction; /* of a sample */
    uint16_t levels[2];
    uint32_t spill[NES_EDGE_TAPS];
    uint32_t output;
} nes_sound;

typedef struct nes_apu {
    uint64_t cycle; /* all that happens by the start of this one has */
    uint8_t registers[NES_APU_REGISTER_COUNT];
    nes_channel channels[NES_VOICE_COUNT];
    uint16_t noise;
    nes_dmc dmc;
    nes_sequencer sequencer;
    nes_sound sound;
} nes_apu;

typedef struct nes_mixer {
    uint64_t first_cycle;
    uint64_t samples_per_cycle; /* times 2^32 */
    uint16_t pulse_levels[NES_PULSE_LEVELS];
    uint16_t other_levels[NES_OTHER_LEVELS];
    uint32_t edges[NES_EDGE_PHASES][NES_EDGE_TAPS];
    uint32_t changes[NES_MOST_SAMPLES + NES_EDGE_TAPS]; /* these wrap, as signed numbers */
    int16_t samples[2 * NES_MOST_SAMPLES];
} nes_mixer;

void nes_apu_power_on(nes_console *nes);
void nes_apu_reset(nes_console *nes);
void nes_apu_run(nes_console *nes, uint64_t cycle);
/* Only as far as the CPU could notice. Returns the next cycle on which to call it again. */
uint64_t nes_apu_run_events(nes_console *nes);
uint8_t nes_apu_read_status(nes_console *nes);
void nes_apu_write(nes_console *nes, unsigned index, uint8_t data);

/* The cycle from which the DMC wants a byte, unless a write comes first; or NES_NEVER. */
uint64_t nes_dmc_wants_from(const nes_console *nes);
void nes_dmc_take(nes_console *nes, uint8_t byte);

void nes_mixer_init(nes_mixer *mixer, uint32_t cycles_per_second);
void nes_mixer_begin_frame(nes_console *nes);
rtr_audio nes_mixer_end_frame(nes_console *nes);

#endif
