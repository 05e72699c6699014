/* The rest of a run, for our own tools. The basics are in <retrace/cheevos.h>. */
#ifndef RTR_CHEEVOS_RUN_H
#define RTR_CHEEVOS_RUN_H

#include "cheevos/evaluator.h"

/* The states and measured values as series, and the achievement. */
const rtr_timeline *rtr_run_timeline(const rtr_run *run);
/* NULL unless it is disabled. */
const rtr_disabled *rtr_run_disabled(const rtr_run *run);
const rtr_trace *rtr_run_trace(const rtr_run *run);
/* A status for each condition, which lasts until another frame is inspected. */
bool rtr_run_inspect(rtr_run *run, uint64_t frame, const rtr_condition_status **statuses, rtr_error *error);

/* False when no state has the name. */
bool rtr_state_named(const char *name, rtr_state *state);

#endif
