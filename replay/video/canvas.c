#include "replay/video/canvas.h"

#include "trace/base/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RGB = 3, MOST_REPEATS = 4 };
/* A picture narrower than the first is enlarged to the second, so that an overlay's words fit under it. */
enum { NARROWEST_OVERLAY = 64, ROOMY_OVERLAY = 256, MOST_ENLARGEMENT = 8 };

static uint32_t repeats(double stretch)
{
    return (uint32_t)fmin(fmax(round(stretch), 1), MOST_REPEATS);
}

/* Pixels that are far from square, as in 640x240, are repeated. That keeps them sharp, and a GIF has no other way. */
static void choose_size(rtr_canvas *canvas, bool has_overlay)
{
    const rtr_capture *capture = canvas->capture;
    double aspect = capture->aspect > 0 ? (double)capture->aspect * capture->height / capture->width : 1;
    uint32_t across = repeats(aspect);
    uint32_t down = repeats(1 / aspect);
    uint32_t width = capture->width * across;
    uint32_t scale = has_overlay && width < NARROWEST_OVERLAY ? RTR_MIN(ROOMY_OVERLAY / width, MOST_ENLARGEMENT) : 1;
    canvas->image.width = width * scale;
    canvas->image.height = canvas->picture_height = capture->height * down * scale;
    canvas->pixel_aspect = aspect * down / across;
}

bool rtr_canvas_open(rtr_trace *trace, const rtr_video_desc *desc, const rtr_capture *capture, rtr_canvas *canvas,
                     rtr_error *error)
{
    *canvas = (rtr_canvas){.capture = capture, .progress = desc->replay.progress};
    choose_size(canvas, desc->overlay);
    if (desc->overlay &&
        !rtr_overlay_open(trace, capture->first, desc->to, canvas->image.width, &canvas->overlay, error))
        return false;
    canvas->image.height += canvas->overlay.height;
    canvas->image.rgb = calloc(canvas->image.height, (size_t)canvas->image.width * RGB);
    if (!canvas->image.rgb)
        return rtr_fail_memory(error);
    canvas->pictures = rtr_file_peek(capture->pictures_path);
    return canvas->pictures || rtr_fail_errno(error, "%s", capture->pictures_path);
}

void rtr_canvas_close(rtr_canvas *canvas)
{
    if (canvas->pictures)
        fclose(canvas->pictures);
    rtr_overlay_close(&canvas->overlay);
    free(canvas->picture.rgb);
    free(canvas->image.rgb);
}

/* A television stretches each mode over its screen. A whole multiple that nearly fills it looks better. */
static uint32_t stretched(uint32_t side, uint32_t room)
{
    uint32_t whole = room / side * side;
    return whole * 10 >= room * 9 ? whole : room;
}

static void draw_picture(rtr_canvas *canvas)
{
    const rtr_image *picture = &canvas->picture;
    uint32_t room = canvas->image.width;
    uint32_t width = stretched(picture->width, room);
    uint32_t height = stretched(picture->height, canvas->picture_height);
    if (canvas->capture->aspect <= 0) {
        uint32_t scale = RTR_MIN(room / picture->width, canvas->picture_height / picture->height);
        width = picture->width * scale;
        height = picture->height * scale;
    }
    memset(canvas->image.rgb, 0, (size_t)room * canvas->picture_height * RGB);
    size_t top = (canvas->picture_height - height) / 2;
    size_t left = (room - width) / 2;
    for (size_t y = 0; y < height; y++) {
        const uint8_t *from = picture->rgb + y * picture->height / height * picture->width * RGB;
        uint8_t *to = canvas->image.rgb + ((top + y) * room + left) * RGB;
        if (width == picture->width)
            memcpy(to, from, (size_t)width * RGB);
        for (uint32_t x = 0; width != picture->width && x < width; x++)
            memcpy(to + (size_t)x * RGB, from + (size_t)(x * picture->width / width) * RGB, RGB);
    }
}

bool rtr_canvas_next(rtr_canvas *canvas, rtr_error *error)
{
    uint64_t frame = canvas->capture->first + canvas->done++;
    if (canvas->progress.report &&
        !canvas->progress.report(canvas->progress.user, canvas->done, canvas->capture->count))
        return rtr_fail(error, RTR_ERROR_SYSTEM, "interrupted");
    if (!rtr_capture_read_picture(canvas->pictures, &canvas->picture, &canvas->has_changed, error))
        return false;
    if (canvas->has_changed)
        draw_picture(canvas);
    if (!canvas->overlay.height)
        return true;
    canvas->has_changed = true;
    uint8_t *strip = canvas->image.rgb + (size_t)canvas->image.width * canvas->picture_height * RGB;
    return rtr_overlay_draw(&canvas->overlay, frame, strip, error);
}
