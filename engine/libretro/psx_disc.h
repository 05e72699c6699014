/* A PS1 disc's data track, in raw 2,352-byte sectors. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_DISC_H
#define RTR_ENGINE_LIBRETRO_PSX_DISC_H

#include "trace/base/error.h"

enum { RTR_PSX_RAW_SECTOR_SIZE = 2352, RTR_PSX_LICENCE_SECTOR = 4 };

typedef enum rtr_psx_region { RTR_PSX_UNKNOWN, RTR_PSX_JAPAN, RTR_PSX_AMERICA, RTR_PSX_EUROPE } rtr_psx_region;

/* Checks each sector that the core reads while it loads, and finds the region as it does: from the name of the
 * program that SYSTEM.CNF boots, else from the licence text. With neither it is unknown, and the core's drive will
 * not read the disc. */
bool rtr_psx_disc_inspect(const char *image_path, rtr_psx_region *region, rtr_error *error);
/* Turns the licence sector into one that passes with the core, as an American disc's. */
void rtr_psx_disc_make_readable(uint8_t *raw_sector);
/* The CD's error detection code. */
uint32_t rtr_psx_disc_edc(const uint8_t *bytes, size_t size);

#endif
