#include "engine/psp/gpu/texture_cache.h"

#include <stdlib.h>

enum {
    SET_COUNT_LOG2 = 8,
    WAY_COUNT = 16, /* one picture may be drawn with many palettes */
    MEMORY_LIMIT = 96 << 20,
    /* Credit is in texels. Painting a pixel in order takes longer than copying this many. */
    CREDIT_PER_PIXEL = 16,
    CREDIT_PER_FIGURE = 256,
    CREDIT_LIMIT = 4 << 20,
    BYTES_COMPARED_PER_CREDIT = 16,
    LARGEST_READ = 16,
    WORD_SIZE = 4,
};

/* With the palette and the bytes, this decides every texel. It has no padding. */
typedef struct layout {
    const uint8_t *texels;
    int32_t row_size, limits[2];
    uint8_t format, swizzled, index_shift, unused;
} layout;

struct ge_texture {
    layout layout;
    uint32_t palette[GE_PALETTE_SIZE];
    uint64_t last_bound, ticket;

    /* Where it lies. One that is in neither memory has no marks, and never changes. */
    bool in_vram;
    uint8_t *marks;
    uint64_t *page_times;
    uint32_t offset, last_offset, extent; /* the last two count from `offset` */
    uint32_t strip_size;

    uint64_t all_strips;
    uint64_t copied;  /* strips whose bytes are in `originals`, and decoded */
    uint64_t current; /* of those, the ones that were equal to guest memory at `checked_at` */
    uint64_t checked_at;
    size_t size; /* of the allocation, which holds these two as well */
    uint8_t *originals;
    uint32_t storage[]; /* room for a group, and then the decoded rows */
};

struct ge_texture_cache {
    const ge_memory *memory;
    ge_queue *queue;
    const ge_routines *routines;
    ge_texture *sets[1 << SET_COUNT_LOG2][WAY_COUNT];
    size_t size;
    uint64_t bind_count;
    int64_t credit;
    uint64_t time;         /* ticks when a written page is seen */
    uint64_t page_times[]; /* when each page of VRAM, and then of RAM, was last seen written */
};

enum { VRAM_PAGES = GE_VRAM_SIZE / GE_PAGE_SIZE };

static uint32_t ram_pages(const ge_memory *memory)
{
    return (memory->ram_size + GE_PAGE_SIZE - 1) / GE_PAGE_SIZE;
}

ge_texture_cache *ge_texture_cache_create(const ge_memory *memory, ge_queue *queue, const ge_routines *routines)
{
    ge_texture_cache *cache = calloc(1, sizeof *cache + (VRAM_PAGES + ram_pages(memory)) * sizeof *cache->page_times);
    if (!cache)
        return NULL;
    cache->memory = memory;
    cache->queue = queue;
    cache->routines = routines;
    cache->credit = CREDIT_LIMIT;
    return cache;
}

static void free_textures(ge_texture_cache *cache)
{
    for (size_t set = 0; set < RTR_COUNT(cache->sets); set++)
        for (size_t way = 0; way < WAY_COUNT; way++)
            free(cache->sets[set][way]);
    memset(cache->sets, 0, sizeof cache->sets);
    cache->size = 0;
}

void ge_texture_cache_destroy(ge_texture_cache *cache)
{
    if (cache)
        free_textures(cache);
    free(cache);
}

static void note_pages(ge_texture_cache *cache, uint8_t *marks, uint64_t *times, uint32_t first, uint32_t end)
{
    for (uint8_t *mark = marks + first; (mark = memchr(mark, GE_PAGE_WRITTEN, (size_t)(marks + end - mark))); mark++) {
        *mark = GE_PAGE_SEEN;
        times[mark - marks] = ++cache->time;
    }
}

void ge_texture_cache_note_writes(ge_texture_cache *cache)
{
    note_pages(cache, cache->memory->vram_marks, cache->page_times, 0, VRAM_PAGES);
    note_pages(cache, cache->memory->ram_marks, cache->page_times + VRAM_PAGES, 0, ram_pages(cache->memory));
}

void ge_texture_cache_earn(ge_texture_cache *cache, uint32_t pixels)
{
    cache->credit = RTR_MIN(cache->credit + CREDIT_PER_FIGURE + (int64_t)pixels * CREDIT_PER_PIXEL, CREDIT_LIMIT);
}

