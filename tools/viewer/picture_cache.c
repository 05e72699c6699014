#include "tools/viewer/picture_cache.h"

#include <stdlib.h>
#include <string.h>

enum { BUDGET = 192 << 20, FAST_LEVEL = -1 };

static void drop(view_picture_cache *cache, view_cached_picture *kept)
{
    cache->size -= kept->size;
    free(kept->bytes);
    *kept = (view_cached_picture){0};
}

void view_cache_free(view_picture_cache *cache)
{
    for (size_t i = 0; i < VIEW_CACHE_FRAMES; i++)
        drop(cache, &cache->pictures[i]);
    ZSTD_freeCCtx(cache->compressor);
    rtr_buffer_free(&cache->scratch);
}

view_cached_picture *view_cache_find(view_picture_cache *cache, uint64_t frame)
{
    view_cached_picture *kept = &cache->pictures[frame % VIEW_CACHE_FRAMES];
    return kept->bytes && kept->frame == frame ? kept : NULL;
}

static uint64_t distance(const view_picture_cache *cache, uint64_t frame)
{
    return frame > cache->wanted ? frame - cache->wanted : cache->wanted - frame;
}

static void trim(view_picture_cache *cache)
{
    while (cache->size > BUDGET) {
        view_cached_picture *farthest = NULL;
        for (view_cached_picture *kept = cache->pictures; kept < cache->pictures + VIEW_CACHE_FRAMES; kept++)
            if (kept->bytes && (!farthest || distance(cache, kept->frame) > distance(cache, farthest->frame)))
                farthest = kept;
        if (!farthest || distance(cache, farthest->frame) <= VIEW_CACHE_BEHIND)
            return;
        drop(cache, farthest);
    }
}

static bool put(view_picture_cache *cache, view_cached_picture kept, const void *bytes, rtr_error *error)
{
    if (!(kept.bytes = malloc(kept.size + 1)))
        return rtr_fail_memory(error);
    memcpy(kept.bytes, bytes, kept.size);
    view_cached_picture *place = &cache->pictures[kept.frame % VIEW_CACHE_FRAMES];
    kept.attempts = view_cache_find(cache, kept.frame) ? place->attempts + 1 : 1;
    drop(cache, place);
    *place = kept;
    cache->size += kept.size;
    trim(cache);
    return true;
}

bool view_cache_keep_failure(view_picture_cache *cache, uint64_t frame, view_outcome outcome, const char *reason,
                             rtr_error *error)
{
    return put(cache, (view_cached_picture){.frame = frame, .outcome = outcome, .size = strlen(reason)}, reason, error);
}

bool view_cache_keep(view_picture_cache *cache, uint64_t frame, view_outcome outcome, const rtr_picture *picture,
                     rtr_error *error)
{
    size_t row = rtr_picture_row_size(picture);
    size_t size = row * picture->height;
    uint8_t *rows = rtr_buffer_room(&cache->scratch, size + ZSTD_compressBound(size));
    if (!rows || (!cache->compressor && !(cache->compressor = ZSTD_createCCtx())))
        return rtr_fail_memory(error);
    for (uint32_t y = 0; y < picture->height; y++)
        memcpy(rows + y * row, (const uint8_t *)picture->pixels + y * picture->pitch, row);
    view_cached_picture kept = {
        .frame = frame,
        .outcome = outcome,
        .shape = {NULL, picture->width, picture->height, row, picture->format},
        .size = ZSTD_compressCCtx(cache->compressor, rows + size, ZSTD_compressBound(size), rows, size, FAST_LEVEL)};
    return ZSTD_isError(kept.size) ? rtr_fail_memory(error) : put(cache, kept, rows + size, error);
}

bool view_cache_write_png(view_picture_cache *cache, const view_cached_picture *kept, rtr_buffer *out, rtr_error *error)
{
    if (kept->outcome >= VIEW_BLANK) {
        rtr_buffer_put(out, kept->bytes, kept->size);
        return rtr_buffer_check(out, error);
    }
    rtr_picture picture = kept->shape;
    size_t size = picture.pitch * picture.height;
    uint8_t *pixels = rtr_buffer_room(&cache->scratch, size);
    if (!pixels || ZSTD_decompress(pixels, size, kept->bytes, kept->size) != size)
        return rtr_fail_memory(error);
    picture.pixels = pixels;
    /* It only crosses the loopback, so speed counts for more than size. */
    return rtr_picture_to_png(&picture, true, out, error);
}
