/* Frames of MPEG audio layer III, for sceMp3 and sceAudiocodec. */
#ifndef RTR_ENGINE_PSP_DEVICES_MEDIA_MP3_FRAMES_H
#define RTR_ENGINE_PSP_DEVICES_MEDIA_MP3_FRAMES_H

#include "engine/psp/devices/media/mp3_decoder.h"
#include "engine/psp/psp.h"

#define PSP_MP3_ERROR_BAD_FRAME 0x807f00fdU

enum { PSP_MPEG_2_5, PSP_MPEG_RESERVED, PSP_MPEG_2, PSP_MPEG_1 };
enum { PSP_MP3_HEADER_SIZE = 4, PSP_MP3_LONGEST_FRAME = 1441, PSP_MP3_FRAME_SAMPLES = 1152, PSP_MP3_PAIR_SIZE = 4 };

/* What a call that goes to the Media Engine takes. */
enum { PSP_MEDIA_ENGINE_MICROSECONDS = 500 };

typedef struct psp_mp3_frame {
    uint32_t version, kilobits, rate, channels, samples, size;
} psp_mp3_frame;

static inline bool psp_mp3_has_sync(uint32_t header)
{
    return header >> 21 == 0x7ff;
}

/* All zero for what is not a frame of layer III. */
psp_mp3_frame psp_mp3_parse_header(uint32_t header);
/* The same for the header at this address. */
psp_mp3_frame psp_mp3_frame_at(psp_machine *psp, uint32_t address);

/* A frame goes on from those before it, so each `stream`, which is any number, has a decoder of its own. This writes
 * the frame's samples at `output` as 16-bit stereo, or silence where it is damaged, and gives their size. */
uint32_t psp_mp3_decode(psp_machine *psp, uint32_t stream, psp_mp3_frame frame, const uint8_t *bytes, uint32_t output);
/* The next frame of this stream, if there is one, starts afresh. */
void psp_mp3_forget(psp_machine *psp, uint32_t stream);
/* Whether frames could have left this, which a savestate must show. */
bool psp_mp3_history_is_possible(const psp_mp3_history *history);

#endif
