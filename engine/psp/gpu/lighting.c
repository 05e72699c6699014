/* Vertex lighting: four directional, point or spot lights. */
#include "engine/psp/gpu/core.h"
#include "engine/psp/gpu/number_lanes.h"

enum { AMBIENT, DIFFUSE, SPECULAR, TERM_COUNT };
enum { DIRECTIONAL, POINT, SPOT };
enum { DIFFUSE_ONLY, WITH_SPECULAR, POWERED_DIFFUSE };

static void read_vector(const ge_engine *ge, unsigned first, unsigned light, float vector[3])
{
    for (unsigned i = 0; i < 3; i++)
        vector[i] = ge_register_float(ge, first + 3 * light + i);
}

static inline void find_halfway(const ge_lamp *lamp, const float towards[3], float halfway[3])
{
    for (int i = 0; i < 3; i++)
        halfway[i] = lamp->viewer[i] + towards[i];
    ge_normalize(halfway);
}

static void decode_lamp(const ge_engine *ge, unsigned light, ge_lamp *lamp)
{
    /* The viewer is infinitely far away, along the view's z axis. */
    const float *view = ge->matrix_values + GE_VIEW_START;
    *lamp = (ge_lamp){.type = ge_field(ge->registers[GE_LIGHT_TYPE + light], 8, 2),
                      .terms = ge_field(ge->registers[GE_LIGHT_TYPE + light], 0, 2),
                      .viewer = {view[2], view[5], view[8]},
                      .cutoff = ge_register_float(ge, GE_SPOT_CUTOFF + light),
                      .exponent = ge_register_float(ge, GE_SPOT_EXPONENT + light)};
    read_vector(ge, GE_LIGHT_POSITION, light, lamp->position);
    read_vector(ge, GE_LIGHT_ATTENUATION, light, lamp->attenuation);
    read_vector(ge, GE_LIGHT_DIRECTION, light, lamp->direction);
    ge_normalize(lamp->direction);
    ge_normalize(lamp->viewer);
    if (lamp->type != DIRECTIONAL)
        return;
    ge_normalize(lamp->position);
    find_halfway(lamp, lamp->position, lamp->halfway);
}

static inline const ge_lamp *lamp_of(ge_engine *ge, unsigned light)
{
    if (!(ge->lamps_ready >> light & 1))
        decode_lamp(ge, light, &ge->lamps[light]);
    ge->lamps_ready |= 1U << light;
    return &ge->lamps[light];
}

/* Sets the unit vector towards the light, and gives the distance of one that is not directional. */
static inline float face_light(const ge_lamp *lamp, const float position[3], float towards[3])
{
    if (lamp->type == DIRECTIONAL) {
        memcpy(towards, lamp->position, sizeof lamp->position);
        return 0;
    }
    for (int i = 0; i < 3; i++)
        towards[i] = lamp->position[i] - position[i];
    return ge_normalize(towards);
}

static inline float strength_of(const ge_lamp *lamp, const float towards[3], float distance)
{
    if (lamp->type == DIRECTIONAL)
        return 1;
    float strength = ge_clamp(1 / ge_dot(lamp->attenuation, (float[]){1, distance, distance * distance}), 0, 1);
    if (lamp->type == POINT)
        return strength;
    float alignment = ge_dot(lamp->direction, towards);
    return alignment < lamp->cutoff ? 0 : strength * ge_power(alignment, lamp->exponent);
}

static inline float highlight(const ge_lamp *lamp, const float towards[3], const float normal[3])
{
    if (lamp->type == DIRECTIONAL)
        return ge_dot(lamp->halfway, normal);
    float halfway[3];
    find_halfway(lamp, towards, halfway);
    return ge_dot(halfway, normal);
}

