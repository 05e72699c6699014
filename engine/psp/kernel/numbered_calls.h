/* Some of the first homebrew has no imports, and calls firmware 1.50 by number. */
#ifndef RTR_ENGINE_PSP_KERNEL_NUMBERED_CALLS_H
#define RTR_ENGINE_PSP_KERNEL_NUMBERED_CALLS_H

#include <stdint.h>

/* 0 for a number that is not known. */
uint32_t psp_numbered_call_nid(uint32_t number);

#endif
