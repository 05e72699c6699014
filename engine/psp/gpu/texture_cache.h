/* Copies of textures as plain 8888. They are quick to sample, and the guest may change the originals while figures that
 * use them are still queued. A copy is made and checked a strip of eight rows at a time, and only when it is needed. */
#ifndef RTR_ENGINE_PSP_GPU_TEXTURE_CACHE_H
#define RTR_ENGINE_PSP_GPU_TEXTURE_CACHE_H

#include "engine/psp/gpu/queue.h"

enum { GE_STRIP_HEIGHT = 8, GE_PALETTE_SIZE = 256 };

/* A set of strips has a bit for each. */
#define GE_ALL_STRIPS UINT64_MAX

static inline uint64_t ge_strips_between(int32_t first_row, int32_t last_row)
{
    return GE_ALL_STRIPS << first_row / GE_STRIP_HEIGHT & GE_ALL_STRIPS >> (63 - last_row / GE_STRIP_HEIGHT);
}

typedef struct ge_texture_cache ge_texture_cache;
typedef struct ge_texture ge_texture;

/* It borrows all three. NULL when memory runs out. */
ge_texture_cache *ge_texture_cache_create(const ge_memory *memory, ge_queue *queue, const ge_routines *routines);
void ge_texture_cache_destroy(ge_texture_cache *cache);
void ge_texture_cache_note_writes(ge_texture_cache *cache);
/* Drawing pays for copying, so that a texture which changes faster than it is used cannot slow the engine much. */
void ge_texture_cache_earn(ge_texture_cache *cache, uint32_t pixels);

/* Finds or makes room for each level, and points the sampler at it. That lasts until the next call. False when memory
 * runs out. */
bool ge_texture_cache_bind(ge_texture_cache *cache, ge_sampler *sampler, ge_texture *textures[GE_LEVEL_COUNT]);
/* Makes these strips equal to guest memory. False if that cannot be paid for now. */
bool ge_texture_refresh(ge_texture_cache *cache, ge_texture *texture, const ge_sampler *sampler, int32_t level,
                        uint64_t strips);
/* Keeps the copy as it is until the queue has painted this ticket. */
void ge_texture_hold(ge_texture *texture, uint64_t ticket);
/* The range may wrap around the end of VRAM. */
bool ge_texture_reads_vram(const ge_texture *texture, uint64_t strips, ge_range range);

/* texture_decode.c */

/* The colour of each shifted index. Gives how many there are: none if the format has no palette. */
size_t ge_resolve_palette(const ge_sampler *sampler, int32_t level, uint32_t palette[GE_PALETTE_SIZE]);
/* How many bytes a strip reaches over. Each starts GE_STRIP_HEIGHT rows after the one before. */
uint32_t ge_strip_size(const ge_sampler *sampler, const ge_level *level);
/* Writes the strip's rows of `decoded`, which is laid out as ge_level describes. */
void ge_decode_strip(const ge_routines *routines, const ge_sampler *sampler, int32_t level, const uint32_t *palette,
                     int32_t strip, uint32_t *decoded);

#endif