static void locate(ge_texture_cache *cache, const ge_sampler *sampler, const ge_level *level, ge_texture *texture)
{
    const ge_memory *memory = cache->memory;
    texture->last_offset = level->last_offset;
    texture->extent = level->last_offset + (sampler->format >= GE_FORMAT_DXT1 ? LARGEST_READ : WORD_SIZE);
    texture->in_vram = ge_is_in_vram(memory, level->texels);
    texture->marks = NULL;
    texture->offset = 0;
    if (texture->in_vram) {
        texture->marks = memory->vram_marks;
        texture->page_times = cache->page_times;
        texture->offset = (uint32_t)(level->texels - memory->vram);
    } else if ((uintptr_t)level->texels - (uintptr_t)memory->ram < memory->ram_size) {
        texture->marks = memory->ram_marks;
        texture->page_times = cache->page_times + VRAM_PAGES;
        texture->offset = (uint32_t)(level->texels - memory->ram);
    }
}

/* Puts an empty texture in the slot, in the old one's memory if that is of the same size. */
static bool replace(ge_texture_cache *cache, ge_texture **slot, const ge_sampler *sampler, const ge_level *level)
{
    size_t texel_count = GE_WIDEST_GROUP + (size_t)ge_decoded_pitch(level) * (size_t)(level->limits[1] + 1);
    uint32_t strip_size = ge_strip_size(sampler, level), strip_count = (uint32_t)level->limits[1] / GE_STRIP_HEIGHT + 1;
    size_t size = sizeof(ge_texture) + texel_count * sizeof(uint32_t) + (size_t)strip_size * strip_count;
    if (*slot)
        ge_queue_await(cache->queue, (*slot)->ticket);
    if (!*slot || (*slot)->size != size) {
        cache->size -= *slot ? (*slot)->size : 0;
        free(*slot);
        *slot = calloc(1, size);
        if (!*slot)
            return false;
        cache->size += size;
    }
    ge_texture *texture = *slot;
    texture->size = size;
    texture->originals = (uint8_t *)(texture->storage + texel_count);
    texture->strip_size = strip_size;
    texture->all_strips = ge_strips_between(0, level->limits[1]);
    texture->copied = texture->current = 0;
    locate(cache, sampler, level, texture);
    return true;
}

static ge_texture *find_texture(ge_texture_cache *cache, const ge_sampler *sampler, int32_t number)
{
    const ge_level *level = &sampler->levels[number];
    uint32_t palette[GE_PALETTE_SIZE];
    size_t palette_size = ge_resolve_palette(sampler, number, palette) * sizeof *palette;
    layout wanted = {.texels = level->texels,
                     .row_size = level->row_size,
                     .limits = {level->limits[0], level->limits[1]},
                     .format = (uint8_t)sampler->format,
                     .swizzled = sampler->swizzled,
                     .index_shift = palette_size ? (uint8_t)sampler->index_shift : 0};
    uint32_t place = (uint32_t)((uintptr_t)level->texels - (uintptr_t)cache->memory->ram);
    ge_texture **set = cache->sets[place / LARGEST_READ * 0x9e3779b1U >> (32 - SET_COUNT_LOG2)], **oldest = set;
    for (ge_texture **slot = set; slot < set + WAY_COUNT; slot++) {
        if (!*slot) {
            oldest = slot;
            break;
        }
        if (memcmp(&(*slot)->layout, &wanted, sizeof wanted) == 0 &&
            memcmp((*slot)->palette, palette, palette_size) == 0)
            return *slot;
        if ((*slot)->last_bound < (*oldest)->last_bound)
            oldest = slot;
    }
    if (cache->credit < 0 || !replace(cache, oldest, sampler, level))
        return NULL;
    (*oldest)->layout = wanted;
    memcpy((*oldest)->palette, palette, palette_size);
    return *oldest;
}

bool ge_texture_cache_bind(ge_texture_cache *cache, ge_sampler *sampler, ge_texture *textures[GE_LEVEL_COUNT])
{
    if (cache->size > MEMORY_LIMIT) {
        ge_queue_await_range(cache->queue, 0, GE_VRAM_SIZE);
        free_textures(cache);
    }
    for (int32_t level = 0; level <= sampler->last_level; level++) {
        textures[level] = find_texture(cache, sampler, level);
        if (!textures[level])
            return false;
        textures[level]->last_bound = ++cache->bind_count;
        sampler->levels[level].decoded = textures[level]->storage + GE_WIDEST_GROUP;
    }
    return true;
}

