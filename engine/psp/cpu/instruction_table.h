/* What each instruction does, in terms of the interpreter's variables. Overflow traps are left out: compilers do not
 * emit the instructions that raise them. */
#ifndef RTR_ENGINE_PSP_CPU_INSTRUCTION_TABLE_H
#define RTR_ENGINE_PSP_CPU_INSTRUCTION_TABLE_H

#include "engine/psp/cpu/instruction.h"

/* An operation is an opcode, or one of these. */
#define SPECIAL(function) (64 + (function))
enum { OTHER = SPECIAL(64) };

_Static_assert((int)OTHER < PSP_WATCHED, "an operation is not taken for a mark");

#define WORD op->word
#define S r[op->s]
#define T r[op->t]
#define D r[op->d]
#define PC (start_pc + (uint32_t)(op - start) * 4)
#define IS_LAST (op + 1 == end)
#define ACCUMULATOR ((uint64_t)context->hi << 32 | context->lo)
#define JUMP_TARGET (((PC + 4) & 0xf0000000) | BITS(WORD, 0, 26) << 2)

/* clang-format off */
#define STOP(reason, detail) do { stop = (reason); cpu->stop_detail = (detail); goto stopped; } while (0)
#define REQUIRE(exists) if (!(exists)) STOP(PSP_CPU_BAD_INSTRUCTION, WORD)
#define ACCESS(function) if ((stop = function(cpu, memory, WORD)) != PSP_CPU_RUNNING) goto stopped
#define LOAD(size) if (!load(memory, S + IMMEDIATE(WORD), size, &value)) STOP(PSP_CPU_BAD_READ, S + IMMEDIATE(WORD))
#define STORE(size, from) \
    if (!store(memory, S + IMMEDIATE(WORD), size, from)) STOP(PSP_CPU_BAD_WRITE, S + IMMEDIATE(WORD))

#define END_AT(new_end, target) (pc = (target), next = pc + 4, end = (new_end))
/* The delay slot is the last of this stretch, or else the first of the next. */
#define JUMP(target) if (IS_LAST) next = (target); else END_AT(op + 2, target)
/* A likely branch that is not taken skips its delay slot. */
#define BRANCH(condition, likely) \
    if (condition) { JUMP(PC + 4 + (IMMEDIATE(WORD) << 2)); } else if (likely) END_AT(op + 1, IS_LAST ? next : PC + 8)

#define BRANCH_ON_SIGN \
    REQUIRE(!(op->t & ~(REGIMM_NOT_NEGATIVE | REGIMM_LIKELY | REGIMM_LINK))); \
    BRANCH(S >> 31 != (op->t & REGIMM_NOT_NEGATIVE), op->t & REGIMM_LIKELY); \
    if (op->t & REGIMM_LINK) r[PSP_RA] = PC + 8

#define COPROCESSOR(execute, condition) \
    if (op->s != COP_BRANCH) { REQUIRE(execute(context, WORD)); } \
    else { BRANCH(!(condition) == !BITS(WORD, 16, 1), BITS(WORD, 17, 1)); }

#define MOVE_INTERRUPT_FLAG \
    REQUIRE(FUNCTION(WORD) == FN_MFIC || FUNCTION(WORD) == FN_MTIC); \
    if (FUNCTION(WORD) == FN_MFIC) { \
        T = cpu->interrupts_enabled; \
    } else { \
        cpu->interrupts_enabled = T & 1; \
        if (!IS_LAST) END_AT(op + 1, PC + 4); \
        stop = PSP_CPU_INTERRUPTS_SET; \
    }

