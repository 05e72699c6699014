/* A figure's rows into batches, without the groups that the depth test hides. */
#ifndef RTR_ENGINE_PSP_GPU_BATCH_PAINT_H
#define RTR_ENGINE_PSP_GPU_BATCH_PAINT_H

#include "engine/psp/gpu/batch/colors.h"
#include "engine/psp/gpu/batch/merge.h"

LANES_INLINE bool has_one_color(const ge_planes *planes)
{
    for (int i = GE_RED; i <= GE_ALPHA; i++)
        if (planes->per_x[i] != 0 || planes->per_y[i] != 0)
            return false;
    return true;
}

LANES_INLINE int32_t first_color(const ge_figure *figure)
{
    uint32_t color = 0;
    for (int i = GE_RED; i <= GE_ALPHA; i++)
        color |= (uint32_t)ge_clamp(figure->values[0][i], 0, GE_CHANNEL_MAX) << 8 * i;
    return (int32_t)color;
}

LANES_INLINE void plan_sampling(batch *work, const ge_figure *figure)
{
    const ge_sampler *sampler = &work->shader->sampler;
    work->is_affine = ge_is_affine(figure);
    work->filter = choose_filter(sampler, &work->planes, 0, 0, figure->values[0][GE_Q]);
    work->filter_varies = (sampler->needs_detail && !work->is_affine) || work->filter.share;
}

LANES_INLINE void plan_batches(batch *work, const ge_figure *figure)
{
    const ge_shader *shader = work->shader;
    work->has_one_color = has_one_color(&work->planes);
    work->one_color = lanes_of(first_color(figure));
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

LANES_INLINE void paint_rows(batch *work, const ge_figure *figure, uint32_t bands, bool tests_depth)
{
    const ge_shader *shader = work->shader;
    bool uses_depth = tests_depth && shader->uses_depth, hides = uses_depth && !shader->uses_stencil;
    int32_t row_length =
        (int32_t)(uses_depth ? RTR_MIN(shader->frame_stride, shader->depth_stride) : shader->frame_stride);
    comparer in_front = comparer_for(tests_depth ? shader->depth_comparison : GE_ALWAYS);
    lanes nearest = lanes_of(shader->depth_min), farthest = lanes_of(shader->depth_max);
    size_t group_size = LANE_COUNT * shader->pixel_size;
    for (const ge_row *row = figure->rows, *end = row + figure->row_count; row < end; row++) {
        if (!(ge_band_of(row->y) & bands))
            continue;
        ge_span *span = &work->spans[work->span_count];
        start_span(&work->planes, *row, span);
        int32_t x = first_column(work, span, row_length), length = span->count;
        group_place at = {shader->vram + frame_offset_of(shader, x, span->y), shader->vram};
        if (uses_depth)
            at.depth += depth_offset_of(shader, x, span->y);
        size_t count = work->count;
        lanes columns = LANE_NUMBERS + (x - span->x);
        for (int32_t step = x - span->x; step < length; step += LANE_COUNT) {
            float_lanes steps = __builtin_convertvector(columns, float_lanes);
            lanes alive = (columns < length) & ~(columns >> 31);
            if (tests_depth) {
                lanes depth = work->depths[count] = depth_at(span, steps);
                alive &= ~((depth < nearest) | (depth > farthest));
                if (hides)
                    alive &= apply_comparer(in_front, depth, lanes_load(at.depth, GE_DEPTH_SIZE));
            }
            work->span_of[count] = span;
            work->places[count] = at;
            work->steps[count] = steps;
            work->alive[count] = alive;
            count += !tests_depth || lanes_any(alive);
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

LANES_FUNCTION void fill_rows(const ge_shader *shader, const ge_planes *planes, const ge_figure *figure, uint32_t bands)
{
    for (const ge_row *row = figure->rows; row < figure->rows + figure->row_count; row++) {
        if (!(ge_band_of(row->y) & bands))
            continue;
        ge_span span;
        start_span(planes, *row, &span);
        fill_span(shader, &span);
    }
}

LANES_FUNCTION void paint_figure(const ge_shader *shader, const ge_figure *figure, uint32_t bands)
{
    batch work;
    work.shader = shader;
    ge_fit_planes(figure, &work.planes);
    if (figure->fills) {
        fill_rows(shader, &work.planes, figure, bands);
        return;
    }
    plan_batches(&work, figure);
    if (work.tests_depth)
        paint_rows(&work, figure, bands, true);
    else
        paint_rows(&work, figure, bands, false);
}

#endif
