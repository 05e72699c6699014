/* Vertices from guest memory: every format, indexing, morphing and skinning. */
#include "engine/psp/gpu/core.h"
#include "engine/psp/gpu/number_lanes.h"

enum { TYPE_ABSENT, TYPE_8, TYPE_16, TYPE_FLOAT, FIRST_COLOR_TYPE, CYCLES_PER_VERTEX = 8 };

/* By the GU_VERTEX_ and GU_COLOR_ numbers of pspsdk's pspgu.h. */
static const uint8_t type_sizes[] = {0, 1, 2, 4, 2, 2, 2, 4};

/* Each component is aligned to its own size, and the vertex to its largest. */
static ge_component place(ge_vertex_source *source, uint32_t type, uint32_t count, uint32_t *alignment)
{
    uint32_t size = type_sizes[type];
    if (!size)
        return (ge_component){0};
    ge_component component = {type, (source->target_size + size - 1) & -size};
    source->target_size = component.offset + size * count;
    *alignment = RTR_MAX(*alignment, size);
    return component;
}

static void lay_out(uint32_t type, ge_vertex_source *source)
{
    *source = (ge_vertex_source){.weight_count = ge_field(type, 14, 3) + 1,
                                 .morph_count = ge_field(type, 18, 3) + 1,
                                 .index_size = type_sizes[ge_field(type, 11, 2)],
                                 .through = type & GE_VERTEX_THROUGH,
                                 .type = type};
    uint32_t alignment = 1, color_type = ge_field(type, 2, 3);
    source->weights = place(source, ge_field(type, 9, 2), source->weight_count, &alignment);
    source->uv = place(source, ge_field(type, 0, 2), 2, &alignment);
    source->color = place(source, color_type < FIRST_COLOR_TYPE ? TYPE_ABSENT : color_type, 1, &alignment);
    source->normal = place(source, ge_field(type, 5, 2), 3, &alignment);
    source->position = place(source, ge_field(type, 7, 2), 3, &alignment);
    source->target_size = (source->target_size + alignment - 1) & -alignment;
}

const ge_vertex_source *ge_take_vertices(ge_engine *ge, uint32_t count)
{
    ge_vertex_source *source = &ge->source;
    if (!source->morph_count || source->type != ge->registers[GE_VERTEX_TYPE])
        lay_out(ge->registers[GE_VERTEX_TYPE], source);
    ge->cycles += (uint64_t)count * source->morph_count * CYCLES_PER_VERTEX;
    source->vertices = ge_memory_at(ge, ge->vertex_address, &source->vertex_bytes);
    if (source->index_size) {
        uint32_t left;
        source->indices = ge_memory_at(ge, ge->index_address, &left);
        ge->index_address += count * source->index_size;
        if (!source->indices || left < count * source->index_size)
            return NULL;
    } else {
        ge->vertex_address += count * source->target_size * source->morph_count;
    }
    return source->vertices && source->position.type != TYPE_ABSENT ? source : NULL;
}

/* Up to four numbers. Integers come as they are, with no scale, and as many as `signed_count` have a sign. */
LANES_INLINE float_lanes read_numbers(const uint8_t *bytes, uint32_t type, uint32_t count, int32_t signed_count)
{
    lanes numbers = {0};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = 0;
        memcpy(&number, bytes + i * type_sizes[type], type_sizes[type]);
        numbers[i] = (int32_t)number;
    }
    if (type == TYPE_FLOAT)
        return floats_import(numbers);
    lanes sign = (LANE_NUMBERS < signed_count) & (type == TYPE_8 ? 0x80 : 0x8000);
    return floats_of((numbers ^ sign) - sign);
}

/* In through mode, 16-bit values are whole pixels and texels. But 8-bit values are still 128ths. */
LANES_INLINE void read_component(const ge_vertex_source *source, const uint8_t *vertex, ge_component component,
                                 uint32_t count, int32_t signed_count, float *values)
{
    const uint8_t *bytes = vertex + component.offset;
    float_lanes numbers;
    if (component.type == TYPE_FLOAT)
        numbers = read_numbers(bytes, TYPE_FLOAT, count, signed_count);
    else if (component.type == TYPE_16)
        numbers = read_numbers(bytes, TYPE_16, count, signed_count) * (source->through ? 1 : 0x1p-15F);
    else if (component.type == TYPE_8)
        numbers = read_numbers(bytes, TYPE_8, count, signed_count) * 0x1p-7F;
    else
        return;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++)
        values[i] = numbers[i];
}

LANES_INLINE uint32_t read_color(const ge_engine *ge, const uint8_t *vertex, ge_component component)
{
    if (!component.type)
        return ge->registers[GE_MATERIAL_COLOR] | ge->registers[GE_MATERIAL_ALPHA] << 24;
    uint32_t format = component.type - FIRST_COLOR_TYPE, packed = 0;
    if (format == GE_FORMAT_8888) {
        memcpy(&packed, vertex + component.offset, sizeof packed);
        return packed;
    }
    memcpy(&packed, vertex + component.offset, sizeof(uint16_t));
    return (uint32_t)lanes_widen_opaque(lanes_of((int32_t)packed), format)[0];
}

LANES_ENTRY static void read_target(const ge_engine *ge, const ge_vertex_source *source, const uint8_t *vertex,
                                    float *values, float *weights)
{
    floats_store(values + GE_MODEL_COLOR, floats_of(channels_of(read_color(ge, vertex, source->color))));
    read_component(source, vertex, source->uv, 2, 0, values + GE_MODEL_UV);
    read_component(source, vertex, source->position, 3, source->through ? 2 : 3, values + GE_MODEL_POSITION);
    if (source->through)
        return;
    read_component(source, vertex, source->normal, 3, 3, values + GE_MODEL_NORMAL);
    ge_component weight = source->weights;
    for (uint32_t i = 0; weight.type && i < source->weight_count; i++) {
        read_component(source, vertex, weight, 1, 0, weights + i);
        weight.offset += type_sizes[weight.type];
    }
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
        const uint8_t *bytes = source->indices + number * source->index_size;
        ge_await_bytes(ge, bytes, source->index_size);
        if (source->index_size == 1)
            index = *bytes;
        else
            memcpy(&index, bytes, sizeof index);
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
