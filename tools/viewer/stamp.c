#include "tools/viewer/stamp.h"

#include "trace/base/file.h"
#include "trace/base/hash.h"

#include <stdlib.h>

uint64_t view_mix(uint64_t stamp, uint64_t value)
{
    uint64_t pair[] = {stamp, value};
    return rtr_hash(pair, sizeof pair);
}

uint64_t view_mix_file(uint64_t stamp, const char *path, const char *suffix)
{
    char *whole = rtr_format("%s%s", path, suffix);
    rtr_file_status status = whole ? rtr_file_status_of(whole) : (rtr_file_status){0};
    if (status.kind != RTR_FILE_MISSING) {
        uint64_t facts[] = {stamp, status.number, status.size, (uint64_t)status.changed};
        stamp = rtr_hash(facts, sizeof facts);
    }
    free(whole);
    return stamp;
}
