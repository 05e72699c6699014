/* The sink that records to the store, on two threads of its own. One saves the journal four times a second; the other
 * packs it into chunks, which can take longer than that. */
#ifndef RTR_TRACE_STORE_RECORDER_H
#define RTR_TRACE_STORE_RECORDER_H

#include "trace/store/store.h"
#include "trace/write/emit.h"
#include "trace/write/sink.h"

bool rtr_recorder_create(rtr_store *store, const char *name, bool replace, rtr_effort effort, rtr_sink **sink,
                         rtr_error *error);

#endif
