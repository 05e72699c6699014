/* Which addresses take up a trace's bytes. */
#ifndef RTR_TRACE_QUERY_COSTS_H
#define RTR_TRACE_QUERY_COSTS_H

#include "trace/read/inspect.h"
#include "trace/symbols/symbols.h"

enum { RTR_MAX_COSTS = 8 };

/* Neighbouring addresses that cost much alike. */
typedef struct rtr_cost {
    rtr_range range;
    uint64_t bytes;
    char name[RTR_NAME_TEXT]; /* of the variables there, or else of the column */
} rtr_cost;

typedef struct rtr_costs {
    uint64_t total; /* of every column */
    size_t count;
    rtr_cost ranges[RTR_MAX_COSTS]; /* the costliest first; none is under a hundredth of memory's bytes */
} rtr_costs;

/* Memory is stored in groups of up to 4 KiB. In a small memory, a
 * group's bytes are shared out by how often each address changes in a sample of the frames. */
bool rtr_trace_costs(rtr_trace *trace, rtr_costs *costs, rtr_error *error);

#endif
