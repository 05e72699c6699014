/* Arithmetic on the general registers. */
#include "engine/psp/cpu/recompiler/translator.h"

#define HI PSP_IN_CONTEXT(hi, 0)
#define LO PSP_IN_CONTEXT(lo, 0)

static void copy(const psp_translator *translator, uint32_t d, x64_operand from)
{
    if (d)
        x64_move(translator->hot, psp_general(d), from);
}

static void set_constant(const psp_translator *translator, uint32_t d, uint32_t value)
{
    if (d)
        x64_set(translator->hot, psp_general(d), value);
}

/* Gives the register in which to work out d, holding the value of s. */
static unsigned begin_with(const psp_translator *translator, uint32_t d, uint32_t s)
{
    unsigned work = psp_work_register(d);
    x64_move(translator->hot, x64_register(work), psp_general(s));
    return work;
}

/* Gives the register that has the result. */
static unsigned combine(const psp_translator *translator, uint32_t opcode, uint32_t d, uint32_t s, uint32_t t)
{
    if (d == t && opcode != X64_SUB) {
        t = s;
        s = d;
    }
    unsigned work = begin_with(translator, d == t ? 0 : d, s);
    x64_emit(translator->hot, opcode, work, psp_general(t));
    return work;
}

static void binary(const psp_translator *translator, uint32_t opcode, uint32_t word)
{
    bool keeps_with_zero = opcode != X64_AND;
    if (keeps_with_zero && !RS(word) && !RT(word))
        set_constant(translator, RD(word), 0);
    else if (keeps_with_zero && !RT(word))
        copy(translator, RD(word), psp_general(RS(word)));
    else
        psp_set_general(translator, RD(word), combine(translator, opcode, RD(word), RS(word), RT(word)));
}

static void nor(const psp_translator *translator, uint32_t word)
{
    unsigned work = combine(translator, X64_OR, RD(word), RS(word), RT(word));
    x64_unary(translator->hot, X64_NOT, x64_register(work));
    psp_set_general(translator, RD(word), work);
}

static void with_constant(const psp_translator *translator, uint32_t opcode, uint32_t word, uint32_t value)
{
    x64_operand source = psp_general(RS(word));
    unsigned work = psp_work_register(RT(word));
    if (!RS(word) && opcode != X64_AND) {
        set_constant(translator, RT(word), value);
        return;
    }
    if (opcode == X64_ADD && x64_is_register(source)) {
        x64_emit(translator->hot, X64_LEA, work, x64_at(source.base, (int32_t)value));
    } else {
        x64_move(translator->hot, x64_register(work), source);
        x64_with_constant(translator->hot, opcode, x64_register(work), value);
    }
    psp_set_general(translator, RT(word), work);
}

static void shift(const psp_translator *translator, uint32_t opcode, uint32_t word)
{
    if (!RD(word))
        return;
    unsigned work = begin_with(translator, RD(word), RT(word));
    x64_shift(translator->hot, opcode, work, SHIFT(word));
    psp_set_general(translator, RD(word), work);
}

static void shift_by_register(const psp_translator *translator, uint32_t opcode, uint32_t word)
{
    x64_move(translator->hot, x64_register(RCX), psp_general(RS(word)));
    unsigned work = begin_with(translator, RD(word), RT(word));
    x64_unary(translator->hot, opcode, x64_register(work));
    psp_set_general(translator, RD(word), work);
}

static void set_if_less(const psp_translator *translator, x64_condition less, uint32_t word)
{
    x64_code *hot = translator->hot;
    x64_operand s = psp_general(RS(word));
    bool has_constant = OPCODE(word) != OP_SPECIAL;
    x64_between(hot, X64_XOR, RAX, RAX);
    if (has_constant) {
        x64_with_constant(hot, X64_CMP, s, IMMEDIATE(word));
    } else {
        unsigned first = x64_is_register(s) ? s.base : RCX;
        x64_move(hot, x64_register(first), s);
        x64_emit(hot, X64_CMP, first, psp_general(RT(word)));
    }
    x64_unary(hot, X64_SET + less, x64_register(RAX));
    psp_set_general(translator, has_constant ? RT(word) : RD(word), RAX);
}

static void move_if(const psp_translator *translator, x64_condition condition, uint32_t word)
{
    x64_with_constant(translator->hot, X64_CMP, psp_general(RT(word)), 0);
    unsigned work = begin_with(translator, RD(word), RD(word));
    x64_emit(translator->hot, X64_CMOV + condition, work, psp_general(RS(word)));
    psp_set_general(translator, RD(word), work);
}

static void choose(const psp_translator *translator, x64_condition prefers_t, uint32_t word)
{
    x64_move(translator->hot, x64_register(RAX), psp_general(RS(word)));
    x64_emit(translator->hot, X64_CMP, RAX, psp_general(RT(word)));
    x64_emit(translator->hot, X64_CMOV + prefers_t, RAX, psp_general(RT(word)));
    psp_set_general(translator, RD(word), RAX);
}

