/* Running the guest's own functions: as interrupt handlers, or on top of the thread that made a system call. */
#ifndef RTR_ENGINE_PSP_KERNEL_GUEST_CALLS_H
#define RTR_ENGINE_PSP_KERNEL_GUEST_CALLS_H

#include "engine/psp/kernel/threads.h"

/* Queues a handler, from anywhere. Handlers run in turn and to their end as soon as interrupts are enabled, before
 * any thread. With a function of 0, only `done` runs, when its turn comes. */
void psp_interrupt(psp_machine *psp, const psp_guest_call *call);
/* Drops the queued handlers that have this `done` and argument. */
void psp_interrupt_cancel(psp_machine *psp, const psp_handler *done, uint32_t done_argument);

/* From a system call, or from the `done` of an earlier guest call: runs the function before the system call returns
 * to the guest. In `done` the caller's registers are back, and psp_set_result changes what it gets. */
void psp_call_guest(psp_machine *psp, const psp_guest_call *call);
void psp_set_result(psp_machine *psp, uint32_t result);

/* For the rest of the kernel. */
void psp_guest_call_begin(psp_machine *psp, const psp_guest_call *call);
void psp_guest_call_end(psp_machine *psp);
bool psp_interrupt_begin(psp_machine *psp);
/* The registers to which a wait returns, whether its thread is in a callback or not. */
psp_context *psp_waiting_context(psp_machine *psp, psp_thread *thread, uint32_t wait);
void psp_guest_calls_drop(psp_machine *psp, uint32_t thread);

#endif
