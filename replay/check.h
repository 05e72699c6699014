/* A whole replay and its verdict, in this process or in a worker. */
#ifndef RTR_REPLAY_CHECK_H
#define RTR_REPLAY_CHECK_H

#include "replay/replay.h"

typedef enum rtr_check_start {
    RTR_CHECK_FROM_START,
    RTR_CHECK_FROM_FRAME,    /* by way of the nearest good keyframe */
    RTR_CHECK_FROM_KEYFRAME, /* the one at this very frame, to judge that keyframe */
} rtr_check_start;

/* The zero value is the whole trace. */
typedef struct rtr_check_plan {
    rtr_check_start start;
    uint64_t frame;
    uint64_t frame_limit;    /* runs no more than these after `frame`; 0 for no limit */
    uint64_t audit_interval; /* if not 0, what is recorded has keyframes this far apart, and every frame's hashes */
} rtr_check_plan;

enum { RTR_CHECK_LEFT_OUT = 8 };

typedef struct rtr_check_result {
    uint64_t first;
    uint64_t last;
    /* Columns that savestates need not carry, and that were therefore left out on some or all of these frames. */
    rtr_column left_out[RTR_CHECK_LEFT_OUT];
    size_t left_out_count;
    bool is_incomplete; /* nothing differed, but not everything could be compared */
    rtr_desync desync;  /* its count is 0 when every frame matched */
} rtr_check_result;

/* A writer is optional, is left unfinished, and gets the run to its end even after a desync. An incomplete result is a
 * failure, with RTR_ERROR_UNRECORDED. */
bool rtr_check_replay(rtr_trace *trace, const rtr_replay_desc *desc, const rtr_check_plan *plan, rtr_writer *writer,
                      rtr_check_result *result, rtr_error *error);
/* Fills in `left_out` and `is_incomplete` at the end of a replay that the caller has run. It fails as above. */
bool rtr_check_conclude(const rtr_trace *trace, const rtr_replay *replay, rtr_check_result *result, rtr_error *error);
/* Appends lines of text for people. */
void rtr_desync_describe(const rtr_trace *trace, const rtr_desync *desync, rtr_buffer *text);

#endif
