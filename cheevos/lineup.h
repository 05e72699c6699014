/* All that one evaluator runs: its achievements, leaderboards and presence, as steppers over one graph. */
#ifndef RTR_CHEEVOS_LINEUP_H
#define RTR_CHEEVOS_LINEUP_H

#include "cheevos/board.h"
#include "cheevos/evaluator.h"

typedef struct rtr_lineup {
    rtr_graph graph;
    /* The achievements', then the leaderboards', then those of presence. */
    rtr_stepper *steppers;
    const rtr_asset **owners; /* of each; NULL for presence */
    size_t stepper_count;
    const rtr_achievement *achievements;
    size_t achievement_count;
    rtr_board *boards;
    size_t board_count;
    const rtr_presence *presence; /* may be NULL */
} rtr_lineup;

/* What a window takes over from the frames before it. */
typedef enum rtr_opening {
    RTR_OPENING_CONTINUES,
    RTR_OPENING_AFRESH,   /* the first frame, or an unknown state was loaded */
    RTR_OPENING_RESTORED, /* a state of this run was loaded */
} rtr_opening;

/* Frames that are run in one go. Loads, resets and saves fall between windows. */
typedef struct rtr_window {
    uint64_t frame;
    uint32_t length;
    rtr_opening opening;
    uint32_t restored; /* which of the run's saves, counted from 0 */
    bool resets;       /* the console is reset, after any load */
    bool saves;        /* a state that is loaded later is saved after its last frame */
    size_t checkpoint; /* where the first pass keeps what was carried into it */
} rtr_window;

/* The set is borrowed. It needs freeing even after a failure. */
bool rtr_lineup_init(rtr_lineup *lineup, const rtr_set *set, const rtr_evaluator_desc *desc, rtr_error *error);
void rtr_lineup_free(rtr_lineup *lineup);

/* Past the last leaderboard, it is the first stepper of presence. */
static inline size_t rtr_lineup_board_stepper(const rtr_lineup *lineup, size_t board)
{
    return lineup->achievement_count + board * RTR_BOARD_PART_COUNT;
}

/* Disables the entries that read past the console's memory, and lists them in the results, which are empty. */
bool rtr_lineup_start_trace(rtr_lineup *lineup, rtr_trace *trace, rtr_results *results, rtr_error *error);

/* An achievement that has triggered stays so through these three. */
void rtr_lineup_start_afresh(rtr_lineup *lineup);
void rtr_lineup_reset_console(rtr_lineup *lineup);
void rtr_lineup_load(rtr_lineup *lineup, const rtr_buffer *saved, size_t position);
/* Appends all that is carried from frame to frame. */
void rtr_lineup_save(const rtr_lineup *lineup, rtr_buffer *saved);
/* As loading, but it also takes back a trigger. */
void rtr_lineup_rewind(rtr_lineup *lineup, const rtr_buffer *saved, size_t position);

/* Goes to the start of the graph's window. */
void rtr_lineup_enter(rtr_lineup *lineup);
/* Runs these times of it, and adds to the results, which may be NULL. False when memory runs out. */
bool rtr_lineup_run(rtr_lineup *lineup, uint32_t time, uint32_t end, rtr_results *results);

#endif
