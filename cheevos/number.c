#include "cheevos/number.h"

#include "trace/base/float_bits.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { FRACTION_BITS = 23, FRACTION_MASK = (1 << FRACTION_BITS) - 1, DOUBLE_BIAS = 1023, MBF_BIAS = 129 };

const char *rtr_comparison_sign(rtr_operator comparison)
{
    static const char *const signs[] = {"=", "!=", "<", "<=", ">", ">="};
    return signs[comparison - RTR_OP_EQUAL];
}

unsigned rtr_size_bytes(rtr_size size)
{
    if (size <= RTR_SIZE_8 || size == RTR_SIZE_BIT_COUNT)
        return 1;
    if (size == RTR_SIZE_16 || size == RTR_SIZE_16_BE)
        return 2;
    return size == RTR_SIZE_24 || size == RTR_SIZE_24_BE ? 3 : 4;
}

/* Other float formats are narrowed by the rules of a single float: exponents past its range are infinity or NaN, and
 * its denormal exponent has no leading 1. */
static rtr_number narrowed_float(bool negative, int exponent, uint32_t fraction)
{
    enum { LARGEST = FLT_MAX_EXP - 1 };
    double size;
    if (exponent > LARGEST)
        size = fraction ? NAN : INFINITY;
    else if (exponent == -LARGEST)
        size = ldexp(fraction, exponent + 1 - FRACTION_BITS);
    else
        size = ldexp(fraction + FRACTION_MASK + 1, exponent - FRACTION_BITS);
    return rtr_number_of_float((float)(negative ? -size : size));
}

static rtr_number from_half_double(uint32_t word)
{
    return narrowed_float(word >> 31, (int)(word >> 20 & 0x7ff) - DOUBLE_BIAS, word << 3 & FRACTION_MASK);
}

static rtr_number from_mbf(uint32_t word)
{
    bool negative = word >> FRACTION_BITS & 1;
    if ((word & ~(1u << FRACTION_BITS)) == 0)
        return rtr_number_of_float(negative ? -0.0f : 0.0f);
    return narrowed_float(negative, (int)(word >> 24) - MBF_BIAS, word & FRACTION_MASK);
}

rtr_number rtr_size_decode(rtr_size size, uint32_t raw)
{
    uint32_t swapped = __builtin_bswap32(raw);
    switch (size) {
    case RTR_SIZE_LOW_NIBBLE:
        return (rtr_number){.bits = raw & 0xf};
    case RTR_SIZE_HIGH_NIBBLE:
        return (rtr_number){.bits = raw >> 4};
    case RTR_SIZE_16_BE:
    case RTR_SIZE_24_BE:
    case RTR_SIZE_32_BE:
        return (rtr_number){.bits = swapped >> (32 - 8 * rtr_size_bytes(size))};
    case RTR_SIZE_BIT_COUNT:
        return (rtr_number){.bits = (uint32_t)__builtin_popcount(raw)};
    case RTR_SIZE_FLOAT:
        return (rtr_number){raw, true};
    case RTR_SIZE_FLOAT_BE:
        return (rtr_number){swapped, true};
    case RTR_SIZE_DOUBLE32:
        return from_half_double(raw);
    case RTR_SIZE_DOUBLE32_BE:
        return from_half_double(swapped);
    case RTR_SIZE_MBF32:
        return from_mbf(swapped);
    case RTR_SIZE_MBF32_LE:
        return from_mbf(raw);
    default:
        return (rtr_number){.bits = size <= RTR_SIZE_BIT7 ? raw >> size & 1 : raw};
    }
}

uint32_t rtr_size_inversion(rtr_size size)
{
    if (size <= RTR_SIZE_BIT7 || size == RTR_SIZE_BIT_COUNT)
        return 1;
    return size < RTR_SIZE_8 ? 0xf : UINT32_MAX >> (32 - 8 * rtr_size_bytes(size));
}

uint32_t rtr_decode_bcd(uint32_t value)
{
    uint32_t decoded = 0;
    for (uint32_t weight = 1; value; value >>= 4, weight *= 10)
        decoded += (value & 0xf) * weight;
    return decoded;
}

rtr_number rtr_number_of_float(float value)
{
    return (rtr_number){.is_float = true, .bits = bits_of(value)};
}

float rtr_number_float(rtr_number number)
{
    return number.is_float ? float_of(number.bits) : (float)number.bits;
}

uint32_t rtr_number_unsigned(rtr_number number)
{
    if (!number.is_float)
        return number.bits;
    float value = rtr_number_float(number);
    return fabsf(value) < 0x1p63f ? (uint32_t)(int64_t)value : 0;
}

rtr_number rtr_number_convert(rtr_number number, bool to_float)
{
    return to_float ? rtr_number_of_float(rtr_number_float(number)) : (rtr_number){.bits = rtr_number_unsigned(number)};
}

/* Floats within a relative epsilon are equal, and NaN is less. */
static uint32_t compare_floats(rtr_operator op, float left, float right)
{
    enum { BELOW, LEVEL, ABOVE };
    float tolerance = fminf(fabsf(left), fabsf(right)) * FLT_EPSILON;
    float gap = left - right;
    uint32_t order = left == right || fabsf(gap) <= tolerance ? LEVEL : gap > 0 ? ABOVE : BELOW;
    return rtr_integer_apply(op, order, LEVEL);
}

rtr_number rtr_number_apply(rtr_operator op, rtr_number left, rtr_number right)
{
    if (op == RTR_OP_NONE)
        return left;
    if ((!left.is_float && !right.is_float) || op == RTR_OP_AND || op == RTR_OP_XOR)
        return (rtr_number){.bits = rtr_integer_apply(op, rtr_number_unsigned(left), rtr_number_unsigned(right))};
    float a = rtr_number_float(left);
    float b = rtr_number_float(right);
    switch (op) {
    case RTR_OP_MULTIPLY:
        return rtr_number_of_float(a * b);
    case RTR_OP_DIVIDE:
        return rtr_number_of_float(b == 0 ? 0 : a / b);
    case RTR_OP_MODULO:
        return rtr_number_of_float(b == 0 ? 0 : fmodf(a, b));
    case RTR_OP_ADD:
        return rtr_number_of_float(a + b);
    case RTR_OP_SUBTRACT:
        /* An integer that is subtracted from a float counts as signed. */
        return rtr_number_of_float(a + (right.is_float ? -b : (float)(int32_t)(0 - right.bits)));
    default:
        return (rtr_number){.bits = compare_floats(op, a, b)};
    }
}
