/* A figure is a primitive that is ready to be painted: its corners, and the rows of pixels that it covers. With a
 * shader it is all that a painter needs, so that painting can be left for later and for other threads. */
#ifndef RTR_ENGINE_PSP_GPU_FIGURE_H
#define RTR_ENGINE_PSP_GPU_FIGURE_H

#include "engine/psp/gpu/ge.h"
#include "engine/psp/gpu/number.h"

enum {
    GE_SUBPIXELS = 16,
    GE_PIXEL_CENTER = GE_SUBPIXELS / 2,
    GE_DEPTH_LIMIT = 65535,
    GE_DEPTH_SIZE = 2,
    GE_CHANNEL_MAX = 255,
    GE_LEVEL_COUNT = 8,
    GE_CLUT_SIZE = 1024,
    GE_MAX_ROWS = 1024, /* the scissor's reach, on either axis */
    GE_WIDEST_GROUP = 8,
};

/* Offsets into a memory. The second is past the end. */
typedef struct ge_range {
    uint32_t start, end;
} ge_range;

static inline bool ge_ranges_overlap(ge_range a, ge_range b)
{
    return a.start < b.end && b.start < a.end;
}

static inline bool ge_is_in_vram(const ge_memory *memory, const uint8_t *bytes)
{
    return (uintptr_t)bytes - (uintptr_t)memory->vram < GE_VRAM_SIZE;
}

/* What is interpolated over a primitive. S and T are in texels of level 0; in a span they are multiplied by Q. */
enum ge_attribute {
    GE_RED,
    GE_GREEN,
    GE_BLUE,
    GE_ALPHA,
    GE_SPECULAR, /* red, green, blue */
    GE_FOG = GE_SPECULAR + 3,
    GE_DEPTH,
    GE_S,
    GE_T,
    GE_Q,
    GE_ATTRIBUTE_COUNT,
};

/* The switches that an immediate vertex carries with it, and other vertices take from registers. */
enum ge_feature {
    GE_FEATURE_SMOOTH = 1,
    GE_FEATURE_CULL = 2,
    GE_FEATURE_CLOCKWISE = 4, /* is the side that culling keeps */
    GE_FEATURE_TEXTURE = 8,
    GE_FEATURE_FOG = 16,
    GE_FEATURE_DITHER = 32,
    GE_FEATURE_SPECULAR = 64,
    GE_FEATURE_THROUGH = 128, /* no transform, clipping or depth range */
};

typedef struct ge_level {
    const uint8_t *texels;
    uint32_t last_offset; /* of a whole texel or block that is still in guest memory */
    int32_t row_size;     /* bytes */
    int32_t limits[2];    /* the last column and row */
    float scales[2];      /* from texels of level 0 to sixteenths of this level's */
    /* The cache's copy, as 8888. Each row is followed by its first texel again, and a group may be read from a
     * group's width before any row to as much after it. */
    const uint32_t *decoded;
} ge_level;

static inline int32_t ge_decoded_pitch(const ge_level *level)
{
    return level->limits[0] + 1 + GE_WIDEST_GROUP;
}

typedef struct ge_sampler {
    int32_t last_level;
    uint32_t format;
    int texel_bits_log2;
    bool swizzled;
    bool clamps[2];
    bool linear_when_small, linear_when_large, blends_levels;
    bool needs_detail;
    uint32_t detail_mode;
    int32_t detail_bias;
    float detail_slope;
    const uint8_t *clut; /* the engine's own, so not for later use */
    uint32_t index_shift, index_mask, index_base, clut_format;
    uint32_t palette_per_level;
    ge_level levels[GE_LEVEL_COUNT];
} ge_sampler;

typedef struct ge_test {
    uint32_t comparison;
    int32_t reference, mask;
} ge_test;

