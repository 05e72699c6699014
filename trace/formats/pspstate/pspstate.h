/* A psp-js `.pspstate` as a trace of one frame: its memories, and its registers as signals. The kernel's state is in
 * psp-js's own terms and is left out, so the trace cannot be resumed. */
#ifndef RTR_TRACE_FORMATS_PSPSTATE_PSPSTATE_H
#define RTR_TRACE_FORMATS_PSPSTATE_PSPSTATE_H

#include "trace/write/emit.h"

/* A property that holds this sentence. */
#define RTR_PSPSTATE_KEY_NOTE "note"
#define RTR_PSPSTATE_NOTE \
    "a psp-js state holds memory and registers for get, search and diff; it cannot be resumed, as retrace's own can"

bool rtr_pspstate_read(const char *path, rtr_writer *writer, rtr_error *error);

#endif
