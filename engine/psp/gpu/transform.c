/* From model space to the screen: matrices, the viewport, fog and texture coordinates. */
#include "engine/psp/gpu/core.h"
#include "engine/psp/gpu/number_lanes.h"

enum { MAP_UV, MAP_MATRIX, MAP_ENVIRONMENT };
enum { PROJECT_POSITION, PROJECT_UV, PROJECT_UNIT_NORMAL, PROJECT_NORMAL };

/* Matrices are stored by columns. */
static void expand_affine(const float *affine, float matrix[GE_MATRIX_MAX_SIZE])
{
    for (int column = 0; column < 4; column++) {
        const float *from = affine + column * 3;
        floats_store(matrix + column * 4, (float_lanes){from[0], from[1], from[2], column == 3 ? 1 : 0});
    }
}

LANES_INLINE float_lanes apply(const float matrix[GE_MATRIX_MAX_SIZE], const float vector[3], float last)
{
    float_lanes terms[] = {floats_load(matrix) * vector[0], floats_load(matrix + 4) * vector[1],
                           floats_load(matrix + 8) * vector[2], floats_load(matrix + 12) * last};
    return floats_sum(terms, RTR_COUNT(terms));
}

LANES_ENTRY static void multiply(const float *left, const float *right, float product[GE_MATRIX_MAX_SIZE])
{
    for (int column = 0; column < 4; column++)
        floats_store(product + column * 4, apply(left, right + column * 4, right[column * 4 + 3]));
}

void ge_prepare_transform(ge_engine *ge)
{
    if (ge->transform_ready)
        return;
    float view[GE_MATRIX_MAX_SIZE];
    expand_affine(ge->matrix_values + GE_WORLD_START, ge->model_to_world);
    expand_affine(ge->matrix_values + GE_TEXTURE_MATRIX_START, ge->texture_matrix);
    expand_affine(ge->matrix_values + GE_VIEW_START, view);
    multiply(view, ge->model_to_world, ge->model_to_view);
    multiply(ge->matrix_values + GE_PROJECTION_START, ge->model_to_view, ge->model_to_clip);
    ge->transform_ready = true;
}

void ge_to_clip_space(const ge_engine *ge, const float position[3], float clip[4])
{
    floats_store(clip, apply(ge->model_to_clip, position, 1));
}

LANES_INLINE void project(const ge_engine *ge, float_lanes clip, ge_vertex *vertex)
{
    const uint32_t *registers = ge->registers;
    float_lanes scaled = floats_narrow(clip / clip[3]) * floats_of_arguments(registers + GE_VIEWPORT_SCALE);
    float_lanes position = floats_add(scaled, floats_of_arguments(registers + GE_VIEWPORT_CENTER));
    float_lanes limits = {GE_SCREEN_SIZE, GE_SCREEN_SIZE, GE_DEPTH_LIMIT + 1, 0};
    lanes limited = LANE_NUMBERS < (ge_enabled(ge, GE_ENABLE_DEPTH_CLAMP) ? 2 : 3);
    vertex->outside = clip[3] == 0 || lanes_any(((position < 0) | (position >= limits)) & limited);
    for (unsigned axis = 0; axis < 2; axis++)
        vertex->screen[axis] =
            position[axis] - (float)ge_field(registers[GE_SCREEN_OFFSET + axis], 0, 16) / GE_SUBPIXELS;
    vertex->attributes[GE_DEPTH] = (float)(int32_t)ge_clamp(position[2], 0, GE_DEPTH_LIMIT);
}

void ge_project(const ge_engine *ge, ge_vertex *vertex)
{
    project(ge, floats_load(vertex->clip), vertex);
}

static float_lanes project_texture(const ge_engine *ge, const float *model, const float normal[3])
{
    uint32_t mode = ge_field(ge->registers[GE_TEXTURE_MAPPING], 8, 2);
    float source[3] = {model[GE_MODEL_UV], model[GE_MODEL_UV + 1], 0};
    if (mode != PROJECT_UV)
        memcpy(source, mode == PROJECT_POSITION ? model + GE_MODEL_POSITION : normal, sizeof source);
    if (mode == PROJECT_UNIT_NORMAL)
        ge_normalize(source);
    return apply(ge->texture_matrix, source, 1);
}

