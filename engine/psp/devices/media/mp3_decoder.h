/* The MP3 decoder, with no machine around it. */
#ifndef RTR_ENGINE_PSP_DEVICES_MEDIA_MP3_DECODER_H
#define RTR_ENGINE_PSP_DEVICES_MEDIA_MP3_DECODER_H

#include <stdbool.h>
#include <stdint.h>

/* What one frame leaves for the next; all zero at first. */
typedef struct psp_mp3_history {
    float overlap[2 * 9 * 32];
    float filter[15 * 2 * 32];
    uint8_t header[4];
    uint8_t reservoir[511];
    uint32_t reservoir_size;
} psp_mp3_history;

/* Takes exactly one frame, and writes its samples with their channels interleaved. It writes none when the frame is
 * damaged, or needs bytes of one that it never got. False in a build that has no decoder. */
bool psp_mp3_decode_frame(psp_mp3_history *history, const uint8_t *frame, uint32_t size, int16_t *samples);

#endif
