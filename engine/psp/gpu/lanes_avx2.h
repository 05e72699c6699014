/* The vectors of lanes.h and their basic operations, eight lanes wide. lanes_portable.h says what each does. */
#ifndef RTR_ENGINE_PSP_GPU_LANES_AVX2_H
#define RTR_ENGINE_PSP_GPU_LANES_AVX2_H

#include "engine/psp/gpu/figure.h"

#include <immintrin.h>

enum { LANE_COUNT = 8 };

#define LANE_NUMBERS ((lanes){0, 1, 2, 3, 4, 5, 6, 7})
#define LANES_FUNCTION static __attribute__((noinline, target("avx2")))
#define LANES_INLINE static inline __attribute__((always_inline, target("avx2")))

typedef int32_t lanes __attribute__((vector_size(32)));
typedef uint32_t word_lanes __attribute__((vector_size(32)));
typedef float float_lanes __attribute__((vector_size(32)));
typedef double double_lanes __attribute__((vector_size(32)));
typedef float short_float_lanes __attribute__((vector_size(16)));
typedef uint16_t channel_pairs __attribute__((vector_size(32)));

LANES_INLINE lanes lanes_of(int32_t value)
{
    return (lanes)_mm256_set1_epi32(value);
}

LANES_INLINE lanes lanes_select(lanes mask, lanes yes, lanes no)
{
    return (mask & yes) | (~mask & no);
}

LANES_INLINE bool lanes_any(lanes mask)
{
    return !_mm256_testz_si256((__m256i)mask, (__m256i)mask);
}

LANES_INLINE lanes lanes_min(lanes a, lanes b)
{
    return (lanes)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

LANES_INLINE lanes lanes_max(lanes a, lanes b)
{
    return (lanes)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

LANES_INLINE channel_pairs pairs_saturate(channel_pairs value)
{
    __m256i positive = _mm256_max_epi16((__m256i)value, _mm256_setzero_si256());
    return (channel_pairs)_mm256_min_epi16(positive, _mm256_set1_epi16(GE_CHANNEL_MAX));
}

/* The maximum of a NaN and a number is the second operand. */
LANES_INLINE __m256 floats_within(float_lanes value, float low, float high)
{
    return _mm256_min_ps(_mm256_max_ps(value, _mm256_set1_ps(low)), _mm256_set1_ps(high));
}

LANES_INLINE lanes lanes_from_floats(float_lanes value, float low, float high)
{
    return (lanes)_mm256_cvttps_epi32(floats_within(value, low, high));
}

LANES_INLINE lanes lanes_floor(float_lanes value)
{
    return (lanes)_mm256_cvttps_epi32(_mm256_floor_ps(floats_within(value, -0x1p30F, 0x1p30F)));
}

LANES_INLINE lanes lanes_load(const uint8_t *bytes, uint32_t pixel_size)
{
    if (pixel_size == sizeof(uint32_t))
        return (lanes)_mm256_loadu_si256((const void *)bytes);
    return (lanes)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)bytes));
}

/* Narrow pixels have nothing in their lanes' upper halves. */
LANES_INLINE void lanes_store(uint8_t *bytes, uint32_t pixel_size, lanes words)
{
    __m256i all = (__m256i)words;
    if (pixel_size == sizeof(uint32_t))
        _mm256_storeu_si256((void *)bytes, all);
    else
        _mm_storeu_si128((void *)bytes,
                         _mm_packus_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1)));
}

LANES_INLINE lanes lanes_to_xrgb(lanes pixels)
{
    word_lanes order = 0x80000102 + (word_lanes)(LANE_NUMBERS & 3) * 0x040404;
    return (lanes)_mm256_shuffle_epi8((__m256i)pixels, (__m256i)order);
}

/* Where a texture is drawn at its own size or larger, a group's texels are within one load of its first. */
LANES_INLINE bool are_near(lanes from_first)
{
    return _mm256_testz_si256((__m256i)from_first, _mm256_set1_epi32(-LANE_COUNT));
}

LANES_INLINE lanes pick(const uint32_t *words, lanes at)
{
    return (lanes)_mm256_permutevar8x32_epi32(_mm256_loadu_si256((const void *)words), (__m256i)at);
}

/* Words 0, 1, 4 and 5 of `at`, each with the word after it. The gather instructions are slower on many processors. */
LANES_INLINE __m256 load_twins(const uint32_t *words, const uint32_t *at)
{
    __m256i twins[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        twins[i] = _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)(words + at[i / 2 * 4 + i % 2])));
    __m256i low = _mm256_blend_epi32(twins[0], twins[1], 0x0c), high = _mm256_blend_epi32(twins[2], twins[3], 0xc0);
    return _mm256_castsi256_ps(_mm256_blend_epi32(low, high, 0xf0));
}

LANES_INLINE lanes lanes_gather_twins(const uint32_t *words, lanes at, lanes *next)
{
    int32_t first = at[0];
    if (are_near(at - first)) {
        *next = pick(words + first + 1, at - first);
        return pick(words + first, at - first);
    }
    uint32_t places[LANE_COUNT];
    memcpy(places, &at, sizeof places);
    /* Keeps the compiler from extracting each lane, which takes longer than loading it. */
    __asm__("" : "+m"(places));
    __m256 early = load_twins(words, places), late = load_twins(words, places + 2);
    *next = (lanes)_mm256_shuffle_ps(early, late, _MM_SHUFFLE(3, 1, 3, 1));
    return (lanes)_mm256_shuffle_ps(early, late, _MM_SHUFFLE(2, 0, 2, 0));
}

LANES_INLINE lanes lanes_gather(const uint32_t *words, lanes at)
{
    lanes unused;
    return lanes_gather_twins(words, at, &unused);
}

#endif
