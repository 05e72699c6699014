/* What engine/m6502/instructions.h asks of the 2A03, apart from bus cycles. Only cpu.c and cpu_step.c include this. */
#ifndef RTR_ENGINE_NES_CORE_H
#define RTR_ENGINE_NES_CORE_H

#include "engine/m6502/alu.h"
#include "engine/nes/nes.h"

/* The busy part of the CPU, copied out so that no store to guest memory can alias it. */
typedef struct core {
    registers r;
    uint64_t cycle;
    uint8_t data;
    bool was_held;
    bool is_tapped;
    rtr_bus_tap tap;
    nes_console *nes;
} core;

INLINE core core_of(nes_console *nes)
{
    return (core){.r = nes->cpu.registers, .cycle = nes->cpu.cycle, .data = nes->cpu.data, .nes = nes};
}

INLINE rtr_m6502_variant variant_of(const registers *r)
{
    (void)r;
    return RTR_M6502_2A03;
}

INLINE void note_poll(core *c, rtr_m6502_poll poll)
{
    c->nes->cpu.poll = (uint8_t)poll;
    c->nes->cpu.poll_end = c->cycle;
}

INLINE bool take_nmi(core *c)
{
    nes_cpu *cpu = &c->nes->cpu;
    cpu->cycle = c->cycle;
    nes_catch_up(c->nes);
    if (cpu->nmi_at >= c->cycle)
        return false;
    cpu->nmi_at = NES_NEVER;
    return true;
}

INLINE void may_unmask(core *c)
{
    c->nes->cpu.until = 0;
}

INLINE bool was_held(const core *c)
{
    return c->was_held;
}

INLINE bool stop_at_brk(core *c)
{
    (void)c;
    return false;
}

INLINE void jam(core *c)
{
    c->nes->cpu.is_jammed = true;
    c->nes->cpu.until = 0;
}

#endif
