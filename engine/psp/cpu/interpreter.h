/* The portable way to run the guest's code, and the definition of what each instruction does. */
#ifndef RTR_ENGINE_PSP_CPU_INTERPRETER_H
#define RTR_ENGINE_PSP_CPU_INTERPRETER_H

#include "engine/psp/cpu/cpu.h"

/* As psp_cpu_run. */
psp_cpu_stop psp_interpret(psp_cpu *cpu, psp_memory *memory, uint32_t count);
/* The same, but it ends early once the guest has jumped. */
psp_cpu_stop psp_interpret_to_jump(psp_cpu *cpu, psp_memory *memory, uint32_t count);

#endif
