/* A strip of text to go under a picture: the frame's number, and what is pressed, in the console's own names. */
#ifndef RTR_REPLAY_VIDEO_OVERLAY_H
#define RTR_REPLAY_VIDEO_OVERLAY_H

#include "engine/pad/columns.h"

/* The zero value is no overlay. */
typedef struct rtr_overlay {
    uint32_t width;
    uint32_t height; /* enough for the most that is pressed at once in the span */

    const rtr_buttons *buttons;
    rtr_pad_reader *pads;
    uint32_t scale;
    int digits;
    rtr_buffer text;
} rtr_overlay;

/* Close it even after a failure. */
bool rtr_overlay_open(rtr_trace *trace, uint64_t from, uint64_t to, uint32_t width, rtr_overlay *overlay,
                      rtr_error *error);
void rtr_overlay_close(rtr_overlay *overlay);
/* Fills `width` by `height` pixels of three bytes. */
bool rtr_overlay_draw(rtr_overlay *overlay, uint64_t frame, uint8_t *rgb, rtr_error *error);

#endif
