/* The general painter. It finishes four pixels before it reads anything for the next four, which decides what is drawn
 * when a texture, the frame buffer and the depth buffer overlap. */
#include "engine/psp/gpu/pixel.h"
#include "engine/psp/gpu/sample.h"

LANES_INLINE color_lanes shade(const ge_shader *shader, const ge_span *span, float_lanes steps)
{
    color_lanes color = color_at(span, steps);
    if (shader->features & GE_FEATURE_TEXTURE)
        color = apply_texture(shader, color, lanes_split(sample(&shader->sampler, span, steps)));
    if (shader->features & GE_FEATURE_SPECULAR)
        color = add_specular(span, steps, color);
    if (shader->features & GE_FEATURE_FOG)
        color = apply_fog(shader, color, channel_at(span, GE_FOG, steps));
    return color;
}

/* X is a multiple of four. Buffers and their rows are aligned, so the group never straddles the end of VRAM. */
LANES_INLINE void draw_group(const ge_shader *shader, const ge_span *span, int32_t x, lanes dither)
{
    group_place at = {shader->vram + frame_offset_of(shader, x, span->y) % GE_VRAM_SIZE,
                      shader->vram + depth_offset_of(shader, x, span->y) % GE_VRAM_SIZE};
    lanes columns = LANE_NUMBERS + (x - span->x);
    float_lanes steps = __builtin_convertvector(columns, float_lanes);
    depth_lanes depth = test_depth(shader, at, depth_at(span, steps));
    lanes alive = (columns >= 0) & (columns < span->count);
    alive &= (depth.own >= shader->depth_min) & (depth.own <= shader->depth_max);
    if (!lanes_any(shader->uses_stencil ? alive : alive & depth.in_front))
        return;
    color_lanes color = shade(shader, span, steps);
    if (shader->alpha_test.comparison != GE_ALWAYS)
        alive &= passes(&shader->alpha_test, color.alpha);
    if (shader->color_test.comparison != GE_ALWAYS)
        alive &= passes(&shader->color_test, lanes_join(color));
    merge_group(shader, at, alive, depth, color, dither);
}

LANES_ENTRY static void paint(const ge_shader *shader, const ge_figure *figure)
{
    ge_planes planes;
    fit_planes(figure, &planes);
    for (uint32_t i = 0; i < figure->row_count; i++) {
        ge_span span;
        start_span(&planes, figure->rows[i], &span);
        if (figure->fills) {
            fill_span(shader, &span);
            continue;
        }
        lanes dither = dither_of_row(shader, span.y);
        for (int32_t x = span.x - span.x % LANE_COUNT; x < span.x + span.count; x += LANE_COUNT)
            draw_group(shader, &span, x, dither);
    }
}

void ge_paint_in_order(const ge_shader *shader, const ge_figure *figure)
{
    paint(shader, figure);
}
