/* A figure's rows into batches, without the groups that the depth test hides. */
#ifndef RTR_ENGINE_PSP_GPU_BATCH_PAINT_H
#define RTR_ENGINE_PSP_GPU_BATCH_PAINT_H

#include "engine/psp/gpu/batch/colors.h"
#include "engine/psp/gpu/batch/fill.h"
#include "engine/psp/gpu/batch/merge.h"

LANES_INLINE void plan_sampling(batch *work, const ge_figure *figure)
{
    const ge_sampler *sampler = &work->shader->sampler;
    bool is_affine = ge_is_affine(figure);
    float_lanes zero = {0};
    float q = figure->values[0][GE_Q];
    work->filter = choose_filter(sampler, detail_at(sampler, &work->planes, zero, zero, zero + q)[0]);
    work->filter_varies = (sampler->needs_detail && !is_affine) || work->filter.share;
    const float *across = work->planes.across;
    int32_t rows_ahead = (int32_t)ge_clamp(work->planes.down[GE_T] * ROWS_AHEAD, -GE_MAX_ROWS, GE_MAX_ROWS);
    work->texels_ahead = (ptrdiff_t)rows_ahead * ge_decoded_pitch(&sampler->levels[0]) * (ptrdiff_t)sizeof(uint32_t);
    work->divides = !is_affine || q != 1;
    work->follows_rows = !work->divides && across[GE_T] == 0;
    work->is_unscaled = work->follows_rows && across[GE_S] == 1 && work->filter.level == 0;
}

LANES_INLINE void plan_batches(batch *work, const ge_figure *figure)
{
    const ge_shader *shader = work->shader;
    work->has_one_color = ge_has_one_color(figure);
    work->one_color = first_color(figure);
    work->tests_depth = shader->uses_depth || shader->depth_min > 0 || shader->depth_max < GE_DEPTH_LIMIT;
    work->filter_varies = false;
    if (shader->features & GE_FEATURE_TEXTURE)
        plan_sampling(work, figure);
    work->alignment = work->filter_varies || shader->features & GE_FEATURE_DITHER ? 4 : 1;
    work->span_count = work->count = 0;
}

/* Groups start at the span's first pixel where they may, and never reach into the next row, which may be another
 * thread's. */
LANES_INLINE int32_t first_column(const batch *work, const ge_span *span, int32_t row_length)
{
    int32_t x = span->x & -work->alignment;
    int32_t covered = (span->x + span->count - x + LANE_COUNT - 1) & -LANE_COUNT;
    return RTR_MIN(x, row_length - covered);
}

LANES_FUNCTION void paint_batch(batch *work)
{
    color_batch(work);
    merge_batch(work);
    work->span_count = work->count = 0;
}

LANES_INLINE void paint_rows(batch *work, const ge_row *first, const ge_row *end, bool tests_depth)
{
    const ge_shader *shader = work->shader;
    bool uses_depth = tests_depth && shader->uses_depth, hides = uses_depth && !shader->uses_stencil;
    int32_t row_length =
        (int32_t)(uses_depth ? RTR_MIN(shader->frame_stride, shader->depth_stride) : shader->frame_stride);
    interval in_front = passing_differences(shader->depth_comparison);
    interval depth_range =
        interval_of(shader->depth_min, (uint32_t)RTR_MAX(shader->depth_max - shader->depth_min + 1, 0));
    ptrdiff_t depths_ahead = (ptrdiff_t)shader->depth_stride * GE_DEPTH_SIZE * ROWS_AHEAD;
    size_t group_size = LANE_COUNT * shader->pixel_size;
    for (const ge_row *row = first; row < end; row++) {
        ge_span *span = &work->spans[work->span_count];
        start_span(&work->planes, *row, span);
        int32_t x = first_column(work, span, row_length), length = span->count;
        group_place at = {shader->vram + frame_offset_of(shader, x, span->y), shader->vram};
        if (uses_depth)
            at.depth += depth_offset_of(shader, x, span->y);
        size_t count = work->count;
        interval covered = interval_of(0, (uint32_t)length);
        lanes columns = LANE_NUMBERS + (x - span->x);
        for (int32_t step = x - span->x; step < length; step += LANE_COUNT) {
            float_lanes steps = __builtin_convertvector(columns, float_lanes);
            lanes alive = is_within(columns, covered), depth = {0};
            if (tests_depth) {
                depth = depth_at(span, steps);
                alive &= is_within(depth, depth_range);
            }
            if (hides) {
                prefetch(at.depth, depths_ahead);
                alive &= is_within(depth - lanes_load(at.depth, GE_DEPTH_SIZE), in_front);
            }
            if (!tests_depth || lanes_any(alive)) {
                prefetch(at.frame, 0);
                work->span_of[count] = span;
                work->places[count] = at;
                work->steps[count] = steps;
                work->depths[count] = depth;
                work->alive[count++] = alive;
            }
            columns += LANE_COUNT;
            at.frame += group_size;
            at.depth += LANE_COUNT * GE_DEPTH_SIZE;
        }
        work->span_count += count > work->count;
        work->count = count;
        if (count >= BATCH_ENOUGH)
            paint_batch(work);
    }
    if (work->count)
        paint_batch(work);
}

LANES_FUNCTION void paint_figure(const ge_shader *shader, const ge_figure *figure, const ge_row *first,
                                 const ge_row *end)
{
    if (figure->fills) {
        fill_figure(shader, figure, first, end);
        return;
    }
    batch work;
    work.shader = shader;
    fit_planes(figure, &work.planes);
    plan_batches(&work, figure);
    if (work.tests_depth)
        paint_rows(&work, first, end, true);
    else
        paint_rows(&work, first, end, false);
}

#endif
