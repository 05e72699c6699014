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
/* The core's own copy of this BIOS, or NULL. */
uint8_t *rtr_psx_memory_find_rom(const rtr_core *core, const uint8_t *rom);

/* What is found in a core is the core's to write, and so ours. */
static inline uint8_t *rtr_psx_writable(const uint8_t *found)
{
    return (uint8_t *)(uintptr_t)found; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
