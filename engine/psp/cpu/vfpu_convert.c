/* VFPU instructions that pack and unpack narrow numbers, and its random numbers. */
#include "engine/psp/cpu/vfpu.h"

/* The rt field. */
enum { VRNDS, VRNDI, VRNDF1, VRNDF2, VF2H = 18, VH2F, VSBZ = 22, VLGB };
enum { VUC2I = 24, VC2I, VUS2I, VS2I, VI2UC, VI2C, VI2US, VI2S };
enum { VT4444 = 25, VT5551, VT5650 };

/* A seeded sequence of our own: the hardware's generator is not documented. */
static uint32_t next_random(psp_context *context)
{
    uint32_t *state = &context->vfpu_control[PSP_VFPU_RANDOM];
    *state = *state * 747796405U + 2891336453U;
    uint32_t mixed = (*state >> ((*state >> 28) + 4) ^ *state) * 277803737U;
    return mixed >> 22 ^ mixed;
}

static uint32_t widen(uint32_t operation, psp_vector source, uint32_t lane)
{
    uint32_t byte = BITS(source.lanes[0], 8 * lane, 8);
    uint32_t half = BITS(source.lanes[lane / 2], 16 * (lane % 2), 16);
    switch (operation) {
    /* clang-format off */
    case VUC2I: return byte * 0x01010101U >> 1;
    case VC2I: return byte << 24;
    case VUS2I: return half << 15;
    case VS2I: return half << 16;
    default: return psp_float_from_half(half);
        /* clang-format on */
    }
}

static uint32_t narrow(uint32_t operation, uint32_t bits, uint32_t width)
{
    if (operation == VF2H)
        return psp_half_from_float(bits);
    if (operation == VI2C || operation == VI2S)
        return bits >> (32 - width);
    return bits & FLOAT_SIGN ? 0 : bits >> (31 - width);
}

static bool convert_lane(psp_context *context, uint32_t operation, uint32_t *lane)
{
    float value = vfpu_value(*lane);
    if (operation == VRNDI)
        *lane = next_random(context);
    else if (operation == VRNDF1 || operation == VRNDF2)
        *lane = bits_of(operation == VRNDF1 ? 1 : 2) | (next_random(context) & FLOAT_MANTISSA);
    else if (operation == VSBZ)
        *lane = isnormal(value) ? VFPU_ONE | (*lane & FLOAT_MANTISSA) : *lane;
    else if (operation == VLGB)
        *lane = vfpu_result(logb(value));
    else
        return false;
    return true;
}

bool psp_vfpu_convert(psp_context *context, uint32_t word)
{
    uint32_t operation = RT(word);
    uint32_t size = VECTOR_SIZE(word);
    psp_vector source = psp_vfpu_source(context, word, size);
    psp_vector result = {0};
    if (operation == VRNDS) {
        context->vfpu_control[PSP_VFPU_RANDOM] = source.lanes[0];
        return true;
    }
    if (operation == VH2F || (operation >= VUC2I && operation <= VS2I)) {
        size = operation == VUC2I || operation == VC2I || size > 1 ? VFPU_LANES : 2;
        for (uint32_t i = 0; i < size; i++)
            result.lanes[i] = widen(operation, source, i);
    } else if (operation == VF2H || operation >= VI2UC) {
        uint32_t width = operation == VI2UC || operation == VI2C ? 8 : 16;
        for (uint32_t i = 0; i < size; i++)
            result.lanes[i * width / 32] |= narrow(operation, source.lanes[i], width) << i * width % 32;
        size = (size * width + 31) / 32;
    } else {
        result = source;
        for (uint32_t i = 0; i < size; i++)
            if (!convert_lane(context, operation, &result.lanes[i]))
                return false;
    }
    psp_vfpu_write(context, VD(word), size, result);
    return true;
}

bool psp_vfpu_pack_colours(psp_context *context, uint32_t word)
{
    /* The formats 4444, 5551 and 5650, as pspautotests' cpu/vfpu/colors packs them. */
    static const uint8_t channel_widths[][4] = {{4, 4, 4, 4}, {5, 5, 5, 1}, {5, 6, 5, 0}};
    if (RT(word) < VT4444 || RT(word) > VT5650)
        return false;
    const uint8_t *widths = channel_widths[RT(word) - VT4444];
    psp_vector source = psp_vfpu_source(context, word, VFPU_LANES);
    psp_vector result = {0};
    for (uint32_t i = 0; i < VFPU_LANES; i++) {
        uint32_t shift = i % 2 * 16;
        for (uint32_t channel = 0; channel < 4 && widths[channel]; shift += widths[channel++])
            result.lanes[i / 2] |= BITS(source.lanes[i], 8 * channel + 8 - widths[channel], widths[channel]) << shift;
    }
    psp_vfpu_write(context, VD(word), 2, result);
    return true;
}
