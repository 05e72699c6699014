/* Four pixels at a time, in the compiler's portable vectors. A comparison gives all ones or zero in each lane. */
#ifndef RTR_ENGINE_PSP_GPU_LANES_H
#define RTR_ENGINE_PSP_GPU_LANES_H

#include "engine/psp/gpu/core.h"

enum { LANE_COUNT = 4 };

typedef int32_t lanes __attribute__((vector_size(16)));
typedef uint32_t word_lanes __attribute__((vector_size(16)));
typedef float float_lanes __attribute__((vector_size(16)));
typedef uint16_t half_lanes __attribute__((vector_size(8)));
/* The channels of four 8888 pixels, two at a time with room for a product. */
typedef uint16_t channel_pairs __attribute__((vector_size(16)));

#define LANES_INLINE static inline __attribute__((always_inline))

/* Baseline x86-64 has no 32-bit multiply, minimum or blend. The results are the same either way. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(RTR_PORTABLE)
#define LANES_ENTRY __attribute__((target_clones("avx2", "default")))
#else
#define LANES_ENTRY
#endif

typedef struct color_lanes {
    lanes red, green, blue, alpha;
} color_lanes;

LANES_INLINE lanes lanes_of(int32_t value)
{
    return (lanes){value, value, value, value};
}

LANES_INLINE lanes lanes_select(lanes mask, lanes yes, lanes no)
{
    return (mask & yes) | (~mask & no);
}

LANES_INLINE bool lanes_any(lanes mask)
{
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

LANES_INLINE lanes lanes_min(lanes a, lanes b)
{
    return lanes_select(a < b, a, b);
}

LANES_INLINE lanes lanes_max(lanes a, lanes b)
{
    return lanes_select(a > b, a, b);
}

LANES_INLINE lanes lanes_clamp(lanes value, int32_t high)
{
    return lanes_min(value & ~(value >> 31), lanes_of(high));
}

/* Towards zero, within the bounds. A NaN gives the lower one. */
LANES_INLINE lanes lanes_from_floats(float_lanes value, float low, float high)
{
    float_lanes zero = {0};
    value = (float_lanes)lanes_select(value > low, (lanes)value, (lanes)(zero + low));
    value = (float_lanes)lanes_select(value < high, (lanes)value, (lanes)(zero + high));
    return __builtin_convertvector(value, lanes);
}

LANES_INLINE lanes lanes_floor(float_lanes value)
{
    lanes whole = lanes_from_floats(value, -0x1p30F, 0x1p30F);
    return whole + ((__builtin_convertvector(whole, float_lanes) > value) & (value > -0x1p30F));
}

LANES_INLINE lanes lanes_load(const uint8_t *bytes, uint32_t pixel_size)
{
    lanes words;
    half_lanes halves;
    if (pixel_size == sizeof(uint32_t)) {
        memcpy(&words, bytes, sizeof words);
        return words;
    }
    memcpy(&halves, bytes, sizeof halves);
    return __builtin_convertvector(halves, lanes);
}

LANES_INLINE void lanes_store(uint8_t *bytes, uint32_t pixel_size, lanes words)
{
    half_lanes halves = __builtin_convertvector(words, half_lanes);
    if (pixel_size == sizeof(uint32_t))
        memcpy(bytes, &words, sizeof words);
    else
        memcpy(bytes, &halves, sizeof halves);
}

LANES_INLINE color_lanes lanes_split(lanes pixels)
{
    return (color_lanes){pixels & 0xff, pixels >> 8 & 0xff, pixels >> 16 & 0xff, pixels >> 24 & 0xff};
}

LANES_INLINE lanes lanes_join(color_lanes color)
{
    return color.red | color.green << 8 | color.blue << 16 | (lanes)((word_lanes)color.alpha << 24);
}

/* To 8888, by repeating bits. A format without alpha gives 0. */
LANES_INLINE lanes lanes_widen(lanes pixels, uint32_t format)
{
    word_lanes in = (word_lanes)pixels, out;
    switch (format) {
    case GE_FORMAT_565:
        out = (in & 0x1f) << 3 | (in & 0xf800) << 8;
        return (lanes)(out | (out >> 5 & 0x070007) | (in & 0x7e0) << 5 | (in & 0x600) >> 1);
    case GE_FORMAT_5551:
        out = (in & 0x1f) << 3 | (in & 0x3e0) << 6 | (in & 0x7c00) << 9;
        return (lanes)(out | (out >> 5 & 0x070707) | -(in >> 15 & 1) << 24);
    case GE_FORMAT_4444:
        out = (in & 0xf) | (in & 0xf0) << 4 | (in & 0xf00) << 8 | (in & 0xf000) << 12;
        return (lanes)(out | out << 4);
    default:
        return pixels;
    }
}

/* From 8888, by dropping bits. */
LANES_INLINE lanes lanes_narrow(lanes pixels, uint32_t format)
{
    switch (format) {
    case GE_FORMAT_565:
        return (pixels >> 3 & 0x1f) | (pixels >> 5 & 0x7e0) | (pixels >> 8 & 0xf800);
    case GE_FORMAT_5551:
        return (pixels >> 3 & 0x1f) | (pixels >> 6 & 0x3e0) | (pixels >> 9 & 0x7c00) | (pixels >> 16 & 0x8000);
    case GE_FORMAT_4444:
        return (pixels >> 4 & 0xf) | (pixels >> 8 & 0xf0) | (pixels >> 12 & 0xf00) | (pixels >> 16 & 0xf000);
    default:
        return pixels;
    }
}

/* As lanes_widen, but opaque where the format has no alpha: for textures and vertices. */
LANES_INLINE lanes lanes_widen_opaque(lanes pixels, uint32_t format)
{
    return lanes_widen(pixels, format) | (format == GE_FORMAT_565 ? ~GE_ARGUMENT_MASK : 0);
}

#endif
