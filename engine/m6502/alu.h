/* What each operation does to the registers, apart from the bus. See instructions.h. */
#ifndef RTR_ENGINE_M6502_ALU_H
#define RTR_ENGINE_M6502_ALU_H

#include "engine/m6502/cpu.h"

/* With everything inlined into the run loop, the guest's registers stay in the host's. With a sanitizer's checks in
 * every copy, that loop would take minutes to compile. */
#ifdef RTR_SANITIZED
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

typedef rtr_m6502_registers registers;

/* The chip defines this. */
INLINE rtr_m6502_variant variant_of(const registers *r);

INLINE bool is_decimal(const registers *r)
{
    return r->p & RTR_M6502_DECIMAL && variant_of(r).has_decimal;
}

INLINE void set_flag(registers *r, unsigned flag, bool on)
{
    r->p = (uint8_t)((r->p & ~flag) | (on ? flag : 0));
}

INLINE uint8_t tested(registers *r, unsigned result)
{
    uint8_t value = (uint8_t)result;
    r->p = (uint8_t)((r->p & ~(RTR_M6502_NEGATIVE | RTR_M6502_ZERO)) | (value & RTR_M6502_NEGATIVE) |
                     (value ? 0 : RTR_M6502_ZERO));
    return value;
}

INLINE uint8_t compare(registers *r, uint8_t left, uint8_t right)
{
    set_flag(r, RTR_M6502_CARRY, left >= right);
    return tested(r, (unsigned)left - right);
}

INLINE void set_overflow(registers *r, uint8_t value, unsigned sum)
{
    set_flag(r, RTR_M6502_OVERFLOW, (r->a ^ sum) & (value ^ sum) & 0x80);
}

INLINE void add_binary(registers *r, uint8_t value)
{
    unsigned sum = (unsigned)r->a + value + (r->p & RTR_M6502_CARRY);
    set_overflow(r, value, sum);
    set_flag(r, RTR_M6502_CARRY, sum > 0xff);
    r->a = tested(r, sum);
}

/* The adder works a digit at a time, and in decimal mode a digit above 9 carries. Six is added to each digit that
 * carried only on the way to A, so N and V see the high digit unadjusted, and Z sees the binary sum. */
INLINE void add_decimal(registers *r, uint8_t value)
{
    unsigned carry = r->p & RTR_M6502_CARRY;
    unsigned low = (r->a & 0x0fU) + (value & 0x0fU) + carry;
    unsigned high = (r->a & 0xf0U) + (value & 0xf0U) + (low > 9 ? 0x10 : 0);
    set_flag(r, RTR_M6502_ZERO, (uint8_t)(r->a + value + carry) == 0);
    set_flag(r, RTR_M6502_NEGATIVE, high & 0x80);
    set_overflow(r, value, high);
    set_flag(r, RTR_M6502_CARRY, high > 0x90);
    r->a = (uint8_t)((high + (high > 0x90 ? 0x60 : 0)) | ((low + (low > 9 ? 6 : 0)) & 0x0f));
}

/* Each digit has its own adjuster, so nothing carries between them. */
INLINE uint8_t add_to_digits(uint8_t value, unsigned high, unsigned low)
{
    return (uint8_t)(((value + (high << 4)) & 0xf0) | ((value + low) & 0x0f));
}

INLINE void op_adc(registers *r, uint8_t value)
{
    if (is_decimal(r))
        add_decimal(r, value);
    else
        add_binary(r, value);
}

/* The flags are the binary ones in either mode. In decimal mode each digit that borrowed loses six. */
INLINE void op_sbc(registers *r, uint8_t value)
{
    bool low_borrows = (r->a & 0x0f) + (r->p & RTR_M6502_CARRY) <= (value & 0x0f);
    add_binary(r, (uint8_t)~value);
    if (is_decimal(r))
        r->a = add_to_digits(r->a, r->p & RTR_M6502_CARRY ? 0 : 16 - 6, low_borrows ? 16 - 6 : 0);
}

INLINE void op_bit(registers *r, uint8_t value)
{
    set_flag(r, RTR_M6502_ZERO, !(r->a & value));
    set_flag(r, RTR_M6502_NEGATIVE, value & RTR_M6502_NEGATIVE);
    set_flag(r, RTR_M6502_OVERFLOW, value & RTR_M6502_OVERFLOW);
}

