/* Where a texture's levels lie, and the DXT formats. sample.h reads the rest. */
#include "engine/psp/gpu/core.h"

#include "trace/base/reader.h"

enum { SIZE_LIMIT = 512, ROW_ALIGNMENT = 16, BLOCK_SIDE = 4, WORD_SIZE = 4, LARGEST_READ = 16, MIPMAP_FILTER = 4 };

static void locate_level(const ge_engine *ge, const ge_sampler *sampler, unsigned number, ge_level *level)
{
    static const uint8_t nothing[LARGEST_READ];
    uint32_t left, address = ge_buffer_address(ge, GE_TEXTURE_ADDRESS + number, GE_TEXTURE_STRIDE + number);
    level->texels = ge_memory_at(ge, address, &left);
    if (left < LARGEST_READ) {
        level->texels = nothing;
        left = sizeof nothing;
    }
    level->last_offset = left - (sampler->format >= GE_FORMAT_DXT1 ? LARGEST_READ : WORD_SIZE);
    uint32_t row_size = ge_field(ge->registers[GE_TEXTURE_STRIDE + number], 0, 11) << sampler->texel_bits_log2 >> 3;
    if (sampler->format < GE_FORMAT_DXT1)
        row_size = RTR_MAX(row_size / ROW_ALIGNMENT * ROW_ALIGNMENT, (uint32_t)ROW_ALIGNMENT);
    level->row_size = (int32_t)row_size;
    for (unsigned axis = 0; axis < 2; axis++) {
        int32_t size = 1 << ge_field(ge->registers[GE_TEXTURE_SIZE + number], 8 * axis, 4);
        int32_t full_size = 1 << ge_field(ge->registers[GE_TEXTURE_SIZE], 8 * axis, 4);
        level->limits[axis] = RTR_MIN(size, SIZE_LIMIT) - 1;
        level->scales[axis] = (float)(size * GE_SUBPIXELS) / (float)full_size;
    }
}

void ge_prepare_sampler(const ge_engine *ge, ge_sampler *sampler)
{
    /* By GU_PSM_ number, from pspsdk's pspgu.h. */
    static const uint8_t texel_bits_log2[] = {4, 4, 4, 5, 2, 3, 4, 5, 2, 3, 3};
    const uint32_t *registers = ge->registers;
    uint32_t filter = registers[GE_TEXTURE_FILTER], clut = registers[GE_CLUT_FORMAT], mode = registers[GE_TEXTURE_MODE];
    uint32_t format = RTR_MIN(ge_field(registers[GE_TEXTURE_FORMAT], 0, 4), (uint32_t)GE_FORMAT_DXT5);
    sampler->last_level = filter & MIPMAP_FILTER ? (int32_t)ge_field(mode, 16, 3) : 0;
    sampler->format = format;
    sampler->texel_bits_log2 = texel_bits_log2[format];
    sampler->swizzled = ge_field(mode, 0, 1);
    sampler->clamps[0] = ge_field(registers[GE_TEXTURE_WRAP], 0, 1);
    sampler->clamps[1] = ge_field(registers[GE_TEXTURE_WRAP], 8, 1);
    sampler->linear_when_small = ge_field(filter, 0, 1);
    sampler->linear_when_large = ge_field(filter, 8, 1);
    sampler->blends_levels = ge_field(filter, 1, 1);
    sampler->detail_mode = ge_field(registers[GE_TEXTURE_LEVEL], 0, 2);
    sampler->detail_bias = (int32_t)(ge_field(registers[GE_TEXTURE_LEVEL], 16, 8) ^ 0x80) - 0x80;
    sampler->detail_slope = ge_register_float(ge, GE_TEXTURE_SLOPE);
    sampler->clut = ge->clut;
    sampler->clut_format = ge_field(clut, 0, 2);
    sampler->index_shift = ge_field(clut, 2, 5);
    sampler->index_mask = ge_field(clut, 8, 8);
    sampler->index_base = ge_field(clut, 16, 5) << 4;
    sampler->palette_per_level = format == GE_FORMAT_INDEX_4 && ge_field(mode, 8, 1) ? 16 : 0;
    sampler->needs_detail = sampler->last_level > 0 || sampler->linear_when_small != sampler->linear_when_large;
    for (int32_t level = 0; level <= sampler->last_level; level++)
        locate_level(ge, sampler, (unsigned)level, &sampler->levels[level]);
}

/* A block holds its 2-bit choices first and then two colours, with red in the top bits. They widen with zeros. */
static uint32_t dxt_color(const uint8_t *block, uint32_t texel)
{
    static const struct {
        uint8_t first, count;
    } channels[] = {{11, 5}, {5, 6}, {0, 5}};
    uint32_t choice = ge_field((uint32_t)rtr_load_le(block, 4), 2 * texel, 2);
    uint32_t first = (uint32_t)rtr_load_le(block + 4, 2), second = (uint32_t)rtr_load_le(block + 6, 2);
    if (choice == 3 && first <= second)
        return 0;
    uint32_t color = ~(uint32_t)GE_ARGUMENT_MASK;
    for (unsigned i = 0; i < 3; i++) {
        uint32_t a = ge_field(first, channels[i].first, channels[i].count) << (8 - channels[i].count);
        uint32_t b = ge_field(second, channels[i].first, channels[i].count) << (8 - channels[i].count);
        uint32_t choices[] = {a, b, first > second ? (2 * a + b) / 3 : (a + b) / 2, (a + 2 * b) / 3};
        color |= choices[choice] << 8 * i;
    }
    return color;
}

static uint32_t dxt5_alpha(const uint8_t *alphas, uint32_t texel)
{
    uint32_t choice = rtr_load_le(alphas, 6) >> 3 * texel & 7, first = alphas[6], second = alphas[7];
    uint32_t steps = first > second ? 7 : 5;
    if (choice < 2)
        return choice ? second : first;
    if (choice > steps)
        return choice == 7 ? GE_CHANNEL_MAX : 0;
    return (first * (steps + 1 - choice) + second * (choice - 1)) / steps;
}

uint32_t ge_dxt_texel(const ge_level *level, uint32_t format, int32_t x, int32_t y)
{
    enum { COLOR_SIZE = 8 };
    int32_t block_size = format == GE_FORMAT_DXT1 ? COLOR_SIZE : 2 * COLOR_SIZE;
    uint32_t offset = (uint32_t)(y / BLOCK_SIDE * BLOCK_SIDE * level->row_size + x / BLOCK_SIDE * block_size);
    const uint8_t *block = level->texels + RTR_MIN(offset, level->last_offset);
    uint32_t texel = (uint32_t)(y % BLOCK_SIDE * BLOCK_SIDE + x % BLOCK_SIDE), color = dxt_color(block, texel);
    if (format == GE_FORMAT_DXT1)
        return color;
    uint32_t alpha = format == GE_FORMAT_DXT3 ? (uint32_t)(rtr_load_le(block + COLOR_SIZE, 8) >> 4 * texel & 15) << 4
                                              : dxt5_alpha(block + COLOR_SIZE, texel);
    return (color & GE_ARGUMENT_MASK) | alpha << 24;
}
