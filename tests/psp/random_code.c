/* The encodings are spelled out here, apart from the CPU's names for them. */
#include "tests/psp/random_code.h"

#include "tests/support/support.h"
#include "trace/base/float_bits.h"

#define ONE_OF(...) \
    ((const uint32_t[]){__VA_ARGS__})[below(code, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))]

static uint32_t below(random_code *code, uint64_t bound)
{
    return (uint32_t)random_below(&code->seed, bound);
}

static uint32_t any_word(random_code *code)
{
    return (uint32_t)random_next(&code->seed);
}

uint32_t random_code_address(random_code *code)
{
    return code->start + 4 * below(code, code->length);
}

uint32_t random_value(random_code *code)
{
    uint32_t sign = below(code, 2) << 31;
    switch (below(code, 8)) {
    case 0:
        return any_word(code);
    case 1:
        return below(code, 7) - 3;
    case 2:
        /* Zero, denormals, the ends of the normal numbers, infinity, NaNs, and the ends of the integers. */
        return sign | ONE_OF(0, 0, 1, 0x007fffff, 0x00800000, 0x00800001, 0x00ffffff, 0x7f7fffff, 0x7f000000,
                             0x7f800000, 0x7f800001, 0x7fc00000, 0x7fffffff, 0x4f000000, 0x4effffff, 0x3f7fffff,
                             0x3f000000);
    case 3:
        /* Their products are near underflow and overflow. */
        return sign | (ONE_OF(0x1f000000, 0x5e800000) + below(code, 0x2000000));
    case 4:
    case 5:
        return sign | bits_of((float)below(code, 40) / 4);
    default:
        return sign | (0x3c000000 + below(code, 0x8000000));
    }
}

static uint32_t general(random_code *code)
{
    if (!below(code, 24))
        return ONE_OF(0, 0, 31, code->pointers[0], below(code, 32));
    return code->registers[below(code, CODE_REGISTERS)];
}

static uint32_t pointer(random_code *code)
{
    return code->pointers[below(code, CODE_POINTERS)];
}

static uint32_t two_registers(random_code *code)
{
    uint32_t s = general(code);
    return s << 21 | general(code) << 16;
}

static uint32_t integer(random_code *code)
{
    uint32_t operands = two_registers(code);
    uint32_t d = general(code) << 11;
    uint32_t shift = below(code, 32) << 6;
    uint32_t immediate = (uint16_t)random_value(code);
    uint32_t moved = pointer(code);
    switch (below(code, 16)) {
    case 0:
        return 0x7c000000 | operands | below(code, 32) << 11 | shift | ONE_OF(0, 4); /* ext, ins */
    case 1:
        return 0x7c000020 | operands | d | ONE_OF(0x02, 0x03, 0x10, 0x14, 0x18) << 6;
    case 2:
        return 0x24000000 | moved << 21 | moved << 16 | (uint16_t)ONE_OF(16, -16U, 16, -16U, 4, 1); /* addiu */
    case 3:
        return ONE_OF(0x3c000890 | moved << 16, 0x3c000a00 | moved << 16, 0x34000020 | moved << 21 | moved << 16,
                      0x70000024 | operands, 0x70000026 | operands, 0); /* lui, ori, mfic, mtic */
    case 4:
    case 5:
    case 6:
    case 7:
        return (8 + below(code, 8)) << 26 | operands | immediate;
    default:
        return operands | d | shift |
               ONE_OF(0x00, 0x02, 0x03, 0x04, 0x06, 0x07, 0x0a, 0x0b, 0x0f, 0x10, 0x11, 0x12, 0x13, 0x16, 0x17, 0x18,
                      0x19, 0x1a, 0x1b, 0x1c, 0x1d, 0x20, 0x21, 0x22, 0x23, 0x24, 0x25, 0x26, 0x27, 0x2a, 0x2b, 0x2c,
                      0x2d, 0x2e, 0x2f);
    }
}

static uint32_t load_or_store(random_code *code)
{
    /* Opcodes, each with the alignment of its offset. */
    static const uint32_t kinds[][2] = {{0x20, 1}, {0x24, 1}, {0x28, 1}, {0x21, 2},  {0x25, 2},  {0x29, 2},
                                        {0x23, 4}, {0x2b, 4}, {0x2b, 4}, {0x30, 4},  {0x38, 4},  {0x31, 4},
                                        {0x39, 4}, {0x22, 1}, {0x26, 1}, {0x2a, 1},  {0x2e, 1},  {0x32, 1},
                                        {0x3a, 1}, {0x35, 1}, {0x3d, 1}, {0x36, 16}, {0x3e, 16}, {0x2f, 1}};
    const uint32_t *kind = kinds[below(code, RTR_COUNT(kinds))];
    uint32_t offset = below(code, 16) ? below(code, 96) - 32 : any_word(code);
    if (below(code, 64))
        offset &= -kind[1];
    if (kind[1] == 16)
        offset |= below(code, 2);
    uint32_t base = below(code, 64) ? pointer(code) : general(code);
    return kind[0] << 26 | base << 21 | general(code) << 16 | (uint16_t)offset;
}

