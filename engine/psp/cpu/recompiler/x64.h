/* An assembler for the x86-64 instructions that the recompiler needs, none newer than SSE2. The encodings are those of
 * Intel's Software Developer's Manual, volume 2.
 *
 *     x64_emit(code, X64_ADD, RAX, x64_at(RBX, 8));      add eax, [rbx + 8]
 *
 * Operands have 32 bits unless the opcode says otherwise. A place in the code is an offset from its start. */
#ifndef RTR_ENGINE_PSP_CPU_RECOMPILER_X64_H
#define RTR_ENGINE_PSP_CPU_RECOMPILER_X64_H

#include <stdbool.h>
#include <stdint.h>

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 };
enum { XMM0, XMM1, XMM2, XMM3, XMM4, XMM5, XMM6, XMM7, XMM8, XMM9, XMM10, XMM11, XMM12, XMM13, XMM14, XMM15 };

/* An opcode is its last byte, with these. */
enum {
    X64_ESCAPED = 1 << 8,
    X64_WIDE = 1 << 9,      /* 64-bit operands */
    X64_LOW_BYTE = 1 << 10, /* a register operand is a byte */
    X64_DIGIT_SHIFT = 12,   /* what stands in the register's place, for an instruction with one operand */
    X64_PREFIX_SHIFT = 16,
    X64_HALF = 0x66 << X64_PREFIX_SHIFT, /* 16-bit operands */
    X64_PS = X64_ESCAPED,
    X64_PD = X64_ESCAPED | 0x66 << X64_PREFIX_SHIFT,
    X64_SS = X64_ESCAPED | 0xf3 << X64_PREFIX_SHIFT,
    X64_SD = X64_ESCAPED | 0xf2 << X64_PREFIX_SHIFT,
};

#define X64_DIGIT(digit) ((digit) << X64_DIGIT_SHIFT)

/* clang-format off */
enum x64_opcode {
    /* For x64_emit: the register is the destination. The first seven also suit x64_with_constant. */
    X64_ADD = 0x03, X64_OR = 0x0b, X64_SBB = 0x1b, X64_AND = 0x23, X64_SUB = 0x2b, X64_XOR = 0x33, X64_CMP = 0x3b,
    X64_TEST = 0x85, X64_LOAD = 0x8b, X64_LEA = 0x8d, X64_MOVSXD = X64_WIDE | 0x63,
    X64_IMUL = X64_ESCAPED | 0xaf, X64_BSR = X64_ESCAPED | 0xbd, X64_CMOV = X64_ESCAPED | 0x40 /* plus a condition */,
    X64_MOVZX8 = X64_ESCAPED | X64_LOW_BYTE | 0xb6, X64_MOVZX16 = X64_ESCAPED | 0xb7,
    X64_MOVSX8 = X64_ESCAPED | X64_LOW_BYTE | 0xbe, X64_MOVSX16 = X64_ESCAPED | 0xbf,
    /* The register is the source. */
    X64_STORE8 = X64_LOW_BYTE | 0x88, X64_STORE16 = X64_HALF | 0x89, X64_STORE = 0x89,
    X64_SHLD_BY_CL = X64_ESCAPED | 0xa5, X64_SHRD_BY_CL = X64_ESCAPED | 0xad,

    /* For x64_unary. */
    X64_NOT = X64_DIGIT(2) | 0xf7, X64_NEG = X64_DIGIT(3) | 0xf7,
    X64_DIV = X64_DIGIT(6) | 0xf7, X64_IDIV = X64_DIGIT(7) | 0xf7,
    X64_CALL_TO = X64_DIGIT(2) | 0xff, X64_JUMP_TO = X64_DIGIT(4) | 0xff,
    X64_SET = X64_ESCAPED | X64_LOW_BYTE | 0x90 /* plus a condition */,
    /* By CL; or for x64_shift. */
    X64_ROL = X64_DIGIT(0) | 0xd3, X64_ROR = X64_DIGIT(1) | 0xd3,
    X64_SHL = X64_DIGIT(4) | 0xd3, X64_SHR = X64_DIGIT(5) | 0xd3, X64_SAR = X64_DIGIT(7) | 0xd3,
    /* An immediate operand follows: of a byte, but of two bytes for X64_SET16 and four for X64_TEST32. */
    X64_CMP8 = X64_DIGIT(7) | 0x80, X64_SET8 = 0xc6, X64_SET16 = X64_HALF | 0xc7,
    X64_TEST8 = X64_LOW_BYTE | 0xf6, X64_TEST32 = 0xf7, X64_PSRLD = X64_PD | X64_DIGIT(2) | 0x72,

    /* For x64_on_register. */
    X64_PUSH = 0x50, X64_POP = 0x58, X64_BSWAP = X64_ESCAPED | 0xc8,
    /* For x64_byte. */
    X64_CDQ = 0x99, X64_RET = 0xc3, X64_INT3 = 0xcc,

