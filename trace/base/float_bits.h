/* A float and its IEEE 754 bits. */
#ifndef RTR_TRACE_BASE_FLOAT_BITS_H
#define RTR_TRACE_BASE_FLOAT_BITS_H

#include <stdint.h>
#include <string.h>

#define FLOAT_SIGN 0x80000000U

enum { FLOAT_EXPONENT = 0x7f800000, FLOAT_MANTISSA = 0x007fffff, FLOAT_MANTISSA_BITS = 23, FLOAT_BIAS = 127 };

static inline float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
