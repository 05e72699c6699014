#include "engine/m6502/cpu.h"

#include "engine/m6502/alu.h"
#include "trace/model/m6502/opcodes.h"

enum { STACK = 0x0100, PAGE = 0xff00 };

typedef enum tracing { UNTRACED, TO_BUS, TO_TAP } tracing;

/* The busy part of the CPU, copied out for the length of a run so that no store to guest memory can alias it. */
typedef struct core {
    registers r;
    uint64_t cycle;
    uint64_t until;
    uint8_t *memory;
    rtr_bus_cycle *bus;
    rtr_bus_tap tap;
    tracing tracing;
    rtr_m6502 *cpu;
} core;

static tracing tracing_of(const rtr_m6502 *cpu)
{
    return cpu->tap ? TO_TAP : cpu->bus ? TO_BUS : UNTRACED;
}

INLINE core core_of(rtr_m6502 *cpu, uint64_t until, tracing how)
{
    rtr_bus_tap tap = how == TO_TAP ? *cpu->tap : (rtr_bus_tap){0};
    return (core){cpu->registers, cpu->cycle, until, cpu->memory, cpu->bus, tap, how, cpu};
}

INLINE void put_back(const core *c)
{
    c->cpu->registers = c->r;
    c->cpu->cycle = c->cycle;
    c->cpu->bus = c->bus;
    if (c->tracing == TO_TAP)
        *c->cpu->tap = c->tap;
}

/* Bus cycles. */

INLINE uint8_t drive(core *c, uint16_t address, uint8_t data, uint32_t flags)
{
    if (c->tracing == TO_BUS)
        *c->bus++ = rtr_bus_cycle_of(address, data, flags);
    else if (c->tracing == TO_TAP)
        rtr_bus_tap_cycle(&c->tap, c->cycle, address, data, flags);
    c->cycle++;
    return data;
}

INLINE uint8_t read_at(core *c, unsigned address)
{
    return drive(c, (uint16_t)address, c->memory[(uint16_t)address], RTR_BUS_READ);
}

INLINE void write_at(core *c, uint16_t address, uint8_t data)
{
    c->memory[address] = drive(c, address, data, RTR_BUS_WRITE);
}

INLINE uint8_t fetch_at(core *c, uint16_t address)
{
    return drive(c, address, c->memory[address], RTR_BUS_FETCH);
}

INLINE uint8_t next_byte(core *c)
{
    return read_at(c, c->r.pc++);
}

/* The top byte of a 64-bit linear congruential generator, with Knuth's MMIX constants. */
static __attribute__((cold)) void refill_random(rtr_m6502 *cpu)
{
    cpu->random = cpu->random * 6364136223846793005U + 1442695040888963407U;
    cpu->memory[cpu->random_address] = (uint8_t)(cpu->random >> 56);
}

INLINE uint8_t read_operand(core *c, uint16_t address)
{
    if (address == c->cpu->random_address)
        refill_random(c->cpu);
    return read_at(c, address);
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
 * the index carries, that same bus supplies the high byte of the address. */
INLINE void write_clashing(core *c, place at, uint8_t value)
{
    uint16_t address = resolve(c, at, true);
    value &= (uint8_t)((at.base >> 8) + 1);
    write_at(c, (uint16_t)((address ^ at.base) & PAGE ? value << 8 | (uint8_t)address : address), value);
}

/* Control flow. */

INLINE void note_poll(core *c, rtr_m6502_poll poll)
{
    c->cpu->poll = poll;
    c->cpu->poll_end = c->cycle;
}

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
    if (interrupt != RTR_M6502_RESET && c->cpu->nmi_at < c->cycle) {
        interrupt = RTR_M6502_NMI;
        c->cpu->nmi_at = RTR_M6502_NEVER;
    }
    push_unless_reset(c, interrupt, pushed_flags | RTR_M6502_ONE);
    c->r.p |= RTR_M6502_MASK;
    c->r.pc = read_pointer(c, (uint16_t)interrupt);
    note_poll(c, RTR_M6502_POLL_NONE);
}

INLINE void halt(core *c, rtr_m6502_state state)
{
    c->cpu->state = state;
    c->until = 0;
}

