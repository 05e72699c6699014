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

/* The mipmap level in sixteenths, for a pixel with these coordinates. */
LANES_INLINE int32_t detail_at(const ge_sampler *sampler, const ge_planes *planes, float s, float t, float q)
{
    if (sampler->detail_mode == DETAIL_BY_SLOPE)
        return sampler->detail_bias + ge_log2(2 * sampler->detail_slope / q);
    if (sampler->detail_mode != DETAIL_AUTOMATIC)
        return sampler->detail_bias;
    const float *across = planes->across, *down = planes->down;
    float changes[] = {across[GE_S] - s * across[GE_Q], across[GE_T] - t * across[GE_Q], down[GE_S] - s * down[GE_Q],
                       down[GE_T] - t * down[GE_Q]};
    float largest = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < RTR_COUNT(changes); i++)
        largest = RTR_MAX(fabsf(changes[i]), largest);
    return sampler->detail_bias + ge_log2(largest / q);
}

typedef struct filter_choice {
    int32_t level;
    int32_t share; /* of the next level, in sixteenths */
    bool linear;
} filter_choice;

/* Four pixels that start at a multiple of four share the choice of their first. */
LANES_INLINE filter_choice choose_filter(const ge_sampler *sampler, const ge_planes *planes, float s, float t, float q)
{
    int32_t detail = sampler->needs_detail ? detail_at(sampler, planes, s, t, q) : 0;
    bool linear = detail > 0 ? sampler->linear_when_small : sampler->linear_when_large;
    detail = RTR_MIN(RTR_MAX(detail, 0), sampler->last_level * GE_SUBPIXELS);
    if (sampler->blends_levels)
        return (filter_choice){detail / GE_SUBPIXELS, detail % GE_SUBPIXELS, linear};
    return (filter_choice){(detail + GE_SUBPIXELS / 2) / GE_SUBPIXELS, 0, linear};
}

#endif
