/* One leaderboard's attempts, carried through the graph's windows. */
#ifndef RTR_CHEEVOS_BOARD_H
#define RTR_CHEEVOS_BOARD_H

#include "cheevos/stepper.h"

typedef struct rtr_board {
    const rtr_leaderboard *leaderboard;
    rtr_stepper *parts; /* RTR_BOARD_PART_COUNT of them */
    rtr_board_state state;
} rtr_board;

/* Adds its events over these times of the graph's window. The results may be NULL. False when memory runs out. */
bool rtr_board_run(rtr_board *board, uint32_t time, uint32_t end, rtr_results *results);

#endif
