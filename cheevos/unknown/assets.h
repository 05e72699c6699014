/* An achievement, a leaderboard and a presence script whose logic has read unrecorded memory. Each `run` covers some
 * times of its steppers' window and adds to the results, which may be NULL, as in cheevos/lineup.c, board.c and
 * display.c. False means that memory ran out. */
#ifndef RTR_CHEEVOS_UNKNOWN_ASSETS_H
#define RTR_CHEEVOS_UNKNOWN_ASSETS_H

#include "cheevos/results.h"
#include "cheevos/unknown/stepper.h"

/* The zero value, with a stepper, is that before the first frame. */
typedef struct rtr_estimate_achievement {
    rtr_estimate_stepper *stepper;
    bool may_have_triggered;
    bool trigger_is_unknown;
    bool lost_count;             /* counts stand still after the triggering frame, which is not known */
    uint32_t address;            /* on which that rests */
    rtr_estimate final_measured; /* where it has triggered */
} rtr_estimate_achievement;

bool rtr_estimate_achievement_run(rtr_estimate_achievement *achievement, uint32_t time, uint32_t end,
                                  rtr_timeline *timeline);
/* The count of one of its stepper's checks. */
rtr_estimate rtr_estimate_achievement_hits(const rtr_estimate_achievement *achievement, size_t check);

/* All that a leaderboard carries from frame to frame, apart from its steppers. */
typedef struct rtr_estimate_attempt {
    rtr_options states; /* of rtr_board_state */
    uint32_t address;   /* behind the latest doubt */
    bool lost_count;    /* it is not known on which frames the value has run */
} rtr_estimate_attempt;

typedef struct rtr_estimate_board {
    const rtr_leaderboard *leaderboard;
    rtr_estimate_stepper *parts; /* RTR_BOARD_PART_COUNT of them */
    rtr_estimate_attempt attempt;
    size_t unknown_event; /* the index of its latest, plus 1 */
} rtr_estimate_board;

bool rtr_estimate_board_run(rtr_estimate_board *board, uint32_t time, uint32_t end, rtr_results *results);

bool rtr_estimate_presence_run(const rtr_presence *presence, rtr_estimate_stepper *steppers, uint32_t time,
                               uint32_t end, rtr_results *results);

#endif
