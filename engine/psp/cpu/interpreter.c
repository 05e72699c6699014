/* GCC would otherwise merge the jumps that end each instruction into one, which the host predicts badly. */
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "no-gcse")
#endif

#include "engine/psp/cpu/interpreter.h"

#include "engine/psp/cpu/instruction_table.h"

/* One test for being in any mirror of RAM and being aligned. */
static inline bool is_aligned_ram(uint32_t address, uint32_t size)
{
    uint32_t tested = (PSP_PHYSICAL_MASK & ~(uint32_t)(PSP_RAM_SIZE - 1)) | (size - 1);
    return __builtin_expect((address & tested) == PSP_RAM_BASE, 1);
}

static inline bool load(const psp_memory *memory, uint32_t address, uint32_t size, uint32_t *value)
{
    const uint8_t *bytes = memory->bytes + address % PSP_RAM_SIZE;
    if (!is_aligned_ram(address, size)) {
        bytes = address % size ? NULL : psp_memory_read(memory, address, size);
        if (!bytes)
            return false;
    }
    *value = 0;
    memcpy(value, bytes, size);
    return true;
}

static inline bool store(psp_memory *memory, uint32_t address, uint32_t size, uint32_t value)
{
    uint8_t *bytes = memory->bytes + address % PSP_RAM_SIZE;
    if (is_aligned_ram(address, size)) {
        uint32_t page = address % PSP_RAM_SIZE / RTR_DIRTY_PAGE;
        memory->dirty[page] = 1;
        if (__builtin_expect(memory->holds_code[page], 0))
            psp_memory_touch(memory, address % PSP_RAM_SIZE, size);
    } else {
        bytes = address % size ? NULL : psp_memory_write(memory, address, size);
        if (!bytes)
            return false;
    }
    memcpy(bytes, &value, size);
    return true;
}

static uint32_t rotate_right(uint32_t value, uint32_t count)
{
    return value >> (count & 31) | value << (-count & 31);
}

static uint32_t reverse_bits(uint32_t value)
{
    value = (value >> 1 & 0x55555555) | (value & 0x55555555) << 1;
    value = (value >> 2 & 0x33333333) | (value & 0x33333333) << 2;
    return __builtin_bswap32((value >> 4 & 0x0f0f0f0f) | (value & 0x0f0f0f0f) << 4);
}

static uint32_t leading_zeros(uint32_t value)
{
    return value ? (uint32_t)__builtin_clz(value) : 32;
}

static inline void set_product(psp_context *context, uint64_t product)
{
    context->lo = (uint32_t)product;
    context->hi = (uint32_t)(product >> 32);
}

static inline uint64_t signed_product(uint32_t a, uint32_t b)
{
    return (uint64_t)((int64_t)(int32_t)a * (int32_t)b);
}

/* In 64 bits, so that the most negative number over -1 wraps and does not trap on the host. */
static void divide(psp_context *context, int64_t dividend, int64_t divisor)
{
    context->lo = (uint32_t)(divisor ? dividend / divisor : dividend < 0 ? 1 : -1);
    context->hi = (uint32_t)(divisor ? dividend % divisor : dividend);
}

static bool execute_bit_field(uint32_t *r, uint32_t word)
{
    uint32_t source = r[RS(word)];
    uint32_t target = r[RT(word)];
    uint32_t up_to_rd = UINT32_MAX >> (31 - RD(word));
    uint32_t inserted = up_to_rd & UINT32_MAX << SHIFT(word);
    if (FUNCTION(word) == FN_EXT)
        r[RT(word)] = source >> SHIFT(word) & up_to_rd;
    else if (FUNCTION(word) == FN_INS)
        r[RT(word)] = (target & ~inserted) | (source << SHIFT(word) & inserted);
    else if (FUNCTION(word) != FN_SHUFFLE)
        return false;
    else
        switch (SHIFT(word)) {
        /* clang-format off */
        case SHUFFLE_WSBH: r[RD(word)] = rotate_right(__builtin_bswap32(target), 16); break;
        case SHUFFLE_WSBW: r[RD(word)] = __builtin_bswap32(target); break;
        case SHUFFLE_SEB: r[RD(word)] = (uint32_t)(int8_t)target; break;
        case SHUFFLE_SEH: r[RD(word)] = (uint32_t)(int16_t)target; break;
        case SHUFFLE_BITREV: r[RD(word)] = reverse_bits(target); break;
        default: return false;
            /* clang-format on */
        }
    return true;
}

