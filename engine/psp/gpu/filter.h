/* Which mipmap levels and filter a pixel takes, and mixing texels. */
#ifndef RTR_ENGINE_PSP_GPU_FILTER_H
#define RTR_ENGINE_PSP_GPU_FILTER_H

#include "engine/psp/gpu/span.h"

enum { DETAIL_AUTOMATIC, DETAIL_CONSTANT, DETAIL_BY_SLOPE };

/* Rounds down. The sum fits a channel, so it does no harm that the difference wraps. */
LANES_INLINE channel_pairs mix_pairs(channel_pairs from, channel_pairs to, channel_pairs sixteenths)
{
    return ((from << 4) + (to - from) * sixteenths) >> 4;
}

/* Between two sets of 8888 pixels. */
LANES_INLINE lanes mix(lanes from, lanes to, lanes sixteenths)
{
    channel_pairs share = both_channels(sixteenths);
    return join_pairs(mix_pairs(even_channels(from), even_channels(to), share),
                      mix_pairs(odd_channels(from), odd_channels(to), share));
}

/* The GE takes a float's bits as its logarithm, so this is linear between powers of two. In sixteenths. */
LANES_INLINE lanes logarithm(float_lanes values)
{
    enum { SHIFT = FLOAT_MANTISSA_BITS - 4 };
    lanes size = (lanes)values & INT32_MAX, is_nan = size > (int32_t)FLOAT_EXPONENT;
    return (lanes_min(size & ~is_nan, lanes_of((int32_t)GE_FLOAT_HUGE)) >> SHIFT) - (int32_t)(GE_FLOAT_ONE >> SHIFT);
}

/* A NaN among the changes counts for nothing. */
LANES_INLINE float_lanes larger_change(float_lanes largest, float_lanes change)
{
    lanes size = (lanes)change & INT32_MAX;
    return (float_lanes)lanes_select((float_lanes)size > largest, size, (lanes)largest);
}

/* The mipmap level in sixteenths, for pixels with these coordinates. */
LANES_INLINE lanes detail_at(const ge_sampler *sampler, const ge_planes *planes, float_lanes s, float_lanes t,
                             float_lanes q)
{
    if (!sampler->needs_detail)
        return lanes_of(0);
    if (sampler->detail_mode == DETAIL_BY_SLOPE)
        return sampler->detail_bias + logarithm(2 * sampler->detail_slope / q);
    if (sampler->detail_mode != DETAIL_AUTOMATIC)
        return lanes_of(sampler->detail_bias);
    const float *across = planes->across, *down = planes->down;
    float_lanes largest = {0};
    largest = larger_change(largest, across[GE_S] - s * across[GE_Q]);
    largest = larger_change(largest, across[GE_T] - t * across[GE_Q]);
    largest = larger_change(largest, down[GE_S] - s * down[GE_Q]);
    largest = larger_change(largest, down[GE_T] - t * down[GE_Q]);
    return sampler->detail_bias + logarithm(largest / q);
}

typedef struct filter_choice {
    int32_t level;
    int32_t share; /* of the next level, in sixteenths */
    bool linear;
} filter_choice;

/* Four pixels that start at a multiple of four all go by the detail of their first. */
LANES_INLINE filter_choice choose_filter(const ge_sampler *sampler, int32_t detail)
{
    bool linear = detail > 0 ? sampler->linear_when_small : sampler->linear_when_large;
    detail = RTR_MIN(RTR_MAX(detail, 0), sampler->last_level * GE_SUBPIXELS);
    if (sampler->blends_levels)
        return (filter_choice){detail / GE_SUBPIXELS, detail % GE_SUBPIXELS, linear};
    return (filter_choice){(detail + GE_SUBPIXELS / 2) / GE_SUBPIXELS, 0, linear};
}

#endif