INLINE void op_brk(core *c)
{
    if (c->cpu->stops_at_brk && !c->memory[RTR_M6502_IRQ] && !c->memory[RTR_M6502_IRQ + 1]) {
        c->r.pc--;
        halt(c, RTR_M6502_AT_BRK);
        return;
    }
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
DOES(cli, set_flags_after_poll(c, c->r.p & ~RTR_M6502_MASK))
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
DOES(jam, c->cpu->jammed_at = c->cycle; halt(c, RTR_M6502_JAMMED))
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
INLINE void run_instructions(rtr_m6502 *cpu, uint64_t until, tracing how)
{
    core running = core_of(cpu, until, how);
    core *c = &running;
    while (c->cycle < c->until && c->r.pc != cpu->stop_pc) {
        switch (fetch_at(c, c->r.pc++)) {
            RTR_M6502_DOCUMENTED(CASE)
            RTR_M6502_UNDOCUMENTED(CASE) /* NOLINT(bugprone-branch-clone): many opcodes are the same NOP or jam */
        }
    }
    if (c->cycle < c->until)
        cpu->state = RTR_M6502_AT_STOP;
    put_back(c);
}

/* clang-format off */
static void run_untraced(rtr_m6502 *cpu, uint64_t until) { run_instructions(cpu, until, UNTRACED); }
static void run_to_bus(rtr_m6502 *cpu, uint64_t until) { run_instructions(cpu, until, TO_BUS); }
static void run_to_tap(rtr_m6502 *cpu, uint64_t until) { run_instructions(cpu, until, TO_TAP); }
/* clang-format on */

typedef void runner(rtr_m6502 *cpu, uint64_t until);
static runner *const runners[] = {[UNTRACED] = run_untraced, [TO_BUS] = run_to_bus, [TO_TAP] = run_to_tap};

/* With no cycle left to drive them, the address lines float high, but for two cycles in which bit 0 is pulled down. */
static void run_jammed(rtr_m6502 *cpu, uint64_t until)
{
    core c = core_of(cpu, until, tracing_of(cpu));
    while (c.cycle < until) {
        uint64_t since = c.cycle - cpu->jammed_at;
        read_at(&c, since == 1 || since == 2 ? 0xfffe : 0xffff);
        if (c.tracing == TO_TAP)
            rtr_bus_tap_wrap(&c.tap);
    }
    put_back(&c);
}

void rtr_m6502_enter(rtr_m6502 *cpu, rtr_m6502_interrupt interrupt)
{
    core c = core_of(cpu, 0, tracing_of(cpu));
    fetch_at(&c, c.r.pc);
    read_at(&c, c.r.pc);
    call_vector(&c, interrupt, c.r.p & (uint8_t)~RTR_M6502_BREAK);
    put_back(&c);
}

static bool irq_was_low(const rtr_m6502 *cpu, uint64_t cycles_ago)
{
    uint64_t cycle = cpu->cycle - cycles_ago;
    return cycles_ago <= cpu->cycle && cpu->irq_from <= cycle && cycle < cpu->irq_until;
}

/* What the instruction that has just ended saw on the lines. */
static rtr_m6502_interrupt polled_interrupt(const rtr_m6502 *cpu)
{
    rtr_m6502_poll poll = cpu->poll_end == cpu->cycle ? cpu->poll : RTR_M6502_POLL_USUAL;
    uint64_t cycles_ago = poll == RTR_M6502_POLL_SHORT_BRANCH ? 3 : 2;
    if (poll == RTR_M6502_POLL_NONE)
        return RTR_M6502_NO_INTERRUPT;
    if (cpu->nmi_at < cpu->cycle && cpu->cycle - cpu->nmi_at >= cycles_ago)
        return RTR_M6502_NMI;
    bool masked =
        poll == RTR_M6502_POLL_WAS_MASKED || (poll != RTR_M6502_POLL_WAS_UNMASKED && cpu->registers.p & RTR_M6502_MASK);
    bool low = irq_was_low(cpu, cycles_ago) || (poll == RTR_M6502_POLL_LONG_BRANCH && irq_was_low(cpu, 4));
    return low && !masked ? RTR_M6502_IRQ : RTR_M6502_NO_INTERRUPT;
}

void rtr_m6502_run(rtr_m6502 *cpu, uint64_t until)
{
    if (cpu->reset && cpu->cycle < until) {
        cpu->reset = false;
        cpu->state = RTR_M6502_RUNNING;
        rtr_m6502_enter(cpu, RTR_M6502_RESET);
    }
    while (cpu->cycle < until && cpu->state == RTR_M6502_RUNNING) {
        rtr_m6502_interrupt interrupt = polled_interrupt(cpu);
        if (interrupt) {
            rtr_m6502_enter(cpu, interrupt);
            continue;
        }
        /* Nothing needs polling before a line falls. From then on it is one instruction at a time. */
        uint64_t falls = RTR_MIN(cpu->nmi_at, cpu->irq_until > cpu->cycle ? cpu->irq_from : RTR_M6502_NEVER);
        uint64_t quiet_until = RTR_MAX(RTR_MIN(falls, until), cpu->cycle + 1);
        runners[tracing_of(cpu)](cpu, quiet_until);
    }
    if (cpu->state == RTR_M6502_JAMMED)
        run_jammed(cpu, until);
}

rtr_m6502 rtr_m6502_on(uint8_t *memory)
{
    return (rtr_m6502){
        .registers = {.s = 0xff, .p = RTR_M6502_ONE},
        .memory = memory,
        .nmi_at = RTR_M6502_NEVER,
        .irq_from = RTR_M6502_NEVER,
        .irq_until = RTR_M6502_NEVER,
        .stop_pc = RTR_M6502_NO_ADDRESS,
        .random_address = RTR_M6502_NO_ADDRESS,
        .poll = RTR_M6502_POLL_NONE,
    };
}