static void count_leading(const psp_translator *translator, uint32_t word)
{
    x64_code *hot = translator->hot;
    x64_move(hot, x64_register(RAX), psp_general(RS(word)));
    if (FUNCTION(word) == FN_CLO)
        x64_unary(hot, X64_NOT, x64_register(RAX));
    x64_set(hot, x64_register(RCX), 32 ^ 31);
    x64_between(hot, X64_BSR, RAX, RAX);
    x64_between(hot, X64_CMOV + X64_EQUAL, RAX, RCX);
    x64_with_constant(hot, X64_XOR, x64_register(RAX), 31);
    psp_set_general(translator, RD(word), RAX);
}

/* The even functions are the signed ones. */
static void multiply(const psp_translator *translator, uint32_t word)
{
    x64_code *hot = translator->hot;
    uint32_t widen = FUNCTION(word) % 2 ? X64_LOAD : X64_MOVSXD;
    x64_emit(hot, widen, RAX, psp_general(RS(word)));
    x64_emit(hot, widen, RCX, psp_general(RT(word)));
    x64_between(hot, X64_WIDE | X64_IMUL, RAX, RCX);
    if (FUNCTION(word) >= FN_MSUB)
        x64_unary(hot, X64_WIDE | X64_NEG, x64_register(RAX));
    bool accumulates = FUNCTION(word) >= FN_MADD;
    if (accumulates) {
        x64_emit(hot, X64_LOAD, RCX, LO);
        x64_between(hot, X64_WIDE | X64_ADD, RAX, RCX);
    }
    x64_emit(hot, X64_STORE, RAX, LO);
    x64_shift(hot, X64_WIDE | X64_SHR, RAX, 32);
    if (accumulates)
        x64_emit(hot, X64_ADD, RAX, HI);
    x64_emit(hot, X64_STORE, RAX, HI);
}

static void divide(psp_translator *translator, uint32_t word)
{
    x64_code *hot = translator->hot;
    x64_move(hot, x64_register(RCX), psp_general(RT(word)));
    /* The host could trap on 0 and on -1. */
    x64_emit(hot, X64_LEA, RAX, x64_at(RCX, 1));
    x64_with_constant(hot, X64_CMP, x64_register(RAX), 1);
    psp_interpret_if(translator, X64_NOT_ABOVE);
    x64_move(hot, x64_register(RAX), psp_general(RS(word)));
    x64_on_register(hot, X64_PUSH, RDX);
    if (FUNCTION(word) == FN_DIV) {
        x64_byte(hot, X64_CDQ);
        x64_unary(hot, X64_IDIV, x64_register(RCX));
    } else {
        x64_between(hot, X64_XOR, RDX, RDX);
        x64_unary(hot, X64_DIV, x64_register(RCX));
    }
    x64_emit(hot, X64_STORE, RAX, LO);
    x64_emit(hot, X64_STORE, RDX, HI);
    x64_on_register(hot, X64_POP, RDX);
}

static bool translate_special(psp_translator *translator, uint32_t word)
{
    switch (FUNCTION(word)) {
    /* clang-format off */
    case FN_SLL: shift(translator, X64_SHL, word); break;
    case FN_SRL: shift(translator, RS(word) & 1 ? X64_ROR : X64_SHR, word); break;
    case FN_SRA: shift(translator, X64_SAR, word); break;
    case FN_SLLV: shift_by_register(translator, X64_SHL, word); break;
    case FN_SRLV: shift_by_register(translator, SHIFT(word) & 1 ? X64_ROR : X64_SHR, word); break;
    case FN_SRAV: shift_by_register(translator, X64_SAR, word); break;
    case FN_MOVZ: move_if(translator, X64_EQUAL, word); break;
    case FN_MOVN: move_if(translator, X64_NOT_EQUAL, word); break;
    case FN_SYNC: break;
    case FN_MFHI: copy(translator, RD(word), HI); break;
    case FN_MFLO: copy(translator, RD(word), LO); break;
    case FN_MTHI: x64_move(translator->hot, HI, psp_general(RS(word))); break;
    case FN_MTLO: x64_move(translator->hot, LO, psp_general(RS(word))); break;
    case FN_CLZ: case FN_CLO: count_leading(translator, word); break;
    case FN_MULT: case FN_MULTU: case FN_MADD: case FN_MADDU: case FN_MSUB: case FN_MSUBU:
        multiply(translator, word); break;
    case FN_DIV: case FN_DIVU: divide(translator, word); break;
    case FN_ADD: case FN_ADDU: binary(translator, X64_ADD, word); break;
    case FN_SUB: case FN_SUBU: binary(translator, X64_SUB, word); break;
    case FN_AND: binary(translator, X64_AND, word); break;
    case FN_OR: binary(translator, X64_OR, word); break;
    case FN_XOR: binary(translator, X64_XOR, word); break;
    case FN_NOR: nor(translator, word); break;
    case FN_SLT: set_if_less(translator, X64_LESS, word); break;
    case FN_SLTU: set_if_less(translator, X64_BELOW, word); break;
    case FN_MAX: choose(translator, X64_LESS, word); break;
    case FN_MIN: choose(translator, X64_GREATER, word); break;
    default: return false;
        /* clang-format on */
    }
    return true;
}