void ge_texture_hold(ge_texture *texture, uint64_t ticket)
{
    texture->ticket = ticket;
}

static int first_strip(uint64_t strips)
{
    return __builtin_ctzll(strips);
}

/* In the texture's memory, from the first strip to the last. A texel beyond that memory is read from its end. */
static ge_range bytes_of(const ge_texture *texture, int first, int last)
{
    uint32_t pitch = (uint32_t)texture->layout.row_size * GE_STRIP_HEIGHT;
    return (ge_range){texture->offset + RTR_MIN((uint32_t)first * pitch, texture->last_offset),
                      texture->offset + RTR_MIN((uint32_t)last * pitch + texture->strip_size, texture->extent)};
}

/* Takes the first run of neighbours out of the strips, and gives its bytes. */
static ge_range take_run(const ge_texture *texture, uint64_t *strips)
{
    uint64_t rest = *strips & (*strips + (1ULL << first_strip(*strips))), run = *strips & ~rest;
    *strips = rest;
    return bytes_of(texture, first_strip(run), 63 - __builtin_clzll(run));
}

bool ge_texture_reads_vram(const ge_texture *texture, uint64_t strips, ge_range range)
{
    if (!texture->in_vram)
        return false;
    if (range.end > GE_VRAM_SIZE)
        return true;
    for (strips &= texture->all_strips; strips;)
        if (ge_ranges_overlap(take_run(texture, &strips), range))
            return true;
    return false;
}

static bool was_written(const ge_texture *texture, int strip)
{
    ge_range bytes = bytes_of(texture, strip, strip);
    for (uint32_t page = bytes.start / GE_PAGE_SIZE; page * GE_PAGE_SIZE < bytes.end; page++)
        if (texture->page_times[page] > texture->checked_at)
            return true;
    return false;
}

/* Afterwards, `current` is true of these strips. */
static void check_marks(ge_texture_cache *cache, ge_texture *texture, uint64_t strips)
{
    while (strips) {
        ge_range bytes = take_run(texture, &strips);
        note_pages(cache, texture->marks, texture->page_times, bytes.start / GE_PAGE_SIZE,
                   (bytes.end - 1) / GE_PAGE_SIZE + 1);
    }
    if (texture->checked_at == cache->time)
        return;
    for (uint64_t left = texture->current; left; left &= left - 1)
        if (was_written(texture, first_strip(left)))
            texture->current &= ~(1ULL << first_strip(left));
    texture->checked_at = cache->time;
}

/* A page holds other things too, so a write to it may have left the strip as it was. */
static void refresh_strip(ge_texture_cache *cache, ge_texture *texture, const ge_sampler *sampler, int32_t level,
                          int strip)
{
    ge_range bytes = bytes_of(texture, strip, strip);
    uint32_t size = bytes.end - bytes.start;
    const uint8_t *now = texture->layout.texels + (bytes.start - texture->offset);
    uint8_t *before = texture->originals + (size_t)strip * texture->strip_size;
    if (texture->in_vram)
        ge_queue_await_range(cache->queue, bytes.start, size);
    cache->credit -= size / BYTES_COMPARED_PER_CREDIT;
    if (texture->copied >> strip & 1 && memcmp(before, now, size) == 0)
        return;
    ge_queue_await(cache->queue, texture->ticket);
    memcpy(before, now, size);
    ge_decode_strip(cache->routines, sampler, level, texture->palette, strip, texture->storage + GE_WIDEST_GROUP);
    texture->copied |= 1ULL << strip;
    cache->credit -= (texture->layout.limits[0] + 1) * GE_STRIP_HEIGHT;
}

bool ge_texture_refresh(ge_texture_cache *cache, ge_texture *texture, const ge_sampler *sampler, int32_t level,
                        uint64_t strips)
{
    strips &= texture->all_strips;
    if (texture->marks)
        check_marks(cache, texture, strips);
    uint64_t doubtful = strips & ~texture->current;
    if (doubtful && cache->credit < 0)
        return false;
    for (; doubtful; doubtful &= doubtful - 1)
        refresh_strip(cache, texture, sampler, level, first_strip(doubtful));
    texture->current |= strips;
    return true;
}
