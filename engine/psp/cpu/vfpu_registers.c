/* Reaching the VFPU's registers: by name, through prefixes, and from memory. */
#include "engine/psp/cpu/vfpu.h"

enum { ALL_CONDITIONS = 0x3f, RANDOM_COUNT = 8, QUAD_BYTES = 16 };

void psp_vfpu_clear_prefixes(psp_context *context)
{
    context->vfpu_control[PSP_VFPU_SOURCE_PREFIX] = VFPU_PLAIN_PREFIX;
    context->vfpu_control[PSP_VFPU_TARGET_PREFIX] = VFPU_PLAIN_PREFIX;
    context->vfpu_control[PSP_VFPU_DESTINATION_PREFIX] = 0;
}

void psp_vfpu_reset(psp_context *context)
{
    psp_vfpu_clear_prefixes(context);
    context->vfpu_control[PSP_VFPU_CONDITION] = ALL_CONDITIONS;
    for (uint32_t i = 0; i < RANDOM_COUNT; i++)
        context->vfpu_control[PSP_VFPU_RANDOM + i] = VFPU_ONE | (i < VFPU_LANES ? 1U << i : 0);
}

void psp_vfpu_set_control(psp_context *context, uint32_t index, uint32_t value)
{
    /* The widths of the two source prefixes, the destination prefix and the conditions. */
    static const uint32_t masks[] = {0xfffff, 0xfffff, 0xfff, ALL_CONDITIONS};
    if (index < RTR_COUNT(masks))
        context->vfpu_control[index] = value & masks[index];
    else if (index >= PSP_VFPU_RANDOM && index < PSP_VFPU_CONTROL_COUNT)
        context->vfpu_control[index] = value;
}

static psp_vector read_prefixed(psp_context *context, uint32_t name, uint32_t size, uint32_t prefix)
{
    /* As in pspautotests' cpu/vfpu/prefixes. */
    static const float constants[] = {0, 1, 2, 0.5F, 3, 1 / 3.0F, 0.25F, 1 / 6.0F};
    psp_vector plain = {0};
    for (uint32_t i = 0; i < size; i++)
        plain.lanes[i] = *psp_vfpu_lane(context, name, size, 0, i);
    if (prefix == VFPU_PLAIN_PREFIX)
        return plain;
    psp_vector result = {0};
    for (uint32_t i = 0; i < size; i++) {
        uint32_t choice = BITS(prefix, 2 * i, 2);
        uint32_t absolute = BITS(prefix, 8 + i, 1);
        bool constant = BITS(prefix, 12 + i, 1);
        uint32_t bits = constant ? bits_of(constants[choice + 4 * absolute]) : plain.lanes[choice] & ~(absolute << 31);
        result.lanes[i] = bits ^ BITS(prefix, 16 + i, 1) << 31;
    }
    return result;
}

psp_vector psp_vfpu_source(psp_context *context, uint32_t word, uint32_t size)
{
    return read_prefixed(context, VS(word), size, context->vfpu_control[PSP_VFPU_SOURCE_PREFIX]);
}

psp_vector psp_vfpu_target(psp_context *context, uint32_t word, uint32_t size)
{
    return read_prefixed(context, VT(word), size, context->vfpu_control[PSP_VFPU_TARGET_PREFIX]);
}

uint32_t psp_vfpu_clamp(uint32_t bits, float least)
{
    return float_of(bits) <= least ? bits_of(least) : float_of(bits) > 1 ? VFPU_ONE : bits;
}

void psp_vfpu_write(psp_context *context, uint32_t name, uint32_t size, psp_vector value)
{
    uint32_t prefix = context->vfpu_control[PSP_VFPU_DESTINATION_PREFIX];
    for (uint32_t i = 0; i < size; i++) {
        uint32_t bits = value.lanes[i];
        if (BITS(prefix, 2 * i, 1))
            bits = psp_vfpu_clamp(bits, BITS(prefix, 2 * i + 1, 1) ? -1 : 0);
        if (!BITS(prefix, 8 + i, 1))
            *psp_vfpu_lane(context, name, size, 0, i) = bits;
    }
}

psp_cpu_stop psp_vfpu_access(psp_cpu *cpu, psp_memory *memory, uint32_t word)
{
    uint32_t opcode = OPCODE(word);
    bool stores = opcode >= OP_SC;
    uint32_t size = opcode == OP_LV_S || opcode == OP_SV_S ? 1 : VFPU_LANES;
    uint32_t name = RT(word) | BITS(word, 0, size == 1 ? 2 : 1) << 5;
    uint32_t address = cpu->context.r[RS(word)] + (IMMEDIATE(word) & ~3U);
    uint32_t alignment = size * 4;
    uint32_t first = 0;
    uint32_t count = size;
    cpu->stop_detail = address;
    /* The right form goes from the address to the end of its 16 bytes, and the left form from their start to it. */
    if (opcode == OP_LV_PART || opcode == OP_SV_PART) {
        uint32_t position = address % QUAD_BYTES / 4;
        bool right = BITS(word, 1, 1);
        count = right ? VFPU_LANES - position : position + 1;
        first = right ? 0 : VFPU_LANES - count;
        address -= right ? 0 : position * 4;
        alignment = 4;
    }
    const uint8_t *from = address % alignment ? NULL : psp_memory_read(memory, address, count * 4);
    if (!from)
        return stores ? PSP_CPU_BAD_WRITE : PSP_CPU_BAD_READ;
    uint8_t *to = stores ? psp_memory_write(memory, address, count * 4) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *lane = psp_vfpu_lane(&cpu->context, name, size, 0, first + i);
        if (to)
            memcpy(to + 4 * i, lane, 4);
        else
            memcpy(lane, from + 4 * i, 4);
    }
    return PSP_CPU_RUNNING;
}