static uint32_t branch(random_code *code, uint32_t pc)
{
    uint32_t target = below(code, 2) ? random_code_address(code) : pc + 4 * below(code, 8);
    uint32_t distance = (uint16_t)((target - pc - 4) / 4);
    uint32_t operands = two_registers(code);
    uint32_t through = ONE_OF(31, 31, 25);
    switch (below(code, 12)) {
    case 0:
        return ONE_OF(0x08000000, 0x0c000000, 0x0c000000) | (target >> 2 & 0x03ffffff); /* j, jal */
    case 1:
        return through << 21 | 0x08; /* jr */
    case 2:
        return through << 21 | ONE_OF(31, 31, 25, 0, 2) << 11 | 0x09; /* jalr */
    case 3:
        return 0x04000000 | (operands & 31 << 21) | ONE_OF(0, 1, 2, 3, 16, 17, 18, 19) << 16 | distance;
    case 4:
        return 0x45000000 | below(code, 4) << 16 | distance;
    case 5:
        return 0x49000000 | below(code, 32) << 16 | distance;
    default:
        return ONE_OF(0x04, 0x05, 0x06, 0x07, 0x14, 0x15, 0x16, 0x17) << 26 | operands | distance;
    }
}

static uint32_t fpu(random_code *code)
{
    uint32_t t = general(code) << 16;
    uint32_t s = general(code) << 11;
    uint32_t d = general(code) << 6;
    switch (below(code, 16)) {
    case 0:
        return ONE_OF(0x44000000, 0x44800000) | t | s; /* mfc1, mtc1 */
    case 1:
    case 2:
        return (below(code, 8) ? 0x44400000 : 0x44c00000) | t | 31 << 11; /* cfc1, ctc1 */
    case 3:
        return 0x46800020 | s | d; /* cvt.s.w */
    case 4:
    case 5:
        return 0x46000030 | t | s | below(code, 16);
    default:
        return 0x46000000 | t | s | d | ONE_OF(0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 12, 13, 14, 15, 36);
    }
}

static uint32_t vfpu(random_code *code)
{
    uint32_t operands = any_word(code) & 0x7fffff;
    uint32_t cpu_register = general(code) << 16;
    switch (below(code, 16)) {
    case 0:
        return 0xdc000000 | (any_word(code) & 0x03ffffff); /* prefixes and immediates */
    case 1:
        return ONE_OF(0x48600000, 0x48e00000) | cpu_register | ONE_OF(operands & 0x7f, 0x80 + below(code, 5));
    case 2:
    case 3:
        return ONE_OF(0x60000000, 0x64000000, 0x6c000000, 0xd0000000, 0xf0000000) | (any_word(code) & 0x03ffffff);
    case 4:
    case 5:
        return 0xd0000000 | below(code, 8) << 16 | (uint16_t)operands;
    default:
        return operands | ONE_OF(0x60000000, 0x60800000, 0x63800000, 0x64000000, 0x64800000, 0x65000000, 0x6c000000,
                                 0xf0000000, 0xf0800000, 0xf1000000, 0xf1800000);
    }
}

static uint32_t of_any_kind(random_code *code, uint32_t pc)
{
    uint32_t total = 0;
    for (size_t i = 0; i < CODE_KINDS; i++)
        total += code->weights[i];
    enum code_kind kind = 0;
    for (uint32_t draw = below(code, total); draw >= code->weights[kind]; kind++)
        draw -= code->weights[kind];
    switch (kind) {
    /* clang-format off */
    case CODE_INTEGER: return integer(code);
    case CODE_ACCESS: return load_or_store(code);
    case CODE_BRANCH: return branch(code, pc);
    case CODE_FPU: return fpu(code);
    case CODE_VFPU: return vfpu(code);
    default: return ONE_OF(any_word(code), any_word(code), 0x0000000c);
        /* clang-format on */
    }
}

uint32_t random_instruction(random_code *code, uint32_t pc)
{
    enum { STORE = 0x08, LWL = 0x22, LWR = 0x26 };
    uint32_t load = code->last >> 26 & ~STORE;
    /* One part of an unaligned word is often followed by the other. */
    if ((load == LWL || load == LWR) && below(code, 2)) {
        uint16_t offset = (uint16_t)(load == LWL ? code->last - 3 : code->last + 3);
        code->last = ((code->last ^ (LWL ^ LWR) << 26) & 0xffff0000) | offset;
    } else {
        code->last = of_any_kind(code, pc);
    }
    return code->last;
}
