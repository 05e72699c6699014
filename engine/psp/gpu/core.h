/* What the stages of the engine share. A vertex goes through vertex.c, transform.c, assemble.c, raster.c and
 * fragment.c, in that order. */
#ifndef RTR_ENGINE_PSP_GPU_CORE_H
#define RTR_ENGINE_PSP_GPU_CORE_H

#include "engine/psp/gpu/ge.h"
#include "engine/psp/gpu/number.h"

enum {
    GE_SUBPIXELS = 16,
    GE_SCREEN_SIZE = 4096,
    GE_DEPTH_LIMIT = 65535,
    GE_CHANNEL_MAX = 255,
    GE_LIGHT_COUNT = 4,
    GE_LEVEL_COUNT = 8,
    GE_CLUT_SIZE = 1024,
    GE_AFFINE_SIZE = 12,
    GE_BONE_COUNT = 8,
    /* The matrices lie end to end, in the order of ge_matrix. */
    GE_WORLD_START = GE_BONE_COUNT * GE_AFFINE_SIZE,
    GE_VIEW_START = GE_WORLD_START + GE_AFFINE_SIZE,
    GE_PROJECTION_START = GE_VIEW_START + GE_AFFINE_SIZE,
    GE_TEXTURE_MATRIX_START = GE_PROJECTION_START + GE_MATRIX_MAX_SIZE,
    GE_MATRIX_VALUES = GE_TEXTURE_MATRIX_START + GE_AFFINE_SIZE,
    /* A command is cut off after about a second of the hardware's time, so that no list can hold the host for long. */
    GE_COMMAND_CYCLE_LIMIT = 1 << 27,
};

/* A vertex in model space, after morphing and skinning. Channels run from 0 to 255. */
enum ge_model_value {
    GE_MODEL_POSITION = 0,
    GE_MODEL_NORMAL = 3,
    GE_MODEL_UV = 6,
    GE_MODEL_COLOR = 8,
    GE_MODEL_VALUES = 12,
};

typedef struct ge_model_vertex {
    float values[GE_MODEL_VALUES];
} ge_model_vertex;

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

typedef struct ge_vertex {
    float clip[4];
    float screen[2]; /* in pixels of the frame buffer */
    float attributes[GE_ATTRIBUTE_COUNT];
    bool outside; /* beyond what the rasterizer can address, which drops the primitive */
} ge_vertex;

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

/* A primitive that waits for more vertices. */
typedef struct ge_assembly {
    uint32_t primitive;
    uint32_t features;
    uint32_t count; /* so far */
    ge_vertex held[2];
} ge_assembly;

typedef struct ge_level {
    const uint8_t *texels;
    uint32_t last_offset; /* of a whole texel or block that is still in guest memory */
    int32_t row_size;     /* bytes */
    int32_t limits[2];    /* the last column and row */
    float scales[2];      /* from texels of level 0 to sixteenths of this level's */
} ge_level;

typedef struct ge_sampler {
    ge_level levels[GE_LEVEL_COUNT];
    int32_t last_level;
    uint32_t format;
    int texel_bits_log2;
    bool swizzled;
    bool clamps[2];
    bool linear_when_small, linear_when_large, blends_levels;
    bool needs_detail;
    uint32_t index_shift, index_mask, index_base, clut_format;
    uint32_t palette_per_level;
} ge_sampler;

typedef struct ge_test {
    uint32_t comparison;
    int32_t reference, mask;
} ge_test;

/* The registers that govern pixels, decoded. */
typedef struct ge_shader {
    uint32_t features;
    int32_t left, top, right, bottom; /* the last two are past the end */
    uint32_t format, pixel_size;
    uint32_t frame_offset, frame_stride, depth_offset, depth_stride;
    int32_t depth_min, depth_max;
    uint32_t depth_comparison;
    ge_test alpha_test, color_test, stencil_test;
    bool uses_depth, writes_depth, uses_stencil, blends, uses_logic;
    bool fills;        /* pixels depend on nothing but the vertices' colour and depth */
    uint32_t kept;     /* bits of a stored pixel that are never written */
    bool sets_stencil; /* from alpha, as clearing does */
    ge_sampler sampler;
} ge_shader;

/* Pixels of one row, within the shader's bounds. */
typedef struct ge_span {
    int32_t x, y, count;
    float start[GE_ATTRIBUTE_COUNT];
    float across[GE_ATTRIBUTE_COUNT]; /* the change from one pixel to the next */
    float down[GE_ATTRIBUTE_COUNT];
} ge_span;

struct ge_engine {
    uint32_t registers[GE_COMMAND_COUNT];
    uint32_t matrices[GE_MATRIX_VALUES];
    uint32_t vertex_address, index_address;
    uint32_t box_hidden;
    uint8_t clut[GE_CLUT_SIZE];
    ge_assembly assembly;
    ge_model_vertex latest; /* a vertex without a normal or texture coordinates keeps the previous ones */

