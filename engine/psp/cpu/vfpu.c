/* Decoding VFPU instructions, and those with two vector operands. */
#include "engine/psp/cpu/vfpu.h"

/* The products are exact in double precision, so the sum is rounded to a float only once, as on the hardware. */
uint32_t psp_vfpu_dot(psp_vector a, psp_vector b, uint32_t size)
{
    double sum = 0;
    for (uint32_t i = 0; i < size; i++)
        sum += (double)vfpu_value(a.lanes[i]) * vfpu_value(b.lanes[i]);
    return vfpu_result(sum);
}

uint32_t psp_vfpu_multiply(uint32_t a, uint32_t b)
{
    return vfpu_result(vfpu_value(a) * vfpu_value(b)) | ((a ^ b) & FLOAT_SIGN);
}

/* Orders by sign and magnitude, which puts NaNs beyond the infinities. */
static int64_t rank(uint32_t bits)
{
    return bits & FLOAT_SIGN ? -(int64_t)(bits & ~FLOAT_SIGN) : bits;
}

uint32_t psp_vfpu_least(uint32_t a, uint32_t b)
{
    return rank(a) < rank(b) ? a : b;
}

uint32_t psp_vfpu_greatest(uint32_t a, uint32_t b)
{
    return rank(a) > rank(b) ? a : b;
}

static bool holds(uint32_t condition, float a, float b)
{
    enum { NEGATED = 4, OF_ONE_OPERAND = 8 };
    const bool relations[] = {false, a == b, a<b, a <= b, true, a != b, a >= b, a> b};
    const bool classes[] = {a == 0, isnan(a), isinf(a), !isfinite(a)};
    if (condition < OF_ONE_OPERAND)
        return relations[condition];
    return classes[condition % NEGATED] != ((condition & NEGATED) != 0);
}

static void compare(psp_context *context, uint32_t word, psp_vector s, psp_vector t)
{
    enum { ANY = 1 << 4, ALL = 1 << 5 };
    uint32_t lanes = (1U << VECTOR_SIZE(word)) - 1;
    uint32_t results = 0;
    for (uint32_t i = 0; i < VECTOR_SIZE(word); i++)
        results |= (uint32_t)holds(BITS(word, 0, 4), vfpu_value(s.lanes[i]), vfpu_value(t.lanes[i])) << i;
    uint32_t *condition = &context->vfpu_control[PSP_VFPU_CONDITION];
    *condition = (*condition & ~(lanes | ANY | ALL)) | results | (results ? ANY : 0) | (results == lanes ? ALL : 0);
}

static bool combine_lanes(uint32_t operation, uint32_t s, uint32_t t, uint32_t *result)
{
    float a = vfpu_value(s);
    float b = vfpu_value(t);
    switch (operation) {
    /* clang-format off */
    case VADD: *result = vfpu_result(a + b); break;
    case VSUB: *result = vfpu_result(a - b); break;
    case VDIV: *result = vfpu_result(a / b) | ((s ^ t) & FLOAT_SIGN); break;
    case VMUL: case VSCL: case VCRS: *result = psp_vfpu_multiply(s, t); break;
    case VMIN: *result = psp_vfpu_least(s, t); break;
    case VMAX: *result = psp_vfpu_greatest(s, t); break;
    case VSCMP: *result = bits_of((float)((rank(s) > rank(t)) - (rank(s) < rank(t)))); break;
    case VSGE: *result = a >= b ? VFPU_ONE : 0; break;
    case VSLT: *result = a < b ? VFPU_ONE : 0; break;
    /* clang-format on */
    case VSBN:
        *result = isnormal(a) ? (s & ~FLOAT_EXPONENT) | ((t + FLOAT_BIAS) << FLOAT_MANTISSA_BITS & FLOAT_EXPONENT) : s;
        break;
    default:
        return false;
    }
    return true;
}

static bool execute_binary(psp_context *context, uint32_t word)
{
    uint32_t operation = VFPU_OPERATION(word);
    uint32_t size = VECTOR_SIZE(word);
    psp_vector s = psp_vfpu_source(context, word, size);
    psp_vector t = psp_vfpu_target(context, word, operation == VSCL ? 1 : size);
    switch (operation) {
    case VCMP:
        compare(context, word, s, t);
        return true;
    case VSCL:
        t = (psp_vector){{t.lanes[0], t.lanes[0], t.lanes[0], t.lanes[0]}};
        break;
    case VCRS:
        s = (psp_vector){{s.lanes[1], s.lanes[2], s.lanes[0]}};
        t = (psp_vector){{t.lanes[2], t.lanes[0], t.lanes[1]}};
        break;
    case VHDP:
        s.lanes[size - 1] = VFPU_ONE;
        break;
    case VDET:
        t = (psp_vector){{t.lanes[1], t.lanes[0] ^ FLOAT_SIGN}};
        break;
    default:
        break;
    }
    psp_vector result = {0};
    if (operation == VDOT || operation == VHDP || operation == VDET) {
        result.lanes[0] = psp_vfpu_dot(s, t, size);
        size = 1;
    } else {
        for (uint32_t i = 0; i < size; i++)
            if (!combine_lanes(operation, s.lanes[i], t.lanes[i], &result.lanes[i]))
                return false;
    }
    psp_vfpu_write(context, VD(word), size, result);
    return true;
}

static bool move_with_cpu(psp_context *context, uint32_t word)
{
    bool control = BITS(word, 7, 1);
    uint32_t *general = &context->r[RT(word)];
    uint32_t *lane = psp_vfpu_lane(context, VD(word), 1, 0, 0);
    if (RS(word) == COP_MFV && !control)
        *general = *lane;
    else if (RS(word) == COP_MFV)
        *general = VD(word) < PSP_VFPU_CONTROL_COUNT ? context->vfpu_control[VD(word)] : 0;
    else if (RS(word) == COP_MTV && !control)
        *lane = *general;
    else if (RS(word) == COP_MTV)
        psp_vfpu_set_control(context, VD(word), *general);
    else
        return false;
    return true;
}

bool psp_vfpu_execute(psp_context *context, uint32_t word)
{
    enum { IMMEDIATE_FORM = 3, VMTVC = 0xd051, VNOP_LOW_BITS = 0 };
    bool exists = true;
    switch (OPCODE(word)) {
    case OP_COP2:
        return move_with_cpu(context, word);
    case OP_VECTOR_ADD:
    case OP_VECTOR_MULTIPLY:
    case OP_VECTOR_COMPARE:
        exists = execute_binary(context, word);
        break;
    case OP_VECTOR_UNARY:
        if (word >> 16 == VMTVC) {
            psp_vfpu_set_control(context, VD(word), *psp_vfpu_lane(context, VS(word), 1, 0, 0));
            return true;
        }
        exists = psp_vfpu_unary(context, word);
        break;
    case OP_MATRIX:
        exists = psp_vfpu_matrix(context, word);
        break;
    case OP_VECTOR_PREFIX:
        if (BITS(word, 24, 2) != IMMEDIATE_FORM) {
            psp_vfpu_set_control(context, BITS(word, 24, 2), word);
            return true;
        }
        psp_vfpu_write(context, VT(word), 1,
                       (psp_vector){{BITS(word, 23, 1) ? psp_float_from_half(word) : bits_of((int16_t)word)}});
        break;
    case OP_VECTOR_SYNC:
        if ((uint16_t)word != VNOP_LOW_BITS)
            return true;
        break;
    default:
        return false;
    }
    psp_vfpu_clear_prefixes(context);
    return exists;
}
