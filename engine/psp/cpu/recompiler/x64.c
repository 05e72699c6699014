#include "engine/psp/cpu/recompiler/x64.h"

#include <string.h>

enum { REX = 0x40, REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1, ESCAPE = 0x0f };
enum { NO_DISPLACEMENT = 0x00, BYTE_DISPLACEMENT = 0x40, WORD_DISPLACEMENT = 0x80, DIRECT = 0xc0 };

enum {
    WITH_WORD = 0x81,
    WITH_SIGNED_BYTE = 0x83,
    SET_REGISTER = 0xb8,
    SHIFT_BY_CONSTANT = 0xc1,
    SET_MEMORY = 0xc7,
    CALL = 0xe8,
    JUMP = 0xe9,
    JUMP_IF = 0x80,
    ALIGNMENT = 16,
};

void x64_byte(x64_code *code, uint32_t value)
{
    code->bytes[code->at++] = (uint8_t)value;
}

void x64_word(x64_code *code, uint32_t value)
{
    memcpy(code->bytes + code->at, &value, sizeof value);
    code->at += sizeof value;
}

void x64_align(x64_code *code)
{
    while (code->at % ALIGNMENT)
        x64_byte(code, X64_INT3);
}

static bool fits_in_byte(int32_t value)
{
    return value >= INT8_MIN && value <= INT8_MAX;
}

static void put_opcode(x64_code *code, uint32_t opcode, unsigned reg, x64_operand operand)
{
    uint32_t rex = 0;
    if (opcode & X64_WIDE)
        rex |= REX_W;
    if (reg >= R8)
        rex |= REX_R;
    if (operand.index >= R8)
        rex |= REX_X;
    if (operand.base >= R8)
        rex |= REX_B;
    /* Without the prefix, these numbers would name AH to BH. */
    if (opcode & X64_LOW_BYTE && (reg >= RSP || (x64_is_register(operand) && operand.base >= RSP)))
        rex |= REX;
    if (opcode >> X64_PREFIX_SHIFT)
        x64_byte(code, opcode >> X64_PREFIX_SHIFT);
    if (rex)
        x64_byte(code, REX | rex);
    if (opcode & X64_ESCAPED)
        x64_byte(code, ESCAPE);
    x64_byte(code, opcode);
}

static void put_address(x64_code *code, uint32_t reg_field, x64_operand operand)
{
    uint32_t base = operand.base % 8;
    uint32_t mode = fits_in_byte(operand.displacement) ? BYTE_DISPLACEMENT : WORD_DISPLACEMENT;
    if (!operand.displacement && base != RBP)
        mode = NO_DISPLACEMENT;
    if (operand.index != RSP || base == RSP) {
        x64_byte(code, mode | reg_field | RSP);
        x64_byte(code, operand.index_shift << 6 | operand.index % 8 << 3 | base);
    } else {
        x64_byte(code, mode | reg_field | base);
    }
    if (mode == BYTE_DISPLACEMENT)
        x64_byte(code, (uint32_t)operand.displacement);
    else if (mode == WORD_DISPLACEMENT)
        x64_word(code, (uint32_t)operand.displacement);
}

static void put_distance(x64_code *code, uint32_t target)
{
    x64_word(code, target - (code->at + 4));
}

void x64_emit(x64_code *code, uint32_t opcode, unsigned reg, x64_operand operand)
{
    uint32_t reg_field = reg % 8 << 3;
    put_opcode(code, opcode, reg, operand);
    if (operand.kind == X64_IN_REGISTER) {
        x64_byte(code, DIRECT | reg_field | operand.base % 8);
    } else if (operand.kind == X64_IN_CODE) {
        x64_byte(code, NO_DISPLACEMENT | reg_field | RBP);
        put_distance(code, (uint32_t)operand.displacement);
    } else {
        put_address(code, reg_field, operand);
    }
}

void x64_between(x64_code *code, uint32_t opcode, unsigned reg, unsigned other)
{
    x64_emit(code, opcode, reg, x64_register(other));
}

void x64_unary(x64_code *code, uint32_t opcode, x64_operand operand)
{
    x64_emit(code, opcode, opcode >> X64_DIGIT_SHIFT & 7, operand);
}

void x64_on_register(x64_code *code, uint32_t opcode, unsigned reg)
{
    put_opcode(code, opcode + reg % 8, 0, x64_register(reg));
}

static uint32_t with_last_byte(uint32_t opcode, uint32_t byte)
{
    return (opcode & ~(uint32_t)UINT8_MAX) | byte;
}

void x64_with_constant(x64_code *code, uint32_t opcode, x64_operand operand, uint32_t value)
{
    bool is_short = fits_in_byte((int32_t)value);
    x64_emit(code, with_last_byte(opcode, is_short ? WITH_SIGNED_BYTE : WITH_WORD), opcode >> 3 & 7, operand);
    if (is_short)
        x64_byte(code, value);
    else
        x64_word(code, value);
}

void x64_shift(x64_code *code, uint32_t opcode, unsigned reg, uint32_t count)
{
    if (!count)
        return;
    x64_unary(code, with_last_byte(opcode, SHIFT_BY_CONSTANT), x64_register(reg));
    x64_byte(code, count);
}

void x64_test(x64_code *code, x64_operand operand, uint32_t mask)
{
    if (mask <= UINT8_MAX) {
        x64_unary(code, X64_TEST8, operand);
        x64_byte(code, mask);
    } else {
        x64_unary(code, X64_TEST32, operand);
        x64_word(code, mask);
    }
}

void x64_move(x64_code *code, x64_operand to, x64_operand from)
{
    if (x64_is_register(to)) {
        if (!x64_is_register(from) || from.base != to.base)
            x64_emit(code, X64_LOAD, to.base, from);
    } else if (x64_is_register(from)) {
        x64_emit(code, X64_STORE, from.base, to);
    } else {
        x64_emit(code, X64_LOAD, RAX, from);
        x64_emit(code, X64_STORE, RAX, to);
    }
}

void x64_set(x64_code *code, x64_operand to, uint32_t value)
{
    if (x64_is_register(to))
        x64_on_register(code, SET_REGISTER, to.base);
    else
        x64_unary(code, SET_MEMORY, to);
    x64_word(code, value);
}

void x64_set_wide(x64_code *code, unsigned reg, uint64_t value)
{
    x64_on_register(code, X64_WIDE | SET_REGISTER, reg);
    x64_word(code, (uint32_t)value);
    x64_word(code, (uint32_t)(value >> 32));
}

void x64_jump(x64_code *code, x64_condition condition, uint32_t target)
{
    if (condition == X64_ALWAYS) {
        x64_byte(code, JUMP);
    } else {
        x64_byte(code, ESCAPE);
        x64_byte(code, JUMP_IF + condition);
    }
    put_distance(code, target);
}

void x64_call(x64_code *code, uint32_t target)
{
    x64_byte(code, CALL);
    put_distance(code, target);
}

void x64_aim(const x64_code *code, uint32_t end, uint32_t target)
{
    put_distance(&(x64_code){code->bytes, end - 4}, target);
}
