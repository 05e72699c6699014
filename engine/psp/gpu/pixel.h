/* What happens to a group of pixels, in any state: texture function, fog, the tests, blending, dither and logic. The
 * roundings are those that the hardware shows. */
#ifndef RTR_ENGINE_PSP_GPU_PIXEL_H
#define RTR_ENGINE_PSP_GPU_PIXEL_H

#include "engine/psp/gpu/span.h"

LANES_INLINE color_lanes constant_color(uint32_t color)
{
    return lanes_split(lanes_of((int32_t)color));
}

LANES_INLINE color_lanes saturate(color_lanes color)
{
    return (color_lanes){lanes_clamp(color.red, GE_CHANNEL_MAX), lanes_clamp(color.green, GE_CHANNEL_MAX),
                         lanes_clamp(color.blue, GE_CHANNEL_MAX), color.alpha};
}

LANES_INLINE lanes compare(uint32_t comparison, lanes a, lanes b)
{
    switch (comparison) {
    case GE_NEVER:
        return lanes_of(0);
    case GE_ALWAYS:
        return lanes_of(-1);
    case GE_EQUAL:
        return a == b;
    case GE_NOT_EQUAL:
        return a != b;
    case GE_LESS:
        return a < b;
    case GE_LESS_OR_EQUAL:
        return a <= b;
    case GE_GREATER:
        return a > b;
    default:
        return a >= b;
    }
}

LANES_INLINE lanes passes(const ge_test *test, lanes values)
{
    return compare(test->comparison, values & test->mask, lanes_of(test->reference & test->mask));
}

/* In 256ths, so that doubling keeps one more bit. */
LANES_INLINE lanes texture_channel(uint32_t function, lanes own, lanes texel, lanes texel_alpha, lanes constant)
{
    switch (function) {
    case GE_MODULATE:
        return texel * (own + 1);
    case GE_DECAL:
        return (own + 1) * (GE_CHANNEL_MAX - texel_alpha) + (texel + 1) * texel_alpha;
    case GE_BLEND_WITH_COLOR:
        return own * (GE_CHANNEL_MAX - texel) + constant * texel + GE_CHANNEL_MAX;
    case GE_REPLACE:
        return texel << 8;
    default:
        return (own + texel) << 8;
    }
}

LANES_INLINE color_lanes apply_texture(const ge_shader *shader, color_lanes color, color_lanes texel)
{
    uint32_t function = shader->texture_function;
    int shift = shader->doubles_texture ? 7 : 8;
    color_lanes constant = constant_color(shader->texture_color);
    color.red = texture_channel(function, color.red, texel.red, texel.alpha, constant.red) >> shift;
    color.green = texture_channel(function, color.green, texel.green, texel.alpha, constant.green) >> shift;
    color.blue = texture_channel(function, color.blue, texel.blue, texel.alpha, constant.blue) >> shift;
    if (shader->uses_texture_alpha && function != GE_DECAL)
        color.alpha = function == GE_REPLACE ? texel.alpha : texel.alpha * (color.alpha + 1) >> 8;
    return saturate(color);
}

LANES_INLINE lanes fog_channel(lanes own, lanes fog, lanes clarity)
{
    return (own * clarity + fog * (GE_CHANNEL_MAX - clarity) + GE_CHANNEL_MAX) >> 8;
}

LANES_INLINE color_lanes apply_fog(const ge_shader *shader, color_lanes color, lanes clarity)
{
    color_lanes fog = constant_color(shader->fog_color);
    return (color_lanes){fog_channel(color.red, fog.red, clarity), fog_channel(color.green, fog.green, clarity),
                         fog_channel(color.blue, fog.blue, clarity), color.alpha};
}

LANES_INLINE color_lanes add_specular(const ge_span *span, float_lanes steps, color_lanes color)
{
    color.red += channel_at(span, GE_SPECULAR + GE_RED, steps);
    color.green += channel_at(span, GE_SPECULAR + GE_GREEN, steps);
    color.blue += channel_at(span, GE_SPECULAR + GE_BLUE, steps);
    return saturate(color);
}

LANES_INLINE lanes complement(lanes factor)
{
    return lanes_max(GE_CHANNEL_MAX - factor, lanes_of(0));
}

LANES_INLINE color_lanes blend_factor(const ge_shader *shader, unsigned side, color_lanes source,
                                      color_lanes destination)
{
    uint32_t kind = shader->blend_factors[side];
    if (kind >= GE_FACTOR_FIXED)
        return constant_color(shader->blend_fixed[side]);
    bool complemented = kind % 2;
    kind -= complemented;
    if (kind == GE_FACTOR_OTHER_COLOR) {
        color_lanes other = side ? source : destination;
        return complemented ? lanes_split(~lanes_join(other)) : other;
    }
    lanes alpha =
        kind == GE_FACTOR_SOURCE_ALPHA || kind == GE_FACTOR_DOUBLE_SOURCE_ALPHA ? source.alpha : destination.alpha;
    if (kind >= GE_FACTOR_DOUBLE_SOURCE_ALPHA)
        alpha += alpha;
    if (complemented)
        alpha = complement(alpha);
    return (color_lanes){alpha, alpha, alpha, alpha};
}

/* Each factor stands for the middle of its step. */
LANES_INLINE lanes weigh(lanes channel, lanes factor)
{
    return (channel + channel + 1) * (factor + factor + 1) >> 10;
}

