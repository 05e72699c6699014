/* From model space to the screen: matrices, the viewport, fog and texture coordinates. */
#include "engine/psp/gpu/core.h"

enum { MAP_UV, MAP_MATRIX, MAP_ENVIRONMENT };
enum { PROJECT_POSITION, PROJECT_UV, PROJECT_UNIT_NORMAL, PROJECT_NORMAL };

/* Matrices are stored by columns. */
static void expand_affine(const float *affine, float matrix[GE_MATRIX_MAX_SIZE])
{
    for (int column = 0; column < 4; column++) {
        memcpy(matrix + column * 4, affine + column * 3, 3 * sizeof *matrix);
        matrix[column * 4 + 3] = column == 3 ? 1 : 0;
    }
}

static float row_times(const float *matrix, int rows, int row, const float vector[3], float last)
{
    return ge_sum((float[]){matrix[row] * vector[0], matrix[rows + row] * vector[1], matrix[2 * rows + row] * vector[2],
                            matrix[3 * rows + row] * last},
                  4);
}

static void multiply(const float *left, const float *right, float product[GE_MATRIX_MAX_SIZE])
{
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            product[column * 4 + row] = row_times(left, 4, row, right + column * 4, right[column * 4 + 3]);
}

static void apply_affine(const float *matrix, const float vector[3], float last, float result[3])
{
    for (int row = 0; row < 3; row++)
        result[row] = row_times(matrix, 3, row, vector, last);
}

void ge_prepare_transform(ge_engine *ge)
{
    if (ge->transform_ready)
        return;
    float world[GE_MATRIX_MAX_SIZE], view[GE_MATRIX_MAX_SIZE];
    expand_affine(ge->matrix_values + GE_WORLD_START, world);
    expand_affine(ge->matrix_values + GE_VIEW_START, view);
    multiply(view, world, ge->model_to_view);
    multiply(ge->matrix_values + GE_PROJECTION_START, ge->model_to_view, ge->model_to_clip);
    ge->transform_ready = true;
}

void ge_to_clip_space(const ge_engine *ge, const float position[3], float clip[4])
{
    for (int row = 0; row < 4; row++)
        clip[row] = row_times(ge->model_to_clip, 4, row, position, 1);
}

static float to_viewport(const ge_engine *ge, const ge_vertex *vertex, unsigned axis)
{
    float ratio = ge_narrow(vertex->clip[axis] / vertex->clip[3]);
    return ge_add(ratio * ge_register_float(ge, GE_VIEWPORT_SCALE + axis),
                  ge_register_float(ge, GE_VIEWPORT_CENTER + axis));
}

void ge_project(const ge_engine *ge, ge_vertex *vertex)
{
    vertex->outside = vertex->clip[3] == 0;
    for (unsigned axis = 0; axis < 2; axis++) {
        float position = to_viewport(ge, vertex, axis);
        vertex->outside |= position < 0 || position >= GE_SCREEN_SIZE;
        vertex->screen[axis] = position - (float)ge_field(ge->registers[GE_SCREEN_OFFSET + axis], 0, 16) / GE_SUBPIXELS;
    }
    float depth = to_viewport(ge, vertex, 2);
    if (!ge_enabled(ge, GE_ENABLE_DEPTH_CLAMP))
        vertex->outside |= depth < 0 || depth >= GE_DEPTH_LIMIT + 1;
    vertex->attributes[GE_DEPTH] = (float)(int32_t)ge_clamp(depth, 0, GE_DEPTH_LIMIT);
}

static void project_texture(const ge_engine *ge, const float *model, const float normal[3], float stq[3])
{
    uint32_t mode = ge_field(ge->registers[GE_TEXTURE_MAPPING], 8, 2);
    float source[3] = {model[GE_MODEL_UV], model[GE_MODEL_UV + 1], 0};
    if (mode != PROJECT_UV)
        memcpy(source, mode == PROJECT_POSITION ? model + GE_MODEL_POSITION : normal, sizeof source);
    if (mode == PROJECT_UNIT_NORMAL)
        ge_normalize(source);
    apply_affine(ge->matrix_values + GE_TEXTURE_MATRIX_START, source, 1, stq);
}

