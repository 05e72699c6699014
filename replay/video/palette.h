/* Bringing colours down to the few that a frame of a GIF can have. */
#ifndef RTR_REPLAY_VIDEO_PALETTE_H
#define RTR_REPLAY_VIDEO_PALETTE_H

#include "trace/base/buffer.h"

enum { RTR_PALETTE_SIZE = 256 };

typedef struct rtr_palette {
    uint8_t colours[RTR_PALETTE_SIZE][3];
    unsigned count;
} rtr_palette;

/* Gives each pixel, which is 0xRRGGBB, its index among at most `most` colours. They are exact if that is enough. */
bool rtr_palette_make(const uint32_t *pixels, size_t count, unsigned most, rtr_palette *palette, uint8_t *indexes,
                      rtr_error *error);

#endif