static inline void weigh_terms(const ge_lamp *lamp, float power, const float position[3], const float normal[3],
                               float weights[TERM_COUNT])
{
    float towards[3], distance = face_light(lamp, position, towards);
    float strength = strength_of(lamp, towards, distance), facing = ge_dot(towards, normal);
    weights[AMBIENT] = strength;
    weights[DIFFUSE] = strength * (lamp->terms == POWERED_DIFFUSE ? ge_power(facing, power) : ge_clamp(facing, 0, 1));
    weights[SPECULAR] = 0;
    if (lamp->terms == WITH_SPECULAR && facing >= 0)
        weights[SPECULAR] = strength * ge_power(highlight(lamp, towards, normal), power);
}

/* As in blending, each factor stands for the middle of its step. */
LANES_INLINE lanes channel_product(lanes a, lanes b)
{
    return (2 * a + 1) * (2 * b + 1) >> 10;
}

LANES_INLINE lanes shine_on(lanes material, uint32_t color, float weight)
{
    float_lanes full = floats_of(channel_product(material, channels_of(color))) * 256 / (float)GE_CHANNEL_MAX;
    return lanes_from_floats(full * weight, 0, GE_CHANNEL_MAX);
}

LANES_ENTRY static void light_vertex(ge_engine *ge, const float position[3], const float normal[3], const float *color,
                                     ge_vertex *vertex)
{
    const uint32_t *registers = ge->registers;
    lanes material[TERM_COUNT];
    for (unsigned term = 0; term < TERM_COUNT; term++) {
        if (color && registers[GE_MATERIAL_FROM_VERTEX] >> term & 1)
            material[term] = lanes_from_floats(floats_load(color), 0, GE_CHANNEL_MAX);
        else
            material[term] = channels_of(registers[GE_MATERIAL_COLOR + term] | registers[GE_MATERIAL_ALPHA] << 24);
    }
    lanes ambient = channels_of(registers[GE_AMBIENT_COLOR] | registers[GE_AMBIENT_ALPHA] << 24);
    lanes unlit = channel_product(material[AMBIENT], ambient) + channels_of(registers[GE_MATERIAL_EMISSIVE]);
    lanes sums[TERM_COUNT] = {{0}};
    for (unsigned light = 0; light < GE_LIGHT_COUNT; light++) {
        if (!ge_enabled(ge, GE_ENABLE_LIGHT + light))
            continue;
        float weights[TERM_COUNT];
        weigh_terms(lamp_of(ge, light), ge_register_float(ge, GE_SPECULAR_POWER), position, normal, weights);
#pragma GCC unroll 3
        for (unsigned term = 0; term < TERM_COUNT; term++)
            sums[term] +=
                shine_on(material[term], registers[GE_LIGHT_COLOR + TERM_COUNT * light + term], weights[term]);
    }
    /* The fourth lane is alpha, on which no light shines. */
    lanes colors = LANE_NUMBERS < 3, apart = lanes_of(-(int32_t)ge_enabled(ge, GE_SEPARATE_SPECULAR));
    lanes primary = unlit + ((sums[AMBIENT] + sums[DIFFUSE] + (sums[SPECULAR] & ~apart)) & colors);
    float_lanes secondary = floats_of(lanes_clamp(sums[SPECULAR] & apart, GE_CHANNEL_MAX));
    floats_store(vertex->attributes + GE_RED, floats_of(lanes_clamp(primary, GE_CHANNEL_MAX)));
    memcpy(vertex->attributes + GE_SPECULAR, &secondary, 3 * sizeof(float));
}

void ge_light(ge_engine *ge, const float position[3], const float normal[3], const float *color, ge_vertex *vertex)
{
    light_vertex(ge, position, normal, color, vertex);
}

float ge_environment_coordinate(ge_engine *ge, unsigned light, const float position[3], const float normal[3])
{
    const ge_lamp *lamp = lamp_of(ge, light);
    float towards[3];
    face_light(lamp, position, towards);
    return ((lamp->terms == WITH_SPECULAR ? highlight(lamp, towards, normal) : ge_dot(towards, normal)) + 1) / 2;
}
