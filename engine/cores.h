/* What the rest of the product may know of libretro cores. The host in engine/libretro is otherwise a machine like
 * any other. */
#ifndef RTR_ENGINE_CORES_H
#define RTR_ENGINE_CORES_H

#include "engine/input.h"

#include <stdbool.h>

/* A path has a slash or a library's extension. A name may be the start of the file's name, as "bsnes" is. */
bool rtr_core_is_path(const char *name_or_path);
/* Whether it lists the content's extension as one that it reads. False for a core that cannot be opened. */
bool rtr_core_reads(const char *name_or_path, const char *content);

/* The rtr_button for libretro's button id, or 0. */
static inline uint16_t rtr_libretro_button(unsigned id)
{
    static const uint16_t buttons[] = {
        RTR_BUTTON_CROSS, RTR_BUTTON_SQUARE, RTR_BUTTON_SELECT, RTR_BUTTON_START,    RTR_BUTTON_UP, RTR_BUTTON_DOWN,
        RTR_BUTTON_LEFT,  RTR_BUTTON_RIGHT,  RTR_BUTTON_CIRCLE, RTR_BUTTON_TRIANGLE, RTR_BUTTON_L1, RTR_BUTTON_R1,
        RTR_BUTTON_L2,    RTR_BUTTON_R2,     RTR_BUTTON_L3,     RTR_BUTTON_R3,
    };
    return id < sizeof buttons / sizeof *buttons ? buttons[id] : 0;
}

#endif
