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

/* Where the two rows around a coordinate start, and how far it is from the upper one. */
typedef struct row_pair {
    lanes upper, lower, sixteenths;
} row_pair;

LANES_INLINE row_pair rows_at(const level_reader *reader, float_lanes t)
{
    lanes v = position_on(&reader->down, t), row = v >> 4;
    return (row_pair){row * reader->pitch, ((row + 1) & reader->last_row) * reader->pitch, v & 15};
}

LANES_INLINE lanes read_level(const level_reader *reader, bool linear, float_lanes s, row_pair rows)
{
    lanes u = position_on(&reader->across, s), column = u >> 4, upper = rows.upper + column;
    if (!linear || !lanes_any((u & 15) | rows.sixteenths))
        return lanes_gather(reader->texels, upper);
    lanes lower = rows.lower + column, upper_right, lower_right;
    lanes upper_left = lanes_gather_twins(reader->texels, upper, &upper_right);
    lanes lower_left = lanes_gather_twins(reader->texels, lower, &lower_right);
    channel_pairs across = both_channels(u & 15), down = both_channels(rows.sixteenths);
    channel_pairs even = mix_pairs(mix_pairs(even_channels(upper_left), even_channels(upper_right), across),
                                   mix_pairs(even_channels(lower_left), even_channels(lower_right), across), down);
    channel_pairs odd = mix_pairs(mix_pairs(odd_channels(upper_left), odd_channels(upper_right), across),
                                  mix_pairs(odd_channels(lower_left), odd_channels(lower_right), across), down);
    return join_pairs(even, odd);
}

/* For the groups from `first` to before `end`. */
LANES_INLINE void sample_groups(const batch *work, bool linear, size_t first, size_t end, lanes *texels)
{
    level_reader reader = reader_of(&work->shader->sampler, work->filter.level, linear);
    bool divides = work->divides;
    const float *across = work->planes.across;
    float s_step = across[GE_S], t_step = across[GE_T], q_step = across[GE_Q];
    for (size_t i = first; i < end; i++) {
        const float *start = work->span_of[i]->start;
        float_lanes steps = work->steps[i];
        float_lanes s = start[GE_S] + steps * s_step, t = start[GE_T] + steps * t_step;
        if (divides) {
            float_lanes q = start[GE_Q] + steps * q_step;
            s /= q;
            t /= q;
        }
        texels[i] = read_level(&reader, linear, s, rows_at(&reader, t));
    }
}

/* The same where each span runs along a row of the texture, as when a picture is only stretched. */
LANES_INLINE void sample_along_rows(const batch *work, bool linear, size_t first, size_t end, lanes *texels)
{
    level_reader reader = reader_of(&work->shader->sampler, work->filter.level, linear);
    float s_step = work->planes.across[GE_S];
    for (size_t i = first; i < end;) {
        const ge_span *span = work->span_of[i];
        row_pair rows = rows_at(&reader, span->start[GE_T] + (float_lanes){0});
        const uint32_t *row = reader.texels + rows.upper[0];
        for (; i < end && work->span_of[i] == span; i++) {
            float_lanes s = span->start[GE_S] + work->steps[i] * s_step;
            prefetch(row + (position_on(&reader.across, s) >> 4)[0], work->texels_ahead);
            texels[i] = read_level(&reader, linear, s, rows);
        }
    }
}

LANES_FUNCTION void sample_one_level(const batch *work, size_t first, size_t end, lanes *texels)
{
    if (work->follows_rows && work->filter.linear)
        sample_along_rows(work, true, first, end, texels);
    else if (work->follows_rows)
        sample_along_rows(work, false, first, end, texels);
    else if (work->filter.linear)
        sample_groups(work, true, first, end, texels);
    else
        sample_groups(work, false, first, end, texels);
}

/* The first of a run of texels that the span shows as they are, or NULL. Its coordinates must be on the grid of
 * sixteenths, so that no step along it is rounded. */
