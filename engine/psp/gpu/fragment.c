/* The pixel pipeline, four pixels at a time: texture function, fog, the tests, blending, dither and logic. The
 * roundings are those that the hardware shows. */
#include "engine/psp/gpu/sample.h"

enum { PIXELS_PER_CYCLE = 2, FILLED_PIXELS_PER_CYCLE = 4, DEPTH_SIZE = 2 };

LANES_INLINE float_lanes interpolate(const ge_span *span, int attribute, float_lanes steps)
{
    return span->start[attribute] + steps * span->across[attribute];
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

LANES_INLINE color_lanes register_color(const ge_engine *ge, unsigned command)
{
    return lanes_split(lanes_of((int32_t)ge->registers[command]));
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

LANES_INLINE color_lanes apply_texture(const ge_engine *ge, color_lanes color, color_lanes texel)
{
    uint32_t word = ge->registers[GE_TEXTURE_FUNCTION], function = ge_field(word, 0, 3);
    bool with_alpha = ge_field(word, 8, 1);
    int shift = 8 - (int)ge_field(word, 16, 1);
    if (function == GE_DECAL && !with_alpha)
        function = GE_REPLACE;
    color_lanes constant = register_color(ge, GE_TEXTURE_BLEND_COLOR);
    color.red = texture_channel(function, color.red, texel.red, texel.alpha, constant.red) >> shift;
    color.green = texture_channel(function, color.green, texel.green, texel.alpha, constant.green) >> shift;
    color.blue = texture_channel(function, color.blue, texel.blue, texel.alpha, constant.blue) >> shift;
    if (with_alpha && function != GE_DECAL)
        color.alpha = function == GE_REPLACE ? texel.alpha : texel.alpha * (color.alpha + 1) >> 8;
    return color;
}

LANES_INLINE lanes fog_channel(lanes own, lanes fog, lanes clarity)
{
    return (own * clarity + fog * (GE_CHANNEL_MAX - clarity) + GE_CHANNEL_MAX) >> 8;
}

LANES_INLINE color_lanes shade(const ge_engine *ge, const ge_span *span, float_lanes steps, color_lanes color)
{
    uint32_t features = ge->shader.features;
    if (features & GE_FEATURE_TEXTURE) {
        lanes texels = sample(ge, span, interpolate(span, GE_S, steps), interpolate(span, GE_T, steps),
                              interpolate(span, GE_Q, steps));
        color = apply_texture(ge, color, lanes_split(texels));
    }
    if (features & GE_FEATURE_SPECULAR) {
        color.red += channel_at(span, GE_SPECULAR + GE_RED, steps);
        color.green += channel_at(span, GE_SPECULAR + GE_GREEN, steps);
        color.blue += channel_at(span, GE_SPECULAR + GE_BLUE, steps);
    }
    if (features & (GE_FEATURE_TEXTURE | GE_FEATURE_SPECULAR))
        color = saturate(color);
    if (features & GE_FEATURE_FOG) {
        color_lanes fog = register_color(ge, GE_FOG_COLOR);
        lanes clarity = channel_at(span, GE_FOG, steps);
        color = (color_lanes){fog_channel(color.red, fog.red, clarity), fog_channel(color.green, fog.green, clarity),
                              fog_channel(color.blue, fog.blue, clarity), color.alpha};
    }
    return color;
}

LANES_INLINE lanes complement(lanes factor)
{
    return lanes_max(GE_CHANNEL_MAX - factor, lanes_of(0));
}

LANES_INLINE color_lanes blend_factor(const ge_engine *ge, unsigned side, color_lanes source, color_lanes destination)
{
    uint32_t kind = ge_field(ge->registers[GE_BLEND_MODE], 4 * side, 4);
    if (kind >= GE_FACTOR_FIXED)
        return register_color(ge, GE_BLEND_FIXED + side);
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

LANES_INLINE color_lanes blend(const ge_engine *ge, color_lanes source, color_lanes destination)
{
    uint32_t operation = ge_field(ge->registers[GE_BLEND_MODE], 8, 3);
    color_lanes a = blend_factor(ge, 0, source, destination), b = blend_factor(ge, 1, source, destination);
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
LANES_INLINE lanes next_stencil(const ge_engine *ge, unsigned outcome, lanes stencil)
{
    static const int32_t steps[] = {0, 0xff, 0x11, 1};
    switch (ge_field(ge->registers[GE_STENCIL_OPERATIONS], 8 * outcome, 3)) {
    case GE_STENCIL_ZERO:
        return lanes_of(0);
    case GE_STENCIL_REPLACE:
        return lanes_of(ge->shader.stencil_test.reference);
    case GE_STENCIL_INVERT:
        return GE_CHANNEL_MAX - stencil;
    case GE_STENCIL_INCREMENT:
        return lanes_clamp(stencil + steps[ge->shader.format], GE_CHANNEL_MAX);
    case GE_STENCIL_DECREMENT:
        return lanes_clamp(stencil - steps[ge->shader.format], GE_CHANNEL_MAX);
    default:
        return stencil;
    }
}

/* Four pixels that start at a multiple of four. Buffers and their rows are aligned, so those never straddle the end
 * of VRAM, and the dither pattern is the same for every group of a row. */
typedef struct group {
    uint8_t *frame, *depth;
    lanes covered;
    float_lanes steps; /* from the span's first pixel */
} group;

LANES_INLINE group group_at(const ge_engine *ge, const ge_span *span, int32_t x)
{
    const ge_shader *shader = &ge->shader;
    uint32_t frame =
        shader->frame_offset + ((uint32_t)span->y * shader->frame_stride + (uint32_t)x) * shader->pixel_size;
    uint32_t depth = shader->depth_offset + ((uint32_t)span->y * shader->depth_stride + (uint32_t)x) * DEPTH_SIZE;
    lanes steps = (lanes){0, 1, 2, 3} + (x - span->x);
    return (group){ge->memory.vram + frame % GE_VRAM_SIZE, ge->memory.vram + depth % GE_VRAM_SIZE,
                   (steps >= 0) & (steps < span->count), __builtin_convertvector(steps, float_lanes)};
}

LANES_INLINE void draw_group(const ge_engine *ge, const ge_span *span, group at, const color_lanes *flat, lanes dither)
{
    const ge_shader *shader = &ge->shader;
    lanes depth = lanes_from_floats(interpolate(span, GE_DEPTH, at.steps), 0, GE_DEPTH_LIMIT);
    lanes alive = at.covered & (depth >= shader->depth_min) & (depth <= shader->depth_max);
    lanes old_depth = shader->uses_depth ? lanes_load(at.depth, DEPTH_SIZE) : depth;
    lanes in_front = compare(shader->depth_comparison, depth, old_depth);
    if (!lanes_any(shader->uses_stencil ? alive : alive & in_front))
        return;

    color_lanes color = shade(ge, span, at.steps, flat ? *flat : color_at(span, at.steps));
    if (shader->alpha_test.comparison != GE_ALWAYS)
        alive &= passes(&shader->alpha_test, color.alpha);
    if (shader->color_test.comparison != GE_ALWAYS)
        alive &= passes(&shader->color_test, lanes_join(color));

    lanes stored = lanes_load(at.frame, shader->pixel_size), old = lanes_widen(stored, shader->format);
    if (shader->blends)
        color = blend(ge, color, lanes_split(old));
    if (shader->blends || shader->features & GE_FEATURE_DITHER)
        color = saturate((color_lanes){color.red + dither, color.green + dither, color.blue + dither, color.alpha});
    lanes pixels = lanes_join(color), drawn = alive & in_front, touched = drawn;
    if (shader->uses_logic)
        pixels = apply_logic(ge->registers[GE_LOGIC_OPERATION], pixels, old);
    if (shader->uses_stencil) {
        const ge_test *test = &shader->stencil_test;
        lanes stencil = lanes_split(old).alpha;
        lanes allowed = compare(test->comparison, lanes_of(test->reference & test->mask), stencil & test->mask);
        lanes if_allowed = lanes_select(in_front, next_stencil(ge, WHEN_BOTH_PASS, stencil),
                                        next_stencil(ge, WHEN_DEPTH_FAILS, stencil));
        stencil = lanes_select(allowed, if_allowed, next_stencil(ge, WHEN_STENCIL_FAILS, stencil));
        drawn &= allowed;
        touched = alive;
        pixels = (lanes_select(drawn, pixels, old) & GE_ARGUMENT_MASK) | (lanes)((word_lanes)stencil << 24);
    }
    if (shader->writes_depth)
        lanes_store(at.depth, DEPTH_SIZE, lanes_select(drawn, depth, old_depth));
    lanes_store(at.frame, shader->pixel_size,
                lanes_select(touched & ~(int32_t)shader->kept, lanes_narrow(pixels, shader->format), stored));
}

/* One value into a row of a buffer, but for the kept bits. */
LANES_INLINE void fill_row(uint8_t *vram, uint32_t offset, const ge_span *span, uint32_t pixel_size, lanes value,
                           uint32_t kept)
{
    if (pixel_size == 2) {
        value |= (lanes)((word_lanes)value << 16);
        kept |= kept << 16;
    }
    offset = (offset + (uint32_t)span->x * pixel_size) % GE_VRAM_SIZE;
    value &= ~(int32_t)kept;
    for (uint32_t left = (uint32_t)span->count * pixel_size; left;) {
        uint8_t *bytes = vram + offset;
        uint32_t size = RTR_MIN(left, GE_VRAM_SIZE - offset), done = 0;
        for (; done + sizeof value <= size; done += sizeof value)
            lanes_store(bytes + done, 4, (lanes_load(bytes + done, 4) & (int32_t)kept) | value);
        for (; done < size; done++)
            bytes[done] = (uint8_t)((bytes[done] & kept >> done % 4 * 8) | (uint32_t)value[0] >> done % 4 * 8);
        left -= size;
        offset = 0;
    }
}

LANES_INLINE void fill_span(const ge_engine *ge, const ge_span *span, color_lanes color)
{
    const ge_shader *shader = &ge->shader;
    int32_t depth = (int32_t)ge_clamp(span->start[GE_DEPTH], 0, GE_DEPTH_LIMIT);
    if (depth < shader->depth_min || depth > shader->depth_max)
        return;
    uint32_t y = (uint32_t)span->y;
    if (shader->writes_depth)
        fill_row(ge->memory.vram, shader->depth_offset + y * shader->depth_stride * DEPTH_SIZE, span, DEPTH_SIZE,
                 lanes_of(depth), 0);
    fill_row(ge->memory.vram, shader->frame_offset + y * shader->frame_stride * shader->pixel_size, span,
             shader->pixel_size, lanes_narrow(lanes_join(color), shader->format), shader->kept);
}

LANES_ENTRY static void shade_span(ge_engine *ge, const ge_span *span)
{
    const float *across = span->across;
    bool flat = across[GE_RED] == 0 && across[GE_GREEN] == 0 && across[GE_BLUE] == 0 && across[GE_ALPHA] == 0;
    color_lanes first_color = color_at(span, (float_lanes){0});
    if (ge->shader.fills && flat && across[GE_DEPTH] == 0) {
        ge->cycles += (uint32_t)span->count / FILLED_PIXELS_PER_CYCLE;
        fill_span(ge, span, first_color);
        return;
    }
    ge->cycles += (uint32_t)span->count / PIXELS_PER_CYCLE;
    lanes dither = {0};
    if (ge->shader.features & GE_FEATURE_DITHER) {
        lanes nibbles = lanes_of((int32_t)ge->registers[GE_DITHER_ROW + span->y % 4]) >> (lanes){0, 4, 8, 12};
        dither = ((nibbles & 15) ^ 8) - 8;
    }
    for (int32_t x = span->x - span->x % LANE_COUNT; x < span->x + span->count; x += LANE_COUNT)
        draw_group(ge, span, group_at(ge, span, x), flat ? &first_color : NULL, dither);
}

void ge_shade_span(ge_engine *ge, const ge_span *span)
{
    shade_span(ge, span);
}
