/* Finding the memory of a PS1 core that shows none.
 *
 * Its savestates hold the memory, but one for each frame costs a quarter to a half of the frame. So a state is loaded
 * in which the memory is marked, the mark is looked for in the core's data, and the real state is put back. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_MEMORY_H
#define RTR_ENGINE_LIBRETRO_PSX_MEMORY_H

#include "engine/libretro/core.h"

/* A Mednafen savestate is a header, then named sections of named fields. */
typedef struct rtr_psx_field {
    const char *section;
    const char *name;
} rtr_psx_field;

/* Gives the core's own bytes behind a field of this size, which last while its content is loaded. */
bool rtr_psx_memory_find(const rtr_core *core, rtr_psx_field field, size_t size, const uint8_t **memory,
                         rtr_error *error);

#endif
