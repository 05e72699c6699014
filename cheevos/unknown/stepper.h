/* A trigger or value whose comparisons may be unknown. It mirrors cheevos/stepper.c, with an estimate for each truth
 * and hit count, and the set of states that an achievement may be in. A change to the rules there belongs here too;
 * tests/cheevos/test_soundness.c holds the two against each other. */
#ifndef RTR_CHEEVOS_UNKNOWN_STEPPER_H
#define RTR_CHEEVOS_UNKNOWN_STEPPER_H

#include "cheevos/stepper.h"
#include "cheevos/unknown/value.h"
#include "cheevos/unknown/window.h"

/* A sum of AddHits and SubHits counts. */
typedef struct rtr_tally {
    int64_t low;
    int64_t high;
    uint32_t address;
} rtr_tally;

typedef struct rtr_estimate_check {
    const rtr_estimate_point *truth;
    const rtr_estimate_point *amount;
    rtr_estimate hits;
    /* Of the last frame worked out. */
    rtr_estimate hits_before;
    rtr_tally total;
    rtr_verdict verdict;
} rtr_estimate_check;

/* Of those courses of events in which it has not triggered. */
typedef struct rtr_estimate_standing {
    rtr_options states; /* none once it has certainly triggered */
    uint32_t address;   /* on which the choice among them rests */
    rtr_estimate had_hits;
    rtr_amount measured;
} rtr_estimate_standing;

typedef struct rtr_estimate_stepper {
    const rtr_stepper *plan; /* gives the checks and their order */
    const rtr_estimate_window *window;
    rtr_estimate_check *checks;
    bool can_be_primed;
    rtr_estimate_standing standing;
    uint64_t steps;

    /* Of the last frame worked out. */
    rtr_estimate_standing standing_before;
    uint32_t next_change;
    bool may_measure_counts; /* a count may have gone into the measured value */
    bool tally_is_blurred;   /* added hits may or may not have gone on past a reset */
    bool has_result;
    rtr_amount result;
} rtr_estimate_stepper;

/* What an achievement may do on a frame. */
typedef struct rtr_estimate_frame {
    rtr_options reported;
    rtr_options stored;
} rtr_estimate_frame;

/* The plan and the window are borrowed. False when memory runs out. */
bool rtr_estimate_stepper_init(rtr_estimate_stepper *stepper, const rtr_stepper *plan,
                               const rtr_estimate_window *window);
void rtr_estimate_stepper_free(rtr_estimate_stepper *stepper);

/* Each does what its namesake in cheevos/stepper.h does. */
void rtr_estimate_stepper_restart(rtr_estimate_stepper *stepper);
void rtr_estimate_stepper_reset(rtr_estimate_stepper *stepper);
void rtr_estimate_stepper_enter(rtr_estimate_stepper *stepper);
rtr_estimate_frame rtr_estimate_stepper_achievement(rtr_estimate_stepper *stepper, uint32_t time);
rtr_estimate rtr_estimate_stepper_trigger(rtr_estimate_stepper *stepper, uint32_t time);
rtr_amount rtr_estimate_stepper_value(rtr_estimate_stepper *stepper, uint32_t time);
uint32_t rtr_estimate_stepper_coast(rtr_estimate_stepper *stepper, uint32_t time, uint32_t end);
void rtr_estimate_stepper_forget_frame(rtr_estimate_stepper *stepper);
void rtr_estimate_stepper_describe(const rtr_estimate_stepper *stepper, uint32_t time, rtr_condition_status *statuses);

#endif
