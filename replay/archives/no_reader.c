/* In place of reader.c, in a build without libarchive. */
#include "replay/archives/reader.h"

static bool refuse(rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "this retrace was built without libarchive; unpack it yourself");
}

bool rtr_packed_open(const char *path, rtr_packed **packed, rtr_error *error)
{
    (void)path;
    *packed = NULL;
    return refuse(error);
}

void rtr_packed_close(rtr_packed *packed)
{
    (void)packed;
}

rtr_step rtr_packed_next(rtr_packed *packed, rtr_packed_file *file, rtr_error *error)
{
    (void)packed, (void)file;
    refuse(error);
    return RTR_STEP_FAILED;
}

bool rtr_packed_read(rtr_packed *packed, void *bytes, size_t *size, rtr_error *error)
{
    (void)packed, (void)bytes;
    *size = 0;
    return refuse(error);
}
