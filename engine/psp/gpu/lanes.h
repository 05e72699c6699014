/* A group of pixels at a time, in the compiler's portable vectors. A comparison gives all ones or zero in each lane.
 * A group is four pixels, or eight in a file that first includes lanes_avx2.h. */
#ifndef RTR_ENGINE_PSP_GPU_LANES_H
#define RTR_ENGINE_PSP_GPU_LANES_H

#ifndef RTR_ENGINE_PSP_GPU_LANES_AVX2_H
#include "engine/psp/gpu/lanes_portable.h"
#endif

typedef struct color_lanes {
    lanes red, green, blue, alpha;
} color_lanes;

LANES_INLINE lanes lanes_clamp(lanes value, int32_t high)
{
    return lanes_min(lanes_max(value, lanes_of(0)), lanes_of(high));
}

LANES_INLINE color_lanes lanes_split(lanes pixels)
{
    return (color_lanes){pixels & 0xff, pixels >> 8 & 0xff, pixels >> 16 & 0xff, pixels >> 24 & 0xff};
}

LANES_INLINE lanes lanes_join(color_lanes color)
{
    return color.red | color.green << 8 | color.blue << 16 | (lanes)((word_lanes)color.alpha << 24);
}

/* Red and blue. */
LANES_INLINE channel_pairs even_channels(lanes pixels)
{
    return (channel_pairs)pixels & 0xff;
}

/* Green and alpha. */
LANES_INLINE channel_pairs odd_channels(lanes pixels)
{
    return (channel_pairs)pixels >> 8;
}

LANES_INLINE lanes join_pairs(channel_pairs even, channel_pairs odd)
{
    return (lanes)(even | odd << 8);
}

/* Each lane's 16 bits, for both channels of its pair. */
LANES_INLINE channel_pairs both_channels(lanes values)
{
    return (channel_pairs)((word_lanes)values | (word_lanes)values << 16);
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