    /* SSE, for x64_emit. These need one of X64_PS, X64_PD, X64_SS and X64_SD. */
    X64_SQRT = 0x51, X64_FADD = 0x58, X64_FMUL = 0x59, X64_FSUB = 0x5c, X64_FDIV = 0x5e,
    X64_FCMP = 0xc2 /* a predicate follows */,
    X64_MOVSS = X64_SS | 0x10, X64_MOVSS_STORE = X64_SS | 0x11, X64_MOVAPS = X64_PS | 0x28,
    X64_MOVUPS = X64_PS | 0x10, X64_MOVUPS_STORE = X64_PS | 0x11,
    X64_MOVD = X64_PD | 0x6e, X64_MOVD_STORE = X64_PD | 0x7e,
    X64_MOVHLPS = X64_PS | 0x12, X64_MOVLHPS = X64_PS | 0x16, X64_UNPCKLPS = X64_PS | 0x14,
    X64_PSHUFD = X64_PD | 0x70 /* an order follows */, X64_MOVMSKPS = X64_PS | 0x50, X64_UCOMISS = X64_PS | 0x2e,
    X64_ANDPS = X64_PS | 0x54, X64_ANDNPS = X64_PS | 0x55, X64_ORPS = X64_PS | 0x56, X64_XORPS = X64_PS | 0x57,
    X64_PCMPEQD = X64_PD | 0x76, X64_PADDD = X64_PD | 0xfe, X64_PSUBD = X64_PD | 0xfa,
    X64_CVTPS2PD = X64_PS | 0x5a, X64_CVTPD2PS = X64_PD | 0x5a, X64_CVTDQ2PS = X64_PS | 0x5b,
    X64_CVTDQ2PD = X64_SS | 0xe6, X64_CVTPS2DQ = X64_PD | 0x5b, X64_CVTTPS2DQ = X64_SS | 0x5b,
};

/* A condition's opposite differs in its lowest bit. */
typedef enum x64_condition {
    X64_OVERFLOW, X64_NO_OVERFLOW, X64_BELOW, X64_NOT_BELOW, X64_EQUAL, X64_NOT_EQUAL, X64_NOT_ABOVE, X64_ABOVE,
    X64_NEGATIVE, X64_NOT_NEGATIVE, X64_UNORDERED, X64_ORDERED, X64_LESS, X64_NOT_LESS, X64_NOT_GREATER, X64_GREATER,
    X64_ALWAYS,
} x64_condition;
/* clang-format on */

enum x64_predicate { X64_IS_LESS = 1, X64_IS_UNORDERED = 3, X64_DIFFERS = 4 };

typedef struct x64_code {
    uint8_t *bytes;
    uint32_t at; /* the caller sees to it that there is room */
} x64_code;

typedef struct x64_operand {
    enum { X64_IN_REGISTER, X64_IN_MEMORY, X64_IN_CODE } kind;
    uint8_t base;
    uint8_t index; /* RSP for none */
    uint8_t index_shift;
    int32_t displacement;
} x64_operand;

static inline x64_operand x64_register(unsigned number)
{
    return (x64_operand){X64_IN_REGISTER, (uint8_t)number, RSP, 0, 0};
}

static inline x64_operand x64_indexed(unsigned base, unsigned index, unsigned index_shift, int64_t displacement)
{
    return (x64_operand){X64_IN_MEMORY, (uint8_t)base, (uint8_t)index, (uint8_t)index_shift, (int32_t)displacement};
}

static inline x64_operand x64_at(unsigned base, int64_t displacement)
{
    return x64_indexed(base, RSP, 0, displacement);
}

/* Data among the code. No immediate operand may follow it. */
static inline x64_operand x64_in_code(uint32_t place)
{
    return (x64_operand){X64_IN_CODE, RBP, RSP, 0, (int32_t)place};
}

static inline bool x64_is_register(x64_operand operand)
{
    return operand.kind == X64_IN_REGISTER;
}

void x64_byte(x64_code *code, uint32_t value);
void x64_word(x64_code *code, uint32_t value);
void x64_align(x64_code *code);

void x64_emit(x64_code *code, uint32_t opcode, unsigned reg, x64_operand operand);
void x64_between(x64_code *code, uint32_t opcode, unsigned reg, unsigned other);
void x64_unary(x64_code *code, uint32_t opcode, x64_operand operand);
void x64_on_register(x64_code *code, uint32_t opcode, unsigned reg);
void x64_with_constant(x64_code *code, uint32_t opcode, x64_operand operand, uint32_t value);
void x64_shift(x64_code *code, uint32_t opcode, unsigned reg, uint32_t count);
void x64_test(x64_code *code, x64_operand operand, uint32_t mask);

/* None of these changes the flags. A move from memory to memory goes through RAX. */
void x64_move(x64_code *code, x64_operand to, x64_operand from);
void x64_set(x64_code *code, x64_operand to, uint32_t value);
void x64_set_wide(x64_code *code, unsigned reg, uint64_t value);

/* Both end with the four bytes that x64_aim changes. */
void x64_jump(x64_code *code, x64_condition condition, uint32_t target);
void x64_call(x64_code *code, uint32_t target);
/* Gives another target to the jump or call that ends at `end`. */
void x64_aim(const x64_code *code, uint32_t end, uint32_t target);

#endif
