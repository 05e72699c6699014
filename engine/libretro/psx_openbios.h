/* OpenBIOS, the free PS1 BIOS, on a core that was made for Sony's.
 *
 * Once a BIOS has set up its kernel it jumps to its shell. In the core's copy of the ROM we turn that jump into a wait.
 * Between two frames the host then starts to watch the kernel, and lets it go on without the shell, which would only
 * spin a cube for some seconds: to boot the disc, or into a PS-X EXE that the host has loaded. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_OPENBIOS_H
#define RTR_ENGINE_LIBRETRO_PSX_OPENBIOS_H

#include "engine/libretro/psx_kernel.h"

bool rtr_openbios_is(const uint8_t *rom);
/* False, with the ROM unchanged, for a build in which the jump or room for the wait cannot be found. */
bool rtr_openbios_patch(uint8_t *rom);
rtr_psx_watch rtr_openbios_watch(uint8_t *ram);
/* After each frame. The EXE is a whole checked file, or empty for a disc. */
void rtr_openbios_serve(const rtr_psx_watch *watch, const rtr_buffer *exe);

#endif
