/* What the board and the NES share of engine/debug.h. */
#ifndef RTR_ENGINE_M6502_OBSERVE_H
#define RTR_ENGINE_M6502_OBSERVE_H

#include "engine/debug.h"
#include "engine/m6502/cpu.h"

enum { RTR_M6502_REGISTER_COUNT = 6 };

extern const rtr_register rtr_m6502_register_list[RTR_M6502_REGISTER_COUNT];

void rtr_m6502_list_registers(const rtr_m6502_registers *registers, uint32_t *values);
rtr_cpu_step rtr_m6502_step_of(const rtr_m6502_registers *registers);
/* Whether an instruction with these registers before it, or else the interrupt, leads somewhere that will return. */
bool rtr_m6502_call_of(const rtr_m6502_registers *before, uint8_t opcode, rtr_m6502_interrupt interrupt,
                       rtr_call *call);
/* Tells of that call, if it is one. */
void rtr_m6502_observe_call(rtr_observer *observer, const rtr_m6502_registers *before, uint8_t opcode,
                            rtr_m6502_interrupt interrupt);
/* A byte that the CPU writes, as an instruction or while it takes the interrupt. */
rtr_access rtr_m6502_write_of(uint16_t address, uint32_t trace_address, rtr_m6502_interrupt interrupt);

#endif
