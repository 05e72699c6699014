/* What a thread gives back when it ends. */
#ifndef RTR_ENGINE_PSP_KERNEL_THREAD_END_H
#define RTR_ENGINE_PSP_KERNEL_THREAD_END_H

#include "engine/psp/kernel/waits.h"

void psp_mutexes_release(psp_machine *psp, uint32_t thread);
void psp_tls_release(psp_machine *psp, uint32_t thread);

#endif
