#ifndef RTR_TRACE_FILE_FILE_SINK_H
#define RTR_TRACE_FILE_FILE_SINK_H

#include "trace/write/emit.h"

/* rtr_writer_create, for a caller that would rather spend less time on compression. */
bool rtr_writer_create_file(const char *path, bool replace, rtr_effort effort, rtr_writer **writer, rtr_error *error);

#endif
