/* Vertices from guest memory: every format, indexing, morphing and skinning. */
#include "engine/psp/gpu/core.h"
#include "engine/psp/gpu/lanes.h"

enum { TYPE_ABSENT, TYPE_8, TYPE_16, TYPE_FLOAT, FIRST_COLOR_TYPE, CYCLES_PER_VERTEX = 8 };

/* By the GU_VERTEX_ and GU_COLOR_ numbers of pspsdk's pspgu.h. */
static const uint8_t type_sizes[] = {0, 1, 2, 4, 2, 2, 2, 4};

/* Each component is aligned to its own size, and the vertex to its largest. */
static ge_component place(ge_vertex_source *source, uint32_t type, uint32_t count, uint32_t *alignment)
{
    uint32_t size = type_sizes[type];
    if (!size)
        return (ge_component){0};
    ge_component component = {type, (source->target_size + size - 1) / size * size};
    source->target_size = component.offset + size * count;
    *alignment = RTR_MAX(*alignment, size);
    return component;
}

static void lay_out(uint32_t type, ge_vertex_source *source)
{
    *source = (ge_vertex_source){.weight_count = ge_field(type, 14, 3) + 1,
                                 .morph_count = ge_field(type, 18, 3) + 1,
                                 .index_size = type_sizes[ge_field(type, 11, 2)],
                                 .through = type & GE_VERTEX_THROUGH};
    uint32_t alignment = 1, color_type = ge_field(type, 2, 3);
    source->weights = place(source, ge_field(type, 9, 2), source->weight_count, &alignment);
    source->uv = place(source, ge_field(type, 0, 2), 2, &alignment);
    source->color = place(source, color_type < FIRST_COLOR_TYPE ? TYPE_ABSENT : color_type, 1, &alignment);
    source->normal = place(source, ge_field(type, 5, 2), 3, &alignment);
    source->position = place(source, ge_field(type, 7, 2), 3, &alignment);
    source->target_size = (source->target_size + alignment - 1) / alignment * alignment;
}

bool ge_take_vertices(ge_engine *ge, uint32_t count, ge_vertex_source *source)
{
    lay_out(ge->registers[GE_VERTEX_TYPE], source);
    ge->cycles += (uint64_t)count * source->morph_count * CYCLES_PER_VERTEX;
    source->vertices = ge_memory_at(ge, ge->vertex_address, &source->vertex_bytes);
    if (source->index_size) {
        uint32_t left;
        source->indices = ge_memory_at(ge, ge->index_address, &left);
        ge->index_address += count * source->index_size;
        if (!source->indices || left < count * source->index_size)
            return false;
    } else {
        ge->vertex_address += count * source->target_size * source->morph_count;
    }
    return source->vertices && source->position.type != TYPE_ABSENT;
}

/* Integers come as they are, with no scale. */
static float read_number(const uint8_t *vertex, ge_component component, uint32_t index, bool is_signed)
{
    const uint8_t *bytes = vertex + component.offset + index * type_sizes[component.type];
    if (component.type == TYPE_8)
        return is_signed ? (float)(int8_t)*bytes : (float)*bytes;
    if (component.type == TYPE_16) {
        uint16_t half;
        memcpy(&half, bytes, sizeof half);
        return is_signed ? (float)(int16_t)half : (float)half;
    }
    uint32_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return ge_import_float(bits);
}

static void read_fractions(const uint8_t *vertex, ge_component component, uint32_t count, bool is_signed, float *out)
{
    static const float scales[] = {0, 0x1p-7F, 0x1p-15F, 1};
    for (uint32_t i = 0; i < count && component.type; i++)
        out[i] = read_number(vertex, component, i, is_signed) * scales[component.type];
}

static void read_color(const ge_engine *ge, const uint8_t *vertex, ge_component component, float color[4])
{
    uint32_t packed = 0;
    if (component.type) {
        memcpy(&packed, vertex + component.offset, type_sizes[component.type]);
        packed = (uint32_t)lanes_widen_opaque(lanes_of((int32_t)packed), component.type - FIRST_COLOR_TYPE)[0];
    } else {
        packed = ge->registers[GE_MATERIAL_COLOR] | ge->registers[GE_MATERIAL_ALPHA] << 24;
    }
    for (unsigned i = 0; i < 4; i++)
        color[i] = (float)ge_field(packed, 8 * i, 8);
}

