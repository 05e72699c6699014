/* Going through the files of a zip or 7z archive. Errors name no place. */
#ifndef RTR_REPLAY_ARCHIVES_READER_H
#define RTR_REPLAY_ARCHIVES_READER_H

#include "trace/base/error.h"

#include <retrace/trace.h>
#include <stdio.h>

typedef struct rtr_packed rtr_packed;

typedef struct rtr_packed_file {
    const char *name; /* a stranger's text, which lasts until the next file */
    uint64_t size;    /* as the archive states it */
} rtr_packed_file;

/* Close it even after a failure. */
bool rtr_packed_open(const char *path, rtr_packed **packed, rtr_error *error);
void rtr_packed_close(rtr_packed *packed);
/* Passes over folders and links. */
rtr_step rtr_packed_next(rtr_packed *packed, rtr_packed_file *file, rtr_error *error);
/* Reads on in the file, up to `*size` bytes, and sets that to how many there were: 0 at its end. */
bool rtr_packed_read(rtr_packed *packed, void *bytes, size_t *size, rtr_error *error);

#endif
