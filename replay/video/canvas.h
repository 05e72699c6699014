/* A capture's pictures, one after another, all at one size and with their overlay. */
#ifndef RTR_REPLAY_VIDEO_CANVAS_H
#define RTR_REPLAY_VIDEO_CANVAS_H

#include "replay/video/capture.h"
#include "replay/video/overlay.h"

typedef struct rtr_canvas {
    const rtr_capture *capture;
    rtr_image image;     /* after rtr_canvas_next */
    bool has_changed;    /* false only when the image is the same as on the frame before */
    double pixel_aspect; /* the width over the height at which a pixel of it should be shown */

    uint32_t picture_height; /* the overlay has the rest */
    FILE *pictures;
    rtr_image picture;
    rtr_overlay overlay;
    rtr_progress progress;
    uint64_t done;
} rtr_canvas;

/* Close it even after a failure. */
bool rtr_canvas_open(rtr_trace *trace, const rtr_video_desc *desc, const rtr_capture *capture, rtr_canvas *canvas,
                     rtr_error *error);
void rtr_canvas_close(rtr_canvas *canvas);
/* Call it once for each of the capture's frames. */
bool rtr_canvas_next(rtr_canvas *canvas, rtr_error *error);

#endif
