/* The stage that samples the decoded texture. */
#ifndef RTR_ENGINE_PSP_GPU_BATCH_TEXELS_H
#define RTR_ENGINE_PSP_GPU_BATCH_TEXELS_H

#include "engine/psp/gpu/batch/batch.h"

/* One axis of a level, in sixteenths of a texel. Clamping and wrapping are both done, and one of them does nothing. */
typedef struct texture_axis {
    float scale;
    lanes centering, low, high, mask;
} texture_axis;

typedef struct level_reader {
    const uint32_t *texels;
    lanes pitch, last_row;
    texture_axis across, down;
} level_reader;

/* Beyond a clamped edge both texels are the same, so the fraction can be dropped there. */
LANES_INLINE texture_axis axis_of(const ge_sampler *sampler, const ge_level *level, int axis, bool linear)
{
    int32_t last = level->limits[axis] * GE_SUBPIXELS;
    bool clamps = sampler->clamps[axis];
    return (texture_axis){level->scales[axis], lanes_of(linear ? GE_PIXEL_CENTER : 0), lanes_of(clamps ? 0 : INT32_MIN),
                          lanes_of(clamps ? last : INT32_MAX), lanes_of(last + GE_SUBPIXELS - 1)};
}

LANES_INLINE level_reader reader_of(const ge_sampler *sampler, int32_t number, bool linear)
{
    const ge_level *level = &sampler->levels[number];
    return (level_reader){level->decoded, lanes_of(ge_decoded_pitch(level)), lanes_of(level->limits[1]),
                          axis_of(sampler, level, 0, linear), axis_of(sampler, level, 1, linear)};
}

LANES_INLINE lanes position_on(const texture_axis *axis, float_lanes coordinate)
{
    lanes position = lanes_floor(coordinate * axis->scale) - axis->centering;
    return lanes_min(lanes_max(position, axis->low), axis->high) & axis->mask;
}

LANES_INLINE lanes read_level(const level_reader *reader, bool linear, float_lanes s, float_lanes t)
{
    lanes u = position_on(&reader->across, s), v = position_on(&reader->down, t);
    lanes column = u >> 4, row = v >> 4, upper = row * reader->pitch + column;
    if (!linear || !lanes_any((u | v) & 15))
        return lanes_gather(reader->texels, upper);
    lanes lower = ((row + 1) & reader->last_row) * reader->pitch + column, upper_right, lower_right;
    lanes upper_left = lanes_gather_twins(reader->texels, upper, &upper_right);
    lanes lower_left = lanes_gather_twins(reader->texels, lower, &lower_right);
    channel_pairs across = both_channels(u & 15), down = both_channels(v & 15);
    channel_pairs even = mix_pairs(mix_pairs(even_channels(upper_left), even_channels(upper_right), across),
                                   mix_pairs(even_channels(lower_left), even_channels(lower_right), across), down);
    channel_pairs odd = mix_pairs(mix_pairs(odd_channels(upper_left), odd_channels(upper_right), across),
                                  mix_pairs(odd_channels(lower_left), odd_channels(lower_right), across), down);
    return join_pairs(even, odd);
}

LANES_INLINE void sample_one_level(const batch *work, bool linear, bool divides, lanes *texels)
{
    level_reader reader = reader_of(&work->shader->sampler, work->filter.level, linear);
    const float *across = work->planes.across;
    float s_step = across[GE_S], t_step = across[GE_T], q_step = across[GE_Q];
    for (size_t i = 0; i < work->count; i++) {
        const float *start = work->span_of[i]->start;
        float_lanes steps = work->steps[i];
        float_lanes s = start[GE_S] + steps * s_step, t = start[GE_T] + steps * t_step;
        if (divides) {
            float_lanes q = start[GE_Q] + steps * q_step;
            s /= q;
            t /= q;
        }
        texels[i] = read_level(&reader, linear, s, t);
    }
}

LANES_INLINE lanes read_levels(const ge_sampler *sampler, filter_choice choice, float_lanes s, float_lanes t)
{
    lanes texels = {0};
    for (int32_t pass = 0; pass <= (choice.share != 0); pass++) {
        level_reader reader = reader_of(sampler, choice.level + pass, choice.linear);
        lanes sampled = read_level(&reader, choice.linear, s, t);
        texels = pass ? mix(texels, sampled, lanes_of(choice.share)) : sampled;
    }
    return texels;
}

LANES_INLINE bool is_same_filter(filter_choice a, filter_choice b)
{
    return a.level == b.level && a.share == b.share && a.linear == b.linear;
}

LANES_FUNCTION void sample_with_detail(const batch *work, lanes *texels)
{
    const ge_sampler *sampler = &work->shader->sampler;
    for (size_t i = 0; i < work->count; i++) {
        const ge_span *span = work->span_of[i];
        float_lanes steps = work->steps[i], q = interpolate(span, GE_Q, steps);
        float_lanes s = interpolate(span, GE_S, steps) / q, t = interpolate(span, GE_T, steps) / q;
        filter_choice before = {.level = -1};
        lanes group = {0};
        for (int lane = 0; lane < LANE_COUNT; lane += 4) {
            filter_choice choice = choose_filter(sampler, &work->planes, s[lane], t[lane], q[lane]);
            if (!is_same_filter(choice, before))
                group = lanes_select(LANE_NUMBERS >= lane, read_levels(sampler, choice, s, t), group);
            before = choice;
        }
        texels[i] = group;
    }
}

LANES_FUNCTION void sample_texture(const batch *work, lanes *texels)
{
    bool divides = !work->is_affine || work->planes.value[GE_Q] != 1;
    if (work->filter_varies)
        sample_with_detail(work, texels);
    else if (work->filter.linear)
        sample_one_level(work, true, divides, texels);
    else
        sample_one_level(work, false, divides, texels);
}

#endif
