#include "engine/libretro/psx_disc.h"

#include "engine/iso9660.h"
#include "engine/libretro/psx_mips.h"
#include "trace/base/file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EDC_POLYNOMIAL 0xd8018001U

enum { MODE_BYTE = 15, HEADER_SIZE = 16, SUBHEADER_SIZE = 8, EDC_SIZE = 4 };
enum { DATA_SUBMODE = 8, LICENCE_SIZE = 0x48, MAX_ROOT_SIZE = 10 << 20 };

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
    uint8_t raw[RTR_PSX_RAW_SECTOR_SIZE];
    size_t size = sizeof raw;
    if (!rtr_stream_read_at(disc->file, (uint64_t)number * RTR_PSX_RAW_SECTOR_SIZE, raw, &size))
        return rtr_fail_errno(error, "%s", disc->path);
    if (size < sizeof raw)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the disc image is cut short: it ends before sector %u",
                        disc->path, number);
    if (raw[MODE_BYTE] != 1 && raw[MODE_BYTE] != 2)
        return rtr_fail(error, RTR_ERROR_DAMAGED,
                        "%s: sector %u of the disc is not a data sector; the image must hold raw 2,352-byte sectors",
                        disc->path, number);
    /* Mode 2 has a subheader, and leaves the sector's address out of its code. */
    size_t checked_from = raw[MODE_BYTE] == 2 ? HEADER_SIZE : 0;
    size_t start = raw[MODE_BYTE] == 2 ? HEADER_SIZE + SUBHEADER_SIZE : HEADER_SIZE;
    size_t end = start + RTR_ISO_SECTOR_SIZE;
    if (rtr_psx_disc_edc(raw + checked_from, end - checked_from) != rtr_load_le(raw + end, EDC_SIZE))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: sector %u of the disc is damaged: its checksum (EDC) is wrong",
                        disc->path, number);
    memcpy(data, raw + start, RTR_ISO_SECTOR_SIZE);
    return true;
}

static bool find_root(const disc_image *disc, rtr_iso_record *root, rtr_error *error)
{
    uint8_t descriptor[RTR_ISO_SECTOR_SIZE];
    rtr_iso_found found = RTR_ISO_NONE;
    for (uint32_t sector = RTR_ISO_FIRST_DESCRIPTOR; found == RTR_ISO_NONE; sector++) {
        if (!read_sector(disc, sector, descriptor, error))
            return false;
        if ((found = rtr_iso_root(descriptor, root)) == RTR_ISO_BAD)
            return rtr_fail(error, RTR_ERROR_FOREIGN, "%s: not a PS1 disc: sector %u has no ISO 9660 volume descriptor",
                            disc->path, sector);
    }
    return root->size < MAX_ROOT_SIZE ||
           rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the disc is damaged: its root folder claims %u bytes", disc->path,
                    root->size);
}

/* Reads all of the root, as the core will. Without a SYSTEM.CNF, the sector is left as it was. */
static bool find_configuration(const disc_image *disc, uint32_t *sector, rtr_error *error)
{
    rtr_iso_record root = {0};
    if (!find_root(disc, &root, error))
        return false;
    for (uint32_t done = 0; done * RTR_ISO_SECTOR_SIZE < root.size; done++) {
        uint8_t records[RTR_ISO_SECTOR_SIZE];
        if (!read_sector(disc, root.sector + done, records, error))
            return false;
        rtr_iso_record file;
        rtr_iso_found found;
        for (size_t offset = 0; (found = rtr_iso_next(records, &offset, &file)) == RTR_ISO_RECORD;)
            if (strcmp(file.name, "SYSTEM.CNF") == 0)
                *sector = file.sector;
        if (found == RTR_ISO_BAD)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the folder in sector %u is damaged", disc->path,
                            root.sector + done);
    }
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
    if (serial[2] == 'E')
        return RTR_PSX_EUROPE;
    if (serial[2] == 'U')
        return RTR_PSX_AMERICA;
    return strchr("KBP", serial[2]) ? RTR_PSX_JAPAN : RTR_PSX_UNKNOWN;
}

static bool read_configuration(const disc_image *disc, uint32_t sector, rtr_psx_region *region, rtr_error *error)
{
    char text[RTR_ISO_SECTOR_SIZE + 1] = {0};
    if (!read_sector(disc, sector, text, error))
        return false;
    const char *boot_line = strstr(text, "BOOT");
    if (!boot_line)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the disc's SYSTEM.CNF has no BOOT line", disc->path);
    *region = region_of_program(boot_line);
    return true;
}

static rtr_psx_region region_of_licence(const disc_image *disc)
{
    unsigned char sector[RTR_ISO_SECTOR_SIZE];
    char text[LICENCE_SIZE + 1] = {0};
    rtr_error ignored;
    if (read_sector(disc, RTR_PSX_LICENCE_SECTOR, sector, &ignored))
        for (size_t i = 0, size = 0; i < LICENCE_SIZE; i++)
            if (isgraph(sector[i]))
                text[size++] = (char)tolower(sector[i]);
    if (!strstr(text, "licensedby"))
        return RTR_PSX_UNKNOWN;
    if (strstr(text, "america"))
        return RTR_PSX_AMERICA;
    if (strstr(text, "europe"))
        return RTR_PSX_EUROPE;
    return strstr(text, "japan") || strstr(text, "entertainmentinc.") ? RTR_PSX_JAPAN : RTR_PSX_AMERICA;
}

/* Mode 2, form 1. The core looks at the correction codes only when the EDC is wrong. */
void rtr_psx_disc_make_readable(uint8_t *raw_sector)
{
    static const char text[] = "Licensed by nobody, for America";
    static const uint8_t subheader[SUBHEADER_SIZE] = {0, 0, DATA_SUBMODE, 0, 0, 0, DATA_SUBMODE, 0};
    uint8_t *checked = raw_sector + HEADER_SIZE;
    const size_t checked_size = SUBHEADER_SIZE + RTR_ISO_SECTOR_SIZE;
    raw_sector[MODE_BYTE] = 2;
    memset(checked, 0, RTR_PSX_RAW_SECTOR_SIZE - HEADER_SIZE);
    memcpy(checked, subheader, sizeof subheader);
    memcpy(checked + SUBHEADER_SIZE, text, sizeof text);
    psx_store_word(checked + checked_size, rtr_psx_disc_edc(checked, checked_size));
}

bool rtr_psx_disc_inspect(const char *image_path, rtr_psx_region *region, rtr_error *error)
{
    disc_image disc = {image_path, rtr_file_open(image_path, "r")};
    if (!disc.file)
        return rtr_fail_errno(error, "%s", image_path);
    *region = RTR_PSX_UNKNOWN;
    uint32_t sector = 0;
    bool ok =
        find_configuration(&disc, &sector, error) && (!sector || read_configuration(&disc, sector, region, error));
    if (ok && *region == RTR_PSX_UNKNOWN)
        *region = region_of_licence(&disc);
    fclose(disc.file);
    return ok;
}
