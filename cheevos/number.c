#include "cheevos/number.h"

#include "trace/base/float_bits.h"

#include <float.h>
#include <math.h>
#include <string.h>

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
        return rtr_number_of_float(rtr_float_of_half_double(raw));
    case RTR_SIZE_DOUBLE32_BE:
        return rtr_number_of_float(rtr_float_of_half_double(swapped));
    case RTR_SIZE_MBF32:
        return rtr_number_of_float(rtr_float_of_mbf(swapped));
    case RTR_SIZE_MBF32_LE:
        return rtr_number_of_float(rtr_float_of_mbf(raw));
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
