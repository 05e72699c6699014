#include "engine/m6502/cpu.h"

#include "engine/m6502/alu.h"
#include "engine/m6502/polling.h"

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

/* What else the instructions ask of their chip. */

INLINE void note_poll(core *c, rtr_m6502_poll poll)
{
    c->cpu->poll = poll;
    c->cpu->poll_end = c->cycle;
}

INLINE void halt(core *c, rtr_m6502_state state)
{
    c->cpu->state = state;
    c->until = 0;
}

INLINE bool take_nmi(core *c)
{
    if (c->cpu->nmi_at >= c->cycle)
        return false;
    c->cpu->nmi_at = RTR_M6502_NEVER;
    return true;
}

/* A run is one instruction long while IRQ is low, masked or not. */
INLINE void may_unmask(core *c)
{
    (void)c;
}

INLINE bool was_held(const core *c)
{
    (void)c;
    return false;
}

INLINE bool stop_at_brk(core *c)
{
    if (!c->cpu->stops_at_brk || c->memory[RTR_M6502_IRQ] || c->memory[RTR_M6502_IRQ + 1])
        return false;
    c->r.pc--;
    halt(c, RTR_M6502_AT_BRK);
    return true;
}

INLINE void jam(core *c)
{
    c->cpu->jammed_at = c->cycle;
    halt(c, RTR_M6502_JAMMED);
}

INLINE rtr_m6502_variant variant_of(const registers *r)
{
    return ((const core *)r)->cpu->variant;
}

#include "engine/m6502/instructions.h"

INLINE void run_instructions(rtr_m6502 *cpu, uint64_t until, tracing how)
{
    core running = core_of(cpu, until, how);
    core *c = &running;
    const uint32_t stop_pc = cpu->stop_pc;
    while (c->cycle < c->until && c->r.pc != stop_pc)
        run_instruction(c);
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
    run_interrupt(&c, interrupt);
    put_back(&c);
}

static rtr_m6502_interrupt polled_interrupt(const rtr_m6502 *cpu)
{
    rtr_m6502_poll poll = cpu->poll_end == cpu->cycle ? cpu->poll : RTR_M6502_POLL_USUAL;
    const rtr_m6502_pulse irq = {cpu->irq_from, cpu->irq_until};
    return rtr_m6502_polled(poll, cpu->registers.p, cpu->cycle, cpu->nmi_at, &irq, 1);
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

size_t rtr_m6502_step(rtr_m6502 *cpu, rtr_bus_cycle cycles[RTR_M6502_LONGEST_INSTRUCTION])
{
    cpu->bus = cycles;
    rtr_m6502_run(cpu, cpu->cycle + 1);
    size_t count = (size_t)(cpu->bus - cycles);
    cpu->bus = NULL;
    return count;
}

rtr_m6502_interrupt rtr_m6502_next_interrupt(const rtr_m6502 *cpu)
{
    return cpu->reset ? RTR_M6502_RESET : polled_interrupt(cpu);
}

rtr_m6502 rtr_m6502_on(uint8_t *memory)
{
    return (rtr_m6502){
        .registers = {.s = 0xff, .p = RTR_M6502_ONE},
        .variant = RTR_M6502_NMOS,
        .memory = memory,
        .nmi_at = RTR_M6502_NEVER,
        .irq_from = RTR_M6502_NEVER,
        .irq_until = RTR_M6502_NEVER,
        .stop_pc = RTR_M6502_NO_ADDRESS,
        .random_address = RTR_M6502_NO_ADDRESS,
        .poll = RTR_M6502_POLL_NONE,
    };
}
