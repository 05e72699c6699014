/* What a trace is and holds, in the words and the JSON that `retrace info` and the viewer share. */
#ifndef RTR_TRACE_QUERY_SUMMARY_H
#define RTR_TRACE_QUERY_SUMMARY_H

#include "trace/read/inspect.h"

#include <jansson.h>

/* What a person who is about to share or replay the file needs to know. */
typedef struct rtr_trace_kind {
    const char *name;
    const char *meaning;
} rtr_trace_kind;

rtr_trace_kind rtr_trace_kind_of(const rtr_trace *trace);
const char *rtr_trace_state_name(rtr_trace_state state);
const char *rtr_column_kind_name(rtr_column_kind kind);

json_t *rtr_markers_json(const rtr_trace *trace);
json_t *rtr_summary_json(const rtr_trace *trace);

#endif
