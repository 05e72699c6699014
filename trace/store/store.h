/* The rest of the store, for our own tools. The basics are in <retrace/store.h>. */
#ifndef RTR_TRACE_STORE_STORE_H
#define RTR_TRACE_STORE_STORE_H

#include "trace/read/inspect.h"

#include <retrace/store.h>

/* What a NULL path stands for. */
const char *rtr_store_default_path(void);
bool rtr_marker_edit_apply(const rtr_marker_edit *edit, rtr_header *header, rtr_error *error);

#endif
