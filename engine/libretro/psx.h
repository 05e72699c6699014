/* The PlayStation, for the host's list of consoles. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_H
#define RTR_ENGINE_LIBRETRO_PSX_H

#include "engine/libretro/host.h"

extern const rtr_console rtr_psx_console;

#endif