#define INSTRUCTIONS(X) \
    X(SPECIAL(FN_SLL), sll, D = T << SHIFT(WORD)) \
    X(SPECIAL(FN_SRL), srl, D = op->s & 1 ? rotate_right(T, SHIFT(WORD)) : T >> SHIFT(WORD)) \
    X(SPECIAL(FN_SRA), sra, D = (uint32_t)((int32_t)T >> SHIFT(WORD))) \
    X(SPECIAL(FN_SLLV), sllv, D = T << (S & 31)) \
    X(SPECIAL(FN_SRLV), srlv, D = SHIFT(WORD) & 1 ? rotate_right(T, S) : T >> (S & 31)) \
    X(SPECIAL(FN_SRAV), srav, D = (uint32_t)((int32_t)T >> (S & 31))) \
    X(SPECIAL(FN_JR), jr, JUMP(S)) \
    X(SPECIAL(FN_JALR), jalr, JUMP(S); D = PC + 8) \
    X(SPECIAL(FN_MOVZ), movz, D = T ? D : S) \
    X(SPECIAL(FN_MOVN), movn, D = T ? S : D) \
    X(SPECIAL(FN_SYSCALL), system_call, STOP(PSP_CPU_SYSCALL, WORD)) \
    X(SPECIAL(FN_BREAK), breakpoint, STOP(PSP_CPU_BREAK, WORD)) \
    X(SPECIAL(FN_SYNC), sync, (void)0) \
    X(SPECIAL(FN_MFHI), mfhi, D = context->hi) \
    X(SPECIAL(FN_MTHI), mthi, context->hi = S) \
    X(SPECIAL(FN_MFLO), mflo, D = context->lo) \
    X(SPECIAL(FN_MTLO), mtlo, context->lo = S) \
    X(SPECIAL(FN_CLZ), clz, D = leading_zeros(S)) \
    X(SPECIAL(FN_CLO), clo, D = leading_zeros(~S)) \
    X(SPECIAL(FN_MULT), mult, set_product(context, signed_product(S, T))) \
    X(SPECIAL(FN_MULTU), multu, set_product(context, (uint64_t)S * T)) \
    X(SPECIAL(FN_MADD), madd, set_product(context, ACCUMULATOR + signed_product(S, T))) \
    X(SPECIAL(FN_MADDU), maddu, set_product(context, ACCUMULATOR + (uint64_t)S * T)) \
    X(SPECIAL(FN_MSUB), msub, set_product(context, ACCUMULATOR - signed_product(S, T))) \
    X(SPECIAL(FN_MSUBU), msubu, set_product(context, ACCUMULATOR - (uint64_t)S * T)) \
    X(SPECIAL(FN_DIV), div, divide(context, (int32_t)S, (int32_t)T)) \
    X(SPECIAL(FN_DIVU), divu, divide(context, S, T)) \
    X(SPECIAL(FN_ADD), add, D = S + T) \
    X(SPECIAL(FN_ADDU), addu, D = S + T) \
    X(SPECIAL(FN_SUB), sub, D = S - T) \
    X(SPECIAL(FN_SUBU), subu, D = S - T) \
    X(SPECIAL(FN_AND), bit_and, D = S & T) \
    X(SPECIAL(FN_OR), bit_or, D = S | T) \
    X(SPECIAL(FN_XOR), bit_xor, D = S ^ T) \
    X(SPECIAL(FN_NOR), nor, D = ~(S | T)) \
    X(SPECIAL(FN_SLT), slt, D = (int32_t)S < (int32_t)T) \
    X(SPECIAL(FN_SLTU), sltu, D = S < T) \
    X(SPECIAL(FN_MAX), max, D = (int32_t)S > (int32_t)T ? S : T) \
    X(SPECIAL(FN_MIN), min, D = (int32_t)S < (int32_t)T ? S : T) \
    X(OP_REGIMM, regimm, BRANCH_ON_SIGN) \
    X(OP_J, j, JUMP(JUMP_TARGET)) \
    X(OP_JAL, jal, JUMP(JUMP_TARGET); r[PSP_RA] = PC + 8) \
    X(OP_BEQ, beq, BRANCH(S == T, false)) \
    X(OP_BNE, bne, BRANCH(S != T, false)) \
    X(OP_BLEZ, blez, BRANCH((int32_t)S <= 0, false)) \
    X(OP_BGTZ, bgtz, BRANCH((int32_t)S > 0, false)) \
    X(OP_BEQL, beql, BRANCH(S == T, true)) \
    X(OP_BNEL, bnel, BRANCH(S != T, true)) \
    X(OP_BLEZL, blezl, BRANCH((int32_t)S <= 0, true)) \
    X(OP_BGTZL, bgtzl, BRANCH((int32_t)S > 0, true)) \
    X(OP_ADDI, addi, T = S + IMMEDIATE(WORD)) \
    X(OP_ADDIU, addiu, T = S + IMMEDIATE(WORD)) \
    X(OP_SLTI, slti, T = (int32_t)S < (int16_t)WORD) \
    X(OP_SLTIU, sltiu, T = S < IMMEDIATE(WORD)) \
    X(OP_ANDI, andi, T = S & (uint16_t)WORD) \
    X(OP_ORI, ori, T = S | (uint16_t)WORD) \
    X(OP_XORI, xori, T = S ^ (uint16_t)WORD) \
    X(OP_LUI, lui, T = WORD << 16) \
    X(OP_SPECIAL2, interrupt_control, MOVE_INTERRUPT_FLAG) \
    X(OP_SPECIAL3, bit_field, REQUIRE(execute_bit_field(r, WORD))) \
    X(OP_LB, lb, LOAD(1); T = (uint32_t)(int8_t)value) \
    X(OP_LBU, lbu, LOAD(1); T = value) \
    X(OP_LH, lh, LOAD(2); T = (uint32_t)(int16_t)value) \
    X(OP_LHU, lhu, LOAD(2); T = value) \
    X(OP_LW, lw, LOAD(4); T = value) \
    X(OP_LL, ll, LOAD(4); T = value) \
    X(OP_SB, sb, STORE(1, T)) \
    X(OP_SH, sh, STORE(2, T)) \
    X(OP_SW, sw, STORE(4, T)) \
    X(OP_SC, sc, STORE(4, T); T = 1) \
    X(OP_LWL, lwl, ACCESS(access_unaligned)) \
    X(OP_LWR, lwr, ACCESS(access_unaligned)) \
    X(OP_SWL, swl, ACCESS(access_unaligned)) \
    X(OP_SWR, swr, ACCESS(access_unaligned)) \
    X(OP_CACHE, cache, (void)0) \
    X(OP_COP1, fpu, COPROCESSOR(psp_fpu_execute, context->fcr31 & PSP_FCR31_CONDITION)) \
    X(OP_LWC1, lwc1, LOAD(4); context->f[op->t] = value) \
    X(OP_SWC1, swc1, STORE(4, context->f[op->t])) \
    X(OP_COP2, vfpu, COPROCESSOR(psp_vfpu_execute, context->vfpu_control[PSP_VFPU_CONDITION] >> BITS(WORD, 18, 3) & 1)) \
    X(OP_LV_S, lv_s, ACCESS(psp_vfpu_access)) \
    X(OP_LV_Q, lv_q, ACCESS(psp_vfpu_access)) \
    X(OP_LV_PART, lv_part, ACCESS(psp_vfpu_access)) \
    X(OP_SV_S, sv_s, ACCESS(psp_vfpu_access)) \
    X(OP_SV_Q, sv_q, ACCESS(psp_vfpu_access)) \
    X(OP_SV_PART, sv_part, ACCESS(psp_vfpu_access)) \
    X(OTHER, other, REQUIRE(psp_vfpu_execute(context, WORD)))
/* clang-format on */

#endif
