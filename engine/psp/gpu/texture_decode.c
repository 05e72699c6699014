/* Strips of a texture into 8888, for the cache. */
#include "engine/psp/gpu/sample.h"
#include "engine/psp/gpu/texture_cache.h"

enum { BLOCK_WIDTH = 16, BLOCK_SIZE = BLOCK_WIDTH * GE_STRIP_HEIGHT, LONGEST_ROW = 2048, DXT_SIDE = 4 };

size_t ge_resolve_palette(const ge_sampler *sampler, int32_t level, uint32_t palette[GE_PALETTE_SIZE])
{
    if (sampler->format < GE_FORMAT_INDEX_4 || sampler->format > GE_FORMAT_INDEX_32)
        return 0;
    uint32_t count = sampler->format == GE_FORMAT_INDEX_4 ? 16 : GE_PALETTE_SIZE;
    bool is_as_loaded = sampler->clut_format == GE_FORMAT_8888 && sampler->index_mask == GE_PALETTE_SIZE - 1 &&
                        !sampler->index_base && !sampler->palette_per_level;
    if (is_as_loaded) {
        memcpy(palette, sampler->clut, count * sizeof *palette);
        return count;
    }
    for (uint32_t index = 0; index < count; index += LANE_COUNT)
        lanes_store((uint8_t *)(palette + index), 4, look_up(sampler, level, (word_lanes)LANE_NUMBERS + index));
    return count;
}

/* In whole blocks. */
static uint32_t bytes_across(const ge_sampler *sampler, const ge_level *level)
{
    uint32_t bits = (uint32_t)(level->limits[0] + 1) << sampler->texel_bits_log2;
    return (bits + 8 * BLOCK_WIDTH - 1) / (8 * BLOCK_WIDTH) * BLOCK_WIDTH;
}

uint32_t ge_strip_size(const ge_sampler *sampler, const ge_level *level)
{
    uint32_t across = bytes_across(sampler, level), row_size = (uint32_t)level->row_size;
    uint32_t last_row = (uint32_t)RTR_MIN(level->limits[1], GE_STRIP_HEIGHT - 1);
    if (sampler->format >= GE_FORMAT_DXT1)
        return last_row / DXT_SIDE * DXT_SIDE * row_size + across * DXT_SIDE;
    return sampler->swizzled ? across * GE_STRIP_HEIGHT : last_row * row_size + across;
}

LANES_INLINE void look_up_row(const uint8_t *row, size_t index_size, uint32_t shift, const uint32_t *palette,
                              int32_t width, uint32_t *texels)
{
#pragma GCC unroll 4
    for (int32_t x = 0; x < width; x++) {
        uint32_t index = 0;
        memcpy(&index, row + (size_t)x * index_size, index_size);
        texels[x] = palette[index >> shift & (GE_PALETTE_SIZE - 1)];
    }
}

/* It may write a few texels more, for which each decoded row has room. */
static void decode_row(const ge_routines *routines, const ge_sampler *sampler, const uint32_t *palette,
                       const uint8_t *row, int32_t width, uint32_t *texels)
{
    uint32_t shift = sampler->index_shift;
    switch (sampler->format) {
    case GE_FORMAT_INDEX_4:
        for (int32_t x = 0; x < width; x += 2) {
            uint32_t both = row[x / 2];
            texels[x] = palette[(both & 15) >> shift];
            texels[x + 1] = palette[both >> 4 >> shift];
        }
        break;
    case GE_FORMAT_INDEX_8:
        look_up_row(row, 1, shift, palette, width, texels);
        break;
    case GE_FORMAT_INDEX_16:
        look_up_row(row, 2, shift, palette, width, texels);
        break;
    case GE_FORMAT_INDEX_32:
        look_up_row(row, 4, shift, palette, width, texels);
        break;
    default:
        routines->widen(row, sampler->format, (size_t)width, texels);
        break;
    }
}

static void fetch_row(const ge_sampler *sampler, int32_t number, int32_t y, uint32_t *texels)
{
    int32_t limit = sampler->levels[number].limits[0];
    for (int32_t x = 0; x <= limit; x += LANE_COUNT)
        lanes_store((uint8_t *)(texels + x), 4, fetch(sampler, number, (LANE_NUMBERS + x) & limit, lanes_of(y)));
}

static const uint8_t *unswizzle_row(const uint8_t *first_block, uint32_t size, uint8_t row[LONGEST_ROW])
{
    for (uint32_t block = 0; block < size / BLOCK_WIDTH; block++)
        memcpy(row + block * BLOCK_WIDTH, first_block + block * BLOCK_SIZE, BLOCK_WIDTH);
    return row;
}

void ge_decode_strip(const ge_routines *routines, const ge_sampler *sampler, int32_t level, const uint32_t *palette,
                     int32_t strip, uint32_t *decoded)
{
    const ge_level *source = &sampler->levels[level];
    int32_t top = strip * GE_STRIP_HEIGHT, width = source->limits[0] + 1;
    uint32_t start = (uint32_t)(top * source->row_size), across = bytes_across(sampler, source);
    bool is_plain = sampler->format < GE_FORMAT_DXT1 && start + ge_strip_size(sampler, source) <= source->last_offset;
    for (int32_t row = 0; row < GE_STRIP_HEIGHT && top + row <= source->limits[1]; row++) {
        uint32_t *texels = decoded + (top + row) * ge_decoded_pitch(source);
        uint8_t straight[LONGEST_ROW];
        if (!is_plain)
            fetch_row(sampler, level, top + row, texels);
        else if (sampler->swizzled)
            decode_row(routines, sampler, palette,
                       unswizzle_row(source->texels + start + row * BLOCK_WIDTH, across, straight), width, texels);
        else
            decode_row(routines, sampler, palette, source->texels + start + row * source->row_size, width, texels);
        texels[width] = texels[0];
    }
}
