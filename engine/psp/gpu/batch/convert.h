/* Rows of pixels into 32 bits, for the texture cache and for the screen. */
#ifndef RTR_ENGINE_PSP_GPU_BATCH_CONVERT_H
#define RTR_ENGINE_PSP_GPU_BATCH_CONVERT_H

#include "engine/psp/gpu/lanes.h"

LANES_INLINE void convert_from(uint32_t format, bool for_screen, const uint8_t *row, size_t count, uint32_t *out)
{
    uint32_t pixel_size = format == GE_FORMAT_8888 ? 4 : 2;
    for (size_t x = 0; x < count; x += LANE_COUNT) {
        lanes pixels = lanes_widen_opaque(lanes_load(row + x * pixel_size, pixel_size), format);
        lanes_store((uint8_t *)(out + x), 4, for_screen ? lanes_to_xrgb(pixels) : pixels);
    }
}

LANES_INLINE void convert_row(uint32_t format, bool for_screen, const uint8_t *row, size_t count, uint32_t *out)
{
    switch (format) {
    case GE_FORMAT_565:
        convert_from(GE_FORMAT_565, for_screen, row, count, out);
        break;
    case GE_FORMAT_5551:
        convert_from(GE_FORMAT_5551, for_screen, row, count, out);
        break;
    case GE_FORMAT_4444:
        convert_from(GE_FORMAT_4444, for_screen, row, count, out);
        break;
    default:
        convert_from(GE_FORMAT_8888, for_screen, row, count, out);
        break;
    }
}

LANES_FUNCTION void widen_row(const uint8_t *row, uint32_t format, size_t count, uint32_t *texels)
{
    convert_row(format, false, row, count, texels);
}

LANES_FUNCTION void scan_out_row(const uint8_t *row, uint32_t format, size_t count, uint32_t *pixels)
{
    convert_row(format, true, row, count, pixels);
}

#endif
