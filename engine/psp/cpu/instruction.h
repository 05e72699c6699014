/* The fields of an instruction word, and what the interpreter hands to its coprocessors. */
#ifndef RTR_ENGINE_PSP_CPU_INSTRUCTION_H
#define RTR_ENGINE_PSP_CPU_INSTRUCTION_H

#include "engine/psp/cpu/cpu.h"

#define BITS(word, lowest, count) ((word) >> (lowest) & ((1U << (count)) - 1))
#define OPCODE(word) ((word) >> 26)
#define RS(word) BITS(word, 21, 5)
#define RT(word) BITS(word, 16, 5)
#define RD(word) BITS(word, 11, 5)
#define SHIFT(word) BITS(word, 6, 5)
#define FUNCTION(word) BITS(word, 0, 6)
#define IMMEDIATE(word) ((uint32_t)(int16_t)(word))

/* clang-format off */
enum psp_opcode {
    OP_SPECIAL, OP_REGIMM, OP_J, OP_JAL, OP_BEQ, OP_BNE, OP_BLEZ, OP_BGTZ,
    OP_ADDI, OP_ADDIU, OP_SLTI, OP_SLTIU, OP_ANDI, OP_ORI, OP_XORI, OP_LUI,
    OP_COP1 = 0x11, OP_COP2, OP_BEQL = 0x14, OP_BNEL, OP_BLEZL, OP_BGTZL,
    OP_VECTOR_ADD, OP_VECTOR_MULTIPLY, OP_VECTOR_COMPARE = 0x1b, OP_SPECIAL2, OP_SPECIAL3 = 0x1f,
    OP_LB, OP_LH, OP_LWL, OP_LW, OP_LBU, OP_LHU, OP_LWR,
    OP_SB = 0x28, OP_SH, OP_SWL, OP_SW, OP_SWR = 0x2e, OP_CACHE,
    OP_LL, OP_LWC1, OP_LV_S, OP_VECTOR_UNARY = 0x34, OP_LV_PART, OP_LV_Q, OP_VECTOR_PREFIX,
    OP_SC, OP_SWC1, OP_SV_S, OP_MATRIX = 0x3c, OP_SV_PART, OP_SV_Q, OP_VECTOR_SYNC,
};

/* The function field under OP_SPECIAL. */
enum psp_special {
    FN_SLL, FN_SRL = 2, FN_SRA, FN_SLLV, FN_SRLV = 6, FN_SRAV,
    FN_JR, FN_JALR, FN_MOVZ, FN_MOVN, FN_SYSCALL, FN_BREAK, FN_SYNC = 0x0f,
    FN_MFHI, FN_MTHI, FN_MFLO, FN_MTLO, FN_CLZ = 0x16, FN_CLO,
    FN_MULT, FN_MULTU, FN_DIV, FN_DIVU, FN_MADD, FN_MADDU,
    FN_ADD = 0x20, FN_ADDU, FN_SUB, FN_SUBU, FN_AND, FN_OR, FN_XOR, FN_NOR,
    FN_SLT = 0x2a, FN_SLTU, FN_MAX, FN_MIN, FN_MSUB, FN_MSUBU,
};
/* clang-format on */

/* The function field under OP_SPECIAL2 and OP_SPECIAL3, and the shift field under FN_SHUFFLE. */
enum { FN_MFIC = 0x24, FN_MTIC = 0x26 };
enum { FN_EXT = 0, FN_INS = 4, FN_SHUFFLE = 0x20 };
enum { SHUFFLE_WSBH = 2, SHUFFLE_WSBW = 3, SHUFFLE_SEB = 0x10, SHUFFLE_BITREV = 0x14, SHUFFLE_SEH = 0x18 };

/* The bits of the rt field under OP_REGIMM. */
enum { REGIMM_NOT_NEGATIVE = 1, REGIMM_LIKELY = 2, REGIMM_LINK = 16 };

/* The rs field of a coprocessor's instruction. */
enum { COP_MF, COP_CF = 2, COP_MFV, COP_MT, COP_CT = 6, COP_MTV, COP_BRANCH, COP_SINGLE = 16, COP_WORD = 20 };

/* The function field under COP_SINGLE and COP_WORD. */
enum { FPU_ADD, FPU_SUB, FPU_MUL, FPU_DIV, FPU_SQRT, FPU_ABS, FPU_MOV, FPU_NEG };
enum { FPU_ROUND = 12, FPU_TRUNC, FPU_CEIL, FPU_FLOOR, FPU_CVT_S = 32, FPU_CVT_W = 36, FPU_COMPARE = 48 };

enum { PSP_FCR31_ROUNDING = 3, PSP_FCR31_CONDITION = 1 << 23 };

/* Accounts for operations done elsewhere that raised no other exception: whether any was inexact, and the last. */
void psp_fpu_note_inexact(psp_context *context, bool any, bool last);

/* Each gives false for an instruction that does not exist. Branches, and the FPU's loads and stores, are not theirs. */
bool psp_fpu_execute(psp_context *context, uint32_t word);
bool psp_vfpu_execute(psp_context *context, uint32_t word);
psp_cpu_stop psp_vfpu_access(psp_cpu *cpu, psp_memory *memory, uint32_t word);

#endif
