/* What the PS1 core needs in order to load, checked first: on most mistakes it aborts the process, and on the rest it
 * gives no reason. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_CONTENT_H
#define RTR_ENGINE_LIBRETRO_PSX_CONTENT_H

#include "engine/libretro/psx_disc.h"

#define RTR_PSX_OPENBIOS_NAME "openbios.bin"
#define RTR_PSX_USUAL_STACK 0x801fff00U

/* Offsets in the header of a PS-X EXE. */
enum {
    RTR_PSX_EXE_PC = 0x10,
    RTR_PSX_EXE_GP = 0x14,
    RTR_PSX_EXE_ADDRESS = 0x18,
    RTR_PSX_EXE_TEXT_SIZE = 0x1c,
    RTR_PSX_EXE_STACK = 0x30,
    RTR_PSX_EXE_STACK_OFFSET = 0x34,
    RTR_PSX_EXE_HEADER_SIZE = 2048,
};

typedef struct rtr_psx_content {
    bool is_exe;
    rtr_psx_region region;      /* unknown for the rarer layouts of a disc */
    char unreadable_image[256]; /* the name of a disc that the drive will not read, or empty */
} rtr_psx_content;

bool rtr_psx_is_exe(const char *path);
/* A PS-X EXE, or a disc as .cue, .ccd, .toc or .m3u. */
bool rtr_psx_check_content(const char *path, rtr_psx_content *content, rtr_error *error);
/* The folder may be NULL. Gives the path of the region's BIOS, which the caller frees; for an unknown region, that of
 * the first one there. Without one, OpenBIOS does for all regions. */
bool rtr_psx_check_bios(const char *folder, rtr_psx_region region, char **path, rtr_error *error);
const char *rtr_psx_bios_name(rtr_psx_region region);

#endif
