#include "engine/iso9660.h"

#include "trace/base/reader.h"

#include <string.h>

enum { PRIMARY_DESCRIPTOR = 1, LAST_DESCRIPTOR = 255, ROOT_AT = 156 };
enum { SECTOR_AT = 2, SIZE_AT = 10, FLAGS_AT = 25, NAME_LENGTH_AT = 32, NAME_AT = 33, FOLDER_FLAG = 2 };

rtr_iso_found rtr_iso_root(const uint8_t sector[RTR_ISO_SECTOR_SIZE], rtr_iso_record *root)
{
    if (memcmp(sector + 1, "CD001", strlen("CD001")) != 0 || sector[0] == LAST_DESCRIPTOR)
        return RTR_ISO_BAD;
    if (sector[0] != PRIMARY_DESCRIPTOR)
        return RTR_ISO_NONE;
    *root = (rtr_iso_record){.sector = (uint32_t)rtr_load_le(sector + ROOT_AT + SECTOR_AT, sizeof root->sector),
                             .size = (uint32_t)rtr_load_le(sector + ROOT_AT + SIZE_AT, sizeof root->size),
                             .is_folder = true};
    return RTR_ISO_RECORD;
}

rtr_iso_found rtr_iso_next(const uint8_t sector[RTR_ISO_SECTOR_SIZE], size_t *offset, rtr_iso_record *record)
{
    const uint8_t *bytes = sector + *offset;
    size_t room = RTR_ISO_SECTOR_SIZE - *offset;
    if (!room || !bytes[0])
        return RTR_ISO_NONE;
    if (bytes[0] > room || bytes[0] <= NAME_AT || bytes[NAME_LENGTH_AT] > bytes[0] - NAME_AT)
        return RTR_ISO_BAD;
    *offset += bytes[0];
    *record = (rtr_iso_record){.sector = (uint32_t)rtr_load_le(bytes + SECTOR_AT, sizeof record->sector),
                               .size = (uint32_t)rtr_load_le(bytes + SIZE_AT, sizeof record->size),
                               .is_folder = bytes[FLAGS_AT] & FOLDER_FLAG};
    /* The folder itself and its parent are named by the bytes 0 and 1. */
    if (bytes[NAME_AT] > 1)
        memcpy(record->name, bytes + NAME_AT, bytes[NAME_LENGTH_AT]);
    /* Before a version, a name without an extension ends in a dot. */
    size_t length = strcspn(record->name, ";");
    if (record->name[length] && length > 1 && record->name[length - 1] == '.')
        length--;
    record->name[length] = '\0';
    return RTR_ISO_RECORD;
}
