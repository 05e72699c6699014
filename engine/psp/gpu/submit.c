/* Chooses how a figure is painted. It goes to the queue when the order of its pixels cannot matter and its texture has
 * been copied. Any other is painted at once and in order, after all that came before it. */
#include "engine/psp/gpu/core.h"

/* How far a sample can stray from the corners' coordinates, by filtering and rounding, while those are within reach. */
enum { TEXEL_MARGIN = 2, TEXEL_REACH = 2048 };

static ge_surface frame_rows(const ge_shader *shader, int32_t top, int32_t bottom)
{
    return ge_surface_rows(shader->frame_offset, shader->frame_stride * shader->pixel_size, top, bottom);
}

static ge_surface depth_rows(const ge_shader *shader, int32_t top, int32_t bottom)
{
    return ge_surface_rows(shader->depth_offset, shader->depth_stride * GE_DEPTH_SIZE, top, bottom);
}

static bool holds_whole_groups(const ge_figure *figure, uint32_t stride)
{
    return (uint32_t)figure->right <= stride && stride % GE_WIDEST_GROUP == 0;
}

/* Whether each of the figure's pixels has bytes of its own in each buffer. */
static bool has_plain_target(const ge_shader *shader, const ge_figure *figure)
{
    ge_surface frame = frame_rows(shader, figure->top, figure->bottom);
    if (!holds_whole_groups(figure, shader->frame_stride) || frame.bytes.end > GE_VRAM_SIZE)
        return false;
    if (!shader->uses_depth)
        return true;
    ge_surface depth = depth_rows(shader, figure->top, figure->bottom);
    return holds_whole_groups(figure, shader->depth_stride) && depth.bytes.end <= GE_VRAM_SIZE &&
           !ge_ranges_overlap(frame.bytes, depth.bytes);
}

/* The strips of the texture that the figure may sample. Textures are often declared taller than they are, and what
 * follows them in memory may change all the time. */
static uint64_t strips_sampled(const ge_sampler *sampler, const ge_figure *figure)
{
    if (sampler->last_level > 0 || !ge_is_affine(figure))
        return GE_ALL_STRIPS;
    float low = figure->values[0][GE_T], high = low, q = figure->values[0][GE_Q];
    for (int corner = 1; corner < ge_corner_count(figure); corner++) {
        low = RTR_MIN(low, figure->values[corner][GE_T]);
        high = RTR_MAX(high, figure->values[corner][GE_T]);
    }
    low /= q;
    high /= q;
    if (low < -TEXEL_REACH || high > TEXEL_REACH)
        return GE_ALL_STRIPS;
    int32_t first = (int32_t)ge_round_down(low) - TEXEL_MARGIN, last = (int32_t)ge_round_down(high) + TEXEL_MARGIN;
    int32_t limit = sampler->levels[0].limits[1];
    if (sampler->clamps[1])
        return ge_strips_between(RTR_MIN(RTR_MAX(first, 0), limit), RTR_MIN(RTR_MAX(last, 0), limit));
    if (last - first >= limit)
        return GE_ALL_STRIPS;
    first &= limit;
    last &= limit;
    if (first <= last)
        return ge_strips_between(first, last);
    return ge_strips_between(first, limit) | ge_strips_between(0, last);
}

static bool bind_textures(ge_engine *ge)
{
    ge_sampler *sampler = &ge->shader.sampler;
    ge->shader_queued = false;
    ge->strips_ready = 0;
    ge->textures_bound = ge_texture_cache_bind(ge->textures, sampler, ge->bound);
    return ge->textures_bound;
}

static bool prepare_textures(ge_engine *ge, const ge_figure *figure)
{
    const ge_shader *shader = &ge->shader;
    ge_texture_cache_earn(ge->textures, figure->pixel_count);
    if (!ge->textures_bound && !bind_textures(ge))
        return false;
    uint64_t strips = strips_sampled(&shader->sampler, figure);
    /* What this command has drawn so far is not yet marked as written. */
    ge_range frame = ge_drawn_frame(ge), depth = ge_drawn_depth(ge);
    for (int32_t level = 0; level <= shader->sampler.last_level; level++) {
        ge_texture *texture = ge->bound[level];
        if (ge_texture_reads_vram(texture, strips, frame) || ge_texture_reads_vram(texture, strips, depth))
            return false;
        if (strips & ~ge->strips_ready && !ge_texture_refresh(ge->textures, texture, &shader->sampler, level, strips))
            return false;
    }
    ge->strips_ready |= strips;
    return true;
}

void ge_submit(ge_engine *ge, const ge_figure *figure)
{
    const ge_shader *shader = &ge->shader;
    bool textured = shader->features & GE_FEATURE_TEXTURE;
    if (ge->paints_in_order || !has_plain_target(shader, figure) || (textured && !prepare_textures(ge, figure))) {
        ge_queue_await_range(ge->queue, 0, GE_VRAM_SIZE);
        ge_paint_in_order(shader, figure);
        return;
    }
    ge_surface surfaces[] = {frame_rows(shader, figure->top, figure->bottom),
                             depth_rows(shader, figure->top, figure->bottom)};
    uint64_t ticket = ge_queue_add(ge->queue, shader, !ge->shader_queued, figure, surfaces, shader->uses_depth ? 2 : 1);
    ge->shader_queued = true;
    for (int32_t level = 0; textured && level <= shader->sampler.last_level; level++)
        ge_texture_hold(ge->bound[level], ticket);
}
