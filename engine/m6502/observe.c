#include "engine/m6502/observe.h"

enum { STACK = 0x100, BRK = 0x00, BRK_SIZE = 2, JSR = 0x20, JSR_SIZE = 3 };

const rtr_register rtr_m6502_register_list[RTR_M6502_REGISTER_COUNT] = {{"pc", 16}, {"a", 8}, {"x", 8},
                                                                        {"y", 8},   {"p", 8}, {"s", 8}};

void rtr_m6502_list_registers(const rtr_m6502_registers *registers, uint32_t *values)
{
    *values++ = registers->pc;
    *values++ = registers->a;
    *values++ = registers->x;
    *values++ = registers->y;
    *values++ = registers->p;
    *values = registers->s;
}

rtr_cpu_step rtr_m6502_step_of(const rtr_m6502_registers *registers)
{
    return (rtr_cpu_step){.pc = registers->pc, .sp = STACK + registers->s};
}

static const char *name_of(rtr_m6502_interrupt interrupt)
{
    if (interrupt == RTR_M6502_RESET)
        return "RESET";
    return interrupt == RTR_M6502_NMI ? "NMI" : "IRQ";
}

bool rtr_m6502_call_of(const rtr_m6502_registers *before, uint8_t opcode, rtr_m6502_interrupt interrupt, rtr_call *call)
{
    *call = (rtr_call){.pc = before->pc, .return_pc = before->pc, .sp = STACK + before->s};
    if (interrupt) {
        call->interrupt = name_of(interrupt);
        return interrupt != RTR_M6502_RESET;
    }
    call->return_pc = (uint16_t)(before->pc + (opcode == JSR ? JSR_SIZE : BRK_SIZE));
    call->interrupt = opcode == BRK ? "BRK" : NULL;
    return opcode == JSR || opcode == BRK;
}

void rtr_m6502_observe_call(rtr_observer *observer, const rtr_m6502_registers *before, uint8_t opcode,
                            rtr_m6502_interrupt interrupt)
{
    rtr_call call;
    if (rtr_m6502_call_of(before, opcode, interrupt, &call))
        rtr_observe_call(observer, call);
}

rtr_access rtr_m6502_write_of(uint16_t address, uint32_t trace_address, rtr_m6502_interrupt interrupt)
{
    rtr_access write = {.address = address, .trace_address = trace_address, .size = 1};
    if (interrupt) {
        write.actor = RTR_BY_INTERRUPT;
        write.name = name_of(interrupt);
    }
    return write;
}
