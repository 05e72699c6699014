/* The second pass of a run, for logic that has read memory that the trace never recorded.
 *
 * The first pass reads such bytes as 0 and notes who read them. This one runs those achievements, leaderboards and
 * presence again over the same windows, with estimates in place of numbers, and replaces their results. What comes out
 * as known is so whatever the bytes held, on any frame. A run that reads recorded memory alone never gets here. */
#ifndef RTR_CHEEVOS_UNKNOWN_ESTIMATOR_H
#define RTR_CHEEVOS_UNKNOWN_ESTIMATOR_H

#include "cheevos/lineup.h"

typedef struct rtr_estimator rtr_estimator;

/* The lineup is borrowed. */
bool rtr_estimator_open(const rtr_lineup *lineup, rtr_estimator **estimator, rtr_error *error);
void rtr_estimator_close(rtr_estimator *estimator);

/* Takes over whatever has missed a byte in the first pass, and drops its results. False when nothing has. */
bool rtr_estimator_begin(rtr_estimator *estimator, rtr_results *results);
/* Adds the number of frames that it had to work out to `steps`. */
bool rtr_estimator_run(rtr_estimator *estimator, const rtr_window *window, rtr_results *results, uint64_t *steps,
                       rtr_error *error);
/* The bytes that it keeps for states that are loaded later. */
size_t rtr_estimator_progress_size(const rtr_estimator *estimator);

/* These correct what the first pass gave, as their namesakes in cheevos/evaluator.h describe. */
void rtr_estimator_hits(const rtr_estimator *estimator, size_t achievement, int64_t *hits);
bool rtr_estimator_inspect(rtr_estimator *estimator, const rtr_window *windows, uint64_t frame,
                           rtr_condition_status *statuses, rtr_error *error);
rtr_logic_result rtr_estimator_result(const rtr_estimator *estimator, size_t logic);
int64_t rtr_estimator_board_state(const rtr_estimator *estimator);

#endif
