/* Telling from a savestate's own bytes which core made it, and of which game. */
#ifndef RTR_REPLAY_STARTS_STATE_MAKERS_H
#define RTR_REPLAY_STARTS_STATE_MAKERS_H

#include "engine/machine.h"

typedef struct rtr_state_maker {
    char name[48];        /* empty when it is not known */
    const char *nes_core; /* the name that opens it, if it runs the NES */
    bool is_ours;
    bool names_game;
    bool ignores_tail; /* it takes a state with more bytes after it */
    bool varies;       /* its states of one game differ in size */
    size_t least_size; /* of this state, if they do */
} rtr_state_maker;

rtr_state_maker rtr_state_maker_of(const rtr_buffer *state);
/* By the hash of the ROM that some cores put in their states. */
rtr_state_game rtr_state_compare_games(const rtr_buffer *state, const rtr_buffer *other);

#endif
