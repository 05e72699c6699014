#include "cheevos/footprint.h"

#include "cheevos/evaluator.h"
#include "trace/query/range_list.h"

#include <stdlib.h>

bool rtr_set_add_footprint(const rtr_set *set, rtr_trace *trace, const rtr_slice *frames, rtr_ranges *footprint,
                           rtr_error *error)
{
    rtr_ranges reads = {0};
    rtr_evaluator_desc desc = {
        .achievements = true, .leaderboards = true, .presence = true, .assume_zero = true, .reads = &reads};
    rtr_evaluator *evaluator;
    if (!rtr_evaluator_open(set, &desc, &evaluator, error))
        return false;
    bool ok = rtr_evaluator_run(evaluator, trace, frames, error) &&
              rtr_trace_add_recorded(trace, RTR_SPACE_ACHIEVEMENTS, &reads, footprint, error);
    rtr_evaluator_close(evaluator);
    free(reads.items);
    return ok;
}
