/* A PS1 disc's data track, in raw 2,352-byte sectors. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_DISC_H
#define RTR_ENGINE_LIBRETRO_PSX_DISC_H

#include "trace/base/error.h"

typedef enum rtr_psx_region { RTR_PSX_UNKNOWN, RTR_PSX_JAPAN, RTR_PSX_AMERICA, RTR_PSX_EUROPE } rtr_psx_region;

/* Checks each sector that the core reads while it loads, and finds the region as it does: from the name of the
 * program that SYSTEM.CNF boots, else from the licence text, else America. */
bool rtr_psx_disc_inspect(const char *image_path, rtr_psx_region *region, rtr_error *error);
/* The CD's error detection code. */
uint32_t rtr_psx_disc_edc(const uint8_t *bytes, size_t size);

#endif
