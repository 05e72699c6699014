#include "engine/psp/devices/sound/mixer.h"

enum { WINDOW = 1024 /* more than a frame and a block */, VOLUME_BITS = 15 };

typedef struct mixer {
    int32_t sums[2 * WINDOW]; /* from the start of the frame */
    int16_t finished[2 * WINDOW];
} mixer;

extern const psp_library psp_mixer_library;

uint64_t psp_sample_at(uint64_t cycle)
{
    return cycle / PSP_CYCLES_PER_SECOND * PSP_SAMPLE_RATE +
           cycle % PSP_CYCLES_PER_SECOND * PSP_SAMPLE_RATE / PSP_CYCLES_PER_SECOND;
}

uint64_t psp_cycle_of(uint64_t sample)
{
    return sample / PSP_SAMPLE_RATE * PSP_CYCLES_PER_SECOND +
           (sample % PSP_SAMPLE_RATE * PSP_CYCLES_PER_SECOND + PSP_SAMPLE_RATE - 1) / PSP_SAMPLE_RATE;
}

void psp_mix(psp_machine *psp, uint64_t time, uint32_t address, bool mono, const uint32_t volumes[2])
{
    mixer *state = psp_state(psp, &psp_mixer_library);
    uint64_t place = time - psp_sample_at(psp->frame * PSP_FRAME_CYCLES);
    const uint8_t *bytes = psp_memory_read(psp->memory, address, mono ? 2 : 4);
    for (size_t side = 0; side < 2 && bytes && place < WINDOW; side++) {
        int16_t sample;
        memcpy(&sample, bytes + (mono ? 0 : side * sizeof sample), sizeof sample);
        int32_t *sum = &state->sums[2 * place + side];
        *sum = (int32_t)((uint32_t)*sum + (uint32_t)(sample * (int64_t)volumes[side] >> VOLUME_BITS));
    }
}

static void end_frame(psp_machine *psp)
{
    mixer *state = psp_state(psp, &psp_mixer_library);
    uint64_t start = psp->frame * PSP_FRAME_CYCLES;
    size_t count = 2 * RTR_MIN(psp_sample_at(start + PSP_FRAME_CYCLES) - psp_sample_at(start), WINDOW);
    for (size_t i = 0; i < count; i++)
        state->finished[i] = psp_saturate(state->sums[i]);
    memmove(state->sums, state->sums + count, sizeof state->sums - count * sizeof *state->sums);
    memset(state->sums + 2 * WINDOW - count, 0, count * sizeof *state->sums);
    psp->machine.audio = (rtr_audio){state->finished, count / 2, PSP_SAMPLE_RATE};
}

const psp_library psp_mixer_library = {
    .name = "mixer",
    .state_size = sizeof(mixer),
    .state_fields = (const psp_field[]){PSP_NUMBERS(mixer, sums), {0}},
    .end_frame = end_frame,
};
