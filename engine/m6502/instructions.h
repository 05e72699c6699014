/* Every bus cycle of every instruction, for any chip with a 6502 in it.
 *
 * A chip includes alu.h, defines a type `core` whose registers are its member `r`, and defines these on it:
 *
 *     fetch_at, read_at, read_operand, write_at    one bus cycle each
 *     note_poll(c, poll)    the instruction that is ending looked at the interrupt lines in an unusual way
 *     take_nmi(c)           whether an NMI has fallen, which then counts as served
 *     may_unmask(c)         the instruction may clear I
 *     was_held(c)           whether RDY held up the cycle that has just ended
 *     stop_at_brk(c)        whether the run ends instead of this BRK
 *     jam(c)
 *
 * Then it includes this file, and calls run_instruction and run_interrupt. */
#ifndef RTR_ENGINE_M6502_INSTRUCTIONS_H
#define RTR_ENGINE_M6502_INSTRUCTIONS_H

#include "trace/model/m6502/opcodes.h"

enum { STACK = 0x0100, PAGE = 0xff00 };

INLINE uint8_t next_byte(core *c)
{
    return read_at(c, c->r.pc++);
}

/* The second byte comes from the same page, since only the low half of the address counts up. */
INLINE uint16_t read_pointer(core *c, uint16_t address)
{
    uint8_t low = read_at(c, address);
    return (uint16_t)(low | read_at(c, (address & PAGE) | (uint8_t)(address + 1)) << 8);
}

INLINE void push(core *c, uint8_t data)
{
    write_at(c, STACK | c->r.s--, data);
}

INLINE uint8_t pull(core *c)
{
    return read_at(c, STACK | ++c->r.s);
}

/* The cycle in which S is on the bus but has not moved yet. */
INLINE void touch_stack(core *c)
{
    read_at(c, STACK | c->r.s);
}

INLINE void pull_pc(core *c)
{
    uint8_t low = pull(c);
    c->r.pc = (uint16_t)(low | pull(c) << 8);
}

/* Addressing modes. Each gives a base and an index that has yet to be added. */

typedef struct place {
    uint16_t base;
    uint8_t index;
    bool indexed;
} place;

INLINE uint8_t zero_page_plus(core *c, uint8_t index)
{
    uint8_t base = next_byte(c);
    read_at(c, base);
    return (uint8_t)(base + index);
}

INLINE uint16_t next_word(core *c)
{
    uint8_t low = next_byte(c);
    return (uint16_t)(low | next_byte(c) << 8);
}

/* clang-format off */
#define MODE(name, ...) INLINE place at_##name(core *c) { return (place){__VA_ARGS__}; }
MODE(immediate, .base = c->r.pc++)
MODE(zero_page, .base = next_byte(c))
MODE(zero_page_x, .base = zero_page_plus(c, c->r.x))
MODE(zero_page_y, .base = zero_page_plus(c, c->r.y))
MODE(absolute, .base = next_word(c))
MODE(absolute_x, next_word(c), c->r.x, true)
MODE(absolute_y, next_word(c), c->r.y, true)
MODE(indirect, .base = read_pointer(c, next_word(c)))
MODE(indirect_x, .base = read_pointer(c, zero_page_plus(c, c->r.x)))
MODE(indirect_y, read_pointer(c, next_byte(c)), c->r.y, true)
/* clang-format on */

/* The index reaches the low byte a cycle before its carry reaches the high one, and the bus is read meanwhile. An
 * instruction that only reads keeps that byte if there was no carry. */
INLINE uint16_t resolve(core *c, place at, bool writes)
{
    uint16_t address = (uint16_t)(at.base + at.index);
    if (at.indexed && (writes || (address ^ at.base) & PAGE))
        read_at(c, (at.base & PAGE) | (uint8_t)address);
    return address;
}

/* In these stores the value shares an internal bus with the base's high byte plus one, so the two are ANDed. When
 * the index carries, that same bus supplies the high byte of the address. While RDY holds the CPU, the high byte
 * fades from it. */
INLINE void write_clashing(core *c, place at, uint8_t value)
{
    uint16_t address = resolve(c, at, true);
    uint8_t clashed = value & (uint8_t)((at.base >> 8) + 1);
    if ((address ^ at.base) & PAGE)
        address = (uint16_t)(clashed << 8 | (uint8_t)address);
    write_at(c, address, was_held(c) ? value : clashed);
}

/* Control flow. */

INLINE void branch(core *c, bool taken)
{
    int8_t offset = (int8_t)next_byte(c);
    if (!taken)
        return;
    uint16_t from = c->r.pc;
    c->r.pc = (uint16_t)(from + offset);
    read_at(c, from);
    bool crosses = (from ^ c->r.pc) & PAGE;
    if (crosses)
        read_at(c, (from & PAGE) | (uint8_t)c->r.pc);
    note_poll(c, crosses ? RTR_M6502_POLL_LONG_BRANCH : RTR_M6502_POLL_SHORT_BRANCH);
}

/* Reset goes through the same motions with the bus held to reading. */
INLINE void push_unless_reset(core *c, rtr_m6502_interrupt interrupt, uint8_t data)
{
    if (interrupt == RTR_M6502_RESET)
        read_at(c, STACK | c->r.s--);
    else
        push(c, data);
}

