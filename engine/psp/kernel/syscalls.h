/* The ways from guest code into the kernel, each a syscall instruction with a code of its own. */
#ifndef RTR_ENGINE_PSP_KERNEL_SYSCALLS_H
#define RTR_ENGINE_PSP_KERNEL_SYSCALLS_H

#include "engine/psp/psp.h"

enum {
    /* An import's stub is this instruction and then the NID. */
    PSP_IMPORT_INSTRUCTION = 0x2000 << 6 | 0x0c,

    /* In kernel memory: where threads and called functions return to, and the stack of interrupt handlers. */
    PSP_THREAD_RETURN = PSP_RAM_BASE,
    PSP_CALL_RETURN = PSP_RAM_BASE + 8,
    PSP_INTERRUPT_STACK_TOP = PSP_RAM_BASE + (64 << 10),
};

/* The CPU has stopped at a syscall instruction. */
void psp_serve_syscall(psp_machine *psp);

#endif
