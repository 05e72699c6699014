#include "trace/base/number_formats.h"

#include "trace/base/float_bits.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

enum { DOUBLE_BIAS = 1023, MBF_BIAS = 129 };

/* By the rules of a single float: exponents past its range are infinity or NaN, and its denormal exponent has no
 * leading 1. */
static float narrowed_float(bool negative, int exponent, uint32_t fraction)
{
    enum { LARGEST = FLT_MAX_EXP - 1 };
    double size;
    if (exponent > LARGEST)
        size = fraction ? NAN : INFINITY;
    else if (exponent == -LARGEST)
        size = ldexp(fraction, exponent + 1 - FLOAT_MANTISSA_BITS);
    else
        size = ldexp(fraction + FLOAT_MANTISSA + 1, exponent - FLOAT_MANTISSA_BITS);
    return (float)(negative ? -size : size);
}

float rtr_float_of_half_double(uint32_t word)
{
    return narrowed_float(word >> 31, (int)(word >> 20 & 0x7ff) - DOUBLE_BIAS, word << 3 & FLOAT_MANTISSA);
}

float rtr_float_of_mbf(uint32_t word)
{
    bool negative = word >> FLOAT_MANTISSA_BITS & 1;
    if ((word & ~(1U << FLOAT_MANTISSA_BITS)) == 0)
        return negative ? -0.0F : 0.0F;
    return narrowed_float(negative, (int)(word >> 24) - MBF_BIAS, word & FLOAT_MANTISSA);
}
