/* The second pass of a run, for logic that has read memory that the trace never recorded.
 *
 * The first pass reads such bytes as 0 and notes who read them. This one runs those achievements, leaderboards and
 * presence again over the same windows, with estimates in place of numbers, and replaces their results. What comes out
 * as known is so whatever the bytes held, on any frame. A run that reads recorded memory alone never gets here. */
#ifndef RTR_CHEEVOS_UNKNOWN_ESTIMATOR_H
#define RTR_CHEEVOS_UNKNOWN_ESTIMATOR_H

#include "cheevos/results.h"
#include "cheevos/stepper.h"

typedef struct rtr_estimator rtr_estimator;

/* What the first pass ran. */
typedef struct rtr_lineup {
    rtr_graph graph;
    /* The achievements', then the leaderboards', then those of presence. */
    rtr_stepper *steppers;
    size_t stepper_count;
    size_t achievement_count;
    const rtr_leaderboard *boards;
    size_t board_count;
    const rtr_presence *presence; /* may be NULL */
} rtr_lineup;

typedef struct rtr_window {
    uint64_t frame;
    uint32_t length;
    bool starts_afresh;
    size_t saved_at; /* where the first pass keeps what was carried into it */
} rtr_window;

/* The lineup is borrowed. */
bool rtr_estimator_open(const rtr_lineup *lineup, rtr_estimator **estimator, rtr_error *error);
void rtr_estimator_close(rtr_estimator *estimator);

/* Takes over whatever has missed a byte in the first pass, and drops its results. */
void rtr_estimator_begin(rtr_estimator *estimator, rtr_results *results);
/* Adds the number of frames that it had to work out to `steps`. */
bool rtr_estimator_run(rtr_estimator *estimator, rtr_trace *trace, const rtr_window *window, rtr_results *results,
                       uint64_t *steps, rtr_error *error);

/* These two correct what the first pass gave, as rtr_evaluator_hits and rtr_evaluator_inspect describe. */
void rtr_estimator_hits(const rtr_estimator *estimator, size_t achievement, int64_t *hits);
bool rtr_estimator_inspect(rtr_estimator *estimator, rtr_trace *trace, const rtr_window *windows, uint64_t frame,
                           rtr_condition_status *statuses, rtr_error *error);

#endif
