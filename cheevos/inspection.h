/* One leaderboard, or the presence script, run over a trace and then looked at frame by frame. run.h does the same for
 * an achievement. */
#ifndef RTR_CHEEVOS_INSPECTION_H
#define RTR_CHEEVOS_INSPECTION_H

#include "cheevos/evaluator.h"

typedef struct rtr_inspection rtr_inspection;

/* One of its triggers or values. That of a missing progress value, or of a display's plain text, has no conditions. */
typedef struct rtr_section {
    const rtr_logic *logic;
    bool is_value;
    const rtr_condition_status *statuses;
    rtr_logic_result result;
} rtr_section;

/* After one frame. */
typedef struct rtr_moment {
    uint64_t frame;
    /* A leaderboard's are in the order of rtr_board_part. Presence has each display's condition, and then its parts. */
    const rtr_section *sections;
    size_t section_count;
    int64_t board_state; /* an rtr_board_state, or an unknown value */
} rtr_moment;

/* Without a board it runs the presence script. It borrows the set and the trace, and opens even if results are unknown.
 */
bool rtr_inspection_open(const rtr_set *set, const rtr_leaderboard *board, rtr_trace *trace, const rtr_run_desc *desc,
                         rtr_inspection **inspection, rtr_error *error);
void rtr_inspection_close(rtr_inspection *inspection);

const rtr_trace *rtr_inspection_trace(const rtr_inspection *inspection);
/* NULL for presence. */
const rtr_leaderboard *rtr_inspection_board(const rtr_inspection *inspection);
/* The leaderboard's events, or the texts of presence. */
const rtr_results *rtr_inspection_results(const rtr_inspection *inspection);
/* It lasts until another frame is inspected. Rising frames are the cheapest. */
bool rtr_inspection_at(rtr_inspection *inspection, uint64_t frame, const rtr_moment **moment, rtr_error *error);

/* NULL when the logic is another entry's. */
const rtr_section *rtr_moment_find(const rtr_moment *moment, const rtr_logic *logic);
/* The section of a leaderboard that the player sees during an attempt. */
const rtr_section *rtr_moment_shown_value(const rtr_moment *moment);

#endif