/* The last five cycles of BRK and the interrupts. An NMI that falls by the fourth of the seven takes the vector. */
INLINE void call_vector(core *c, rtr_m6502_interrupt interrupt, uint8_t pushed_flags)
{
    push_unless_reset(c, interrupt, (uint8_t)(c->r.pc >> 8));
    push_unless_reset(c, interrupt, (uint8_t)c->r.pc);
    if (interrupt != RTR_M6502_RESET && take_nmi(c))
        interrupt = RTR_M6502_NMI;
    push_unless_reset(c, interrupt, pushed_flags | RTR_M6502_ONE);
    c->r.p |= RTR_M6502_MASK;
    c->r.pc = read_pointer(c, (uint16_t)interrupt);
    note_poll(c, RTR_M6502_POLL_NONE);
}

INLINE void op_brk(core *c)
{
    if (stop_at_brk(c))
        return;
    next_byte(c);
    call_vector(c, RTR_M6502_IRQ, c->r.p | RTR_M6502_BREAK);
}

/* The target's high byte is read last, after the pushes that may have overwritten it. */
INLINE void op_jsr(core *c)
{
    uint8_t low = next_byte(c);
    touch_stack(c);
    push(c, (uint8_t)(c->r.pc >> 8));
    push(c, (uint8_t)c->r.pc);
    c->r.pc = (uint16_t)(low | read_at(c, c->r.pc) << 8);
}

INLINE uint8_t pull_flags(core *c)
{
    touch_stack(c);
    may_unmask(c);
    return (uint8_t)((pull(c) & ~RTR_M6502_BREAK) | RTR_M6502_ONE);
}

INLINE void set_flags_after_poll(core *c, unsigned flags)
{
    note_poll(c, c->r.p & RTR_M6502_MASK ? RTR_M6502_POLL_WAS_MASKED : RTR_M6502_POLL_WAS_UNMASKED);
    c->r.p = (uint8_t)flags;
}

/* clang-format off */
#define DOES(name, effect) INLINE void op_##name(core *c) { effect; }
DOES(rti, c->r.p = pull_flags(c); pull_pc(c))
DOES(rts, touch_stack(c); pull_pc(c); next_byte(c))
DOES(php, push(c, c->r.p | RTR_M6502_BREAK | RTR_M6502_ONE))
DOES(plp, set_flags_after_poll(c, pull_flags(c)))
DOES(pha, push(c, c->r.a))
DOES(pla, touch_stack(c); op_lda(&c->r, pull(c)))
DOES(cli, may_unmask(c); set_flags_after_poll(c, c->r.p & ~RTR_M6502_MASK))
DOES(sei, set_flags_after_poll(c, c->r.p | RTR_M6502_MASK))
DOES(clc, set_flag(&c->r, RTR_M6502_CARRY, false))
DOES(sec, set_flag(&c->r, RTR_M6502_CARRY, true))
DOES(cld, set_flag(&c->r, RTR_M6502_DECIMAL, false))
DOES(sed, set_flag(&c->r, RTR_M6502_DECIMAL, true))
DOES(clv, set_flag(&c->r, RTR_M6502_OVERFLOW, false))
DOES(inx, c->r.x = op_inc(&c->r, c->r.x))
DOES(iny, c->r.y = op_inc(&c->r, c->r.y))
DOES(dex, c->r.x = op_dec(&c->r, c->r.x))
DOES(dey, c->r.y = op_dec(&c->r, c->r.y))
DOES(tax, op_ldx(&c->r, c->r.a))
DOES(tay, op_ldy(&c->r, c->r.a))
DOES(txa, op_lda(&c->r, c->r.x))
DOES(tya, op_lda(&c->r, c->r.y))
DOES(tsx, op_ldx(&c->r, c->r.s))
DOES(txs, c->r.s = c->r.x)
DOES(jam, jam(c))
/* clang-format on */

/* The kinds of opcodes.h. A modified byte is first written back as it was, while the ALU works on it. */
#define SKIP(operation, mode) read_operand(c, resolve(c, at_##mode(c), false))
#define READ(operation, mode) op_##operation(&c->r, SKIP(operation, mode))
#define WRITE(operation, mode) write_at(c, resolve(c, at_##mode(c), true), op_##operation(&c->r))
#define CLASH(operation, mode) write_clashing(c, at_##mode(c), op_##operation(&c->r))
#define MODIFY(operation, mode) \
    uint16_t address = resolve(c, at_##mode(c), true); \
    uint8_t value = read_operand(c, address); \
    write_at(c, address, value); \
    write_at(c, address, op_##operation(&c->r, value))
#define IDLE(operation, mode) read_at(c, c->r.pc)
#define MODIFY_A(operation, mode) IDLE(operation, mode), c->r.a = op_##operation(&c->r, c->r.a)
#define IMPLIED(operation, mode) IDLE(operation, mode), op_##operation(c)
#define BRANCH(operation, mode) branch(c, op_##operation(&c->r))
#define JUMP(operation, mode) c->r.pc = at_##mode(c).base
#define OWN(operation, mode) op_##operation(c)

#define CASE(code, KIND, operation, mode) \
    case code: { \
        KIND(operation, mode); \
        break; \
    }

/* NOLINTNEXTLINE(readability-function-size): the table of opcodes expands here */
INLINE void run_instruction(core *c)
{
    switch (fetch_at(c, c->r.pc++)) {
        RTR_M6502_DOCUMENTED(CASE)
        RTR_M6502_UNDOCUMENTED(CASE) /* NOLINT(bugprone-branch-clone): many opcodes are the same NOP or jam */
    }
}

INLINE void run_interrupt(core *c, rtr_m6502_interrupt interrupt)
{
    fetch_at(c, c->r.pc);
    read_at(c, c->r.pc);
    call_vector(c, interrupt, c->r.p & (uint8_t)~RTR_M6502_BREAK);
}

#endif