INLINE uint8_t shifted(registers *r, unsigned result, bool carry)
{
    set_flag(r, RTR_M6502_CARRY, carry);
    return tested(r, result);
}

/* One line an operation: those that take a byte, change one, give one, test a flag, and touch only registers. */
/* clang-format off */
#define TAKES(name, effect) INLINE void op_##name(registers *r, uint8_t value) { effect; }
#define CHANGES(name, result) INLINE uint8_t op_##name(registers *r, uint8_t value) { return result; }
#define GIVES(name, result) INLINE uint8_t op_##name(registers *r) { return result; }
#define TESTS(clear, set, flag) \
    INLINE bool op_##clear(const registers *r) { return !(r->p & (flag)); } \
    INLINE bool op_##set(const registers *r) { return r->p & (flag); }

TAKES(lda, r->a = tested(r, value))
TAKES(ldx, r->x = tested(r, value))
TAKES(ldy, r->y = tested(r, value))
TAKES(ora, r->a = tested(r, r->a | value))
TAKES(and, r->a = tested(r, r->a & value))
TAKES(eor, r->a = tested(r, r->a ^ value))
TAKES(cmp, compare(r, r->a, value))
TAKES(cpx, compare(r, r->x, value))
TAKES(cpy, compare(r, r->y, value))
CHANGES(asl, shifted(r, (unsigned)value << 1, value & 0x80))
CHANGES(rol, shifted(r, (unsigned)value << 1 | (r->p & RTR_M6502_CARRY), value & 0x80))
CHANGES(lsr, shifted(r, value >> 1, value & 1))
CHANGES(ror, shifted(r, value >> 1 | (r->p & RTR_M6502_CARRY) << 7, value & 1))
CHANGES(inc, tested(r, value + 1U))
CHANGES(dec, tested(r, value - 1U))
GIVES(sta, r->a)
GIVES(stx, r->x)
GIVES(sty, r->y)
TESTS(bpl, bmi, RTR_M6502_NEGATIVE)
TESTS(bvc, bvs, RTR_M6502_OVERFLOW)
TESTS(bcc, bcs, RTR_M6502_CARRY)
TESTS(bne, beq, RTR_M6502_ZERO)

/* An opcode with both low bits set runs its two neighbours at once. Registers that drive a bus together are ANDed. */
#define BOTH(name, change, take) \
    INLINE uint8_t op_##name(registers *r, uint8_t value) \
    { \
        value = op_##change(r, value); \
        op_##take(r, value); \
        return value; \
    }
BOTH(slo, asl, ora)
BOTH(rla, rol, and)
BOTH(sre, lsr, eor)
BOTH(rra, ror, adc)
BOTH(dcp, dec, cmp)
BOTH(isb, inc, sbc)
TAKES(lax, r->a = r->x = tested(r, value))
TAKES(las, r->a = r->x = r->s = tested(r, r->s & value))
TAKES(anc, r->a = shifted(r, r->a & value, r->a & value & 0x80))
TAKES(alr, r->a = op_lsr(r, r->a & value))
TAKES(ane, r->a = tested(r, (r->a | variant_of(r).unstable_bits) & r->x & value))
TAKES(lxa, r->a = r->x = tested(r, (r->a | variant_of(r).unstable_bits) & value))
TAKES(sbx, r->x = compare(r, r->a & r->x, value))
GIVES(sax, r->a & r->x)
GIVES(sha, r->a & r->x)
GIVES(shx, r->x)
GIVES(shy, r->y)
GIVES(tas, r->s = r->a & r->x)
/* clang-format on */

/* ROR and ADC at once: the result is the rotation, while C, V and the decimal carries come from the adder, which
 * sees A AND the operand on both of its inputs. */
INLINE void op_arr(registers *r, uint8_t value)
{
    uint8_t both = r->a & value;
    r->a = op_ror(r, both);
    set_flag(r, RTR_M6502_OVERFLOW, (both ^ both << 1) & 0x80);
    set_flag(r, RTR_M6502_CARRY, both & 0x80);
    if (is_decimal(r)) {
        bool high_carries = 2 * (both >> 4) > 9;
        set_flag(r, RTR_M6502_CARRY, high_carries);
        r->a = add_to_digits(r->a, high_carries ? 6 : 0, 2 * (both & 0x0f) > 9 ? 6 : 0);
    }
}

#endif
