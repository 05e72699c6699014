/* The FPU's common case: rounding to nearest, and a result that is a normal number or an exact zero. The only exception
 * that it can raise is "inexact". Cold code hands every other case to C, before anything has changed. */
#include "engine/psp/cpu/recompiler/translator.h"
#include "trace/base/float_bits.h"

#define FCR31 PSP_IN_CONTEXT(fcr31, 0)

/* The XMM register of the result, before it is known to be good. */
enum { RESULT = XMM0, OPERAND = XMM1, OTHER_OPERAND = XMM2, SCRATCH = XMM3 };

static void require_nearest(const psp_translator *translator)
{
    x64_test(translator->hot, FCR31, PSP_FCR31_ROUNDING);
    psp_execute_if(translator, X64_NOT_EQUAL);
}

static void commit(const psp_translator *translator, uint32_t word)
{
    x64_between(translator->hot, X64_ORPS, HOST_ANY_INEXACT, HOST_LAST_INEXACT);
    psp_store_float(translator->hot, psp_float(SHIFT(word)), RESULT);
    psp_emit_cold_execute(translator, word);
}

static unsigned in_register(x64_code *hot, uint32_t number, unsigned spare)
{
    x64_operand home = psp_float(number);
    if (x64_is_register(home))
        return home.base;
    psp_load_float(hot, spare, home);
    return spare;
}

static void compare_floats(x64_code *hot, uint32_t precision, unsigned a, enum x64_predicate predicate, unsigned b)
{
    x64_between(hot, precision | X64_FCMP, a, b);
    x64_byte(hot, predicate);
}

/* Taking the larger term from a rounded sum is exact, so a sum is exact if it gives back both terms. */
static void check_sum(x64_code *hot, unsigned a, unsigned b, bool is_difference)
{
    x64_between(hot, X64_MOVAPS, HOST_LAST_INEXACT, RESULT);
    x64_between(hot, X64_SS | (is_difference ? X64_FADD : X64_FSUB), HOST_LAST_INEXACT, b);
    compare_floats(hot, X64_SS, HOST_LAST_INEXACT, X64_DIFFERS, a);
    x64_between(hot, X64_MOVAPS, SCRATCH, is_difference ? a : RESULT);
    x64_between(hot, X64_SS | X64_FSUB, SCRATCH, is_difference ? RESULT : a);
    compare_floats(hot, X64_SS, SCRATCH, X64_DIFFERS, b);
    x64_between(hot, X64_ORPS, HOST_LAST_INEXACT, SCRATCH);
}

/* The product of two floats is exact as a double. */
static void check_product(x64_code *hot, unsigned a, unsigned b, unsigned product)
{
    x64_between(hot, X64_CVTPS2PD, HOST_LAST_INEXACT, a);
    x64_between(hot, X64_CVTPS2PD, SCRATCH, b);
    x64_between(hot, X64_SD | X64_FMUL, HOST_LAST_INEXACT, SCRATCH);
    x64_between(hot, X64_CVTPS2PD, SCRATCH, product);
    compare_floats(hot, X64_SD, HOST_LAST_INEXACT, X64_DIFFERS, SCRATCH);
}

/* Twice the result's bits has no sign. Adding one if it is inexact makes an underflow to zero look denormal. */
static void require_common_result(const psp_translator *translator)
{
    x64_code *hot = translator->hot;
    x64_between(hot, X64_MOVD_STORE, RESULT, RAX);
    x64_between(hot, X64_MOVD_STORE, HOST_LAST_INEXACT, RCX);
    x64_between(hot, X64_ADD, RAX, RAX);
    x64_between(hot, X64_SUB, RAX, RCX);
    x64_with_constant(hot, X64_CMP, x64_register(RAX), 2U * FLOAT_EXPONENT);
    psp_execute_if(translator, X64_NOT_BELOW);
    x64_with_constant(hot, X64_SUB, x64_register(RAX), 1);
    x64_with_constant(hot, X64_CMP, x64_register(RAX), 2U * FLOAT_MANTISSA);
    psp_execute_if(translator, X64_NOT_ABOVE);
}

static void calculate(const psp_translator *translator, uint32_t word)
{
    static const uint32_t opcodes[] = {X64_FADD, X64_FSUB, X64_FMUL, X64_FDIV, X64_SQRT};
    x64_code *hot = translator->hot;
    uint32_t operation = FUNCTION(word);
    require_nearest(translator);
    unsigned a = in_register(hot, RD(word), OPERAND);
    unsigned b = operation == FPU_SQRT ? a : in_register(hot, RT(word), OTHER_OPERAND);
    x64_between(hot, X64_MOVAPS, RESULT, a);
    x64_between(hot, X64_SS | opcodes[operation], RESULT, b);
    if (operation == FPU_MUL)
        check_product(hot, a, b, RESULT);
    else if (operation == FPU_DIV)
        check_product(hot, RESULT, b, a);
    else if (operation == FPU_SQRT)
        check_product(hot, RESULT, RESULT, a);
    else
        check_sum(hot, a, b, operation == FPU_SUB);
    require_common_result(translator);
    commit(translator, word);
}

static void convert_to_single(const psp_translator *translator, uint32_t word)
{
    x64_code *hot = translator->hot;
    require_nearest(translator);
    unsigned integer = in_register(hot, RD(word), OPERAND);
    x64_between(hot, X64_CVTDQ2PS, RESULT, integer);
    x64_between(hot, X64_CVTDQ2PD, HOST_LAST_INEXACT, integer);
    x64_between(hot, X64_CVTPS2PD, SCRATCH, RESULT);
    compare_floats(hot, X64_SD, HOST_LAST_INEXACT, X64_DIFFERS, SCRATCH);
    commit(translator, word);
}