static void extract(const psp_translator *translator, uint32_t word)
{
    unsigned work = begin_with(translator, RT(word), RS(word));
    x64_shift(translator->hot, X64_SHR, work, SHIFT(word));
    x64_with_constant(translator->hot, X64_AND, x64_register(work), UINT32_MAX >> (31 - RD(word)));
    psp_set_general(translator, RT(word), work);
}

static void insert(const psp_translator *translator, uint32_t word)
{
    x64_code *hot = translator->hot;
    uint32_t mask = UINT32_MAX >> (31 - RD(word)) & UINT32_MAX << SHIFT(word);
    x64_move(hot, x64_register(RCX), psp_general(RS(word)));
    x64_shift(hot, X64_SHL, RCX, SHIFT(word));
    x64_with_constant(hot, X64_AND, x64_register(RCX), mask);
    unsigned work = begin_with(translator, RT(word), RT(word));
    x64_with_constant(hot, X64_AND, x64_register(work), ~mask);
    x64_between(hot, X64_OR, work, RCX);
    psp_set_general(translator, RT(word), work);
}

static void reverse_bits_of_each_byte(x64_code *hot, unsigned work)
{
    static const uint32_t low_halves[] = {0x55555555, 0x33333333, 0x0f0f0f0f};
    for (uint32_t i = 0; i < RTR_COUNT(low_halves); i++) {
        x64_between(hot, X64_LOAD, RCX, work);
        x64_with_constant(hot, X64_AND, x64_register(RCX), low_halves[i]);
        x64_between(hot, X64_XOR, work, RCX);
        x64_shift(hot, X64_SHL, RCX, 1U << i);
        x64_shift(hot, X64_SHR, work, 1U << i);
        x64_between(hot, X64_OR, work, RCX);
    }
}

static bool shuffle(const psp_translator *translator, uint32_t word)
{
    x64_code *hot = translator->hot;
    uint32_t kind = SHIFT(word);
    unsigned work = psp_work_register(RD(word));
    if (kind == SHUFFLE_SEB || kind == SHUFFLE_SEH) {
        x64_emit(hot, kind == SHUFFLE_SEB ? X64_MOVSX8 : X64_MOVSX16, work, psp_general(RT(word)));
    } else if (kind == SHUFFLE_WSBH || kind == SHUFFLE_WSBW || kind == SHUFFLE_BITREV) {
        x64_move(hot, x64_register(work), psp_general(RT(word)));
        x64_on_register(hot, X64_BSWAP, work);
        if (kind == SHUFFLE_WSBH)
            x64_shift(hot, X64_ROR, work, 16);
        else if (kind == SHUFFLE_BITREV)
            reverse_bits_of_each_byte(hot, work);
    } else {
        return false;
    }
    psp_set_general(translator, RD(word), work);
    return true;
}

static bool translate_bit_field(const psp_translator *translator, uint32_t word)
{
    if (FUNCTION(word) == FN_EXT)
        extract(translator, word);
    else if (FUNCTION(word) == FN_INS)
        insert(translator, word);
    else
        return FUNCTION(word) == FN_SHUFFLE && shuffle(translator, word);
    return true;
}

static bool read_interrupt_flag(const psp_translator *translator, uint32_t word)
{
    enum { FLAG = offsetof(psp_cpu, interrupts_enabled) - offsetof(psp_cpu, context) };
    if (FUNCTION(word) != FN_MFIC)
        return false;
    x64_emit(translator->hot, X64_MOVZX8, RAX, x64_at(HOST_CONTEXT, FLAG - PSP_CONTEXT_BIAS));
    psp_set_general(translator, RT(word), RAX);
    return true;
}

bool psp_translate_integer(psp_translator *translator, uint32_t word)
{
    switch (OPCODE(word)) {
    /* clang-format off */
    case OP_SPECIAL: return translate_special(translator, word);
    case OP_SPECIAL2: return read_interrupt_flag(translator, word);
    case OP_SPECIAL3: return translate_bit_field(translator, word);
    case OP_ADDI: case OP_ADDIU: with_constant(translator, X64_ADD, word, IMMEDIATE(word)); break;
    case OP_ANDI: with_constant(translator, X64_AND, word, (uint16_t)word); break;
    case OP_ORI: with_constant(translator, X64_OR, word, (uint16_t)word); break;
    case OP_XORI: with_constant(translator, X64_XOR, word, (uint16_t)word); break;
    case OP_SLTI: set_if_less(translator, X64_LESS, word); break;
    case OP_SLTIU: set_if_less(translator, X64_BELOW, word); break;
    case OP_LUI: set_constant(translator, RT(word), word << 16); break;
    case OP_CACHE: break;
    default: return false;
        /* clang-format on */
    }
    return true;
}