static void shade_and_map(const ge_engine *ge, const ge_vertex_source *source, const float *model, ge_vertex *vertex)
{
    uint32_t mapping = ge_field(ge->registers[GE_TEXTURE_MAPPING], 0, 2);
    float *stq = vertex->attributes + GE_S, normal[3], world_position[3] = {0}, world_normal[3] = {0};
    for (int i = 0; i < 3; i++)
        normal[i] = ge_enabled(ge, GE_REVERSE_NORMALS) ? -model[GE_MODEL_NORMAL + i] : model[GE_MODEL_NORMAL + i];
    if (ge_enabled(ge, GE_ENABLE_LIGHTING) || mapping == MAP_ENVIRONMENT) {
        apply_affine(ge->matrix_values + GE_WORLD_START, model + GE_MODEL_POSITION, 1, world_position);
        apply_affine(ge->matrix_values + GE_WORLD_START, normal, 0, world_normal);
        ge_normalize(world_normal);
    }
    if (ge_enabled(ge, GE_ENABLE_LIGHTING))
        ge_light(ge, world_position, world_normal, source->color.type ? model + GE_MODEL_COLOR : NULL, vertex);
    if (!ge_enabled(ge, GE_ENABLE_TEXTURE))
        return;
    if (mapping == MAP_MATRIX)
        project_texture(ge, model, normal, stq);
    for (unsigned axis = 0; axis < 2; axis++) {
        if (mapping == MAP_ENVIRONMENT)
            stq[axis] = ge_environment_coordinate(ge, ge_field(ge->registers[GE_ENVIRONMENT_LIGHTS], 8 * axis, 2),
                                                  world_position, world_normal);
        else if (mapping != MAP_MATRIX)
            stq[axis] = ge_add(model[GE_MODEL_UV + axis] * ge_register_float(ge, GE_TEXTURE_SCALE + axis),
                               ge_register_float(ge, GE_TEXTURE_OFFSET + axis));
        stq[axis] = ge_narrow(stq[axis] * (float)(1 << ge_field(ge->registers[GE_TEXTURE_SIZE], 8 * axis, 4)));
    }
}

void ge_transform(const ge_engine *ge, const ge_vertex_source *source, const ge_model_vertex *model, ge_vertex *vertex)
{
    const float *values = model->values;
    *vertex = (ge_vertex){.clip = {0, 0, 0, 1}, .attributes = {[GE_FOG] = GE_CHANNEL_MAX, [GE_Q] = 1}};
    for (int i = 0; i < 4; i++)
        vertex->attributes[GE_RED + i] = (float)(int32_t)ge_clamp(values[GE_MODEL_COLOR + i], 0, GE_CHANNEL_MAX);
    if (source->through) {
        memcpy(vertex->screen, values + GE_MODEL_POSITION, sizeof vertex->screen);
        memcpy(vertex->attributes + GE_S, values + GE_MODEL_UV, 2 * sizeof *values);
        vertex->attributes[GE_DEPTH] = (float)(int32_t)ge_clamp(values[GE_MODEL_POSITION + 2], 0, GE_DEPTH_LIMIT);
        return;
    }
    ge_to_clip_space(ge, values + GE_MODEL_POSITION, vertex->clip);
    ge_project(ge, vertex);
    if (ge_enabled(ge, GE_ENABLE_FOG)) {
        float view_depth = row_times(ge->model_to_view, 4, 2, values + GE_MODEL_POSITION, 1);
        float clarity = ge_add(view_depth, ge_register_float(ge, GE_FOG_END)) * ge_register_float(ge, GE_FOG_SLOPE);
        vertex->attributes[GE_FOG] = (float)(int32_t)ge_clamp(clarity * (GE_CHANNEL_MAX + 1), 0, GE_CHANNEL_MAX);
    }
    shade_and_map(ge, source, values, vertex);
}
