/* The PSP under observation: see engine/debug.h. */
#ifndef RTR_ENGINE_PSP_DEBUG_H
#define RTR_ENGINE_PSP_DEBUG_H

#include "engine/debug.h"
#include "engine/psp/psp.h"

extern const rtr_debugger psp_debugger;

/* psp_cpu_run, for a machine that has an observer. */
psp_cpu_stop psp_run_observed(psp_machine *psp, uint32_t count);
/* Both are for mapped memory, and need an observer. */
void psp_observe_kernel_write(psp_machine *psp, uint32_t address, uint32_t size);
void psp_observe_ge_write(psp_machine *psp, uint32_t address, uint32_t size);

#endif