/* The registers that govern pixels, decoded. */
typedef struct ge_shader {
    uint8_t *vram;
    uint32_t features;
    int32_t left, top, right, bottom; /* the last two are past the end */
    uint32_t format, pixel_size;
    uint32_t frame_offset, frame_stride, depth_offset, depth_stride;
    int32_t depth_min, depth_max;
    uint32_t depth_comparison;
    ge_test alpha_test, color_test, stencil_test;
    bool uses_depth, writes_depth, uses_stencil, blends, uses_logic;
    bool fills;    /* pixels depend on nothing but the vertices' colour and depth */
    uint32_t kept; /* bits of a stored pixel that are never written */
    uint32_t texture_function, texture_color;
    bool uses_texture_alpha, doubles_texture;
    uint32_t fog_color;
    uint32_t blend_operation, blend_factors[2], blend_fixed[2]; /* source, destination */
    uint32_t logic_operation, stencil_operations;
    uint32_t dither_rows[4];
    ge_sampler sampler;
} ge_shader;

/* In sixteenths of a pixel. */
typedef struct ge_point {
    int32_t x, y;
} ge_point;

/* Pixels of one row, within the shader's bounds. */
typedef struct ge_row {
    uint16_t x, y, count;
} ge_row;

typedef enum ge_shape { GE_SHAPE_POINT, GE_SHAPE_LINE, GE_SHAPE_SPRITE, GE_SHAPE_TRIANGLE } ge_shape;

typedef struct ge_figure {
    ge_shape shape;
    bool fills;                 /* with one colour and depth along each row */
    int32_t top, bottom, right; /* of its rows; the last two are past the end */
    uint32_t row_count, pixel_count;
    const ge_row *rows; /* no pixel is in two of them; they last only until it is submitted */
    ge_point corners[3];
    float values[3][GE_ATTRIBUTE_COUNT]; /* at each corner */
} ge_figure;

static inline int ge_corner_count(const ge_figure *figure)
{
    static const uint8_t counts[] = {
        [GE_SHAPE_POINT] = 1, [GE_SHAPE_LINE] = 2, [GE_SHAPE_SPRITE] = 2, [GE_SHAPE_TRIANGLE] = 3};
    return counts[figure->shape];
}

/* Whether all corners have the same values of these attributes, so that all pixels have. */
static inline bool ge_is_uniform(const ge_figure *figure, int first, int count)
{
    const float *values = figure->values[0] + first;
    size_t size = (size_t)count * sizeof *values;
    /* Of a shape with two corners, the second is compared twice. */
    int last = ge_corner_count(figure) - 1;
    return memcmp(values, figure->values[last] + first, size) == 0 &&
           memcmp(values, figure->values[RTR_MIN(last, 1)] + first, size) == 0;
}

static inline bool ge_has_one_color(const ge_figure *figure)
{
    return ge_is_uniform(figure, GE_RED, 4);
}

/* Whether dividing by Q is a plain change of scale: the same everywhere, and far from overflow. */
static inline bool ge_is_affine(const ge_figure *figure)
{
    float q = figure->values[0][GE_Q];
    return ge_is_uniform(figure, GE_Q, 1) && q >= 0x1p-20F && q <= 0x1p20F;
}

/* Paints the figure's rows from `first` to before `end`. */
typedef void (*ge_painter)(const ge_shader *shader, const ge_figure *figure, const ge_row *first, const ge_row *end);

/* The painter for anything, and the definition of the others: four pixels at a time, from guest memory. */
void ge_paint_in_order(const ge_shader *shader, const ge_figure *figure);

/* What batch/ gives for one width of group. */
typedef struct ge_routines {
    /* It reads the decoded textures. The figure's rows in the frame and depth buffers must be apart from each other and
     * within VRAM, and the strides must be whole groups. */
    ge_painter paint;
    /* Texels without a palette into 8888, and pixels as ge_scan_out gives them. Both work in whole groups. */
    void (*widen)(const uint8_t *row, uint32_t format, size_t count, uint32_t *texels);
    void (*scan_out)(const uint8_t *row, uint32_t format, size_t count, uint32_t *pixels);
} ge_routines;

extern const ge_routines ge_portable_routines;
/* The portable ones, on a host for which there are no others. */
const ge_routines *ge_fastest_routines(void);

/* As 8888. */
uint32_t ge_dxt_texel(const ge_level *level, uint32_t format, int32_t x, int32_t y);

#endif
