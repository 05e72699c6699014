/* The GE's arithmetic. Its floats have 24 bits, round towards zero, and have no infinities or NaNs. */
#ifndef RTR_ENGINE_PSP_GPU_NUMBER_H
#define RTR_ENGINE_PSP_GPU_NUMBER_H

#include "trace/base/float_bits.h"

#include <float.h>
#include <math.h>

_Static_assert(FLT_EVAL_METHOD == 0, "excess precision would change the pixels");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "guest words are copied as they are");

#define GE_FLOAT_ONE 0x3f800000U
#define GE_FLOAT_HUGE 0x5e800000U /* 2^62, whose square is still finite */
enum { GE_FLOAT_DROPPED_BITS = 8 };

static inline uint32_t ge_field(uint32_t word, unsigned first, unsigned count)
{
    return word >> first & ((1U << count) - 1);
}

/* A guest's 32 bits as the GE takes them. */
static inline float ge_import_float(uint32_t bits)
{
    if ((bits & ~FLOAT_SIGN) > GE_FLOAT_HUGE)
        return float_of((bits & FLOAT_SIGN) | GE_FLOAT_HUGE);
    return float_of(bits >> GE_FLOAT_DROPPED_BITS << GE_FLOAT_DROPPED_BITS);
}

static inline float ge_argument_float(uint32_t argument)
{
    return ge_import_float(argument << GE_FLOAT_DROPPED_BITS);
}

/* A result as the GE would hold it. Hosts disagree on the sign of a NaN, so it must not survive. */
static inline float ge_narrow(float value)
{
    return isnan(value) ? 0 : ge_import_float(bits_of(value));
}

static inline int64_t ge_round_down(double value)
{
    int64_t whole = (int64_t)value;
    return whole - ((double)whole > value);
}

/* A NaN gives the lower bound. */
static inline float ge_clamp(float value, float low, float high)
{
    return value > low ? (value < high ? value : high) : low;
}

/* For a base and a result from 0 to 1. The GE takes a float's bits as its logarithm. */
static inline float ge_power(float base, float exponent)
{
    if (exponent <= 0)
        return 1;
    if (!(base > 0))
        return 0;
    float below_one = (float)(GE_FLOAT_ONE - bits_of(ge_clamp(base, 0, 1))) * exponent;
    return below_one < (float)GE_FLOAT_ONE ? float_of(GE_FLOAT_ONE - (uint32_t)below_one) : 0;
}

static inline float ge_dot(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Gives the length that it had. A zero vector stays zero. */
static inline float ge_normalize(float vector[3])
{
    float length = sqrtf(ge_dot(vector, vector));
    for (int i = 0; i < 3 && length > 0; i++)
        vector[i] /= length;
    return length;
}

#endif
