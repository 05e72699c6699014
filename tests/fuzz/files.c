#include "tests/fuzz/targets.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

rtr_error fuzz_error;

static const char *folder;

void fuzz_use_folder(const char *path)
{
    folder = path;
}

/* Not rtr_file_write, which waits for the disk. */
const char *fuzz_file(const char *name, const void *bytes, size_t size)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", folder, name);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    return path;
}
