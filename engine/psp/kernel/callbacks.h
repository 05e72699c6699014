/* Callbacks: functions that run on the thread that made them, when it next makes a call whose name ends in CB. */
#ifndef RTR_ENGINE_PSP_KERNEL_CALLBACKS_H
#define RTR_ENGINE_PSP_KERNEL_CALLBACKS_H

#include "engine/psp/kernel/threads.h"

typedef struct psp_callback {
    psp_object object;
    uint32_t thread;
    uint32_t function;
    uint32_t common;
    uint32_t count; /* of notifications since it last ran */
    uint32_t argument;
} psp_callback;

extern const psp_object_type psp_callback_object;

/* Gives 0, or the error for an unknown callback. */
uint32_t psp_callback_notify(psp_machine *psp, uint32_t uid, uint32_t argument);

/* For the rest of the kernel. */
bool psp_callbacks_pending(psp_machine *psp, const psp_thread *thread);
/* Starts the first pending callback of the thread in the CPU, if any. */
void psp_callbacks_run(psp_machine *psp, psp_thread *thread);
void psp_callbacks_drop(psp_machine *psp, uint32_t thread);

#endif
