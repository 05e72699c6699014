/* Vertex lighting: four directional, point or spot lights. */
#include "engine/psp/gpu/core.h"

enum { AMBIENT, DIFFUSE, SPECULAR, TERM_COUNT };
enum { DIRECTIONAL, POINT, SPOT };
enum { DIFFUSE_ONLY, WITH_SPECULAR, POWERED_DIFFUSE };

static void read_vector(const ge_engine *ge, unsigned first, unsigned light, float vector[3])
{
    for (unsigned i = 0; i < 3; i++)
        vector[i] = ge_register_float(ge, first + 3 * light + i);
}

/* As in blending, each factor stands for the middle of its step. */
static float channel_product(uint32_t a, uint32_t b)
{
    return (float)((2 * a + 1) * (2 * b + 1) >> 10);
}

/* Sets the unit vector towards the light, and gives the distance. */
static float face_light(const ge_engine *ge, unsigned light, const float position[3], float towards[3])
{
    read_vector(ge, GE_LIGHT_POSITION, light, towards);
    for (int i = 0; i < 3 && ge_field(ge->registers[GE_LIGHT_TYPE + light], 8, 2) != DIRECTIONAL; i++)
        towards[i] -= position[i];
    return ge_normalize(towards);
}

static float strength_of(const ge_engine *ge, unsigned light, const float towards[3], float distance)
{
    uint32_t type = ge_field(ge->registers[GE_LIGHT_TYPE + light], 8, 2);
    if (type == DIRECTIONAL)
        return 1;
    float attenuation[3], direction[3];
    read_vector(ge, GE_LIGHT_ATTENUATION, light, attenuation);
    float strength = ge_clamp(1 / ge_dot(attenuation, (float[]){1, distance, distance * distance}), 0, 1);
    if (type == POINT)
        return strength;
    read_vector(ge, GE_LIGHT_DIRECTION, light, direction);
    ge_normalize(direction);
    float alignment = ge_dot(direction, towards);
    if (alignment < ge_register_float(ge, GE_SPOT_CUTOFF + light))
        return 0;
    return strength * ge_power(alignment, ge_register_float(ge, GE_SPOT_EXPONENT + light));
}

/* The viewer is infinitely far away, along the view's z axis. */
static float highlight(const ge_engine *ge, const float towards[3], const float normal[3])
{
    const float *view = ge->matrix_values + GE_VIEW_START;
    float halfway[3] = {view[2], view[5], view[8]};
    ge_normalize(halfway);
    for (int i = 0; i < 3; i++)
        halfway[i] += towards[i];
    ge_normalize(halfway);
    return ge_dot(halfway, normal);
}

static void weigh_terms(const ge_engine *ge, unsigned light, const float position[3], const float normal[3],
                        float weights[TERM_COUNT])
{
    uint32_t terms = ge_field(ge->registers[GE_LIGHT_TYPE + light], 0, 2);
    float towards[3], distance = face_light(ge, light, position, towards);
    float strength = strength_of(ge, light, towards, distance);
    float facing = ge_dot(towards, normal), power = ge_register_float(ge, GE_SPECULAR_POWER);
    weights[AMBIENT] = strength;
    weights[DIFFUSE] = strength * (terms == POWERED_DIFFUSE ? ge_power(facing, power) : ge_clamp(facing, 0, 1));
    weights[SPECULAR] = 0;
    if (terms == WITH_SPECULAR && facing >= 0)
        weights[SPECULAR] = strength * ge_power(highlight(ge, towards, normal), power);
}

void ge_light(const ge_engine *ge, const float position[3], const float normal[3], const float *color,
              ge_vertex *vertex)
{
    const uint32_t *registers = ge->registers;
    uint32_t from_vertex = color ? registers[GE_MATERIAL_FROM_VERTEX] : 0, material[TERM_COUNT][3];
    float primary[3], secondary[3] = {0};
    for (unsigned i = 0; i < 3; i++) {
        for (unsigned term = 0; term < TERM_COUNT; term++)
            material[term][i] = from_vertex >> term & 1 ? (uint32_t)ge_clamp(color[i], 0, GE_CHANNEL_MAX)
                                                        : ge_field(registers[GE_MATERIAL_COLOR + term], 8 * i, 8);
        primary[i] = (float)ge_field(registers[GE_MATERIAL_EMISSIVE], 8 * i, 8) +
                     channel_product(material[AMBIENT][i], ge_field(registers[GE_AMBIENT_COLOR], 8 * i, 8));
    }
    for (unsigned light = 0; light < GE_LIGHT_COUNT; light++) {
        if (!ge_enabled(ge, GE_ENABLE_LIGHT + light))
            continue;
        float weights[TERM_COUNT];
        weigh_terms(ge, light, position, normal, weights);
        for (unsigned term = 0; term < TERM_COUNT; term++) {
            float *sum = term == SPECULAR && ge_enabled(ge, GE_SEPARATE_SPECULAR) ? secondary : primary;
            uint32_t shine = registers[GE_LIGHT_COLOR + TERM_COUNT * light + term];
            for (unsigned i = 0; i < 3; i++) {
                float full = channel_product(material[term][i], ge_field(shine, 8 * i, 8)) * 256 / GE_CHANNEL_MAX;
                sum[i] += (float)(int32_t)ge_clamp(full * weights[term], 0, GE_CHANNEL_MAX);
            }
        }
    }
    for (int i = 0; i < 3; i++) {
        vertex->attributes[GE_RED + i] = ge_clamp(primary[i], 0, GE_CHANNEL_MAX);
        vertex->attributes[GE_SPECULAR + i] = ge_clamp(secondary[i], 0, GE_CHANNEL_MAX);
    }
    uint32_t alpha = from_vertex >> AMBIENT & 1 ? (uint32_t)ge_clamp(color[3], 0, GE_CHANNEL_MAX)
                                                : ge_field(registers[GE_MATERIAL_ALPHA], 0, 8);
    vertex->attributes[GE_ALPHA] = channel_product(alpha, ge_field(registers[GE_AMBIENT_ALPHA], 0, 8));
}

float ge_environment_coordinate(const ge_engine *ge, unsigned light, const float position[3], const float normal[3])
{
    float towards[3];
    face_light(ge, light, position, towards);
    bool specular = ge_field(ge->registers[GE_LIGHT_TYPE + light], 0, 2) == WITH_SPECULAR;
    return ((specular ? highlight(ge, towards, normal) : ge_dot(towards, normal)) + 1) / 2;
}
