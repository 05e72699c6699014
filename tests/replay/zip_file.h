#ifndef RTR_TESTS_REPLAY_ZIP_FILE_H
#define RTR_TESTS_REPLAY_ZIP_FILE_H

#include "trace/base/buffer.h"

typedef struct zip_member {
    const char *name;
    const void *bytes;
    size_t size;
} zip_member;

bool write_zip(const char *path, const zip_member *members, size_t count, bool deflated);

#endif