/* Pixels and texels, as they are. But 8-bit values are still 128ths here. */
static void read_through(const ge_vertex_source *source, const uint8_t *vertex, float *values)
{
    for (uint32_t i = 0; i < 3; i++)
        values[GE_MODEL_POSITION + i] =
            read_number(vertex, source->position, i, i < 2) * (source->position.type == TYPE_8 ? 0x1p-7F : 1);
    for (uint32_t i = 0; i < 2 && source->uv.type; i++)
        values[GE_MODEL_UV + i] = read_number(vertex, source->uv, i, false) * (source->uv.type == TYPE_8 ? 0x1p-7F : 1);
}

static void read_target(const ge_engine *ge, const ge_vertex_source *source, const uint8_t *vertex, float *values,
                        float *weights)
{
    read_color(ge, vertex, source->color, values + GE_MODEL_COLOR);
    if (source->through) {
        read_through(source, vertex, values);
        return;
    }
    read_fractions(vertex, source->weights, source->weight_count, false, weights);
    read_fractions(vertex, source->uv, 2, false, values + GE_MODEL_UV);
    read_fractions(vertex, source->normal, 3, true, values + GE_MODEL_NORMAL);
    read_fractions(vertex, source->position, 3, true, values + GE_MODEL_POSITION);
}

static void morph(const ge_engine *ge, const ge_vertex_source *source, const uint8_t *vertex, float *values,
                  float *weights)
{
    float sums[GE_MODEL_VALUES] = {0};
    for (uint32_t target = 0; target < source->morph_count; target++) {
        float share = ge_register_float(ge, GE_MORPH_WEIGHT + target), own_weights[GE_BONE_COUNT] = {0};
        read_target(ge, source, vertex + target * source->target_size, values, own_weights);
        for (int i = 0; i < GE_MODEL_VALUES; i++)
            sums[i] = ge_narrow(sums[i] + values[i] * share);
        for (int i = 0; i < GE_BONE_COUNT; i++)
            weights[i] = ge_narrow(weights[i] + own_weights[i] * share);
    }
    memcpy(values + GE_MODEL_POSITION, sums + GE_MODEL_POSITION, 3 * sizeof *sums);
    if (source->normal.type)
        memcpy(values + GE_MODEL_NORMAL, sums + GE_MODEL_NORMAL, 3 * sizeof *sums);
    if (source->uv.type)
        memcpy(values + GE_MODEL_UV, sums + GE_MODEL_UV, 2 * sizeof *sums);
    for (int i = GE_MODEL_COLOR; i < GE_MODEL_VALUES && source->color.type; i++)
        values[i] = ge_clamp(fabsf(sums[i]), 0, GE_CHANNEL_MAX);
}

static void skin(const ge_engine *ge, const float *weights, uint32_t count, float *values)
{
    float matrix[GE_AFFINE_SIZE] = {0}, before[GE_MODEL_UV];
    for (uint32_t bone = 0; bone < count; bone++)
        for (int i = 0; i < GE_AFFINE_SIZE; i++)
            matrix[i] += weights[bone] * ge->matrix_values[bone * GE_AFFINE_SIZE + i];
    memcpy(before, values, sizeof before);
    for (int axis = 0; axis < 3; axis++) {
        float row[3] = {matrix[axis], matrix[3 + axis], matrix[6 + axis]};
        values[GE_MODEL_POSITION + axis] = ge_narrow(ge_dot(row, before + GE_MODEL_POSITION) + matrix[9 + axis]);
        values[GE_MODEL_NORMAL + axis] = ge_narrow(ge_dot(row, before + GE_MODEL_NORMAL));
    }
}

void ge_read_vertex(ge_engine *ge, const ge_vertex_source *source, uint32_t number, ge_model_vertex *vertex)
{
    if (source->index_size) {
        uint16_t index = 0; /* of a 32-bit index, only the low half counts */
        ge_await_bytes(ge, source->indices + number * source->index_size, source->index_size);
        memcpy(&index, source->indices + number * source->index_size, RTR_MIN(source->index_size, sizeof index));
        number = index;
    }
    uint32_t size = source->target_size * source->morph_count;
    float weights[GE_BONE_COUNT] = {0};
    bool in_memory = (number + 1) * size <= source->vertex_bytes;
    if (in_memory)
        ge_await_bytes(ge, source->vertices + number * size, size);
    if (!in_memory)
        ge->latest = (ge_model_vertex){0};
    else if (source->morph_count > 1 && !source->through)
        morph(ge, source, source->vertices + number * size, ge->latest.values, weights);
    else
        read_target(ge, source, source->vertices + number * size, ge->latest.values, weights);
    *vertex = ge->latest;
    if (source->weights.type && !source->through)
        skin(ge, weights, source->weight_count, vertex->values);
}
