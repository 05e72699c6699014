/* The numbered screenshots under a folder. */
#ifndef RTR_TRACE_FORMATS_DUCKSTATION_CAPTURES_H
#define RTR_TRACE_FORMATS_DUCKSTATION_CAPTURES_H

#include "trace/base/buffer.h"

typedef struct rtr_capture {
    uint64_t frame;
    char *path;
} rtr_capture;

typedef RTR_ARRAY(rtr_capture) rtr_captures;

/* Fills an empty list, by frame and then by path. Free it even after a failure. */
bool rtr_captures_find(const char *folder, rtr_captures *captures, rtr_error *error);
void rtr_captures_free(rtr_captures *captures);

#endif
