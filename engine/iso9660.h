/* The folder records of ISO 9660 (ECMA-119), for any console's discs. libiso9660 trusts the lengths in a record, and
 * reads out of bounds on a damaged disc. Extensions are passed over, as the consoles do. */
#ifndef RTR_ENGINE_ISO9660_H
#define RTR_ENGINE_ISO9660_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RTR_ISO_SECTOR_SIZE = 2048, RTR_ISO_FIRST_DESCRIPTOR = 16 };

typedef struct rtr_iso_record {
    uint32_t sector;
    uint32_t size;
    bool is_folder;
    char name[UINT8_MAX + 1]; /* without its version; empty for the folder itself and its parent */
} rtr_iso_record;

typedef enum rtr_iso_found {
    RTR_ISO_BAD,
    RTR_ISO_NONE,
    RTR_ISO_RECORD,
} rtr_iso_found;

/* The root folder, from a volume descriptor. RTR_ISO_NONE is a descriptor of another kind, which more follow. */
rtr_iso_found rtr_iso_root(const uint8_t sector[RTR_ISO_SECTOR_SIZE], rtr_iso_record *root);
/* Reads the record at the offset in one of a folder's sectors, and moves the offset past it. */
rtr_iso_found rtr_iso_next(const uint8_t sector[RTR_ISO_SECTOR_SIZE], size_t *offset, rtr_iso_record *record);

#endif
