/* Making a sound trace from a damaged .rtr file. */
#ifndef RTR_TRACE_FILE_SALVAGE_H
#define RTR_TRACE_FILE_SALVAGE_H

#include "trace/model/chunk.h"

/* A single flipped bit is mended. Otherwise a damaged keyframe or screenshot is left out, a stream ends at its damage,
 * and the trace ends before any other. If no frame would be left, the damaged columns are left out instead. Each step
 * is reported. */
bool rtr_trace_salvage(const char *path, rtr_warnings report, rtr_trace **trace, rtr_error *error);

#endif