static void convert_to_word(const psp_translator *translator, uint32_t word)
{
    x64_code *hot = translator->hot;
    uint32_t operation = FUNCTION(word);
    if (operation == FPU_CVT_W)
        require_nearest(translator);
    unsigned value = in_register(hot, RD(word), OPERAND);
    x64_between(hot, operation == FPU_CVT_W || operation == FPU_ROUND ? X64_CVTPS2DQ : X64_CVTTPS2DQ, RESULT, value);
    /* The host gives the most negative integer for what does not fit, and only that overflows here. */
    x64_between(hot, X64_MOVD_STORE, RESULT, RAX);
    x64_with_constant(hot, X64_CMP, x64_register(RAX), 1);
    psp_execute_if(translator, X64_OVERFLOW);
    x64_between(hot, X64_CVTDQ2PS, HOST_LAST_INEXACT, RESULT);
    /* A comparison that holds gives -1, which corrects a truncation that went the wrong way. */
    if (operation == FPU_FLOOR || operation == FPU_CEIL) {
        bool is_floor = operation == FPU_FLOOR;
        x64_between(hot, X64_MOVAPS, SCRATCH, is_floor ? value : HOST_LAST_INEXACT);
        compare_floats(hot, X64_SS, SCRATCH, X64_IS_LESS, is_floor ? HOST_LAST_INEXACT : value);
        x64_between(hot, is_floor ? X64_PADDD : X64_PSUBD, RESULT, SCRATCH);
    }
    compare_floats(hot, X64_SS, HOST_LAST_INEXACT, X64_DIFFERS, value);
    commit(translator, word);
}

static void compare(const psp_translator *translator, uint32_t word)
{
    /* By the bits for "equal" and "less". With neither, it is a condition that ordered numbers never meet. */
    static const x64_condition conditions[] = {X64_UNORDERED, X64_EQUAL, X64_BELOW, X64_NOT_ABOVE};
    x64_code *hot = translator->hot;
    x64_between(hot, X64_XOR, RAX, RAX);
    x64_emit(hot, X64_UCOMISS, in_register(hot, RD(word), OPERAND), psp_float(RT(word)));
    psp_execute_if(translator, X64_UNORDERED);
    x64_unary(hot, X64_SET + conditions[BITS(word, 1, 2)], x64_register(RAX));
    x64_shift(hot, X64_SHL, RAX, (uint32_t)__builtin_ctz(PSP_FCR31_CONDITION));
    x64_emit(hot, X64_LOAD, RCX, FCR31);
    x64_with_constant(hot, X64_AND, x64_register(RCX), ~(uint32_t)PSP_FCR31_CONDITION);
    x64_between(hot, X64_OR, RCX, RAX);
    x64_emit(hot, X64_STORE, RCX, FCR31);
    x64_between(hot, X64_XORPS, HOST_LAST_INEXACT, HOST_LAST_INEXACT);
    psp_emit_cold_execute(translator, word);
}

static void move_with_sign(const psp_translator *translator, uint32_t word)
{
    x64_code *hot = translator->hot;
    x64_operand destination = psp_float(SHIFT(word));
    unsigned work = x64_is_register(destination) ? destination.base : RESULT;
    psp_load_float(hot, work, psp_float(RD(word)));
    if (FUNCTION(word) == FPU_ABS)
        x64_emit(hot, X64_ANDPS, work, psp_gateway_lanes(translator->gateway, PSP_LANES_MAGNITUDE));
    else if (FUNCTION(word) == FPU_NEG)
        x64_emit(hot, X64_XORPS, work, psp_gateway_lanes(translator->gateway, PSP_LANES_SIGN));
    psp_store_float(hot, destination, work);
}

static bool translate_single(const psp_translator *translator, uint32_t word)
{
    uint32_t operation = FUNCTION(word);
    if (operation <= FPU_SQRT)
        calculate(translator, word);
    else if (operation <= FPU_NEG)
        move_with_sign(translator, word);
    else if ((operation >= FPU_ROUND && operation <= FPU_FLOOR) || operation == FPU_CVT_W)
        convert_to_word(translator, word);
    else if (operation >= FPU_COMPARE)
        compare(translator, word);
    else
        return false;
    return true;
}

static void move_with_cpu(const psp_translator *translator, uint32_t word)
{
    x64_operand general = psp_general(RT(word));
    x64_operand home = psp_float(RD(word));
    bool to_cpu = RS(word) == COP_MF;
    if (to_cpu && !RT(word))
        return;
    if (x64_is_register(home))
        x64_emit(translator->hot, to_cpu ? X64_MOVD_STORE : X64_MOVD, home.base, general);
    else if (to_cpu)
        x64_move(translator->hot, general, home);
    else
        x64_move(translator->hot, home, general);
}

bool psp_translate_fpu(psp_translator *translator, uint32_t word)
{
    if (RS(word) == COP_MF || RS(word) == COP_MT)
        move_with_cpu(translator, word);
    else if (RS(word) == COP_CF || RS(word) == COP_CT)
        psp_emit_execute(translator, translator->hot, word);
    else if (RS(word) == COP_WORD && FUNCTION(word) == FPU_CVT_S)
        convert_to_single(translator, word);
    else
        return RS(word) == COP_SINGLE && translate_single(translator, word);
    return true;
}
