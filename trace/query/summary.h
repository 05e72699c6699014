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

/* How many of an area's bytes were recorded, and how many the trace cannot tell. The rest read as 0. */
typedef struct rtr_area_tally {
    uint64_t recorded;
    uint64_t unknown;
} rtr_area_tally;

rtr_area_tally rtr_trace_tally(const rtr_trace *trace, const rtr_area *area);

json_t *rtr_markers_json(const rtr_trace *trace);
json_t *rtr_summary_json(const rtr_trace *trace);
/* A list of objects with `frame` and `disc`, or NULL for a trace that has no column for them. */
json_t *rtr_summary_disc_changes(rtr_trace *trace, rtr_warnings warnings);

#endif
