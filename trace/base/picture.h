/* Pictures: a machine's own pixels, and plain RGB images to and from PNG. */
#ifndef RTR_TRACE_BASE_PICTURE_H
#define RTR_TRACE_BASE_PICTURE_H

#include "trace/base/buffer.h"
#include "trace/base/guard.h"

typedef enum rtr_pixel_format {
    RTR_PIXELS_XRGB8888, /* uint32_t, red in bits 16 to 23 */
    RTR_PIXELS_RGB565,   /* uint16_t, red in the top bits */
    RTR_PIXELS_XRGB1555,
} rtr_pixel_format;

/* Borrowed pixels. The zero value is "nothing shown yet". */
typedef struct rtr_picture {
    const void *pixels;
    uint32_t width;
    uint32_t height;
    size_t pitch; /* bytes from one row to the next */
    rtr_pixel_format format;
} rtr_picture;

/* Owned pixels, three bytes each, top row first. Release with free(image.rgb). */
typedef struct rtr_image {
    uint8_t *rgb;
    uint32_t width;
    uint32_t height;
} rtr_image;

size_t rtr_picture_row_size(const rtr_picture *picture);
/* Covers the size and the visible pixels, whatever the pitch. */
uint64_t rtr_picture_hash(const rtr_picture *picture);

/* Narrow channels widen by repeating their bits. */
bool rtr_image_from_picture(const rtr_picture *picture, rtr_image *image, rtr_error *error);
bool rtr_image_from_png(const void *png, size_t size, rtr_image *image, rtr_error *error);
/* These two append to the buffer. */
bool rtr_image_to_png(const rtr_image *image, rtr_buffer *png, rtr_error *error);
/* A quick one is larger. */
bool rtr_picture_to_png(const rtr_picture *picture, bool quickly, rtr_buffer *png, rtr_error *error);
bool rtr_image_save(const rtr_image *image, const char *path, rtr_replace replace, rtr_error *error);

/* Counts over the larger width and height: a pixel that only one image has is different. */
size_t rtr_image_count_differences(const rtr_image *a, const rtr_image *b);
/* Three panels: A, B, and A dimmed with the different pixels in magenta. */
bool rtr_image_side_by_side(const rtr_image *a, const rtr_image *b, rtr_image *panels, rtr_error *error);

#endif
