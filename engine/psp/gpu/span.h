/* A row of a figure with its attributes, their values along it, and filling it. */
#ifndef RTR_ENGINE_PSP_GPU_SPAN_H
#define RTR_ENGINE_PSP_GPU_SPAN_H

#include "engine/psp/gpu/planes.h"

typedef struct ge_span {
    float start[GE_ATTRIBUTE_COUNT];
    const ge_planes *planes;
    int32_t x, y, count;
} ge_span;

LANES_INLINE void start_span(const ge_planes *planes, ge_row row, ge_span *span)
{
    double from_x = row.x * GE_SUBPIXELS + GE_PIXEL_CENTER - planes->origin.x;
    double from_y = row.y * GE_SUBPIXELS + GE_PIXEL_CENTER - planes->origin.y;
#pragma GCC unroll 6
    for (int i = 0; i < GE_ATTRIBUTE_COUNT; i += DOUBLE_COUNT) {
        double_lanes on_first_row = doubles_load(planes->value + i) + doubles_load(planes->per_x + i) * from_x;
        doubles_to_floats(span->start + i, on_first_row + doubles_load(planes->per_y + i) * from_y);
    }
    span->planes = planes;
    span->x = row.x;
    span->y = row.y;
    span->count = row.count;
}

/* The steps are pixels from the span's first. */
LANES_INLINE float_lanes interpolate(const ge_span *span, int attribute, float_lanes steps)
{
    return span->start[attribute] + steps * span->planes->across[attribute];
}

LANES_INLINE lanes channel_at(const ge_span *span, int attribute, float_lanes steps)
{
    return lanes_from_floats(interpolate(span, attribute, steps), 0, GE_CHANNEL_MAX);
}

LANES_INLINE color_lanes color_at(const ge_span *span, float_lanes steps)
{
    return (color_lanes){channel_at(span, GE_RED, steps), channel_at(span, GE_GREEN, steps),
                         channel_at(span, GE_BLUE, steps), channel_at(span, GE_ALPHA, steps)};
}

LANES_INLINE lanes depth_at(const ge_span *span, float_lanes steps)
{
    return lanes_from_floats(interpolate(span, GE_DEPTH, steps), 0, GE_DEPTH_LIMIT);
}

/* These two may lie beyond VRAM, around whose end the buffers wrap. */
LANES_INLINE uint32_t frame_offset_of(const ge_shader *shader, int32_t x, int32_t y)
{
    return shader->frame_offset + ((uint32_t)y * shader->frame_stride + (uint32_t)x) * shader->pixel_size;
}

LANES_INLINE uint32_t depth_offset_of(const ge_shader *shader, int32_t x, int32_t y)
{
    return shader->depth_offset + ((uint32_t)y * shader->depth_stride + (uint32_t)x) * GE_DEPTH_SIZE;
}

/* Repeats a word over whole pixels, but for the kept bits. */
LANES_INLINE void fill_bytes(uint8_t *bytes, uint32_t size, uint32_t value, uint32_t kept)
{
    value &= ~kept;
    if (size < sizeof(lanes)) {
        for (uint32_t at = 0; at < size; at += sizeof(uint16_t)) {
            uint16_t half;
            memcpy(&half, bytes + at, sizeof half);
            half = (uint16_t)((half & kept >> at % 4 * 8) | value >> at % 4 * 8);
            memcpy(bytes + at, &half, sizeof half);
        }
        return;
    }
    /* The last group may overlap the one before it. */
    uint8_t *last = bytes + size - sizeof(lanes);
    lanes ending = (lanes_load(last, 4) & (int32_t)kept) | (int32_t)value;
    for (; bytes < last; bytes += sizeof(lanes))
        lanes_store(bytes, 4, (lanes_load(bytes, 4) & (int32_t)kept) | (int32_t)value);
    lanes_store(last, 4, ending);
}

LANES_INLINE void fill_row(uint8_t *vram, uint32_t offset, int32_t count, uint32_t pixel_size, uint32_t value,
                           uint32_t kept)
{
    if (pixel_size == 2) {
        value |= value << 16;
        kept |= kept << 16;
    }
    if (kept == UINT32_MAX)
        return;
    offset %= GE_VRAM_SIZE;
    uint32_t size = (uint32_t)count * pixel_size, before_wrap = RTR_MIN(size, GE_VRAM_SIZE - offset);
    fill_bytes(vram + offset, before_wrap, value, kept);
    if (before_wrap < size)
        fill_bytes(vram, size - before_wrap, value, kept);
}

LANES_INLINE void fill_span(const ge_shader *shader, const ge_span *span)
{
    int32_t depth = (int32_t)ge_clamp(span->start[GE_DEPTH], 0, GE_DEPTH_LIMIT);
    if (depth < shader->depth_min || depth > shader->depth_max)
        return;
    if (shader->writes_depth)
        fill_row(shader->vram, depth_offset_of(shader, span->x, span->y), span->count, GE_DEPTH_SIZE, (uint32_t)depth,
                 0);
    lanes pixels = lanes_narrow(lanes_join(color_at(span, (float_lanes){0})), shader->format);
    fill_row(shader->vram, frame_offset_of(shader, span->x, span->y), span->count, shader->pixel_size,
             (uint32_t)pixels[0], shader->kept);
}

#endif
