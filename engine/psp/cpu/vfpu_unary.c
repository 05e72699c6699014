/* VFPU instructions with at most one vector operand. */
#include "engine/psp/cpu/vfpu.h"

/* More of the rt field under LANEWISE, and that under ACROSS_LANES. */
enum { VRCP = 16, VRSQ, VSIN, VCOS, VEXP2, VLOG2, VSQRT, VASIN, VNRCP, VNSIN = 26, VREXP2 = 28 };
enum { VSRT1, VSRT2, VBFY1, VBFY2, VOCP, VSOCP, VFAD, VAVG, VSRT3, VSRT4, VSGN, VMFVC = 16 };

static bool apply_function(uint32_t operation, uint32_t bits, bool on_diagonal, uint32_t *result)
{
    double x = vfpu_value(bits);
    switch (operation) {
    /* clang-format off */
    case VMOV: *result = bits; break;
    case VABS: *result = bits & ~FLOAT_SIGN; break;
    case VNEG: *result = bits ^ FLOAT_SIGN; break;
    case VIDT: *result = on_diagonal ? VFPU_ONE : 0; break;
    case VSAT0: *result = psp_vfpu_clamp(bits, 0); break;
    case VSAT1: *result = psp_vfpu_clamp(bits, -1); break;
    case VZERO: *result = 0; break;
    case VONE: *result = VFPU_ONE; break;
    case VRCP: *result = vfpu_result(1 / x); break;
    case VNRCP: *result = vfpu_result(-1 / x); break;
    case VRSQ: *result = vfpu_result(1 / sqrt(x)); break;
    case VSQRT: *result = vfpu_result(fabs(sqrt(x))); break;
    case VSIN: *result = vfpu_result(psp_sine(x)); break;
    case VNSIN: *result = vfpu_result(-psp_sine(x)); break;
    case VCOS: *result = vfpu_result(psp_cosine(x)); break;
    case VASIN: *result = vfpu_result(psp_arcsine(x)); break;
    case VEXP2: *result = vfpu_result(psp_exp2(x)); break;
    case VREXP2: *result = vfpu_result(psp_exp2(-x)); break;
    case VLOG2: *result = vfpu_result(psp_log2(x)); break;
    default: return false;
        /* clang-format on */
    }
    return true;
}

static uint32_t constant(uint32_t index)
{
    /* vcst's, by the VFPU_ names of the assembler and the results of pspautotests' cpu/vfpu/vector. */
    static const double constants[] = {
        0,        FLT_MAX,  M_SQRT2,        M_SQRT1_2,      M_2_SQRTPI,
        M_2_PI,   M_1_PI,   M_PI_4,         M_PI_2,         M_PI,
        M_E,      M_LOG2E,  M_LOG10E,       M_LN2,          M_LN10,
        2 * M_PI, M_PI / 6, M_LN2 / M_LN10, M_LN10 / M_LN2, 0.86602540378443864676 /* sin 60 degrees */,
    };
    return index < RTR_COUNT(constants) ? vfpu_result(constants[index]) : 0;
}

/* Gives the number another exponent, and wraps its mantissa to suit. */
static uint32_t wrap_to_exponent(uint32_t bits, uint32_t exponent)
{
    if (!isnormal(float_of(bits)))
        return bits | exponent << FLOAT_MANTISSA_BITS;
    uint32_t own = BITS(bits, FLOAT_MANTISSA_BITS, 8);
    uint32_t mantissa = (bits & FLOAT_MANTISSA) | (FLOAT_MANTISSA + 1);
    mantissa = exponent > own ? mantissa >> (exponent - own) % 16 : mantissa << (own - exponent) % 16;
    return (bits & FLOAT_SIGN) | exponent << FLOAT_MANTISSA_BITS | (mantissa & FLOAT_MANTISSA);
}

