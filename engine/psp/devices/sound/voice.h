/* One voice of the sceSasCore synthesizer. It lives in the program's own memory, so any field may hold anything. */
#ifndef RTR_ENGINE_PSP_DEVICES_SOUND_VOICE_H
#define RTR_ENGINE_PSP_DEVICES_SOUND_VOICE_H

#include "engine/psp/devices/device.h"

enum psp_voice_source { PSP_VOICE_NONE, PSP_VOICE_ADPCM, PSP_VOICE_NOISE, PSP_VOICE_PCM = 5 };
enum psp_voice_phase { PSP_ATTACK, PSP_DECAY, PSP_SUSTAIN, PSP_RELEASE, PSP_SILENT = 0xff };
enum psp_curve { PSP_RISE, PSP_FALL, PSP_BENT_RISE, PSP_EXPONENTIAL_FALL, PSP_EXPONENTIAL_RISE, PSP_HOLD };
enum { PSP_VOICE_UNITY = 0x1000, PSP_PHASE_COUNT = 4, PSP_ADPCM_BLOCK_SIZE = 16 };

/* In the firmware's layout, since programs read the envelope's settings back. */
typedef struct psp_voice {
    uint32_t address;
    uint32_t size; /* bytes of ADPCM, samples of PCM, or the noise's clock */
    uint8_t source, loops;
    uint16_t pitch;
    int16_t volumes[4]; /* left and right, dry and then for the effect */
    uint32_t loop_start;
    int32_t rates[PSP_PHASE_COUNT], sustain_level;
    uint8_t curves[PSP_PHASE_COUNT];
    uint8_t keyed, paused, reserved, phase;
    int32_t height;
} psp_voice;

/* How far a voice has played. It takes the place of the firmware's second copy of the voice. */
typedef struct psp_playhead {
    uint32_t delay, position, fraction;
    uint32_t loop_block;
    int16_t previous, current;
    uint32_t reserved[9];
} psp_playhead;

void psp_voice_start(psp_voice *voice, psp_playhead *playhead);
/* The next sample, under the envelope. */
int32_t psp_voice_next(psp_machine *psp, psp_voice *voice, psp_playhead *playhead);
/* From the two 16-bit words of a PlayStation's envelope. False when they are not valid. */
bool psp_voice_set_packed_envelope(psp_voice *voice, uint32_t first, uint32_t second);

#endif
