/* The sum of all channels, which becomes each frame's sound. Time is counted in stereo samples since power-on. */
#ifndef RTR_ENGINE_PSP_DEVICES_SOUND_MIXER_H
#define RTR_ENGINE_PSP_DEVICES_SOUND_MIXER_H

#include "engine/psp/devices/device.h"

#define PSP_AUDIO_ERROR_BUSY 0x80260002U
#define PSP_AUDIO_ERROR_SAMPLE_COUNT 0x80260006U
#define PSP_AUDIO_ERROR_NOT_RESERVED 0x80260008U
#define PSP_AUDIO_ERROR_VOLUME 0x8026000bU
#define PSP_AUDIO_ERROR_RESERVED 0x80268002U

enum { PSP_SAMPLE_RATE = 44100, PSP_CYCLES_PER_SECOND = PSP_CYCLES_PER_MICROSECOND * 1000000 };

uint64_t psp_sample_at(uint64_t cycle);
/* The first cycle of a sample. */
uint64_t psp_cycle_of(uint64_t sample);
/* Adds the guest's sample at this address, where 0x8000 is full volume. What is not in memory is silent. */
void psp_mix(psp_machine *psp, uint64_t time, uint32_t address, bool mono, const uint32_t volumes[2]);

static inline int16_t psp_saturate(int64_t value)
{
    return (int16_t)RTR_MIN(RTR_MAX(value, INT16_MIN), INT16_MAX);
}

#endif
