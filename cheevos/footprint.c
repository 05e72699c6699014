#include "cheevos/footprint.h"

#include "cheevos/evaluator.h"
#include "trace/query/range_list.h"

#include <stdlib.h>

static void warn_of_dropped(const rtr_trace *trace, const rtr_ranges *reads, rtr_warnings warnings)
{
    for (const rtr_range *read = reads->items; read != RTR_ARRAY_END(*reads); read++) {
        uint32_t unknown;
        if (rtr_trace_knows(trace, read->address, read->size, &unknown))
            continue;
        rtr_warn(warnings, "the set reads 0x%04x, which %s does not have; a replay can make it whole first", unknown,
                 rtr_trace_name(trace));
        return;
    }
}

bool rtr_set_add_footprint(const rtr_set *set, rtr_trace *trace, const rtr_slice *frames, rtr_warnings warnings,
                           rtr_ranges *footprint, rtr_error *error)
{
    rtr_ranges reads = {0};
    rtr_evaluator_desc desc = {
        .achievements = true, .leaderboards = true, .presence = true, .assume_zero = true, .reads = &reads};
    rtr_evaluator *evaluator;
    if (!rtr_evaluator_open(set, &desc, &evaluator, error))
        return false;
    bool ok = rtr_evaluator_run(evaluator, trace, frames, error) &&
              rtr_trace_add_recorded(trace, RTR_SPACE_ACHIEVEMENTS, &reads, footprint, error);
    if (ok && rtr_trace_leaves_memory_out(trace))
        warn_of_dropped(trace, &reads, warnings);
    rtr_evaluator_close(evaluator);
    free(reads.items);
    return ok;
}
