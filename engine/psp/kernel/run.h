/* The loop of CPU, timers and scheduler. */
#ifndef RTR_ENGINE_PSP_KERNEL_RUN_H
#define RTR_ENGINE_PSP_KERNEL_RUN_H

#include "engine/psp/psp.h"

void psp_run_open(psp_machine *psp);
void psp_run_close(psp_machine *psp);
/* Runs until the clock has reached that cycle, or the machine has stopped. */
void psp_run_until(psp_machine *psp, uint64_t end);

#endif
