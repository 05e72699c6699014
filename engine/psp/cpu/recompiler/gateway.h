/* The way from C into translated code and back, and what translated code keeps in the host's registers.
 *
 * The guest's busiest registers always live in the same host registers, and the rest in the psp_context. So blocks
 * agree without saving anything, and the guest's state is exact between any two instructions. */
#ifndef RTR_ENGINE_PSP_CPU_RECOMPILER_GATEWAY_H
#define RTR_ENGINE_PSP_CPU_RECOMPILER_GATEWAY_H

#include "engine/psp/cpu/cpu.h"
#include "engine/psp/cpu/recompiler/x64.h"

#include <stddef.h>

/* RAX, RCX and XMM0 to XMM4 are free for each instruction to use. */
enum {
    HOST_CONTEXT = RBX,
    HOST_BUDGET = R14, /* how many instructions may still run */
    HOST_MEMORY = R15, /* the psp_memory */
    /* All ones if the last FPU operation was inexact, and if any was. They go into FCR31 on the way to C. */
    HOST_LAST_INEXACT = XMM14,
    HOST_ANY_INEXACT = XMM15,
};

/* Why translated code has left. The context's pc is where to go on. */
enum {
    PSP_LEFT_FOR_NEW_CODE,
    PSP_LEFT_OUT_OF_BUDGET,
    PSP_LEFT_AT_SYSCALL,
    PSP_LEFT_TO_INTERPRET, /* the instruction is rare, faults, or writes to code */
    /* Any other value is the address of a load or store that strayed from plain RAM. */
};

/* Constants with the same value in four lanes. */
enum psp_lanes { PSP_LANES_ZERO, PSP_LANES_SIGN, PSP_LANES_MAGNITUDE, PSP_LANES_EXPONENT, PSP_LANES_COUNT };

typedef struct psp_gateway {
    psp_cpu *cpu;
    const uint8_t *const *entries; /* the code for each word of RAM, or NULL */
    const uint8_t *executable;

    /* Places in the code. */
    uint32_t lanes;
    uint32_t enter;
    uint32_t leave;              /* with the pc in ECX and the reason in EAX */
    uint32_t leave_for_new_code; /* with the pc in ECX */
    uint32_t look_up;            /* goes on at the pc in ECX */
    uint32_t execute;            /* called, with a coprocessor's instruction in EAX */

    /* What the code hands to C. */
    uint64_t host_stack;
    uint32_t budget;
    uint32_t last_inexact;
    uint32_t any_inexact;
} psp_gateway;

/* The context's register points this far into it, so that more of it is within a displacement of one byte. */
enum { PSP_CONTEXT_BIAS = 128 };

#define PSP_IN_CONTEXT(field, index) \
    x64_at(HOST_CONTEXT, (int64_t)offsetof(psp_context, field) + 4 * (int64_t)(index)-PSP_CONTEXT_BIAS)

/* Where a general register lives, and where one of the FPU does. */
x64_operand psp_general(uint32_t number);
x64_operand psp_float(uint32_t number);

/* The first three fields must be set, and the gateway must not move afterwards. */
void psp_gateway_emit(psp_gateway *gateway, x64_code *code, psp_memory *memory);
/* Emits code that sets RAX to the code for the pc in ECX, or leaves if there is none. */
void psp_gateway_emit_find(const psp_gateway *gateway, x64_code *code);

static inline x64_operand psp_gateway_lanes(const psp_gateway *gateway, enum psp_lanes lanes)
{
    return x64_in_code(gateway->lanes + 16 * lanes);
}

/* Runs at most `count` instructions, and gives the reason for leaving. */
uint32_t psp_gateway_enter(psp_gateway *gateway, const uint8_t *entry, uint32_t count);

#endif
