/* Runs the guest's code as x86-64 code, with exactly the results of the interpreter, to which it leaves code that has
 * seldom run and whatever is rare. */
#ifndef RTR_ENGINE_PSP_CPU_RECOMPILER_RECOMPILER_H
#define RTR_ENGINE_PSP_CPU_RECOMPILER_RECOMPILER_H

#include "engine/psp/cpu/cpu.h"

typedef struct psp_recompiler_desc {
    uint32_t warm_up;   /* how often code is interpreted before it is translated */
    uint32_t code_size; /* more than 1 MiB; when it is full, translation starts afresh */
} psp_recompiler_desc;

#define PSP_RECOMPILER_DEFAULTS ((psp_recompiler_desc){.warm_up = 32, .code_size = 64 << 20})

/* NULL on other processors, and where the system refuses memory for code. Neither the CPU nor the memory may move. */
psp_recompiler *psp_recompiler_create(psp_cpu *cpu, psp_memory *memory, psp_recompiler_desc desc);
/* It may be NULL. */
void psp_recompiler_destroy(psp_recompiler *recompiler);

/* As psp_cpu_run. */
psp_cpu_stop psp_recompiler_run(psp_recompiler *recompiler, uint32_t count);
/* How many of the instructions so far ran as translated code. */
uint64_t psp_recompiler_instructions(const psp_recompiler *recompiler);

#endif