LANES_INLINE lanes blend_channel(uint32_t operation, lanes source, lanes source_factor, lanes destination,
                                 lanes destination_factor)
{
    switch (operation) {
    case GE_BLEND_ADD:
        return weigh(source, source_factor) + weigh(destination, destination_factor);
    case GE_BLEND_SUBTRACT:
        return weigh(source, source_factor) - weigh(destination, destination_factor);
    case GE_BLEND_REVERSE_SUBTRACT:
        return weigh(destination, destination_factor) - weigh(source, source_factor);
    case GE_BLEND_MINIMUM:
        return lanes_min(source, destination);
    case GE_BLEND_MAXIMUM:
        return lanes_max(source, destination);
    case GE_BLEND_DIFFERENCE:
        return lanes_max(source - destination, destination - source);
    default:
        return source;
    }
}

LANES_INLINE color_lanes blend(const ge_shader *shader, color_lanes source, color_lanes destination)
{
    uint32_t operation = shader->blend_operation;
    color_lanes a = blend_factor(shader, 0, source, destination), b = blend_factor(shader, 1, source, destination);
    return (color_lanes){blend_channel(operation, source.red, a.red, destination.red, b.red),
                         blend_channel(operation, source.green, a.green, destination.green, b.green),
                         blend_channel(operation, source.blue, a.blue, destination.blue, b.blue), source.alpha};
}

/* The operation's four bits are its truth table. */
LANES_INLINE lanes apply_logic(uint32_t operation, lanes source, lanes destination)
{
    return (source & destination & -(int32_t)ge_field(operation, 0, 1)) |
           (source & ~destination & -(int32_t)ge_field(operation, 1, 1)) |
           (~source & destination & -(int32_t)ge_field(operation, 2, 1)) |
           (~source & ~destination & -(int32_t)ge_field(operation, 3, 1));
}

enum { WHEN_STENCIL_FAILS, WHEN_DEPTH_FAILS, WHEN_BOTH_PASS };

/* The stencil lives in the frame buffer's alpha bits, so a step is one of those. */
LANES_INLINE lanes next_stencil(const ge_shader *shader, unsigned outcome, lanes stencil)
{
    static const int32_t steps[] = {0, 0xff, 0x11, 1};
    switch (ge_field(shader->stencil_operations, 8 * outcome, 3)) {
    case GE_STENCIL_ZERO:
        return lanes_of(0);
    case GE_STENCIL_REPLACE:
        return lanes_of(shader->stencil_test.reference);
    case GE_STENCIL_INVERT:
        return GE_CHANNEL_MAX - stencil;
    case GE_STENCIL_INCREMENT:
        return lanes_clamp(stencil + steps[shader->format], GE_CHANNEL_MAX);
    case GE_STENCIL_DECREMENT:
        return lanes_clamp(stencil - steps[shader->format], GE_CHANNEL_MAX);
    default:
        return stencil;
    }
}

/* For a group that starts at a multiple of four. */
LANES_INLINE lanes dither_of_row(const ge_shader *shader, int32_t y)
{
    if (!(shader->features & GE_FEATURE_DITHER))
        return lanes_of(0);
    lanes nibbles = lanes_of((int32_t)shader->dither_rows[y & 3]) >> (LANE_NUMBERS & 3) * 4;
    return ((nibbles & 15) ^ 8) - 8;
}

/* Where a group lies in the two buffers. */
typedef struct group_place {
    uint8_t *frame, *depth;
} group_place;

typedef struct depth_lanes {
    lanes own, old, in_front;
} depth_lanes;

LANES_INLINE depth_lanes test_depth(const ge_shader *shader, group_place at, lanes own)
{
    lanes old = shader->uses_depth ? lanes_load(at.depth, GE_DEPTH_SIZE) : own;
    return (depth_lanes){own, old, compare(shader->depth_comparison, own, old)};
}

/* All that follows the alpha and colour tests. */
LANES_INLINE void merge_group(const ge_shader *shader, group_place at, lanes alive, depth_lanes depth,
                              color_lanes color, lanes dither)
{
    lanes stored = lanes_load(at.frame, shader->pixel_size), old = lanes_widen(stored, shader->format);
    if (shader->blends)
        color = blend(shader, color, lanes_split(old));
    if (shader->blends || shader->features & GE_FEATURE_DITHER)
        color = saturate((color_lanes){color.red + dither, color.green + dither, color.blue + dither, color.alpha});
    lanes pixels = lanes_join(color), drawn = alive & depth.in_front, touched = drawn;
    if (shader->uses_logic)
        pixels = apply_logic(shader->logic_operation, pixels, old);
    if (shader->uses_stencil) {
        const ge_test *test = &shader->stencil_test;
        lanes stencil = lanes_split(old).alpha;
        lanes allowed = compare(test->comparison, lanes_of(test->reference & test->mask), stencil & test->mask);
        lanes if_allowed = lanes_select(depth.in_front, next_stencil(shader, WHEN_BOTH_PASS, stencil),
                                        next_stencil(shader, WHEN_DEPTH_FAILS, stencil));
        stencil = lanes_select(allowed, if_allowed, next_stencil(shader, WHEN_STENCIL_FAILS, stencil));
        drawn &= allowed;
        touched = alive;
        pixels = (lanes_select(drawn, pixels, old) & GE_ARGUMENT_MASK) | (lanes)((word_lanes)stencil << 24);
    }
    if (shader->writes_depth)
        lanes_store(at.depth, GE_DEPTH_SIZE, lanes_select(drawn, depth.own, depth.old));
    lanes_store(at.frame, shader->pixel_size,
                lanes_select(touched & ~(int32_t)shader->kept, lanes_narrow(pixels, shader->format), stored));
}

#endif
