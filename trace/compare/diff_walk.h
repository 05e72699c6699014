/* What the parts of diff share: the comparison in progress, and a walk over the spans that cannot be passed over. */
#ifndef RTR_TRACE_COMPARE_DIFF_WALK_H
#define RTR_TRACE_COMPARE_DIFF_WALK_H

#include "trace/compare/diff.h"
#include "trace/read/source.h"

typedef struct rtr_comparison {
    rtr_trace *traces[2];
    const rtr_diff_desc *desc;
    unsigned ignored_flags;
    rtr_diff *diff;
    rtr_error *error;
} rtr_comparison;

/* One group of a column in each trace. In a span, each side's values come from one chunk, or from none and are 0. */
typedef struct rtr_walk {
    rtr_column columns[2];
    uint32_t groups[2];
    bool misaligned; /* equal chunks say nothing, because the groups hold different addresses */

    bool begun;
    uint64_t first;
    uint64_t last;
    const rtr_chunk *chunks[2];
} rtr_walk;

bool rtr_walk_next(const rtr_comparison *comparison, rtr_walk *walk);

/* What to add to one of A's frames for a side's own. It wraps for a negative shift. */
static inline uint64_t rtr_comparison_shift(const rtr_comparison *comparison, int side)
{
    return side ? (uint64_t)comparison->desc->shift : 0;
}

bool rtr_diff_selection_names(const rtr_diff_selection *selection, const char *name);
bool rtr_diff_selection_meets(const rtr_diff_selection *selection, uint32_t address, uint32_t size);
bool rtr_diff_memory(rtr_comparison *comparison);
bool rtr_diff_bus(rtr_comparison *comparison);
bool rtr_diff_logs(rtr_comparison *comparison);

#endif
