/* Mended copies of what a user gives, for the core to load in its place. They go into a folder of ours, and the user's
 * own files are only read. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_COPIES_H
#define RTR_ENGINE_LIBRETRO_PSX_COPIES_H

#include "trace/base/buffer.h"

/* Each of the first two gives the copy's path, which the caller frees, or NULL. */
char *rtr_psx_copy_exe(const rtr_buffer *exe, const char *folder, rtr_error *error);
/* Of a cue sheet and its tracks, with the words that the core's drive looks for where the licence text belongs. */
char *rtr_psx_copy_disc(const char *sheet, const char *folder, rtr_error *error);
/* Under the name of each region's BIOS. */
bool rtr_psx_copy_bios(const rtr_buffer *rom, const char *folder, rtr_error *error);

#endif
