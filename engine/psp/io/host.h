/* The devices that lead to the host's folders, which are only ever read. */
#ifndef RTR_ENGINE_PSP_IO_HOST_H
#define RTR_ENGINE_PSP_IO_HOST_H

#include "engine/psp/io/files.h"

extern const psp_device psp_host_device;
extern const psp_device psp_stick_device;
/* What the user gave of flash0:. The guest reaches it through flash.c. */
extern const psp_device psp_firmware_folder;

/* The content's path on host0:. */
const char *psp_host_program(psp_machine *psp);

#endif
