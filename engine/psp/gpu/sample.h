/* Texture sampling from guest memory, four pixels at a time: addressing, palettes and filtering. */
#ifndef RTR_ENGINE_PSP_GPU_SAMPLE_H
#define RTR_ENGINE_PSP_GPU_SAMPLE_H

#include "engine/psp/gpu/filter.h"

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

/* The indices are already shifted. */
LANES_INLINE lanes look_up(const ge_sampler *sampler, int32_t level, word_lanes indices)
{
    word_lanes entries =
        ((indices & sampler->index_mask) | sampler->index_base) + (uint32_t)level * sampler->palette_per_level;
    if (sampler->clut_format == GE_FORMAT_8888)
        return gather(sampler->clut, (lanes)(entries << 2 & (GE_CLUT_SIZE - 1)));
    word_lanes pairs = (word_lanes)gather(sampler->clut, (lanes)(entries << 1 & (GE_CLUT_SIZE - 4)));
    return lanes_widen_opaque(lanes_select((entries & 1) != 0, (lanes)(pairs >> 16), (lanes)pairs),
                              sampler->clut_format);
}

/* As 8888. The coordinates are within the level's limits. */
LANES_INLINE lanes fetch(const ge_sampler *sampler, int32_t number, lanes x, lanes y)
{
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
    if (sampler->format < GE_FORMAT_8888)
        return lanes_widen_opaque(words, sampler->format);
    return look_up(sampler, number, (word_lanes)words >> sampler->index_shift);
}

LANES_INLINE lanes wrap(const ge_sampler *sampler, const ge_level *level, int axis, lanes texels)
{
    return sampler->clamps[axis] ? lanes_clamp(texels, level->limits[axis]) : texels & level->limits[axis];
}

LANES_INLINE lanes sample_level(const ge_sampler *sampler, int32_t number, bool linear, float_lanes s, float_lanes t)
{
    const ge_level *level = &sampler->levels[number];
    int32_t centering = linear ? GE_SUBPIXELS / 2 : 0;
    lanes u = lanes_floor(s * level->scales[0]) - centering, v = lanes_floor(t * level->scales[1]) - centering;
    lanes left = wrap(sampler, level, 0, u >> 4), top = wrap(sampler, level, 1, v >> 4);
    lanes nearest = fetch(sampler, number, left, top);
    if (!linear || !lanes_any((u | v) & 15))
        return nearest;
    lanes right = wrap(sampler, level, 0, (u >> 4) + 1), bottom = wrap(sampler, level, 1, (v >> 4) + 1);
    return mix(mix(nearest, fetch(sampler, number, right, top), u & 15),
               mix(fetch(sampler, number, left, bottom), fetch(sampler, number, right, bottom), u & 15), v & 15);
}

LANES_INLINE lanes sample(const ge_sampler *sampler, const ge_span *span, float_lanes steps)
{
    float_lanes q = interpolate(span, GE_Q, steps);
    float_lanes s = interpolate(span, GE_S, steps) / q, t = interpolate(span, GE_T, steps) / q;
    filter_choice choice = choose_filter(sampler, detail_at(sampler, span->planes, s, t, q)[0]);
    lanes texels = {0};
    for (int32_t pass = 0; pass <= (choice.share != 0); pass++) {
        lanes sampled = sample_level(sampler, choice.level + pass, choice.linear, s, t);
        texels = pass ? mix(texels, sampled, lanes_of(choice.share)) : sampled;
    }
    return texels;
}

#endif
