/* Host code that runs at a given cycle, between two instructions. Timers due at one cycle run in the order set. */
#ifndef RTR_ENGINE_PSP_KERNEL_TIMERS_H
#define RTR_ENGINE_PSP_KERNEL_TIMERS_H

#include "engine/psp/psp.h"

/* Replaces any timer with the same handler and argument. */
void psp_timer_set(psp_machine *psp, const psp_handler *handler, uint32_t argument, uint64_t cycle);
void psp_timer_cancel(psp_machine *psp, const psp_handler *handler, uint32_t argument);

/* When a delay, timeout or alarm of this length ends: the kernel never sets its hardware timer for very soon. */
uint64_t psp_timer_deadline(const psp_machine *psp, uint64_t microseconds);

/* UINT64_MAX when no timer is set. */
uint64_t psp_timers_next(psp_machine *psp);
void psp_timers_run_next(psp_machine *psp);

#endif
