/* The hit counts of one trigger or value, carried through the graph's windows.
 *
 * It works out a frame in full only where a comparison changes or a count meets its target. On the frames in between
 * the outcome repeats and each count grows by 0 or 1, so they are crossed by arithmetic:
 *
 *     rtr_stepper_enter(stepper);
 *     for (uint32_t time = 0; time < graph->length; time = rtr_stepper_coast(stepper, time, graph->length))
 *         use(time, rtr_stepper_trigger(stepper, time));
 */
#ifndef RTR_CHEEVOS_STEPPER_H
#define RTR_CHEEVOS_STEPPER_H

#include "cheevos/formula.h"
#include "cheevos/results.h"

/* A condition that has a truth, in the order of running. */
typedef struct rtr_check {
    uint8_t flag;
    bool is_float; /* of `amount` */
    uint8_t verdict;
    uint32_t target;
    uint32_t hits;
    uint32_t truth;
    uint32_t amount; /* the left side, for Measured without a target */
    uint32_t condition;
} rtr_check;

/* Feeds a node's changes into a check. */
typedef struct rtr_feed {
    const rtr_point *next;
    uint32_t *value;
} rtr_feed;

/* With the hits, all that is carried from frame to frame. */
typedef struct rtr_standing {
    rtr_state state;
    rtr_number measured;
    bool had_hits;
    bool all_zero; /* no count has grown since they were cleared */
} rtr_standing;

typedef struct rtr_stepper {
    rtr_formula formula;
    const rtr_graph *graph;
    const rtr_logic *logic;
    rtr_node_list reads; /* those of its whole entry, in one of the entry's steppers */
    rtr_check *checks;
    size_t check_count;
    uint32_t *phase_starts; /* in `checks`, for each phase of each group, and then the end */
    bool is_plain;          /* without hit targets or pauses, a frame's value depends on no other frame */
    rtr_standing standing;
    uint64_t steps;     /* frames worked out so far */
    uint8_t *sightings; /* NULL unless they are wanted: see sightings.h */

    rtr_feed *feeds;
    size_t feed_count;
    uint32_t next_change;

    /* Of the last frame worked out. */
    rtr_check **growing;
    size_t growing_count;
    uint32_t repeats; /* how many more frames go the same way while no comparison changes */
    bool measure_grows;
    bool has_result;
    rtr_number result; /* a value, or whether a trigger that is no achievement holds */
} rtr_stepper;

/* The steppers of one entry, which are zero but for what their formulas are given. The graph and the
 * logic are borrowed. They need freeing even after a failure. */
bool rtr_steppers_init(rtr_stepper *const *steppers, size_t count, rtr_graph *graph, rtr_error *error);
void rtr_stepper_free(rtr_stepper *stepper);

static inline bool rtr_stepper_is_disabled(const rtr_stepper *stepper)
{
    return stepper->standing.state == RTR_STATE_DISABLED;
}

static inline bool rtr_stepper_is_over(const rtr_stepper *stepper)
{
    return stepper->standing.state == RTR_STATE_TRIGGERED || rtr_stepper_is_disabled(stepper);
}

/* A plain value is worked out only on the frames that use it, so its conditions have no hit counts. */
static inline bool rtr_stepper_is_lazy(const rtr_stepper *stepper)
{
    return stepper->formula.is_value && stepper->is_plain;
}

/* A Measured condition whose target is 0 is the one thing that a reset of the console leaves. */
static inline bool rtr_stepper_keeps_measure(const rtr_stepper *stepper)
{
    return !stepper->formula.is_value && !stepper->logic->measured_target;
}

/* How many more frames a sum of hits that grows by the slope stays on its side of the target. */
static inline int64_t rtr_frames_before_crossing(int64_t total, int64_t slope, uint32_t target)
{
    int64_t lacking = target - total;
    if (lacking > 0 && slope > 0)
        return (lacking - 1) / slope;
    if (lacking <= 0 && slope < 0)
        return lacking / slope;
    return RTR_NEVER;
}

/* As before the first frame, and as after a reset of the console. */
void rtr_stepper_restart(rtr_stepper *stepper);
void rtr_stepper_reset(rtr_stepper *stepper);
/* Goes to the start of the graph's window. */
void rtr_stepper_enter(rtr_stepper *stepper);

/* Each works out the frame at a time in the window; times rise. An achievement gives its reported state. */
rtr_state rtr_stepper_achievement(rtr_stepper *stepper, uint32_t time);
/* For leaderboards and presence, which neither wait nor stay triggered. */
bool rtr_stepper_trigger(rtr_stepper *stepper, uint32_t time);
rtr_number rtr_stepper_value(rtr_stepper *stepper, uint32_t time);

/* Crosses the frames after `time` that repeat it, up to `end`, and gives the next one to work out. A measured count
 * that is growing does not stop it: see `measure_grows`. */
uint32_t rtr_stepper_coast(rtr_stepper *stepper, uint32_t time, uint32_t end);

/* Call the first before a frame, and the second after it, for a status of each condition. */
void rtr_stepper_forget_frame(rtr_stepper *stepper);
void rtr_stepper_describe(const rtr_stepper *stepper, uint32_t time, rtr_condition_status *statuses);

#endif