/* The first two lanes are S and T, from 0 to 1. */
LANES_INLINE void set_texture_coordinates(const ge_engine *ge, float_lanes fractions, ge_vertex *vertex)
{
    uint32_t size = ge->registers[GE_TEXTURE_SIZE];
    float_lanes texels =
        floats_narrow(fractions * floats_of((lanes){1 << ge_field(size, 0, 4), 1 << ge_field(size, 8, 4)}));
    vertex->attributes[GE_S] = texels[0];
    vertex->attributes[GE_T] = texels[1];
}

LANES_INLINE void shade_and_map(ge_engine *ge, const ge_vertex_source *source, const float *model, ge_vertex *vertex)
{
    const uint32_t *registers = ge->registers;
    uint32_t mapping = ge_field(registers[GE_TEXTURE_MAPPING], 0, 2);
    float normal[3], world_position[4], world_normal[4];
    for (int i = 0; i < 3; i++)
        normal[i] = ge_enabled(ge, GE_REVERSE_NORMALS) ? -model[GE_MODEL_NORMAL + i] : model[GE_MODEL_NORMAL + i];
    if (ge_enabled(ge, GE_ENABLE_LIGHTING) || mapping == MAP_ENVIRONMENT) {
        floats_store(world_position, apply(ge->model_to_world, model + GE_MODEL_POSITION, 1));
        floats_store(world_normal, apply(ge->model_to_world, normal, 0));
        ge_normalize(world_normal);
    }
    if (ge_enabled(ge, GE_ENABLE_LIGHTING))
        ge_light(ge, world_position, world_normal, source->color.type ? model + GE_MODEL_COLOR : NULL, vertex);
    if (!ge_enabled(ge, GE_ENABLE_TEXTURE))
        return;
    float_lanes fractions = {model[GE_MODEL_UV], model[GE_MODEL_UV + 1]};
    if (mapping == MAP_MATRIX) {
        fractions = project_texture(ge, model, normal);
        vertex->attributes[GE_Q] = fractions[2];
    } else if (mapping == MAP_ENVIRONMENT) {
        for (unsigned axis = 0; axis < 2; axis++)
            fractions[axis] = ge_environment_coordinate(ge, ge_field(registers[GE_ENVIRONMENT_LIGHTS], 8 * axis, 2),
                                                        world_position, world_normal);
    } else {
        fractions *= floats_of_arguments(registers + GE_TEXTURE_SCALE);
        fractions = floats_add(fractions, floats_of_arguments(registers + GE_TEXTURE_OFFSET));
    }
    set_texture_coordinates(ge, fractions, vertex);
}

LANES_INLINE float fog_at(const ge_engine *ge, const float position[3])
{
    float_lanes end = {0, 0, ge_register_float(ge, GE_FOG_END), 0};
    float clarity = floats_add(apply(ge->model_to_view, position, 1), end)[2] * ge_register_float(ge, GE_FOG_SLOPE);
    return (float)(int32_t)ge_clamp(clarity * (GE_CHANNEL_MAX + 1), 0, GE_CHANNEL_MAX);
}

LANES_ENTRY static void transform(ge_engine *ge, const ge_vertex_source *source, const float *model, ge_vertex *vertex)
{
    *vertex = (ge_vertex){.clip = {0, 0, 0, 1}, .attributes = {[GE_FOG] = GE_CHANNEL_MAX, [GE_Q] = 1}};
    lanes color = lanes_from_floats(floats_load(model + GE_MODEL_COLOR), 0, GE_CHANNEL_MAX);
    floats_store(vertex->attributes + GE_RED, floats_of(color));
    if (source->through) {
        memcpy(vertex->screen, model + GE_MODEL_POSITION, sizeof vertex->screen);
        memcpy(vertex->attributes + GE_S, model + GE_MODEL_UV, 2 * sizeof *model);
        vertex->attributes[GE_DEPTH] = (float)(int32_t)ge_clamp(model[GE_MODEL_POSITION + 2], 0, GE_DEPTH_LIMIT);
        return;
    }
    float_lanes clip = apply(ge->model_to_clip, model + GE_MODEL_POSITION, 1);
    floats_store(vertex->clip, clip);
    project(ge, clip, vertex);
    if (ge_enabled(ge, GE_ENABLE_FOG))
        vertex->attributes[GE_FOG] = fog_at(ge, model + GE_MODEL_POSITION);
    shade_and_map(ge, source, model, vertex);
}

void ge_transform(ge_engine *ge, const ge_vertex_source *source, const ge_model_vertex *model, ge_vertex *vertex)
{
    transform(ge, source, model->values, vertex);
}
