/* The instructions that a PSP or a GBA ran, listed by replaying. A visitor is handed one at a time, and only once its
 * frame has been checked against the trace. */
#ifndef RTR_REPLAY_DEBUG_STEPS_H
#define RTR_REPLAY_DEBUG_STEPS_H

#include "engine/debug.h"
#include "replay/replay.h"

enum { RTR_MOST_LISTED_CHANGES = 4 };

typedef struct rtr_listed_step {
    uint64_t frame;
    rtr_cpu_step step;
    uint8_t code[4];
    bool has_code;
    /* The first few registers, apart from the pc, that differ at the same thread's next step in the frame. */
    uint8_t change_count;
    uint8_t changed[RTR_MOST_LISTED_CHANGES];
    uint32_t values[RTR_MOST_LISTED_CHANGES];
} rtr_listed_step;

typedef struct rtr_steps_desc {
    uint64_t from; /* frames */
    uint64_t to;
    uint64_t first_step; /* in the first of them */
    uint64_t count;
    /* Returns false to end the listing early. */
    bool (*visit)(void *user, const rtr_debugger *debugger, const rtr_listed_step *listed);
    void *user;
} rtr_steps_desc;

/* Whether the trace is of one of those consoles. */
bool rtr_steps_suit(const rtr_trace *trace);
/* The replay has just been opened. A desync is a failure. */
bool rtr_list_steps(rtr_replay *replay, rtr_trace *trace, const rtr_steps_desc *desc, rtr_error *error);

#endif
