/* What an instruction may do, told from its word alone. */
#ifndef RTR_ENGINE_PSP_CPU_EFFECTS_H
#define RTR_ENGINE_PSP_CPU_EFFECTS_H

#include "engine/psp/cpu/instruction.h"

typedef struct psp_access {
    uint32_t size;  /* 0 if it is no load or store */
    int32_t offset; /* from the register rs */
    bool stores;
    bool is_partial; /* the left or right part of an aligned unit of that size */
} psp_access;

psp_access psp_access_of(uint32_t word);
/* Whether it never goes straight on after its delay slot. */
bool psp_is_jump(uint32_t word);
/* Whether it has a delay slot. */
bool psp_is_branch(uint32_t word);
/* A bit for each general register that it may change, unless it is a branch. */
uint32_t psp_registers_written(uint32_t word);

#endif
