#include "engine/libretro/psx_disc.h"

#include "trace/base/reader.h"

#include <cdio/iso9660.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EDC_POLYNOMIAL 0xd8018001U

enum { LICENCE_SECTOR = 4, LICENCE_SIZE = 0x48, MODE_BYTE = 15, MAX_ROOT_SIZE = 10 << 20 };

typedef struct disc_image {
    const char *path;
    FILE *file;
} disc_image;

uint32_t rtr_psx_disc_edc(const uint8_t *bytes, size_t size)
{
    uint32_t code = 0;
    for (size_t i = 0; i < size; i++) {
        code ^= bytes[i];
        for (unsigned bit = 0; bit < 8; bit++)
            code = code >> 1 ^ (code & 1 ? EDC_POLYNOMIAL : 0);
    }
    return code;
}

static bool read_sector(const disc_image *disc, uint32_t number, void *data, rtr_error *error)
{
    uint8_t raw[CDIO_CD_FRAMESIZE_RAW];
    if (fseeko(disc->file, (off_t)number * CDIO_CD_FRAMESIZE_RAW, SEEK_SET) != 0 ||
        fread(raw, sizeof raw, 1, disc->file) != 1)
        return ferror(disc->file)
                   ? rtr_fail_errno(error, "%s", disc->path)
                   : rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the disc image is cut short: it ends before sector %u",
                              disc->path, number);
    if (raw[MODE_BYTE] != 1 && raw[MODE_BYTE] != 2)
        return rtr_fail(error, RTR_ERROR_DAMAGED,
                        "%s: sector %u of the disc is not a data sector; the image must hold raw 2,352-byte sectors",
                        disc->path, number);
    /* Mode 2 has a subheader, and leaves the sector's address out of its code. */
    size_t header = CDIO_CD_SYNC_SIZE + CDIO_CD_HEADER_SIZE;
    size_t checked_from = raw[MODE_BYTE] == 2 ? header : 0;
    size_t start = raw[MODE_BYTE] == 2 ? header + CDIO_CD_SUBHEADER_SIZE : header;
    size_t end = start + ISO_BLOCKSIZE;
    if (rtr_psx_disc_edc(raw + checked_from, end - checked_from) != rtr_load_le(raw + end, CDIO_CD_EDC_SIZE))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: sector %u of the disc is damaged: its checksum (EDC) is wrong",
                        disc->path, number);
    memcpy(data, raw + start, ISO_BLOCKSIZE);
    return true;
}

static bool check_root(const disc_image *disc, bool *has_files, rtr_error *error)
{
    iso9660_pvd_t volume;
    uint32_t sector = ISO_PVD_SECTOR;
    do {
        if (!read_sector(disc, sector, &volume, error))
            return false;
        if (memcmp(volume.id, ISO_STANDARD_ID, sizeof volume.id) != 0 || volume.type == ISO_VD_END)
            return rtr_fail(error, RTR_ERROR_FOREIGN, "%s: not a PS1 disc: sector %u has no ISO 9660 volume descriptor",
                            disc->path, sector);
        sector++;
    } while (volume.type != ISO_VD_PRIMARY);

    /* These fields hold each number twice, little-endian first. */
    const uint8_t *root = (const uint8_t *)&volume.root_directory_record;
    uint32_t first = (uint32_t)rtr_load_le(root + offsetof(iso9660_dir_t, extent), sizeof(uint32_t));
    uint32_t size = (uint32_t)rtr_load_le(root + offsetof(iso9660_dir_t, size), sizeof(uint32_t));
    if (size >= MAX_ROOT_SIZE)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the disc is damaged: its root folder claims %u bytes",
                        disc->path, size);
    uint8_t entries[ISO_BLOCKSIZE];
    for (uint32_t done = 0; done < size; done += ISO_BLOCKSIZE)
        if (!read_sector(disc, first + done / ISO_BLOCKSIZE, entries, error))
            return false;
    *has_files = size > 0;
    return true;
}

/* Sony's serials, such as SLUS_012.34, have the region in their third letter. */
static rtr_psx_region region_of_program(const char *boot_line)
{
    char device[sizeof "cdrom"];
    char serial[sizeof "SLUS" + 1];
    if (sscanf(boot_line, "BOOT = %5[a-zA-Z]:\\%5[^_.;]", device, serial) != 2 || strcasecmp(device, "cdrom") != 0 ||
        strlen(serial) != strlen("SLUS") || serial[0] != 'S' || !strchr("CLI", serial[1]))
        return RTR_PSX_UNKNOWN;
    return serial[2] == 'E'           ? RTR_PSX_EUROPE
           : serial[2] == 'U'         ? RTR_PSX_AMERICA
           : strchr("KBP", serial[2]) ? RTR_PSX_JAPAN
                                      : RTR_PSX_UNKNOWN;
}

static bool read_configuration(const disc_image *disc, rtr_psx_region *region, rtr_error *error)
{
    iso9660_t *volume = iso9660_open_fuzzy(disc->path, 1);
    iso9660_stat_t *file = volume ? iso9660_ifs_stat(volume, "SYSTEM.CNF;1") : NULL;
    char text[ISO_BLOCKSIZE + 1] = {0};
    bool ok = !file || read_sector(disc, (uint32_t)file->lsn, text, error);
    const char *boot_line = strstr(text, "BOOT");
    if (boot_line)
        *region = region_of_program(boot_line);
    else if (ok && file)
        ok = rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the disc's SYSTEM.CNF has no BOOT line", disc->path);
    iso9660_stat_free(file);
    iso9660_close(volume);
    return ok;
}

static rtr_psx_region region_of_licence(const disc_image *disc)
{
    unsigned char sector[ISO_BLOCKSIZE];
    char text[LICENCE_SIZE + 1] = {0};
    rtr_error ignored;
    if (read_sector(disc, LICENCE_SECTOR, sector, &ignored))
        for (size_t i = 0, size = 0; i < LICENCE_SIZE; i++)
            if (isgraph(sector[i]))
                text[size++] = (char)tolower(sector[i]);
    if (!strstr(text, "licensedby") || strstr(text, "america"))
        return RTR_PSX_AMERICA;
    if (strstr(text, "europe"))
        return RTR_PSX_EUROPE;
    return strstr(text, "japan") || strstr(text, "entertainmentinc.") ? RTR_PSX_JAPAN : RTR_PSX_AMERICA;
}

bool rtr_psx_disc_inspect(const char *image_path, rtr_psx_region *region, rtr_error *error)
{
    disc_image disc = {image_path, fopen(image_path, "rbe")};
    if (!disc.file)
        return rtr_fail_errno(error, "%s", image_path);
    *region = RTR_PSX_UNKNOWN;
    bool has_files = false;
    bool ok = check_root(&disc, &has_files, error) && (!has_files || read_configuration(&disc, region, error));
    if (ok && *region == RTR_PSX_UNKNOWN)
        *region = region_of_licence(&disc);
    fclose(disc.file);
    return ok;
}
