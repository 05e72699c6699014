/* The engine's life, and what its owner must do about drawing that goes on behind it. */
#include "engine/psp/gpu/core.h"

#include <stdlib.h>

static ge_painter painter_for(ge_path path)
{
    if (path == GE_PATH_GENERAL)
        return NULL;
    ge_painter avx2 = path == GE_PATH_FASTEST ? ge_avx2_painter() : NULL;
    return avx2 ? avx2 : ge_paint_portably;
}

ge_engine *ge_create(ge_memory memory, ge_options options)
{
    ge_engine *ge = calloc(1, sizeof *ge);
    if (!ge)
        return NULL;
    ge->memory = memory;
    ge->paint = painter_for(options.path);
    ge->queue = ge_queue_create(ge->paint, options.threads);
    ge->textures = ge_texture_cache_create(&ge->memory, ge->queue);
    if (ge->queue && ge->textures)
        return ge;
    ge_destroy(ge);
    return NULL;
}

void ge_destroy(ge_engine *ge)
{
    if (!ge)
        return;
    ge_queue_destroy(ge->queue);
    ge_texture_cache_destroy(ge->textures);
    free(ge);
}

void ge_finish(ge_engine *ge, uint32_t vram_offset, uint32_t size)
{
    ge_queue_await_range(ge->queue, vram_offset, size);
}

bool ge_is_drawing(const ge_engine *ge)
{
    return !ge_queue_is_empty(ge->queue);
}

void ge_flush(ge_engine *ge)
{
    ge_queue_flush(ge->queue);
}

void ge_note_writes(ge_engine *ge)
{
    ge_texture_cache_note_writes(ge->textures);
}
