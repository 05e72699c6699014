#include "engine/psp/devices/disc/catalog.h"

#include "engine/iso9660.h"
#include "trace/base/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ENTRIES = 1 << 18, MOST_FOLDER_SECTORS = 1 << 15, LONGEST_PATH = 511 };

/* Takes the path, which may be NULL. */
static bool add_entry(psp_catalog *catalog, char *path, const rtr_iso_record *record, rtr_error *error)
{
    const char *name = path && *path ? strrchr(path, '/') + 1 : path;
    if (path &&
        RTR_ARRAY_PUSH(*catalog, (psp_disc_entry){path, name, record->sector, record->size, record->is_folder, 0, 0}))
        return true;
    free(path);
    return rtr_fail_memory(error);
}

static bool add_root(psp_image *image, psp_catalog *catalog, rtr_error *error)
{
    uint8_t sector[RTR_ISO_SECTOR_SIZE] = {0};
    uint64_t offset = RTR_ISO_FIRST_DESCRIPTOR * sizeof sector;
    if (psp_image_size(image) >= offset + sizeof sector && !psp_image_read(image, offset, sector, sizeof sector, error))
        return false;
    rtr_iso_record root;
    if (rtr_iso_root(sector, &root) != RTR_ISO_RECORD)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "%s: not a disc image: sector 16 has no ISO 9660 descriptor",
                        psp_image_name(image));
    return add_entry(catalog, strdup(""), &root, error);
}

static bool add_sector(psp_image *image, psp_catalog *catalog, const char *folder, uint64_t number, rtr_error *error)
{
    uint8_t sector[RTR_ISO_SECTOR_SIZE];
    if (!psp_image_read(image, number * sizeof sector, sector, sizeof sector, error))
        return false;
    rtr_iso_record child;
    rtr_iso_found found;
    for (size_t offset = 0; (found = rtr_iso_next(sector, &offset, &child)) == RTR_ISO_RECORD;)
        if (*child.name && !strchr(child.name, '/') &&
            !add_entry(catalog, rtr_format("%s/%s", folder, child.name), &child, error))
            return false;
    return found == RTR_ISO_NONE ||
           rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the folder in sector %" PRIu64 " is damaged", psp_image_name(image),
                    number);
}

bool psp_catalog_read(psp_image *image, psp_catalog *catalog, rtr_error *error)
{
    if (!add_root(image, catalog, error))
        return false;
    unsigned sectors_read = 0;
    for (size_t i = 0; i < catalog->count; i++) {
        psp_disc_entry folder = catalog->items[i];
        size_t first_child = catalog->count;
        for (uint64_t done = 0; folder.is_folder && done * RTR_ISO_SECTOR_SIZE < folder.size; done++) {
            if (++sectors_read > MOST_FOLDER_SECTORS || strlen(folder.path) > LONGEST_PATH ||
                catalog->count > MOST_ENTRIES)
                return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the folders loop or are too large, at sector %u",
                                psp_image_name(image), folder.sector);
            if (!add_sector(image, catalog, folder.path, folder.sector + done, error))
                return false;
        }
        catalog->items[i].first_child = first_child;
        catalog->items[i].child_count = catalog->count - first_child;
    }
    return true;
}

void psp_catalog_free(psp_catalog *catalog)
{
    for (size_t i = 0; i < catalog->count; i++)
        free(catalog->items[i].path);
    free(catalog->items);
    *catalog = (psp_catalog){0};
}

static const psp_disc_entry *find_child(const psp_catalog *catalog, const psp_disc_entry *folder, const char *name,
                                        size_t length)
{
    for (size_t i = 0; i < folder->child_count; i++) {
        const psp_disc_entry *child = &catalog->items[folder->first_child + i];
        if (strncasecmp(child->name, name, length) == 0 && !child->name[length])
            return child;
    }
    return NULL;
}

const psp_disc_entry *psp_catalog_find(const psp_catalog *catalog, const char *path)
{
    const psp_disc_entry *entry = catalog->count ? catalog->items : NULL;
    while (entry && *path++ == '/') {
        size_t length = strcspn(path, "/");
        entry = find_child(catalog, entry, path, length);
        path += length;
    }
    return entry;
}
