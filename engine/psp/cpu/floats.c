#include "engine/psp/cpu/floats.h"

/* Enough terms of each series for an error far below a float's last bit. */
enum { SINE_TERMS = 8, EXP_TERMS = 14, LOG_TERMS = 10, ARCSINE_TERMS = 22 };

enum { HALF_BIAS = 15, HALF_EXPONENT = 0x7c00, HALF_MANTISSA = 0x03ff, HALF_MANTISSA_BITS = 10, HALF_SIGN = 0x8000 };

uint32_t psp_round_to_integer(double value, psp_rounding rounding)
{
    if (!(value < INT32_MAX))
        return INT32_MAX;
    if (value <= INT32_MIN)
        return (uint32_t)INT32_MIN;
    int64_t below = (int64_t)value;
    below -= (double)below > value;
    double rest = value - (double)below;
    bool up = false;
    if (rounding == PSP_ROUND_NEAREST)
        up = rest > 0.5 || (rest == 0.5 && below % 2);
    else if (rounding == PSP_ROUND_UP || (rounding == PSP_ROUND_TO_ZERO && value < 0))
        up = rest > 0;
    return (uint32_t)(below + up);
}

/* Takes the sign from the half turn that the angle is in, as the hardware does even when the result is zero. */
static double sine_of_magnitude(double magnitude, double phase)
{
    if (!isfinite(magnitude))
        return NAN;
    double angle = fmod(fmod(magnitude, 4) + phase, 4);
    bool negative = angle >= 2;
    angle -= negative ? 2 : 0;
    double radians = (angle > 1 ? 2 - angle : angle) * M_PI_2;
    double sum = 1;
    for (int term = SINE_TERMS; term > 0; term--)
        sum = 1 - sum * radians * radians / (2 * term * (2 * term + 1));
    return negative ? -(sum * radians) : sum * radians;
}

double psp_sine(double quarter_turns)
{
    double sine = sine_of_magnitude(fabs(quarter_turns), 0);
    return signbit(quarter_turns) ? -sine : sine;
}

double psp_cosine(double quarter_turns)
{
    return sine_of_magnitude(fabs(quarter_turns), 1);
}

double psp_arcsine(double value)
{
    double magnitude = fabs(value);
    if (!(magnitude <= 1))
        return NAN;
    /* The series converges quickly only up to a half; the half-angle identity brings the rest there. */
    bool folded = magnitude > 0.5;
    double x = folded ? sqrt((1 - magnitude) / 2) : magnitude;
    double power = x;
    double sum = x;
    for (int term = 1; term <= ARCSINE_TERMS; term++) {
        power *= x * x * (2 * term - 1) / (2 * term);
        sum += power / (2 * term + 1);
    }
    return copysign(folded ? 1 - 2 * sum / M_PI_2 : sum / M_PI_2, value);
}

double psp_exp2(double value)
{
    if (isnan(value) || fabs(value) > 2 * FLOAT_BIAS)
        return value < 0 ? 0 : value * INFINITY;
    int whole = (int)value;
    double x = (value - whole) * M_LN2;
    double sum = 1;
    for (int term = EXP_TERMS; term > 0; term--)
        sum = 1 + sum * x / term;
    return ldexp(sum, whole);
}

double psp_log2(double value)
{
    if (value == 0)
        return -INFINITY;
    if (value < 0 || !isfinite(value))
        return value > 0 ? INFINITY : NAN;
    int exponent;
    double fraction = frexp(value, &exponent);
    if (fraction < M_SQRT1_2) {
        fraction *= 2;
        exponent--;
    }
    double x = (fraction - 1) / (fraction + 1);
    double sum = 0;
    for (int term = LOG_TERMS; term >= 0; term--)
        sum = sum * x * x + 1.0 / (2 * term + 1);
    return exponent + 2 * x * sum / M_LN2;
}

uint32_t psp_float_from_half(uint32_t half)
{
    uint32_t sign = (half & HALF_SIGN) << 16;
    uint32_t exponent = (half & HALF_EXPONENT) >> HALF_MANTISSA_BITS;
    uint32_t mantissa = half & HALF_MANTISSA;
    if (!exponent)
        return sign;
    if ((half & HALF_EXPONENT) == HALF_EXPONENT)
        return sign | FLOAT_EXPONENT | mantissa;
    return sign | (exponent + FLOAT_BIAS - HALF_BIAS) << FLOAT_MANTISSA_BITS |
           mantissa << (FLOAT_MANTISSA_BITS - HALF_MANTISSA_BITS);
}

uint32_t psp_half_from_float(uint32_t bits)
{
    uint32_t sign = bits >> 16 & HALF_SIGN;
    int exponent = (int)((bits & FLOAT_EXPONENT) >> FLOAT_MANTISSA_BITS) - FLOAT_BIAS + HALF_BIAS;
    if (isnan(float_of(bits)))
        return sign | HALF_EXPONENT | HALF_MANTISSA;
    if (exponent > 2 * HALF_BIAS)
        return sign | HALF_EXPONENT;
    if (exponent <= 0)
        return sign;
    return sign | (uint32_t)exponent << HALF_MANTISSA_BITS |
           (bits & FLOAT_MANTISSA) >> (FLOAT_MANTISSA_BITS - HALF_MANTISSA_BITS);
}
