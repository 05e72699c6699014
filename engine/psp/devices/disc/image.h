/* The bytes of a disc, from an ISO file or from a CSO, whose blocks are deflated one by one. */
#ifndef RTR_ENGINE_PSP_DEVICES_DISC_IMAGE_H
#define RTR_ENGINE_PSP_DEVICES_DISC_IMAGE_H

#include "engine/iso9660.h"
#include "trace/base/buffer.h"

typedef struct psp_image psp_image;

bool psp_image_is_compressed(const uint8_t *head, size_t size);
bool psp_image_open(const char *path, psp_image **image, rtr_error *error);
void psp_image_close(psp_image *image);
const char *psp_image_name(const psp_image *image);
uint64_t psp_image_size(const psp_image *image);
bool psp_image_read(psp_image *image, uint64_t offset, void *bytes, size_t size, rtr_error *error);

#endif
