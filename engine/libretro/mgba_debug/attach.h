/* engine/debug.h for the Game Boy and the Game Boy Advance.
 *
 * Debian's mGBA core has libmgba inside it, and exports that library's functions. So the very core that recorded a
 * frame is stepped through it, from its own state, and the replay checks the frame as it does any other. Nothing in the
 * core is touched until a frame is observed. */
#ifndef RTR_ENGINE_LIBRETRO_MGBA_DEBUG_ATTACH_H
#define RTR_ENGINE_LIBRETRO_MGBA_DEBUG_ATTACH_H

#include "engine/libretro/host.h"

/* Hooks. The first gives the machine a debugger, if the core is of the release whose headers we were built with. */
bool rtr_mgba_offer_debugger(rtr_host *host, rtr_error *error);
bool rtr_mgba_prepare_frame(rtr_host *host, rtr_error *error);

#endif
