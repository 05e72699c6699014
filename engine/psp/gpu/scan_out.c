/* A frame buffer's pixels as the screen shows them. */
#include "engine/psp/gpu/lanes.h"

LANES_ENTRY static void convert(const uint8_t *row, uint32_t format, size_t count, uint32_t *pixels)
{
    uint32_t pixel_size = format == GE_FORMAT_8888 ? 4 : 2;
    for (size_t x = 0; x < count; x += LANE_COUNT) {
        lanes wide = lanes_widen(lanes_load(row + x * pixel_size, pixel_size), format);
        lanes shown = (wide & 0xff) << 16 | (wide & 0xff00) | (wide >> 16 & 0xff);
        memcpy(pixels + x, &shown, sizeof shown);
    }
}

void ge_scan_out(const uint8_t *row, uint32_t format, size_t count, uint32_t *pixels)
{
    convert(row, format, count, pixels);
}
