/* The GE's arithmetic, as in number.h, on the four components of a vector. */
#ifndef RTR_ENGINE_PSP_GPU_NUMBER_LANES_H
#define RTR_ENGINE_PSP_GPU_NUMBER_LANES_H

#include "engine/psp/gpu/lanes.h"

LANES_INLINE float_lanes floats_load(const float *values)
{
    float_lanes loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

LANES_INLINE void floats_store(float *values, float_lanes stored)
{
    memcpy(values, &stored, sizeof stored);
}

LANES_INLINE float_lanes floats_of(lanes whole)
{
    return __builtin_convertvector(whole, float_lanes);
}

/* The four bytes of a colour. */
LANES_INLINE lanes channels_of(uint32_t color)
{
    return (lanes)((word_lanes){color, color >> 8, color >> 16, color >> 24} & GE_CHANNEL_MAX);
}

LANES_INLINE float_lanes floats_import(lanes bits)
{
    lanes size = bits & (INT32_MAX >> GE_FLOAT_DROPPED_BITS << GE_FLOAT_DROPPED_BITS);
    return (float_lanes)((bits & INT32_MIN) | lanes_min(size, lanes_of((int32_t)GE_FLOAT_HUGE)));
}

/* Four registers in a row. */
LANES_INLINE float_lanes floats_of_arguments(const uint32_t *arguments)
{
    return floats_import((lanes)((word_lanes)lanes_load((const uint8_t *)arguments, 4) << GE_FLOAT_DROPPED_BITS));
}

LANES_INLINE float_lanes floats_narrow(float_lanes values)
{
    lanes bits = (lanes)values, is_nan = (bits & INT32_MAX) > (int32_t)FLOAT_EXPONENT;
    return floats_import(bits & ~is_nan);
}

/* The adder has no guard bits: what lies below the last place of the largest term is lost before the sum. */
LANES_INLINE float_lanes floats_sum(const float_lanes *terms, unsigned count)
{
    enum { LAST_PLACE = (FLOAT_MANTISSA_BITS - GE_FLOAT_DROPPED_BITS) << FLOAT_MANTISSA_BITS };
    lanes largest = {0}, total = {0};
#pragma GCC unroll 4
    for (unsigned i = 0; i < count; i++)
        largest = lanes_max(largest, (lanes)terms[i] & (int32_t)FLOAT_EXPONENT);
    lanes in_range = (largest > LAST_PLACE) & (largest != (int32_t)FLOAT_EXPONENT);
    lanes unit = lanes_select(in_range, largest - LAST_PLACE, lanes_of((int32_t)GE_FLOAT_ONE));
    float_lanes per_unit = (float_lanes)((int32_t)(2 * GE_FLOAT_ONE) - unit);
#pragma GCC unroll 4
    for (unsigned i = 0; i < count; i++)
        total += __builtin_convertvector((float_lanes)((lanes)terms[i] & in_range) * per_unit, lanes);
    return floats_import((lanes)(floats_of(total) * (float_lanes)unit));
}

LANES_INLINE float_lanes floats_add(float_lanes a, float_lanes b)
{
    return floats_sum((float_lanes[]){a, b}, 2);
}

#endif
