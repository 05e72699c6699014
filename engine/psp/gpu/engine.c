/* The engine's life, and what its owner must do about drawing that goes on behind it. */
#include "engine/psp/gpu/core.h"

#include <stdlib.h>

ge_engine *ge_create(ge_memory memory, ge_options options)
{
    ge_engine *ge = calloc(1, sizeof *ge);
    if (!ge)
        return NULL;
    ge->memory = memory;
    ge->paints_in_order = options.path == GE_PATH_GENERAL;
    const ge_routines *routines = options.path == GE_PATH_FASTEST ? ge_fastest_routines() : &ge_portable_routines;
    ge->queue = ge_queue_create(routines->paint, options.threads);
    ge->textures = ge_texture_cache_create(&ge->memory, ge->queue, routines);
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

void ge_scan_out(const uint8_t *row, uint32_t format, size_t count, uint32_t *pixels)
{
    ge_fastest_routines()->scan_out(row, format, count, pixels);
}
