/* Finding a field in a Mednafen savestate: a header, then named sections of named fields. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_STATE_H
#define RTR_ENGINE_LIBRETRO_PSX_STATE_H

#include "trace/base/error.h"

/* Fails unless the field is there and has this size. */
bool rtr_psx_state_find(const uint8_t *state, size_t state_size, const char *section, const char *field, size_t size,
                        size_t *offset, rtr_error *error);

#endif
