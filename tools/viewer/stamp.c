#include "tools/viewer/stamp.h"

#include "trace/base/file.h"
#include "trace/base/hash.h"

#include <stdlib.h>
#include <sys/stat.h>

uint64_t view_mix(uint64_t stamp, uint64_t value)
{
    uint64_t pair[] = {stamp, value};
    return rtr_hash(pair, sizeof pair);
}

uint64_t view_mix_file(uint64_t stamp, const char *path, const char *suffix)
{
    struct stat status;
    char *whole = rtr_format("%s%s", path, suffix);
    if (whole && stat(whole, &status) == 0) {
        uint64_t facts[] = {stamp, status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
        stamp = rtr_hash(facts, sizeof facts);
    }
    free(whole);
    return stamp;
}