static psp_vector move_on_condition(psp_context *context, uint32_t word, psp_vector source)
{
    enum { EACH_LANE = 6 };
    uint32_t size = VECTOR_SIZE(word);
    uint32_t bit = BITS(word, 16, 3);
    /* What stays comes through the target prefix. */
    psp_vector result = psp_vfpu_target(context, VD(word) << 16, size);
    for (uint32_t i = 0; i < size; i++)
        if (BITS(context->vfpu_control[PSP_VFPU_CONDITION], bit == EACH_LANE ? i : bit, 1) != BITS(word, 19, 1))
            result.lanes[i] = source.lanes[i];
    return result;
}

static uint32_t complement(uint32_t bits)
{
    return vfpu_result(1 - vfpu_value(bits));
}

static bool execute_across_lanes(psp_context *context, uint32_t word)
{
    uint32_t operation = RT(word);
    uint32_t size = VECTOR_SIZE(word);
    psp_vector s = psp_vfpu_source(context, word, size);
    psp_vector result = {0};
    for (uint32_t i = 0; i < VFPU_LANES; i++) {
        uint32_t *lane = &result.lanes[i];
        float value = vfpu_value(s.lanes[i]);
        uint32_t other = i ^ (operation == VSRT2 || operation == VSRT4 ? 3 : operation == VBFY2 ? 2 : 1);
        uint32_t weight = operation == VAVG ? vfpu_result(1.0 / size) : VFPU_ONE;
        switch (operation) {
        case VSRT1:
        case VSRT2:
        case VSRT3:
        case VSRT4:
            *lane =
                ((i < other) == (operation <= VSRT2) ? psp_vfpu_least : psp_vfpu_greatest)(s.lanes[i], s.lanes[other]);
            break;
        case VBFY1:
        case VBFY2:
            *lane = vfpu_result(vfpu_value(s.lanes[other]) + (i < other ? value : -value));
            break;
        case VOCP:
            *lane = complement(s.lanes[i]);
            break;
        case VSOCP:
            *lane = psp_vfpu_clamp(i % 2 ? s.lanes[i / 2] : complement(s.lanes[i / 2]), 0);
            break;
        case VSGN:
            *lane = value == 0 ? 0 : (s.lanes[i] & FLOAT_SIGN) | VFPU_ONE;
            break;
        case VFAD:
        case VAVG:
            *lane = psp_vfpu_dot(s, (psp_vector){{weight, weight, weight, weight}}, size);
            break;
        case VMFVC:
            *lane = VS(word) < PSP_VFPU_CONTROL_COUNT ? context->vfpu_control[VS(word)] : 0;
            break;
        default:
            return psp_vfpu_pack_colours(context, word);
        }
    }
    if (operation == VFAD || operation == VAVG || operation == VMFVC)
        size = 1;
    else if (operation == VSOCP)
        size = RTR_MIN(2 * size, VFPU_LANES);
    psp_vfpu_write(context, VD(word), size, result);
    return true;
}

bool psp_vfpu_unary(psp_context *context, uint32_t word)
{
    uint32_t group = RS(word);
    if (group == CONVERSION)
        return psp_vfpu_convert(context, word);
    if (group == ACROSS_LANES)
        return execute_across_lanes(context, word);
    uint32_t size = VECTOR_SIZE(word);
    psp_vector value = psp_vfpu_source(context, word, size);
    double scale = 1U << RT(word);
    if (group == VCMOV)
        value = move_on_condition(context, word, value);
    for (uint32_t i = 0; i < size && group != VCMOV; i++) {
        uint32_t *lane = &value.lanes[i];
        if (group == VCST)
            *lane = constant(RT(word));
        else if (group >= VF2IN && group <= VF2ID)
            *lane = psp_round_to_integer(vfpu_value(*lane) * scale, group - VF2IN);
        else if (group == VI2F)
            *lane = vfpu_result((int32_t)*lane / scale);
        else if (group >= VWBN)
            *lane = wrap_to_exponent(*lane, BITS(word, 16, 8));
        else if (group != LANEWISE || !apply_function(RT(word), *lane, i == VD(word) % (size == 2 ? 2 : 4), lane))
            return false;
    }
    psp_vfpu_write(context, VD(word), size, value);
    return true;
}
