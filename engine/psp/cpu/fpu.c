/* The FPU. The host always rounds to nearest; the exact error of that result then gives the other rounding modes and
 * the exception flags. Enabled exceptions are recorded but do not trap. */
#include "engine/psp/cpu/floats.h"
#include "engine/psp/cpu/instruction.h"

enum { INEXACT = 1, UNDERFLOW = 2, OVERFLOW = 4, DIVIDE_BY_ZERO = 8, INVALID = 16 };

enum {
    FLAGS_SHIFT = 2,
    CAUSE_SHIFT = 12,
    CAUSE_MASK = 0x3f << CAUSE_SHIFT,
    FLUSH_TO_ZERO = 1 << 24,
    WRITABLE_FCR31 = 0x0183ffff,
    FCR0 = 0x3351,
    QUIET_NAN = 0x7fc00000,
};

static void raise_exceptions(psp_context *context, uint32_t exceptions)
{
    context->fcr31 = (context->fcr31 & ~CAUSE_MASK) | exceptions << CAUSE_SHIFT | exceptions << FLAGS_SHIFT;
}

void psp_fpu_note_inexact(psp_context *context, bool any, bool last)
{
    raise_exceptions(context, any ? INEXACT : 0);
    raise_exceptions(context, last ? INEXACT : 0);
}

/* `error` has the sign of the true result less `nearest`. */
static uint32_t round_result(psp_context *context, float nearest, double error)
{
    uint32_t bits = bits_of(nearest);
    uint32_t exceptions = 0;
    if (error != 0) {
        bool negative = bits & FLOAT_SIGN;
        bool too_large = (error < 0) != negative;
        psp_rounding rounding = context->fcr31 & PSP_FCR31_ROUNDING;
        bool outwards = rounding == (negative ? PSP_ROUND_DOWN : PSP_ROUND_UP);
        exceptions = INEXACT | (isinf(nearest) ? OVERFLOW : 0) | (bits & FLOAT_EXPONENT ? 0 : UNDERFLOW);
        if (rounding != PSP_ROUND_NEAREST && outwards != too_large)
            bits += outwards ? 1 : -1;
    }
    if (context->fcr31 & FLUSH_TO_ZERO && !(bits & FLOAT_EXPONENT))
        bits &= FLOAT_SIGN;
    raise_exceptions(context, exceptions);
    return bits;
}

static double error_of_sum(double a, double b, float nearest)
{
    double sum = a + b;
    if (sum != nearest)
        return sum - nearest;
    double b_part = sum - a;
    return (a - (sum - b_part)) + (b - b_part);
}

static uint32_t calculate(psp_context *context, uint32_t operation, float a, float b)
{
    float result;
    double error;
    if (operation == FPU_MUL) {
        result = a * b;
        error = (double)a * b - result;
    } else if (operation == FPU_DIV) {
        result = a / b;
        error = (a - (double)result * b) * (b < 0 ? -1 : 1);
    } else if (operation == FPU_SQRT) {
        result = sqrtf(a);
        error = a - (double)result * result;
        b = a;
    } else {
        b = operation == FPU_SUB ? -b : b;
        result = a + b;
        error = error_of_sum(a, b, result);
        if (result == 0 && (context->fcr31 & PSP_FCR31_ROUNDING) == PSP_ROUND_DOWN)
            result = float_of((bits_of(a) | bits_of(b)) & FLOAT_SIGN);
    }
    if (isnan(result)) {
        raise_exceptions(context, INVALID);
        return QUIET_NAN;
    }
    if (operation == FPU_DIV && b == 0 && isfinite(a)) {
        raise_exceptions(context, DIVIDE_BY_ZERO);
        return bits_of(result);
    }
    return round_result(context, result, isfinite(a) && isfinite(b) ? error : 0);
}

static uint32_t convert_to_word(psp_context *context, float value, psp_rounding rounding)
{
    uint32_t result = psp_round_to_integer(value, rounding);
    bool fits = value >= -0x1p31F && value < 0x1p31F;
    raise_exceptions(context, !fits ? INVALID : (double)(int32_t)result != value ? INEXACT : 0);
    return result;
}

static void compare(psp_context *context, uint32_t condition, float a, float b)
{
    enum { UNORDERED = 1, EQUAL = 2, LESS = 4, SIGNALLING = 8 };
    uint32_t relation = isunordered(a, b) ? UNORDERED : a == b ? EQUAL : a < b ? LESS : 0;
    raise_exceptions(context, relation == UNORDERED && condition & SIGNALLING ? INVALID : 0);
    context->fcr31 = (context->fcr31 & ~PSP_FCR31_CONDITION) | (condition & relation ? PSP_FCR31_CONDITION : 0);
}

static bool execute_single(psp_context *context, uint32_t word)
{
    uint32_t source = context->f[RD(word)];
    uint32_t *destination = &context->f[SHIFT(word)];
    uint32_t operation = FUNCTION(word);
    float target = float_of(context->f[RT(word)]);
    if (operation <= FPU_SQRT)
        *destination = calculate(context, operation, float_of(source), target);
    else if (operation == FPU_ABS)
        *destination = source & ~FLOAT_SIGN;
    else if (operation == FPU_MOV)
        *destination = source;
    else if (operation == FPU_NEG)
        *destination = source ^ FLOAT_SIGN;
    else if (operation >= FPU_ROUND && operation <= FPU_FLOOR)
        *destination = convert_to_word(context, float_of(source), operation - FPU_ROUND);
    else if (operation == FPU_CVT_W)
        *destination = convert_to_word(context, float_of(source), context->fcr31 & PSP_FCR31_ROUNDING);
    else if (operation >= FPU_COMPARE)
        compare(context, operation - FPU_COMPARE, float_of(source), target);
    else
        return false;
    return true;
}

bool psp_fpu_execute(psp_context *context, uint32_t word)
{
    uint32_t *general = &context->r[RT(word)];
    int32_t integer = (int32_t)context->f[RD(word)];
    switch (RS(word)) {
    case COP_MF:
        *general = context->f[RD(word)];
        return true;
    case COP_MT:
        context->f[RD(word)] = *general;
        return true;
    case COP_CF:
        *general = RD(word) == 31 ? context->fcr31 : RD(word) == 0 ? FCR0 : 0;
        return true;
    case COP_CT:
        if (RD(word) == 31)
            context->fcr31 = *general & WRITABLE_FCR31;
        return true;
    case COP_SINGLE:
        return execute_single(context, word);
    case COP_WORD:
        if (FUNCTION(word) == FPU_CVT_S)
            context->f[SHIFT(word)] = round_result(context, (float)integer, (double)integer - (float)integer);
        return FUNCTION(word) == FPU_CVT_S;
    default:
        return false;
    }
}
