/* The kernel's functions that print, carried out by the host from the guest's registers and memory. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_PRINTF_H
#define RTR_ENGINE_LIBRETRO_PSX_PRINTF_H

#include "engine/libretro/psx_kernel.h"

enum { PSX_MOST_TEXT_IN_A_FRAME = 16 << 20 };

typedef struct rtr_psx_caller {
    const uint32_t *registers;
    const uint8_t *ram;
    const uint8_t *scratchpad;
} rtr_psx_caller;

/* It gives up once the text is longer than PSX_MOST_TEXT_IN_A_FRAME. */
void rtr_psx_print(const rtr_psx_caller *caller, rtr_psx_call call, rtr_buffer *text);

#endif
