/* Every file and folder of a disc, read once. */
#ifndef RTR_ENGINE_PSP_DEVICES_DISC_CATALOG_H
#define RTR_ENGINE_PSP_DEVICES_DISC_CATALOG_H

#include "engine/psp/devices/disc/image.h"

typedef struct psp_disc_entry {
    char *path;       /* "" for the root, and otherwise "/FOLDER/FILE" */
    const char *name; /* the end of the path */
    uint32_t sector, size;
    bool is_folder;
    size_t first_child, child_count;
} psp_disc_entry;

/* The root is first. The zero value is empty. */
typedef RTR_ARRAY(psp_disc_entry) psp_catalog;

/* Free the catalog even after a failure. */
bool psp_catalog_read(psp_image *image, psp_catalog *catalog, rtr_error *error);
void psp_catalog_free(psp_catalog *catalog);
/* In any case. NULL when it is not there. */
const psp_disc_entry *psp_catalog_find(const psp_catalog *catalog, const char *path);

#endif
