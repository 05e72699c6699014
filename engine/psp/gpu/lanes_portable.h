/* The vectors of lanes.h and their basic operations, four lanes wide, for any host. */
#ifndef RTR_ENGINE_PSP_GPU_LANES_PORTABLE_H
#define RTR_ENGINE_PSP_GPU_LANES_PORTABLE_H

#include "engine/psp/gpu/figure.h"

enum { LANE_COUNT = 4 };

#define LANE_NUMBERS ((lanes){0, 1, 2, 3})
#define LANES_FUNCTION static __attribute__((noinline))
#define LANES_INLINE static inline __attribute__((always_inline))

/* Baseline x86-64 has no 32-bit multiply, minimum or blend. The results are the same either way. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(RTR_PORTABLE) && \
    !defined(__SANITIZE_THREAD__)
#define LANES_ENTRY __attribute__((target_clones("avx2", "default")))
#else
#define LANES_ENTRY
#endif

typedef int32_t lanes __attribute__((vector_size(16)));
typedef uint32_t word_lanes __attribute__((vector_size(16)));
typedef float float_lanes __attribute__((vector_size(16)));
/* Half as many. */
typedef double double_lanes __attribute__((vector_size(16)));
typedef float short_float_lanes __attribute__((vector_size(8)));
typedef uint16_t half_lanes __attribute__((vector_size(8)));
/* The channels of four 8888 pixels, two at a time with room for a product. */
typedef uint16_t channel_pairs __attribute__((vector_size(16)));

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

/* The channels may be negative. */
LANES_INLINE channel_pairs pairs_saturate(channel_pairs value)
{
    channel_pairs positive = value & (channel_pairs)(value <= INT16_MAX);
    return (positive | (channel_pairs)(positive > GE_CHANNEL_MAX)) & GE_CHANNEL_MAX;
}

/* A NaN gives the lower bound. */
LANES_INLINE float_lanes floats_within(float_lanes value, float low, float high)
{
    float_lanes zero = {0};
    value = (float_lanes)lanes_select(value > low, (lanes)value, (lanes)(zero + low));
    return (float_lanes)lanes_select(value < high, (lanes)value, (lanes)(zero + high));
}

/* Towards zero, within the bounds. */
LANES_INLINE lanes lanes_from_floats(float_lanes value, float low, float high)
{
    return __builtin_convertvector(floats_within(value, low, high), lanes);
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

/* From 8888, with red in the low bits. */
LANES_INLINE lanes lanes_to_xrgb(lanes pixels)
{
    return (pixels & 0xff) << 16 | (pixels & 0xff00) | (pixels >> 16 & 0xff);
}

LANES_INLINE lanes lanes_gather(const uint32_t *words, lanes at)
{
    return (lanes)(word_lanes){words[at[0]], words[at[1]], words[at[2]], words[at[3]]};
}

/* Also gives the word after each. */
LANES_INLINE lanes lanes_gather_twins(const uint32_t *words, lanes at, lanes *next)
{
    *next = lanes_gather(words + 1, at);
    return lanes_gather(words, at);
}

#endif
