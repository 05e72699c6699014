#include "tools/viewer/reel.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { BUDGET = 192 << 20, FAST_LEVEL = -1 };

static void drop(view_reel *reel, view_still *still)
{
    reel->size -= still->size;
    free(still->bytes);
    *still = (view_still){0};
}

void view_reel_free(view_reel *reel)
{
    for (size_t i = 0; i < VIEW_REEL_FRAMES; i++)
        drop(reel, &reel->stills[i]);
    ZSTD_freeCCtx(reel->compressor);
    rtr_buffer_free(&reel->scratch);
}

view_still *view_reel_find(view_reel *reel, uint64_t frame)
{
    view_still *still = &reel->stills[frame % VIEW_REEL_FRAMES];
    return still->bytes && still->frame == frame ? still : NULL;
}

static uint64_t distance(const view_reel *reel, uint64_t frame)
{
    return frame > reel->wanted ? frame - reel->wanted : reel->wanted - frame;
}

static void trim(view_reel *reel)
{
    while (reel->size > BUDGET) {
        view_still *farthest = NULL;
        for (view_still *still = reel->stills; still < reel->stills + VIEW_REEL_FRAMES; still++)
            if (still->bytes && (!farthest || distance(reel, still->frame) > distance(reel, farthest->frame)))
                farthest = still;
        if (!farthest || distance(reel, farthest->frame) <= VIEW_REEL_BEHIND)
            return;
        drop(reel, farthest);
    }
}

static bool put(view_reel *reel, view_still still, const void *bytes, rtr_error *error)
{
    if (!(still.bytes = malloc(still.size + 1)))
        return rtr_fail_memory(error);
    memcpy(still.bytes, bytes, still.size);
    view_still *place = &reel->stills[still.frame % VIEW_REEL_FRAMES];
    still.attempts = view_reel_find(reel, still.frame) ? place->attempts + 1 : 1;
    drop(reel, place);
    *place = still;
    reel->size += still.size;
    trim(reel);
    return true;
}

bool view_reel_keep_failure(view_reel *reel, uint64_t frame, const char *reason, rtr_error *error)
{
    return put(reel, (view_still){.frame = frame, .outcome = VIEW_FAILED, .size = strlen(reason)}, reason, error);
}

bool view_reel_keep(view_reel *reel, uint64_t frame, view_outcome outcome, const rtr_picture *picture, rtr_error *error)
{
    size_t row = rtr_picture_row_size(picture);
    size_t size = row * picture->height;
    uint8_t *rows = rtr_buffer_room(&reel->scratch, size + ZSTD_compressBound(size));
    if (!rows || (!reel->compressor && !(reel->compressor = ZSTD_createCCtx())))
        return rtr_fail_memory(error);
    for (uint32_t y = 0; y < picture->height; y++)
        memcpy(rows + y * row, (const uint8_t *)picture->pixels + y * picture->pitch, row);
    view_still still = {
        .frame = frame,
        .outcome = outcome,
        .shape = {NULL, picture->width, picture->height, row, picture->format},
        .size = ZSTD_compressCCtx(reel->compressor, rows + size, ZSTD_compressBound(size), rows, size, FAST_LEVEL)};
    return ZSTD_isError(still.size) ? rtr_fail_memory(error) : put(reel, still, rows + size, error);
}

/* It only crosses the loopback, so speed counts for more than size. */
static bool write_quick_png(const rtr_image *image, rtr_buffer *out, rtr_error *error)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image->width,
                     .height = image->height,
                     .format = PNG_FORMAT_RGB,
                     .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png); /* NOLINT(bugprone-branch-clone): libpng's macro */
    uint8_t *room = rtr_buffer_room(out, size);
    if (!room || !png_image_write_to_memory(&png, room, &size, 0, image->rgb, 0, NULL))
        return rtr_fail_memory(error);
    out->size += size;
    return true;
}

bool view_reel_develop(view_reel *reel, const view_still *still, rtr_buffer *out, rtr_error *error)
{
    if (still->outcome == VIEW_FAILED) {
        rtr_buffer_put(out, still->bytes, still->size);
        return rtr_buffer_check(out, error);
    }
    rtr_picture picture = still->shape;
    size_t size = picture.pitch * picture.height;
    uint8_t *pixels = rtr_buffer_room(&reel->scratch, size);
    if (!pixels || ZSTD_decompress(pixels, size, still->bytes, still->size) != size)
        return rtr_fail_memory(error);
    picture.pixels = pixels;
    rtr_image image = {0};
    bool ok = rtr_image_from_picture(&picture, &image, error) && write_quick_png(&image, out, error);
    free(image.rgb);
    return ok;
}