    /* The rest follows from the above, or lasts for one run. */
    ge_memory memory;
    float matrix_values[GE_MATRIX_VALUES];
    float model_to_view[GE_MATRIX_MAX_SIZE], model_to_clip[GE_MATRIX_MAX_SIZE];
    ge_shader shader;
    bool shader_ready, transform_ready;
    int32_t first_row, last_row; /* drawn by this command */
    uint64_t cycles, cycle_limit, primitives;
};

static inline bool ge_enabled(const ge_engine *ge, unsigned command)
{
    return ge->registers[command] & 1;
}

static inline float ge_register_float(const ge_engine *ge, unsigned command)
{
    return ge_argument_float(ge->registers[command]);
}

/* A pair of registers: the low 24 bits in one, and the rest above a stride in the other. */
static inline uint32_t ge_buffer_address(const ge_engine *ge, unsigned low, unsigned high)
{
    return (ge->registers[low] & 0xfffff0) | ge_field(ge->registers[high], 16, 4) << 24;
}

static inline bool ge_exhausted(const ge_engine *ge)
{
    return ge->cycles > ge->cycle_limit;
}

/* memory.c */

/* The bytes from this address to the end of its memory, or NULL and 0. */
uint8_t *ge_memory_at(const ge_engine *ge, uint32_t address, uint32_t *left);
void ge_report_vram_write(const ge_engine *ge, uint32_t offset, uint32_t size);
void ge_load_clut(ge_engine *ge);
void ge_transfer(ge_engine *ge);

/* vertex.c */

typedef struct ge_component {
    uint32_t type, offset; /* type 0 is absent */
} ge_component;

typedef struct ge_vertex_source {
    ge_component weights, uv, color, normal, position;
    uint32_t weight_count, morph_count, target_size, index_size;
    bool through;
    const uint8_t *vertices, *indices;
    uint32_t vertex_bytes;
} ge_vertex_source;

/* Takes `count` vertices from the current addresses, and moves those on. False when they are not in memory. */
bool ge_take_vertices(ge_engine *ge, uint32_t count, ge_vertex_source *source);
void ge_read_vertex(ge_engine *ge, const ge_vertex_source *source, uint32_t number, ge_model_vertex *vertex);

/* transform.c */

void ge_prepare_transform(ge_engine *ge);
void ge_to_clip_space(const ge_engine *ge, const float position[3], float clip[4]);
void ge_transform(const ge_engine *ge, const ge_vertex_source *source, const ge_model_vertex *model, ge_vertex *vertex);
/* Sets the screen position and depth from the clip coordinates. */
void ge_project(const ge_engine *ge, ge_vertex *vertex);

/* lighting.c */

/* Sets the colours, from a position and a unit normal in world space. The vertex's own colour may be NULL. */
void ge_light(const ge_engine *ge, const float position[3], const float normal[3], const float *color,
              ge_vertex *vertex);
/* From 0 to 1, by how far the normal faces a light. */
float ge_environment_coordinate(const ge_engine *ge, unsigned light, const float position[3], const float normal[3]);

/* assemble.c */

uint32_t ge_current_features(const ge_engine *ge);
void ge_begin_primitive(ge_engine *ge, uint32_t primitive, uint32_t features);
void ge_add_vertex(ge_engine *ge, const ge_vertex *vertex);

/* draw.c and patch.c: the commands that draw */

void ge_draw_vertices(ge_engine *ge, uint32_t argument);
void ge_draw_immediate(ge_engine *ge, uint32_t argument);
void ge_test_bounding_box(ge_engine *ge, uint32_t argument);
void ge_draw_patch(ge_engine *ge, uint32_t argument, bool spline);

/* raster.c */

void ge_raster_point(ge_engine *ge, const ge_vertex *vertex);
void ge_raster_line(ge_engine *ge, const ge_vertex *from, const ge_vertex *to);
void ge_raster_sprite(ge_engine *ge, const ge_vertex *first, const ge_vertex *second);
/* A reversed triangle is culled as if its vertices ran the other way. */
void ge_raster_triangle(ge_engine *ge, const ge_vertex *const corners[3], bool reversed);

/* shader.c, texture.c and fragment.c */

void ge_prepare_shader(ge_engine *ge, uint32_t features);
void ge_prepare_sampler(const ge_engine *ge, ge_sampler *sampler);
/* As 8888. */
uint32_t ge_dxt_texel(const ge_level *level, uint32_t format, int32_t x, int32_t y);
void ge_shade_span(ge_engine *ge, const ge_span *span);

#endif
