#include "replay/debug/calls.h"

#include <string.h>

enum { ARM_LINK = 14, MIPS_LINK = 31 };
/* A program that leaves its calls in some way that we cannot follow must not fill the memory with them. */
enum { MOST_OPEN_CALLS = 4096 };

static void drop(rtr_calls *calls, size_t index)
{
    rtr_open_call *at = &calls->open.items[index];
    memmove(at, at + 1, (--calls->open.count - index) * sizeof *at);
}

void rtr_calls_enter(rtr_calls *calls, const rtr_call *call, uint32_t rom_offset)
{
    if (calls->open.count == MOST_OPEN_CALLS)
        drop(calls, 0);
    rtr_open_call open = {*call, rom_offset};
    calls->out_of_memory |= !RTR_ARRAY_PUSH(calls->open, open);
}

static bool is_over(rtr_cpu_kind cpu, const rtr_call *call, const rtr_cpu_step *step)
{
    /* These push the return address, so within the call the stack is always deeper. */
    if (cpu == RTR_CPU_6502 || cpu == RTR_CPU_SM83)
        return step->sp >= call->sp;
    if (step->pc == call->return_pc && step->sp == call->sp)
        return true;
    /* An ARM's interrupts have a stack of their own. */
    return !call->interrupt && step->sp > call->sp;
}

void rtr_calls_follow(rtr_calls *calls, const rtr_cpu_step *step)
{
    for (size_t i = calls->open.count; i-- > 0;) {
        const rtr_call *call = &calls->open.items[i].call;
        if (call->thread != step->thread)
            continue;
        if (!is_over(calls->cpu, call, step))
            return;
        drop(calls, i);
    }
}

const rtr_call *rtr_calls_list(const rtr_calls *calls, uint32_t thread, rtr_backtrace *backtrace)
{
    const rtr_call *outermost = NULL;
    for (size_t i = calls->open.count; i-- > 0 && backtrace->count < RTR_MOST_LEVELS;) {
        const rtr_open_call *open = &calls->open.items[i];
        if (open->call.thread != thread)
            continue;
        outermost = &open->call;
        backtrace->levels[backtrace->count++] =
            (rtr_level){outermost->pc, open->rom_offset, .interrupt = outermost->interrupt};
    }
    return outermost;
}

uint32_t rtr_rom_offset_of(rtr_machine *machine, uint32_t address)
{
    return machine->debugger->rom_offset ? machine->debugger->rom_offset(machine, address) : RTR_NOT_IN_ROM;
}

static uint32_t link_register(rtr_machine *machine, uint32_t thread)
{
    const rtr_debugger *debugger = machine->debugger;
    uint32_t values[RTR_MOST_REGISTERS];
    if (!debugger->read_registers(machine, thread, values))
        return 0;
    if (debugger->cpu == RTR_CPU_MIPS)
        return values[MIPS_LINK];
    return debugger->cpu == RTR_CPU_ARM ? values[ARM_LINK] : 0;
}

void rtr_calls_backtrace(const rtr_calls *calls, rtr_machine *machine, const rtr_cpu_step *step,
                         rtr_backtrace *backtrace)
{
    backtrace->levels[0] = (rtr_level){.pc = step->pc, .rom_offset = rtr_rom_offset_of(machine, step->pc)};
    backtrace->count = 1;
    const rtr_call *outermost = rtr_calls_list(calls, step->thread, backtrace);
    if (outermost)
        rtr_unwind(machine, calls->source, outermost->sp, 0, backtrace);
    else
        rtr_unwind(machine, calls->source, step->sp, link_register(machine, step->thread), backtrace);
}
