/* libiso9660 reads only plain files, by name. So that it can list a CSO, it is given a sparse file in memory, into
 * which the volume descriptors and each folder's sectors are copied just before it needs them. */
#include "engine/psp/devices/disc/catalog.h"

#include "trace/base/file.h"

#include <cdio/iso9660.h>
#include <cdio/logging.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

enum { DESCRIPTOR_SECTORS = 2, MOST_ENTRIES = 1 << 18, LARGEST_FOLDER = 4 << 20, LONGEST_PATH = 511 };

typedef struct mirror {
    psp_image *image;
    int file;
    char path[32];
} mirror;

/* The default handler prints, and ends the process on errors. */
static void drop_message(cdio_log_level_t level, const char *message)
{
    (void)level;
    (void)message;
}

static bool copy_sectors(const mirror *copy, uint32_t first, uint32_t size, rtr_error *error)
{
    uint8_t sector[PSP_SECTOR_SIZE];
    for (uint64_t done = 0; done < size; done += sizeof sector) {
        uint64_t offset = (uint64_t)first * PSP_SECTOR_SIZE + done;
        if (!psp_image_read(copy->image, offset, sector, sizeof sector, error))
            return false;
        if (pwrite(copy->file, sector, sizeof sector, (off_t)offset) != sizeof sector)
            return rtr_fail_errno(error, "%s: copying its folders", psp_image_name(copy->image));
    }
    return true;
}

/* Takes the path, which may be NULL. */
static bool add_entry(psp_catalog *catalog, char *path, const iso9660_stat_t *status, rtr_error *error)
{
    const char *name = path && *path ? strrchr(path, '/') + 1 : path;
    if (path && RTR_ARRAY_PUSH(*catalog, (psp_disc_entry){path, name, (uint32_t)status->lsn, status->size,
                                                          status->type == _STAT_DIR, 0, 0}))
        return true;
    free(path);
    return rtr_fail_memory(error);
}

static bool add_root(const mirror *copy, psp_catalog *catalog, rtr_error *error)
{
    uint32_t descriptors = DESCRIPTOR_SECTORS * PSP_SECTOR_SIZE;
    bool long_enough = psp_image_size(copy->image) >= ISO_PVD_SECTOR * PSP_SECTOR_SIZE + descriptors;
    if (long_enough && !copy_sectors(copy, ISO_PVD_SECTOR, descriptors, error))
        return false;
    iso9660_t *volume = long_enough ? iso9660_open(copy->path) : NULL;
    iso9660_stat_t *root = volume ? iso9660_ifs_stat(volume, "/") : NULL;
    bool ok = root && root->type == _STAT_DIR
                  ? add_entry(catalog, strdup(""), root, error)
                  : rtr_fail(error, RTR_ERROR_FOREIGN, "%s: not a disc image: sector 16 has no ISO 9660 descriptor",
                             psp_image_name(copy->image));
    iso9660_stat_free(root);
    iso9660_close(volume);
    return ok;
}

static bool add_children(const mirror *copy, psp_catalog *catalog, size_t index, rtr_error *error)
{
    psp_disc_entry folder = catalog->items[index];
    if (folder.size > LARGEST_FOLDER || strlen(folder.path) > LONGEST_PATH || catalog->count > MOST_ENTRIES)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the folders loop or are too large, at sector %u",
                        psp_image_name(copy->image), folder.sector);
    if (!copy_sectors(copy, folder.sector, folder.size, error))
        return false;
    /* Opened afresh, since the library reads ahead. */
    iso9660_t *volume = iso9660_open(copy->path);
    CdioISO9660FileList_t *children = volume ? iso9660_ifs_readdir(volume, *folder.path ? folder.path : "/") : NULL;
    bool ok = children || rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the folder at sector %u cannot be read",
                                   psp_image_name(copy->image), folder.sector);
    size_t first = catalog->count;
    for (CdioListNode_t *node = ok ? _cdio_list_begin(children) : NULL; ok && node; node = _cdio_list_node_next(node)) {
        const iso9660_stat_t *child = _cdio_list_node_data(node);
        const char *name = child->filename;
        int length = (int)strcspn(name, ";"); /* a version may follow, and a dot where there is no extension */
        if (name[length] && length > 1 && name[length - 1] == '.')
            length--;
        if (length && strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !strchr(name, '/'))
            ok = add_entry(catalog, rtr_format("%s/%.*s", folder.path, length, name), child, error);
    }
    catalog->items[index].first_child = first;
    catalog->items[index].child_count = catalog->count - first;
    if (children)
        iso9660_filelist_free(children);
    iso9660_close(volume);
    return ok;
}

bool psp_catalog_read(psp_image *image, psp_catalog *catalog, rtr_error *error)
{
    mirror copy = {.image = image, .file = memfd_create("disc", MFD_CLOEXEC)};
    if (copy.file < 0)
        return rtr_fail_errno(error, "%s: copying its folders", psp_image_name(image));
    snprintf(copy.path, sizeof copy.path, "/proc/self/fd/%d", copy.file);
    cdio_log_set_handler(drop_message);
    bool ok = add_root(&copy, catalog, error);
    for (size_t i = 0; ok && i < catalog->count; i++)
        ok = !catalog->items[i].is_folder || add_children(&copy, catalog, i, error);
    close(copy.file);
    return ok;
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
