/* What the stages on the caller's thread share. A vertex goes through vertex.c, transform.c, assemble.c and raster.c,
 * which makes a figure. submit.c then has that painted. */
#ifndef RTR_ENGINE_PSP_GPU_CORE_H
#define RTR_ENGINE_PSP_GPU_CORE_H

#include "engine/psp/gpu/queue.h"
#include "engine/psp/gpu/texture_cache.h"

enum {
    GE_SCREEN_SIZE = 4096,
    GE_LIGHT_COUNT = 4,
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

typedef struct ge_vertex {
    float clip[4];
    float screen[2]; /* in pixels of the frame buffer */
    float attributes[GE_ATTRIBUTE_COUNT];
    bool outside; /* beyond what the rasterizer can address, which drops the primitive */
} ge_vertex;

/* A primitive that waits for more vertices. */
typedef struct ge_assembly {
    uint32_t primitive;
    uint32_t features;
    uint32_t count; /* so far */
    ge_vertex held[2];
} ge_assembly;

typedef struct ge_component {
    uint32_t type, offset; /* type 0 is absent */
} ge_component;

typedef struct ge_vertex_source {
    ge_component weights, uv, color, normal, position;
    uint32_t weight_count, morph_count, target_size, index_size;
    bool through;
    uint32_t type; /* from which all above follows */
    const uint8_t *vertices, *indices;
    uint32_t vertex_bytes;
} ge_vertex_source;

/* A light's registers, decoded. */
typedef struct ge_lamp {
    uint32_t type, terms;
    float position[3]; /* a unit vector, for a directional light */
    float direction[3], attenuation[3];
    float cutoff, exponent;
    float viewer[3], halfway[3]; /* the second for a directional light alone */
} ge_lamp;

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
    float model_to_world[GE_MATRIX_MAX_SIZE], model_to_view[GE_MATRIX_MAX_SIZE], model_to_clip[GE_MATRIX_MAX_SIZE];
    float texture_matrix[GE_MATRIX_MAX_SIZE];
    ge_lamp lamps[GE_LIGHT_COUNT];
    uint32_t lamps_ready;    /* a bit for each, during this command */
    ge_vertex_source source; /* of the latest command */
    ge_shader shader;
    bool shader_ready, transform_ready;
    int32_t first_row, last_row; /* drawn by this command */
    uint64_t cycles, cycle_limit, primitives;
    ge_row rows[GE_MAX_ROWS]; /* of the figure in hand */

    bool paints_in_order; /* everything */
    ge_queue *queue;
    ge_texture_cache *textures;
    ge_texture *bound[GE_LEVEL_COUNT];
    bool textures_bound, shader_queued;
    uint64_t strips_ready; /* of the bound textures, during this command */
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

static inline ge_range ge_drawn_rows(const ge_engine *ge, uint32_t offset, uint32_t stride, uint32_t pixel_size)
{
    uint32_t first = (uint32_t)ge->first_row * stride,
             end = (uint32_t)ge->last_row * stride + (uint32_t)ge->shader.right;
    return (ge_range){offset + first * pixel_size, offset + end * pixel_size};
}

/* What this command may have written, once it has drawn a row. These may pass the end of VRAM, around which they wrap.
 */
static inline ge_range ge_drawn_frame(const ge_engine *ge)
{
    return ge_drawn_rows(ge, ge->shader.frame_offset, ge->shader.frame_stride, ge->shader.pixel_size);
}

static inline ge_range ge_drawn_depth(const ge_engine *ge)
{
    if (!ge->shader.writes_depth)
        return (ge_range){0};
    return ge_drawn_rows(ge, ge->shader.depth_offset, ge->shader.depth_stride, GE_DEPTH_SIZE);
}

/* The bytes from this address to the end of its memory, or NULL and 0. */
static inline uint8_t *ge_memory_at(const ge_engine *ge, uint32_t address, uint32_t *left)
{
    address &= GE_ADDRESS_MASK;
    if (address - GE_RAM_ADDRESS < ge->memory.ram_size) {
        *left = ge->memory.ram_size - (address - GE_RAM_ADDRESS);
        return ge->memory.ram + (address - GE_RAM_ADDRESS);
    }
    if (address - GE_VRAM_ADDRESS < GE_VRAM_MIRRORS * GE_VRAM_SIZE) {
        *left = GE_VRAM_SIZE - address % GE_VRAM_SIZE;
        return ge->memory.vram + address % GE_VRAM_SIZE;
    }
    *left = 0;
    return NULL;
}

/* Comes before any use of guest memory, since a queued figure may still have to be drawn there. */
static inline void ge_await_bytes(const ge_engine *ge, const uint8_t *bytes, uint32_t size)
{
    if (ge_is_in_vram(&ge->memory, bytes))
        ge_queue_await_range(ge->queue, (uint32_t)(bytes - ge->memory.vram), size);
}

/* memory.c */

void ge_report_vram_write(const ge_engine *ge, ge_range range);
void ge_load_clut(ge_engine *ge);
void ge_transfer(ge_engine *ge);

/* vertex.c */

/* Takes `count` vertices from the current addresses, and moves those on. NULL when they are not in memory. */
const ge_vertex_source *ge_take_vertices(ge_engine *ge, uint32_t count);
void ge_read_vertex(ge_engine *ge, const ge_vertex_source *source, uint32_t number, ge_model_vertex *vertex);

/* transform.c */

void ge_prepare_transform(ge_engine *ge);
void ge_to_clip_space(const ge_engine *ge, const float position[3], float clip[4]);
void ge_transform(ge_engine *ge, const ge_vertex_source *source, const ge_model_vertex *model, ge_vertex *vertex);
/* Sets the screen position and depth from the clip coordinates. */
void ge_project(const ge_engine *ge, ge_vertex *vertex);

/* lighting.c */

/* Sets the colours, from a position and a unit normal in world space. The vertex's own colour may be NULL. */
void ge_light(ge_engine *ge, const float position[3], const float normal[3], const float *color, ge_vertex *vertex);
/* From 0 to 1, by how far the normal faces a light. */
float ge_environment_coordinate(ge_engine *ge, unsigned light, const float position[3], const float normal[3]);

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

/* shader.c and texture.c */

void ge_prepare_shader(ge_engine *ge, uint32_t features);
void ge_prepare_sampler(const ge_engine *ge, ge_sampler *sampler);

/* submit.c */

/* Has the figure drawn with the current shader, now or later. */
void ge_submit(ge_engine *ge, const ge_figure *figure);

#endif
