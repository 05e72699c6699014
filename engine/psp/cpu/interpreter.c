#include "engine/psp/cpu/instruction.h"
#include "engine/psp/cpu/vfpu.h"

enum { SPECIAL_BASE = 64, INITIAL_FCR31 = 0xe00, SIGNALLING_NAN = 0x7f800001 };

void psp_context_reset(psp_context *context, uint32_t pc)
{
    *context = (psp_context){.hi = PSP_JUNK, .lo = PSP_JUNK, .fcr31 = INITIAL_FCR31};
    for (size_t i = 1; i < RTR_COUNT(context->r); i++)
        context->r[i] = PSP_JUNK;
    for (size_t i = 0; i < RTR_COUNT(context->f); i++)
        context->f[i] = SIGNALLING_NAN;
    for (size_t i = 0; i < RTR_COUNT(context->v); i++)
        context->v[i] = SIGNALLING_NAN;
    psp_vfpu_reset(context);
    psp_context_jump(context, pc);
}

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
        memory->dirty[address % PSP_RAM_SIZE / RTR_DIRTY_PAGE] = 1;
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
    enum { EXT = 0, INS = 4, SHUFFLE = 0x20 };
    enum { WSBH = 2, WSBW = 3, SEB = 0x10, BITREV = 0x14, SEH = 0x18 };
    uint32_t source = r[RS(word)];
    uint32_t target = r[RT(word)];
    uint32_t up_to_rd = UINT32_MAX >> (31 - RD(word));
    uint32_t inserted = up_to_rd & UINT32_MAX << SHIFT(word);
    if (FUNCTION(word) == EXT)
        r[RT(word)] = source >> SHIFT(word) & up_to_rd;
    else if (FUNCTION(word) == INS)
        r[RT(word)] = (target & ~inserted) | (source << SHIFT(word) & inserted);
    else if (FUNCTION(word) != SHUFFLE)
        return false;
    else
        switch (SHIFT(word)) {
        /* clang-format off */
        case WSBH: r[RD(word)] = rotate_right(__builtin_bswap32(target), 16); break;
        case WSBW: r[RD(word)] = __builtin_bswap32(target); break;
        case SEB: r[RD(word)] = (uint32_t)(int8_t)target; break;
        case SEH: r[RD(word)] = (uint32_t)(int16_t)target; break;
        case BITREV: r[RD(word)] = reverse_bits(target); break;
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

/* These keep the table of instructions below to a line each. They use psp_cpu_run's variables. */
#define SPECIAL(function) (SPECIAL_BASE + (function))
#define S r[RS(word)]
#define T r[RT(word)]
#define D r[RD(word)]
#define ACCUMULATOR ((uint64_t)context->hi << 32 | context->lo)
#define STOP(reason, detail) \
    do { \
        stop = (reason); \
        cpu->stop_detail = (detail); \
        goto stopped; \
    } while (0)
#define REQUIRE(exists) \
    if (!(exists)) \
    STOP(PSP_CPU_BAD_INSTRUCTION, word)
#define ACCESS(function) \
    if ((stop = function(cpu, memory, word)) != PSP_CPU_RUNNING) \
    goto stopped
#define LOAD(size) \
    if (!load(memory, S + IMMEDIATE(word), size, &value)) \
    STOP(PSP_CPU_BAD_READ, S + IMMEDIATE(word))
#define STORE(size, stored) \
    if (!store(memory, S + IMMEDIATE(word), size, stored)) \
    STOP(PSP_CPU_BAD_WRITE, S + IMMEDIATE(word))
/* A likely branch that is not taken skips its delay slot. */
#define BRANCH(condition, likely) \
    if (condition) { \
        after = pc + 4 + (IMMEDIATE(word) << 2); \
    } else if (likely) { \
        next = after; \
        after += 4; \
    }

psp_cpu_stop psp_cpu_run(psp_cpu *cpu, psp_memory *memory, uint32_t count)
{
    enum { MFIC = 0x24, MTIC = 0x26, REGIMM_NOT_NEGATIVE = 1, REGIMM_LIKELY = 2, REGIMM_LINK = 16 };
    psp_context *context = &cpu->context;
    uint32_t *r = context->r;
    uint32_t pc = context->pc;
    uint32_t next = context->next_pc;
    uint32_t left = count;
    psp_cpu_stop stop = PSP_CPU_RUNNING;
    for (; left; left--) {
        uint32_t word;
        uint32_t value;
        uint32_t after = next + 4;
        r[0] = 0;
        if (!load(memory, pc, 4, &word))
            STOP(PSP_CPU_BAD_FETCH, pc);
        /* One jump table for both levels, since each indirect jump costs the host a prediction. Overflow traps are
         * left out: compilers do not emit the instructions that raise them. */
        /* clang-format off */
        switch (OPCODE(word) ? OPCODE(word) : SPECIAL(FUNCTION(word))) {
        case SPECIAL(FN_SLL): D = T << SHIFT(word); break;
        case SPECIAL(FN_SRL): D = RS(word) & 1 ? rotate_right(T, SHIFT(word)) : T >> SHIFT(word); break;
        case SPECIAL(FN_SRA): D = (uint32_t)((int32_t)T >> SHIFT(word)); break;
        case SPECIAL(FN_SLLV): D = T << (S & 31); break;
        case SPECIAL(FN_SRLV): D = SHIFT(word) & 1 ? rotate_right(T, S) : T >> (S & 31); break;
        case SPECIAL(FN_SRAV): D = (uint32_t)((int32_t)T >> (S & 31)); break;
        case SPECIAL(FN_JR): after = S; break;
        case SPECIAL(FN_JALR): after = S; D = pc + 8; break;
        case SPECIAL(FN_MOVZ): D = T ? D : S; break;
        case SPECIAL(FN_MOVN): D = T ? S : D; break;
        case SPECIAL(FN_SYSCALL): left--; STOP(PSP_CPU_SYSCALL, word);
        case SPECIAL(FN_BREAK): STOP(PSP_CPU_BREAK, word);
        case SPECIAL(FN_SYNC): case OP_CACHE: break;
        case SPECIAL(FN_MFHI): D = context->hi; break;
        case SPECIAL(FN_MTHI): context->hi = S; break;
        case SPECIAL(FN_MFLO): D = context->lo; break;
        case SPECIAL(FN_MTLO): context->lo = S; break;
        case SPECIAL(FN_CLZ): D = leading_zeros(S); break;
        case SPECIAL(FN_CLO): D = leading_zeros(~S); break;
        case SPECIAL(FN_MULT): set_product(context, signed_product(S, T)); break;
        case SPECIAL(FN_MULTU): set_product(context, (uint64_t)S * T); break;
        case SPECIAL(FN_MADD): set_product(context, ACCUMULATOR + signed_product(S, T)); break;
        case SPECIAL(FN_MADDU): set_product(context, ACCUMULATOR + (uint64_t)S * T); break;
        case SPECIAL(FN_MSUB): set_product(context, ACCUMULATOR - signed_product(S, T)); break;
        case SPECIAL(FN_MSUBU): set_product(context, ACCUMULATOR - (uint64_t)S * T); break;
        case SPECIAL(FN_DIV): divide(context, (int32_t)S, (int32_t)T); break;
        case SPECIAL(FN_DIVU): divide(context, S, T); break;
        case SPECIAL(FN_ADD): case SPECIAL(FN_ADDU): D = S + T; break;
        case SPECIAL(FN_SUB): case SPECIAL(FN_SUBU): D = S - T; break;
        case SPECIAL(FN_AND): D = S & T; break;
        case SPECIAL(FN_OR): D = S | T; break;
        case SPECIAL(FN_XOR): D = S ^ T; break;
        case SPECIAL(FN_NOR): D = ~(S | T); break;
        case SPECIAL(FN_SLT): D = (int32_t)S < (int32_t)T; break;
        case SPECIAL(FN_SLTU): D = S < T; break;
        case SPECIAL(FN_MAX): D = (int32_t)S > (int32_t)T ? S : T; break;
        case SPECIAL(FN_MIN): D = (int32_t)S < (int32_t)T ? S : T; break;

        case OP_REGIMM:
            REQUIRE(!(RT(word) & ~(REGIMM_NOT_NEGATIVE | REGIMM_LIKELY | REGIMM_LINK)));
            BRANCH(S >> 31 != (RT(word) & REGIMM_NOT_NEGATIVE), RT(word) & REGIMM_LIKELY);
            if (RT(word) & REGIMM_LINK)
                r[PSP_RA] = pc + 8;
            break;
        case OP_JAL: r[PSP_RA] = pc + 8; /* fall through */
        case OP_J: after = ((pc + 4) & 0xf0000000) | BITS(word, 0, 26) << 2; break;
        case OP_BEQ: BRANCH(S == T, false); break;
        case OP_BNE: BRANCH(S != T, false); break;
        case OP_BLEZ: BRANCH((int32_t)S <= 0, false); break;
        case OP_BGTZ: BRANCH((int32_t)S > 0, false); break;
        case OP_BEQL: BRANCH(S == T, true); break;
        case OP_BNEL: BRANCH(S != T, true); break;
        case OP_BLEZL: BRANCH((int32_t)S <= 0, true); break;
        case OP_BGTZL: BRANCH((int32_t)S > 0, true); break;

        case OP_ADDI: case OP_ADDIU: T = S + IMMEDIATE(word); break;
        case OP_SLTI: T = (int32_t)S < (int16_t)word; break;
        case OP_SLTIU: T = S < IMMEDIATE(word); break;
        case OP_ANDI: T = S & (uint16_t)word; break;
        case OP_ORI: T = S | (uint16_t)word; break;
        case OP_XORI: T = S ^ (uint16_t)word; break;
        case OP_LUI: T = word << 16; break;
        case OP_SPECIAL3: REQUIRE(execute_bit_field(r, word)); break;

        case OP_LB: LOAD(1); T = (uint32_t)(int8_t)value; break;
        case OP_LBU: LOAD(1); T = value; break;
        case OP_LH: LOAD(2); T = (uint32_t)(int16_t)value; break;
        case OP_LHU: LOAD(2); T = value; break;
        case OP_LW: case OP_LL: LOAD(4); T = value; break;
        case OP_LWC1: LOAD(4); context->f[RT(word)] = value; break;
        case OP_SB: STORE(1, T); break;
        case OP_SH: STORE(2, T); break;
        case OP_SW: STORE(4, T); break;
        case OP_SC: STORE(4, T); T = 1; break;
        case OP_SWC1: STORE(4, context->f[RT(word)]); break;
        case OP_LWL: case OP_LWR: case OP_SWL: case OP_SWR: ACCESS(access_unaligned); break;
        case OP_LV_S: case OP_LV_PART: case OP_LV_Q:
        case OP_SV_S: case OP_SV_PART: case OP_SV_Q: ACCESS(psp_vfpu_access); break;
            /* clang-format on */

        case OP_SPECIAL2:
            REQUIRE(FUNCTION(word) == MFIC || FUNCTION(word) == MTIC);
            if (FUNCTION(word) == MFIC) {
                T = cpu->interrupts_enabled;
                break;
            }
            cpu->interrupts_enabled = T & 1;
            count -= left - 1; /* ends the run, so that the kernel can deliver what was held back */
            left = 1;
            break;
        case OP_COP1:
            if (RS(word) != COP_BRANCH) {
                REQUIRE(psp_fpu_execute(context, word));
                break;
            }
            BRANCH(!(context->fcr31 & PSP_FCR31_CONDITION) == !BITS(word, 16, 1), BITS(word, 17, 1));
            break;
        case OP_COP2:
            if (RS(word) != COP_BRANCH) {
                REQUIRE(psp_vfpu_execute(context, word));
                break;
            }
            value = context->vfpu_control[PSP_VFPU_CONDITION] >> BITS(word, 18, 3) & 1;
            BRANCH(value == BITS(word, 16, 1), BITS(word, 17, 1));
            break;
        default:
            REQUIRE(psp_vfpu_execute(context, word));
        }
        pc = next;
        next = after;
    }
stopped:
    r[0] = 0;
    context->pc = pc;
    context->next_pc = next;
    cpu->instructions += count - left;
    return stop;
}
