/* Ways of keeping a number in 32 bits that the host has no type for, decoded as achievements decode them. */
#ifndef RTR_TRACE_BASE_NUMBER_FORMATS_H
#define RTR_TRACE_BASE_NUMBER_FORMATS_H

#include <stdint.h>

/* The upper half of a double. */
float rtr_float_of_half_double(uint32_t word);
/* Microsoft Binary Format, with the exponent in the top byte. */
float rtr_float_of_mbf(uint32_t word);

/* A nibble past 9 counts for what it is, so 0x1a is 20. */
static inline uint64_t rtr_decode_long_bcd(uint64_t value)
{
    uint64_t decoded = 0;
    for (uint64_t weight = 1; value; value >>= 4, weight *= 10)
        decoded += (value & 0xf) * weight;
    return decoded;
}

static inline uint32_t rtr_decode_bcd(uint32_t value)
{
    return (uint32_t)rtr_decode_long_bcd(value);
}

#endif
