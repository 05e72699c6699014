/* A MIPS or ARM instruction as assembly language. */
#ifndef RTR_REPLAY_DEBUG_ASSEMBLY_ASSEMBLY_H
#define RTR_REPLAY_DEBUG_ASSEMBLY_ASSEMBLY_H

#include "engine/debug.h"

enum { RTR_ASSEMBLY_TEXT = 96 };

/* `code` has the four bytes at the step's pc; Thumb needs the second two only for BL. What cannot be named is given as
 * data, such as ".word 0xd0000000", which is everything where Capstone is missing. */
void rtr_assembly_text(rtr_cpu_kind cpu, const rtr_cpu_step *step, const uint8_t code[4], char text[RTR_ASSEMBLY_TEXT]);

/* For assembly.c. */
bool rtr_capstone_text(rtr_cpu_kind cpu, const rtr_cpu_step *step, const uint8_t code[4], char text[RTR_ASSEMBLY_TEXT]);

#endif
