/* Texture sampling for four pixels: addressing, palettes, filtering and mipmaps. Inlined into fragment.c. */
#ifndef RTR_ENGINE_PSP_GPU_SAMPLE_H
#define RTR_ENGINE_PSP_GPU_SAMPLE_H

#include "engine/psp/gpu/lanes.h"

enum { DETAIL_AUTOMATIC, DETAIL_CONSTANT, DETAIL_BY_SLOPE };

LANES_INLINE int32_t load_word(const uint8_t *bytes)
{
    int32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

LANES_INLINE lanes gather(const uint8_t *bytes, lanes offsets)
{
    return (lanes){load_word(bytes + offsets[0]), load_word(bytes + offsets[1]), load_word(bytes + offsets[2]),
                   load_word(bytes + offsets[3])};
}

/* Swizzled textures are stored in blocks of 8 rows of 16 bytes. */
LANES_INLINE lanes column_offsets(const ge_sampler *sampler, lanes x)
{
    lanes bytes = x << sampler->texel_bits_log2 >> 3;
    return sampler->swizzled ? (bytes & 15) + ((bytes & ~15) << 3) : bytes;
}

LANES_INLINE lanes row_offsets(const ge_sampler *sampler, const ge_level *level, lanes y)
{
    return sampler->swizzled ? ((y & 7) << 4) + (y & ~7) * level->row_size : y * level->row_size;
}

LANES_INLINE lanes look_up(const ge_engine *ge, int32_t level, lanes indices)
{
    const ge_sampler *sampler = &ge->shader.sampler;
    word_lanes entries = (((word_lanes)indices >> sampler->index_shift & sampler->index_mask) | sampler->index_base) +
                         (uint32_t)level * sampler->palette_per_level;
    if (sampler->clut_format == GE_FORMAT_8888)
        return gather(ge->clut, (lanes)(entries << 2 & (GE_CLUT_SIZE - 1)));
    word_lanes pairs = (word_lanes)gather(ge->clut, (lanes)(entries << 1 & (GE_CLUT_SIZE - 4)));
    return lanes_widen_opaque(lanes_select((entries & 1) != 0, (lanes)(pairs >> 16), (lanes)pairs),
                              sampler->clut_format);
}

/* As 8888. The coordinates are within the level's limits. */
LANES_INLINE lanes fetch(const ge_engine *ge, int32_t number, lanes x, lanes y)
{
    const ge_sampler *sampler = &ge->shader.sampler;
    const ge_level *level = &sampler->levels[number];
    if (sampler->format >= GE_FORMAT_DXT1) {
        lanes texels = {0};
        for (int i = 0; i < LANE_COUNT; i++)
            texels[i] = (int32_t)ge_dxt_texel(level, sampler->format, x[i], y[i]);
        return texels;
    }
    /* Whole aligned words are read, so that the last texel of a memory is no special case. */
    lanes offsets = column_offsets(sampler, x) + row_offsets(sampler, level, y);
    lanes words = gather(level->texels, lanes_min(offsets & ~3, lanes_of((int32_t)level->last_offset)));
    if (sampler->format == GE_FORMAT_8888)
        return words;
    if (sampler->format != GE_FORMAT_INDEX_32)
        words = words >> (x << sampler->texel_bits_log2 & 31) & ((1 << (1 << sampler->texel_bits_log2)) - 1);
    return sampler->format < GE_FORMAT_8888 ? lanes_widen_opaque(words, sampler->format) : look_up(ge, number, words);
}

/* Between two sets of 8888 pixels, in sixteenths, rounding down. */
LANES_INLINE lanes mix(lanes from, lanes to, lanes sixteenths)
{
    channel_pairs share = (channel_pairs)(sixteenths | sixteenths << 16), rest = GE_SUBPIXELS - share;
    channel_pairs a = (channel_pairs)from, b = (channel_pairs)to;
    channel_pairs even = ((a & 0xff) * rest + (b & 0xff) * share) >> 4;
    channel_pairs odd = ((a >> 8) * rest + (b >> 8) * share) >> 4;
    return (lanes)(even | odd << 8);
}

LANES_INLINE lanes wrap(const ge_sampler *sampler, const ge_level *level, int axis, lanes texels)
{
    return sampler->clamps[axis] ? lanes_clamp(texels, level->limits[axis]) : texels & level->limits[axis];
}

LANES_INLINE lanes sample_level(const ge_engine *ge, int32_t number, bool linear, float_lanes s, float_lanes t)
{
    const ge_sampler *sampler = &ge->shader.sampler;
    const ge_level *level = &sampler->levels[number];
    int32_t centering = linear ? GE_SUBPIXELS / 2 : 0;
    lanes u = lanes_floor(s * level->scales[0]) - centering, v = lanes_floor(t * level->scales[1]) - centering;
    lanes left = wrap(sampler, level, 0, u >> 4), top = wrap(sampler, level, 1, v >> 4);
    lanes nearest = fetch(ge, number, left, top);
    if (!linear || !lanes_any((u | v) & 15))
        return nearest;
    lanes right = wrap(sampler, level, 0, (u >> 4) + 1), bottom = wrap(sampler, level, 1, (v >> 4) + 1);
    return mix(mix(nearest, fetch(ge, number, right, top), u & 15),
               mix(fetch(ge, number, left, bottom), fetch(ge, number, right, bottom), u & 15), v & 15);
}

/* The mipmap level in sixteenths, for a pixel of the span with these coordinates. */
LANES_INLINE int32_t detail_at(const ge_engine *ge, const ge_span *span, float s, float t, float q)
{
    uint32_t word = ge->registers[GE_TEXTURE_LEVEL], mode = ge_field(word, 0, 2);
    int32_t bias = (int32_t)(ge_field(word, 16, 8) ^ 0x80) - 0x80;
    if (mode == DETAIL_BY_SLOPE)
        return bias + ge_log2(2 * ge_register_float(ge, GE_TEXTURE_SLOPE) / q);
    if (mode != DETAIL_AUTOMATIC)
        return bias;
    float changes[] = {span->across[GE_S] - s * span->across[GE_Q], span->across[GE_T] - t * span->across[GE_Q],
                       span->down[GE_S] - s * span->down[GE_Q], span->down[GE_T] - t * span->down[GE_Q]};
    float largest = 0;
    for (size_t i = 0; i < RTR_COUNT(changes); i++)
        largest = RTR_MAX(fabsf(changes[i]), largest);
    return bias + ge_log2(largest / q);
}

LANES_INLINE lanes sample(const ge_engine *ge, const ge_span *span, float_lanes s, float_lanes t, float_lanes q)
{
    const ge_sampler *sampler = &ge->shader.sampler;
    s /= q;
    t /= q;
    int32_t detail = sampler->needs_detail ? detail_at(ge, span, s[0], t[0], q[0]) : 0;
    bool linear = detail > 0 ? sampler->linear_when_small : sampler->linear_when_large;
    detail = RTR_MIN(RTR_MAX(detail, 0), sampler->last_level * GE_SUBPIXELS);
    int32_t level = (sampler->blends_levels ? detail : detail + GE_SUBPIXELS / 2) / GE_SUBPIXELS;
    int32_t share = sampler->blends_levels ? detail % GE_SUBPIXELS : 0;
    lanes texels = {0};
    for (int32_t pass = 0; pass <= (share != 0); pass++) {
        lanes sampled = sample_level(ge, level + pass, linear, s, t);
        texels = pass ? mix(texels, sampled, lanes_of(share)) : sampled;
    }
    return texels;
}

#endif
