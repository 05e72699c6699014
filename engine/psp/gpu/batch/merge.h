/* The stages that put a batch into the buffers. Groups of a line may share bytes, so each is loaded and stored in turn.
 */
#ifndef RTR_ENGINE_PSP_GPU_BATCH_MERGE_H
#define RTR_ENGINE_PSP_GPU_BATCH_MERGE_H

#include "engine/psp/gpu/batch/batch.h"

LANES_FUNCTION void merge_in_any_state(const batch *work)
{
    const ge_shader *shader = work->shader;
    for (size_t i = 0; i < work->count; i++) {
        depth_lanes depth = test_depth(shader, work->places[i], work->depths[i]);
        merge_group(shader, work->places[i], work->alive[i], depth, lanes_split(work->colors[i]),
                    dither_of_row(shader, work->span_of[i]->y));
    }
}

LANES_FUNCTION void store_depths(const batch *work)
{
    for (size_t i = 0; i < work->count; i++) {
        uint8_t *bytes = work->places[i].depth;
        lanes_store(bytes, GE_DEPTH_SIZE,
                    lanes_select(work->alive[i], work->depths[i], lanes_load(bytes, GE_DEPTH_SIZE)));
    }
}

/* The source's alpha, its complement and a fixed colour are all `(alpha & alpha_mask) ^ constant`. */
typedef struct simple_factor {
    channel_pairs alpha_mask, even, odd;
} simple_factor;

LANES_INLINE bool is_simple_factor(uint32_t kind)
{
    return kind == GE_FACTOR_SOURCE_ALPHA || kind == GE_FACTOR_SOURCE_ALPHA + 1 || kind >= GE_FACTOR_FIXED;
}

LANES_INLINE simple_factor simple_factor_of(const ge_shader *shader, unsigned side)
{
    uint32_t kind = shader->blend_factors[side];
    bool is_fixed = kind >= GE_FACTOR_FIXED;
    lanes constant = lanes_of(is_fixed ? (int32_t)shader->blend_fixed[side] : -(int32_t)(kind % 2));
    return (simple_factor){(channel_pairs)lanes_of(is_fixed ? 0 : -1), even_channels(constant), odd_channels(constant)};
}

/* As weigh, in 16 bits. */
LANES_INLINE channel_pairs weigh_pairs(channel_pairs channels, channel_pairs factors)
{
    return (channels * factors + ((channels + factors) >> 1)) >> 8;
}

typedef enum blend_kind {
    BLEND_NONE,
    BLEND_OVER, /* by the source's alpha and its complement, without dither */
    BLEND_SUM,  /* by any simple factors, or by none, with dither or without */
} blend_kind;

LANES_INLINE lanes blend_over(lanes source, lanes old)
{
    channel_pairs alpha = both_channels((lanes)((word_lanes)source >> 24)), rest = alpha ^ GE_CHANNEL_MAX;
    return join_pairs(weigh_pairs(even_channels(source), alpha) + weigh_pairs(even_channels(old), rest),
                      weigh_pairs(odd_channels(source), alpha) + weigh_pairs(odd_channels(old), rest));
}

LANES_INLINE lanes blend_sum(const simple_factor *factors, lanes source, lanes old, channel_pairs dither)
{
    channel_pairs even = even_channels(source), odd = odd_channels(source);
    if (factors) {
        channel_pairs alpha = both_channels((lanes)((word_lanes)source >> 24));
        channel_pairs own = alpha & factors[0].alpha_mask, other = alpha & factors[1].alpha_mask;
        even = weigh_pairs(even, own ^ factors[0].even) + weigh_pairs(even_channels(old), other ^ factors[1].even);
        odd = weigh_pairs(odd, own ^ factors[0].odd) + weigh_pairs(odd_channels(old), other ^ factors[1].odd);
    }
    lanes pixels = join_pairs(pairs_saturate(even + dither), pairs_saturate(odd + dither));
    return lanes_select(lanes_of(ALPHA_BITS), source, pixels);
}

/* Blending never comes with a clear, so the alpha that it gives is never stored. */
LANES_INLINE void merge_as(const batch *work, blend_kind kind, uint32_t format)
{
    const ge_shader *shader = work->shader;
    uint32_t pixel_size = format == GE_FORMAT_8888 ? 4 : 2;
    lanes writable = lanes_of(~(int32_t)shader->kept);
    simple_factor factors[] = {simple_factor_of(shader, 0), simple_factor_of(shader, 1)};
    bool blends = shader->blends;
    channel_pairs dithers[4];
    for (int32_t y = 0; kind == BLEND_SUM && y < 4; y++)
        dithers[y] = both_channels(dither_of_row(shader, y) & UINT16_MAX);
    for (size_t i = 0, count = work->count; i < count; i++) {
        uint8_t *bytes = work->places[i].frame;
        lanes pixels = work->colors[i], alive = work->alive[i];
        if (kind == BLEND_OVER && !lanes_any(pixels & alive & ALPHA_BITS))
            continue;
        lanes stored = lanes_load(bytes, pixel_size);
        if (kind == BLEND_OVER && lanes_any(~pixels & alive & ALPHA_BITS))
            pixels = blend_over(pixels, lanes_widen(stored, format));
        if (kind == BLEND_SUM && blends)
            pixels = blend_sum(factors, pixels, lanes_widen(stored, format), dithers[work->span_of[i]->y & 3]);
        else if (kind == BLEND_SUM)
            pixels = blend_sum(NULL, pixels, stored, dithers[work->span_of[i]->y & 3]);
        lanes_store(bytes, pixel_size, lanes_select(alive & writable, lanes_narrow(pixels, format), stored));
    }
}

LANES_INLINE void merge_in_format(const batch *work, blend_kind kind)
{
    switch (work->shader->format) {
    case GE_FORMAT_565:
        merge_as(work, kind, GE_FORMAT_565);
        break;
    case GE_FORMAT_5551:
        merge_as(work, kind, GE_FORMAT_5551);
        break;
    case GE_FORMAT_4444:
        merge_as(work, kind, GE_FORMAT_4444);
        break;
    default:
        merge_as(work, kind, GE_FORMAT_8888);
        break;
    }
}

LANES_FUNCTION void merge_batch(const batch *work)
{
    const ge_shader *shader = work->shader;
    const uint32_t *factors = shader->blend_factors;
    bool is_sum =
        shader->blend_operation == GE_BLEND_ADD && is_simple_factor(factors[0]) && is_simple_factor(factors[1]);
    if (shader->uses_stencil || shader->uses_logic || (shader->blends && !is_sum)) {
        merge_in_any_state(work);
        return;
    }
    if (shader->writes_depth)
        store_depths(work);
    bool dithers = shader->features & GE_FEATURE_DITHER;
    if (!dithers && !shader->blends)
        merge_in_format(work, BLEND_NONE);
    else if (!dithers && factors[0] == GE_FACTOR_SOURCE_ALPHA && factors[1] == GE_FACTOR_SOURCE_ALPHA + 1)
        merge_in_format(work, BLEND_OVER);
    else
        merge_in_format(work, BLEND_SUM);
}

#endif
