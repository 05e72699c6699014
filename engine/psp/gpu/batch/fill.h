/* Figures that only fill, which need no batch. */
#ifndef RTR_ENGINE_PSP_GPU_BATCH_FILL_H
#define RTR_ENGINE_PSP_GPU_BATCH_FILL_H

#include "engine/psp/gpu/batch/batch.h"

typedef struct fill_target {
    uint8_t *origin;
    int32_t stride;
    uint32_t value, kept;
} fill_target;

/* The group stays within the row. */
LANES_INLINE void fill_group(uint8_t *line, const fill_target *target, uint32_t pixel_size, int32_t x,
                             const ge_row *row)
{
    x = RTR_MIN(x, target->stride - LANE_COUNT);
    uint8_t *bytes = line + (uint32_t)x * pixel_size;
    lanes written = is_within(LANE_NUMBERS + x, interval_of(row->x, row->count)) & ~(int32_t)target->kept;
    lanes_store(bytes, pixel_size,
                lanes_select(written, lanes_of((int32_t)target->value), lanes_load(bytes, pixel_size)));
}

LANES_INLINE void fill_buffer(fill_target target, uint32_t pixel_size, const ge_row *first, const ge_row *end)
{
    for (const ge_row *row = first; row < end; row++) {
        uint8_t *line = target.origin + (uint32_t)(row->y * target.stride) * pixel_size;
        if (row->count > 2 * LANE_COUNT) {
            fill_row(line, row->x * pixel_size, row->count, pixel_size, target.value, target.kept);
            continue;
        }
        fill_group(line, &target, pixel_size, row->x, row);
        if (row->count > LANE_COUNT)
            fill_group(line, &target, pixel_size, row->x + LANE_COUNT, row);
    }
}

LANES_INLINE void fill_evenly(const ge_shader *shader, const ge_figure *figure, const ge_row *first, const ge_row *end)
{
    int32_t depth = (int32_t)figure->values[0][GE_DEPTH];
    if (depth < shader->depth_min || depth > shader->depth_max)
        return;
    fill_target depths = {shader->vram + shader->depth_offset, (int32_t)shader->depth_stride, (uint32_t)depth, 0};
    if (shader->writes_depth)
        fill_buffer(depths, GE_DEPTH_SIZE, first, end);
    uint32_t pixel = (uint32_t)lanes_narrow(first_color(figure), shader->format)[0];
    fill_target frame = {shader->vram + shader->frame_offset, (int32_t)shader->frame_stride, pixel, shader->kept};
    if (shader->format == GE_FORMAT_8888)
        fill_buffer(frame, 4, first, end);
    else
        fill_buffer(frame, 2, first, end);
}

LANES_FUNCTION void fill_figure(const ge_shader *shader, const ge_figure *figure, const ge_row *first,
                                const ge_row *end)
{
    if (ge_has_one_color(figure) && ge_is_uniform(figure, GE_DEPTH, 1)) {
        fill_evenly(shader, figure, first, end);
        return;
    }
    ge_planes planes;
    fit_planes(figure, &planes);
    for (const ge_row *row = first; row < end; row++) {
        ge_span span;
        start_span(&planes, *row, &span);
        fill_span(shader, &span);
    }
}

#endif
