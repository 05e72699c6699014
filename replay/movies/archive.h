/* Reading the members of a zip that is in memory. Errors have no place yet. */
#ifndef RTR_REPLAY_MOVIES_ARCHIVE_H
#define RTR_REPLAY_MOVIES_ARCHIVE_H

#include "trace/base/buffer.h"
#include "trace/base/reader.h"

#include <unzip.h>

enum { RTR_ARCHIVE_PATH = 1024 };

typedef struct rtr_archive {
    unzFile zip;
    bool begun;
    char path[RTR_ARCHIVE_PATH]; /* of the current member */
    unz_file_info64 info;
} rtr_archive;

/* The bytes are borrowed. Close the archive even when this fails. */
bool rtr_archive_open(rtr_reader file, rtr_archive *archive, rtr_error *error);
void rtr_archive_close(rtr_archive *archive);
/* False after the last member, and then it starts over. */
bool rtr_archive_next(rtr_archive *archive);
/* Goes to the first member with this name, in any case, any folder and with any extension. */
bool rtr_archive_find(rtr_archive *archive, const char *stem);
/* Fills an empty buffer with the current member. */
bool rtr_archive_read(rtr_archive *archive, size_t limit, rtr_buffer *contents, rtr_error *error);

#endif
