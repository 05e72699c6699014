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

#include "cheevos/graph.h"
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
    const rtr_graph *graph;
    const rtr_logic *logic;
    rtr_condition_nodes *nodes; /* for each condition */
    rtr_node_list reads;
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
} rtr_stepper;

/* The graph and the logic are borrowed. It needs freeing even after a failure. */
bool rtr_stepper_init(rtr_stepper *stepper, rtr_graph *graph, const rtr_logic *logic, bool is_value, rtr_error *error);
void rtr_stepper_free(rtr_stepper *stepper);

/* As before the first frame. */
void rtr_stepper_restart(rtr_stepper *stepper);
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

#endif
