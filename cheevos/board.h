/* One leaderboard's attempts, carried through the graph's windows. */
#ifndef RTR_CHEEVOS_BOARD_H
#define RTR_CHEEVOS_BOARD_H

#include "cheevos/stepper.h"

typedef enum rtr_board_state {
    RTR_BOARD_WAITING, /* for its start to be false */
    RTR_BOARD_READY,
    RTR_BOARD_RUNNING,
} rtr_board_state;

typedef struct rtr_board {
    const rtr_leaderboard *leaderboard;
    rtr_stepper *parts; /* RTR_BOARD_PART_COUNT of them */
    rtr_board_state state;
} rtr_board;

/* Adds its events over the graph's window, which begins at `window`. False when memory runs out. */
bool rtr_board_run(rtr_board *board, uint64_t window, rtr_results *results);
/* Cancels an attempt in progress. */
bool rtr_board_interrupt(rtr_board *board, uint64_t frame, rtr_results *results);

#endif
