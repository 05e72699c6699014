/* VFPU instructions on matrices, with the cross and quaternion products and rotation rows. */
#include "engine/psp/cpu/vfpu.h"

enum { WHOLE_MATRIX = 28, VROT };             /* the rs field */
enum { VMMOV, VMIDT = 3, VMZERO = 6, VMONE }; /* the rt field */

typedef struct matrix {
    psp_vector vectors[VFPU_LANES];
} matrix;

static matrix read_matrix(psp_context *context, uint32_t name, uint32_t size)
{
    matrix result = {0};
    for (uint32_t vector = 0; vector < size; vector++)
        for (uint32_t lane = 0; lane < size; lane++)
            result.vectors[vector].lanes[lane] = *psp_vfpu_lane(context, name, size, vector, lane);
    return result;
}

/* A vector one lane shorter than the matrix is homogeneous: its last lane is 1. */
static void transform(psp_context *context, uint32_t word, uint32_t size)
{
    matrix s = read_matrix(context, VS(word), size);
    psp_vector t = psp_vfpu_target(context, word, size);
    psp_vector result = {0};
    if (VECTOR_SIZE(word) < size)
        t.lanes[size - 1] = VFPU_ONE;
    for (uint32_t i = 0; i < size; i++)
        result.lanes[i] = psp_vfpu_dot(s.vectors[i], t, size);
    psp_vfpu_write(context, VD(word), size, result);
}

/* The cross product of three lanes is the quaternion product without its real parts. */
static void multiply_quaternions(psp_context *context, uint32_t word, uint32_t size)
{
    psp_vector s = psp_vfpu_source(context, word, size);
    psp_vector t = psp_vfpu_target(context, word, size);
    uint32_t x = t.lanes[0];
    uint32_t y = t.lanes[1];
    uint32_t z = t.lanes[2];
    uint32_t w = t.lanes[3];
    const psp_vector factors[] = {
        {{w, z, y ^ FLOAT_SIGN, x}},
        {{z ^ FLOAT_SIGN, w, x, y}},
        {{y, x ^ FLOAT_SIGN, w, z}},
        {{x ^ FLOAT_SIGN, y ^ FLOAT_SIGN, z ^ FLOAT_SIGN, w}},
    };
    psp_vector result = {0};
    for (uint32_t i = 0; i < size; i++) {
        psp_vector used = s;
        if (size < VFPU_LANES)
            used.lanes[i] = 0;
        result.lanes[i] = psp_vfpu_dot(used, factors[i], size);
    }
    psp_vfpu_write(context, VD(word), size, result);
}

static void rotation_row(psp_context *context, uint32_t word, uint32_t size)
{
    double angle = vfpu_value(psp_vfpu_source(context, word, 1).lanes[0]);
    uint32_t sine = vfpu_result(BITS(word, 20, 1) ? -psp_sine(angle) : psp_sine(angle));
    uint32_t cosine_lane = BITS(word, 16, 2);
    uint32_t sine_lane = BITS(word, 18, 2);
    psp_vector result = {0};
    for (uint32_t i = 0; i < size; i++)
        result.lanes[i] = i == sine_lane || sine_lane == cosine_lane ? sine : 0;
    result.lanes[cosine_lane] = vfpu_result(psp_cosine(angle));
    psp_vfpu_write(context, VD(word), size, result);
}

static bool make_matrix(psp_context *context, uint32_t word, uint32_t size)
{
    uint32_t operation = BITS(word, 23, 3);
    uint32_t kind = RT(word);
    if (operation > VMSCL &&
        (RS(word) != WHOLE_MATRIX || (kind != VMMOV && kind != VMIDT && kind != VMZERO && kind != VMONE)))
        return false;
    matrix s = read_matrix(context, VS(word), size);
    matrix t = read_matrix(context, VT(word), operation == VMMUL ? size : 1);
    for (uint32_t vector = 0; vector < size; vector++) {
        for (uint32_t lane = 0; lane < size; lane++) {
            uint32_t value = s.vectors[vector].lanes[lane];
            if (operation == VMMUL) /* the assembler has transposed the source */
                value = psp_vfpu_dot(s.vectors[lane], t.vectors[vector], size);
            else if (operation == VMSCL)
                value = psp_vfpu_multiply(value, t.vectors[0].lanes[0]);
            else if (kind != VMMOV)
                value = kind == VMONE || (kind == VMIDT && vector == lane) ? VFPU_ONE : 0;
            *psp_vfpu_lane(context, VD(word), size, vector, lane) = value;
        }
    }
    return true;
}

bool psp_vfpu_matrix(psp_context *context, uint32_t word)
{
    uint32_t operation = BITS(word, 23, 3);
    if (operation >= VTFM2 && operation <= VTFM4)
        transform(context, word, operation + 1);
    else if (operation == VCROSS)
        multiply_quaternions(context, word, VECTOR_SIZE(word));
    else if (RS(word) == VROT)
        rotation_row(context, word, VECTOR_SIZE(word));
    else
        return make_matrix(context, word, VECTOR_SIZE(word));
    return true;
}