LANES_INLINE const uint32_t *find_run(const batch *work, const ge_span *span)
{
    const ge_level *level = &work->shader->sampler.levels[0];
    float s = span->start[GE_S] * GE_SUBPIXELS, t = span->start[GE_T] * GE_SUBPIXELS;
    int32_t width = level->limits[0] + 1, height = level->limits[1] + 1;
    if (!(s >= 0 && s < (float)(width * GE_SUBPIXELS) && t >= 0 && t < (float)(height * GE_SUBPIXELS)))
        return NULL;
    int32_t u = (int32_t)s, v = (int32_t)t, column = u / GE_SUBPIXELS;
    bool is_centered = u % GE_SUBPIXELS == GE_PIXEL_CENTER && v % GE_SUBPIXELS == GE_PIXEL_CENTER;
    if ((float)u != s || column + span->count > width || (work->filter.linear && !is_centered))
        return NULL;
    return level->decoded + v / GE_SUBPIXELS * ge_decoded_pitch(level) + column;
}

/* Most of a flat game is drawn with one texel to a pixel. */
LANES_FUNCTION void sample_unscaled(const batch *work, lanes *texels)
{
    size_t sampled = 0;
    for (size_t i = 0, count = work->count; i < count;) {
        const ge_span *span = work->span_of[i];
        const uint32_t *run = find_run(work, span);
        if (run && sampled < i)
            sample_one_level(work, sampled, i, texels);
        for (; i < count && work->span_of[i] == span; i++) {
            if (!run)
                continue;
            const uint32_t *group = run + (int32_t)work->steps[i][0];
            prefetch(group, work->texels_ahead);
            texels[i] = lanes_load((const uint8_t *)group, 4);
        }
        if (run)
            sampled = i;
    }
    if (sampled < work->count)
        sample_one_level(work, sampled, work->count, texels);
}

/* The levels that a choice of filter reads. Neighbouring groups mostly choose the same. */
typedef struct mipmap_reader {
    filter_choice choice;
    level_reader levels[2];
} mipmap_reader;

LANES_INLINE lanes read_mipmap(const ge_sampler *sampler, mipmap_reader *reader, filter_choice choice, float_lanes s,
                               float_lanes t)
{
    if (choice.level != reader->choice.level || choice.linear != reader->choice.linear) {
        reader->choice = choice;
        reader->levels[0] = reader_of(sampler, choice.level, choice.linear);
        reader->levels[1] = reader_of(sampler, RTR_MIN(choice.level + 1, sampler->last_level), choice.linear);
    }
    const level_reader *larger = &reader->levels[0], *smaller = &reader->levels[1];
    lanes texels = read_level(larger, choice.linear, s, rows_at(larger, t));
    if (!choice.share)
        return texels;
    return mix(texels, read_level(smaller, choice.linear, s, rows_at(smaller, t)), lanes_of(choice.share));
}

LANES_INLINE bool is_same_filter(filter_choice a, filter_choice b)
{
    return a.level == b.level && a.share == b.share && a.linear == b.linear;
}

LANES_FUNCTION void sample_with_detail(const batch *work, lanes *texels)
{
    const ge_sampler *sampler = &work->shader->sampler;
    mipmap_reader reader = {.choice.level = -1};
    for (size_t i = 0; i < work->count; i++) {
        const ge_span *span = work->span_of[i];
        float_lanes steps = work->steps[i], q = interpolate(span, GE_Q, steps);
        float_lanes s = interpolate(span, GE_S, steps) / q, t = interpolate(span, GE_T, steps) / q;
        lanes detail = detail_at(sampler, &work->planes, s, t, q);
        filter_choice early = choose_filter(sampler, detail[0]), late = choose_filter(sampler, detail[LANE_COUNT - 4]);
        texels[i] = read_mipmap(sampler, &reader, early, s, t);
        if (!is_same_filter(early, late))
            texels[i] = lanes_select(LANE_NUMBERS < 4, texels[i], read_mipmap(sampler, &reader, late, s, t));
    }
}

LANES_FUNCTION void sample_texture(const batch *work, lanes *texels)
{
    if (work->filter_varies)
        sample_with_detail(work, texels);
    else if (work->is_unscaled)
        sample_unscaled(work, texels);
    else
        sample_one_level(work, 0, work->count, texels);
}

#endif
