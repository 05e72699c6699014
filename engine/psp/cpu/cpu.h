/* The Allegrex: a MIPS II core with extensions, a single-precision FPU and the VFPU. It knows memory and nothing else.
 *
 *     psp_context_reset(&cpu.context, entry);
 *     while (psp_cpu_run(&cpu, memory, 1000) == PSP_CPU_SYSCALL)
 *         serve(&cpu);
 */
#ifndef RTR_ENGINE_PSP_CPU_CPU_H
#define RTR_ENGINE_PSP_CPU_CPU_H

#include "engine/psp/memory.h"

enum psp_register {
    PSP_AT = 1,
    PSP_V0 = 2,
    PSP_V1 = 3,
    PSP_A0 = 4, /* arguments go on through t0 to t3 */
    PSP_T7 = 15,
    PSP_S0 = 16,
    PSP_T8 = 24,
    PSP_T9 = 25,
    PSP_K0 = 26,
    PSP_GP = 28,
    PSP_SP = 29,
    PSP_FP = 30,
    PSP_RA = 31,
};

/* What the kernel leaves in registers that hold nothing. */
#define PSP_JUNK 0xdeadbeefU

enum psp_vfpu_control {
    PSP_VFPU_SOURCE_PREFIX,
    PSP_VFPU_TARGET_PREFIX,
    PSP_VFPU_DESTINATION_PREFIX,
    PSP_VFPU_CONDITION,
    PSP_VFPU_REVISION = 7,
    PSP_VFPU_RANDOM, /* the first of eight */
    PSP_VFPU_CONTROL_COUNT = 16,
};

/* What belongs to one thread. Floats are kept as their bits. */
typedef struct psp_context {
    uint32_t r[32];
    uint32_t pc;
    uint32_t next_pc; /* pc + 4, except in the delay slot of a taken branch */
    uint32_t hi;
    uint32_t lo;
    uint32_t f[32];
    uint32_t fcr31;
    uint32_t v[128]; /* matrix * 16 + column * 4 + row */
    uint32_t vfpu_control[PSP_VFPU_CONTROL_COUNT];
} psp_context;

typedef enum psp_cpu_stop {
    PSP_CPU_RUNNING,        /* the instructions asked for have run */
    PSP_CPU_INTERRUPTS_SET, /* the last instruction set their flag, so the kernel may deliver what it held back */
    PSP_CPU_SYSCALL,
    PSP_CPU_BAD_FETCH,
    PSP_CPU_BAD_READ,
    PSP_CPU_BAD_WRITE,
    PSP_CPU_BAD_INSTRUCTION,
    PSP_CPU_BREAK,
} psp_cpu_stop;

static inline bool psp_is_fault(psp_cpu_stop stop)
{
    return stop > PSP_CPU_SYSCALL;
}

typedef struct psp_recompiler psp_recompiler;

typedef struct psp_cpu {
    psp_context context;
    uint64_t instructions;
    bool interrupts_enabled;
    uint32_t stop_detail; /* the address of a bad access, or else the instruction */

    /* These change nothing but the speed. */
    psp_recompiler *recompiler; /* may be NULL */
    bool may_be_spinning;
} psp_cpu;

void psp_context_reset(psp_context *context, uint32_t pc);

static inline void psp_context_jump(psp_context *context, uint32_t pc)
{
    context->pc = pc;
    context->next_pc = pc + 4;
}

/* Runs at most `count` instructions. After a system call or a fault, pc is the instruction that caused it. */
psp_cpu_stop psp_cpu_run(psp_cpu *cpu, psp_memory *memory, uint32_t count);

#endif