static psp_cpu_stop access_unaligned(psp_cpu *cpu, psp_memory *memory, uint32_t word)
{
    uint32_t *target = &cpu->context.r[RT(word)];
    uint32_t address = cpu->context.r[RS(word)] + IMMEDIATE(word);
    uint32_t shift = address % 4 * 8;
    uint32_t value;
    cpu->stop_detail = address;
    if (!load(memory, address & ~3U, 4, &value))
        return OPCODE(word) >= OP_SB ? PSP_CPU_BAD_WRITE : PSP_CPU_BAD_READ;
    if (OPCODE(word) == OP_LWL)
        *target = (*target & 0x00ffffffU >> shift) | value << (24 - shift);
    else if (OPCODE(word) == OP_LWR)
        *target = (*target & 0xffffff00U << (24 - shift)) | value >> shift;
    else if (OPCODE(word) == OP_SWL)
        store(memory, address & ~3U, 4, (value & 0xffffff00U << shift) | *target >> (24 - shift));
    else
        store(memory, address & ~3U, 4, (value & 0x00ffffffU >> (24 - shift)) | *target << shift);
    return PSP_CPU_RUNNING;
}

/* Gives the code at an address, and cuts the count down to the instructions that are there. */
static inline psp_decoded *find_code(psp_memory *memory, uint32_t pc, uint32_t *count)
{
    if (is_aligned_ram(pc, 4)) {
        *count = RTR_MIN(*count, (PSP_RAM_SIZE - pc % PSP_RAM_SIZE) / 4);
        return &memory->decoded[pc % PSP_RAM_SIZE / 4];
    }
    const uint8_t *bytes = pc % 4 ? NULL : psp_memory_read(memory, pc, 4);
    *count = RTR_MIN(*count, psp_memory_extent(pc) / 4);
    return bytes ? &memory->decoded[(bytes - memory->bytes) / 4] : NULL;
}

static void decode(psp_memory *memory, psp_decoded *decoded, const void *const *labels)
{
    size_t offset = (size_t)(decoded - memory->decoded) * 4;
    uint32_t word;
    memcpy(&word, memory->bytes + offset, sizeof word);
    uint32_t kind = OPCODE(word) ? OPCODE(word) : SPECIAL(FUNCTION(word));
    *decoded = (psp_decoded){word, labels[kind] ? (uint8_t)kind : OTHER, RS(word), RT(word), RD(word)};
    memory->holds_code[offset / RTR_DIRTY_PAGE] |= PSP_CODE;
}

/* Code runs in stretches that end at a jump, at the end of a memory or when the count runs out, so that an instruction
 * pays for one test and not three. Within a stretch, `pc` and `next` are what they will be after it. Each instruction
 * jumps straight to the next one's label, which is twice as fast as a switch, and is not ISO C. */
#pragma GCC diagnostic ignored "-Wpedantic"
#define LABEL(kind, name, ...) [kind] = &&name,
#define CODE(kind, name, ...) \
    name: \
    __VA_ARGS__; \
    r[0] = 0; \
    if (++op == end) \
        goto ended; \
    goto *labels[op->operation];

/* NOLINTNEXTLINE(readability-function-size): the table of instructions expands here */
static psp_cpu_stop run(psp_cpu *cpu, psp_memory *memory, uint32_t count, bool ends_at_jump)
{
    static const void *const labels[PSP_WATCHED + 1] = {
        [PSP_UNDECODED] = &&undecoded, [PSP_WATCHED] = &&undecoded, INSTRUCTIONS(LABEL)};
    psp_context *context = &cpu->context;
    uint32_t *r = context->r;
    uint32_t pc = context->pc;
    uint32_t next = context->next_pc;
    psp_cpu_stop stop = PSP_CPU_RUNNING;
    r[0] = 0;
    for (uint32_t left = count; left && stop == PSP_CPU_RUNNING;) {
        uint32_t start_pc = pc;
        uint32_t length = next == pc + 4 ? left : 1;
        uint32_t value;
        psp_decoded *start = find_code(memory, pc, &length);
        if (!start) {
            stop = PSP_CPU_BAD_FETCH;
            cpu->stop_detail = pc;
            break;
        }
        psp_decoded *op = start;
        psp_decoded *end;
        END_AT(start + length, next + (length - 1) * 4);
        goto *labels[op->operation];
    undecoded:
        decode(memory, op, labels);
        goto *labels[op->operation];
        INSTRUCTIONS(CODE)
    stopped:
        next = IS_LAST ? pc : PC + 4;
        pc = PC;
    ended:
        left -= (uint32_t)(op - start);
        cpu->instructions += (uint32_t)(op - start);
        if (ends_at_jump)
            break;
    }
    context->pc = pc;
    context->next_pc = next;
    cpu->instructions += stop == PSP_CPU_SYSCALL;
    return stop;
}

psp_cpu_stop psp_interpret(psp_cpu *cpu, psp_memory *memory, uint32_t count)
{
    return run(cpu, memory, count, false);
}

psp_cpu_stop psp_interpret_to_jump(psp_cpu *cpu, psp_memory *memory, uint32_t count)
{
    return run(cpu, memory, count, true);
}
