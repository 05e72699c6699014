/* What the PS1 core needs in order to load, checked first: on most mistakes it aborts the process, and on the rest it
 * gives no reason. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_CONTENT_H
#define RTR_ENGINE_LIBRETRO_PSX_CONTENT_H

#include "engine/libretro/psx_disc.h"

typedef struct rtr_psx_content {
    rtr_psx_region region; /* unknown for the rarer layouts of a disc */
} rtr_psx_content;

/* A PS-X EXE, or a disc as .cue, .ccd, .toc or .m3u. */
bool rtr_psx_check_content(const char *path, rtr_psx_content *content, rtr_error *error);
/* The folder may be NULL. Gives the path of the region's BIOS, which the caller frees; for an unknown region, that of
 * the first one there. */
bool rtr_psx_check_bios(const char *folder, rtr_psx_region region, char **path, rtr_error *error);

#endif
