/* RetroAchievements sets, run over traces.
 *
 *     rtr_set *set;
 *     rtr_run *run;
 *     uint64_t frame;
 *     rtr_set_load("5260-User.txt", &set, &error);
 *     rtr_run_open(set, 625427, trace, NULL, &run, &error);
 *     if (rtr_run_triggered(run, &frame))
 *         printf("triggers at frame %" PRIu64 "\n", frame);
 *     rtr_run_close(run);
 *     rtr_set_free(set);
 *
 * The semantics are those of rcheevos 12. Where an answer rests on memory that the trace never recorded, the call fails
 * with RTR_ERROR_UNRECORDED and names the address; after rtr_trace_assume_zero such bytes are 0 instead.
 *
 * Threads may share a set. Returned strings belong to the set.
 */
#ifndef RETRACE_CHEEVOS_H
#define RETRACE_CHEEVOS_H

#include <retrace/trace.h>

typedef struct rtr_set rtr_set;
typedef struct rtr_run rtr_run;

/* Reads <id>-User.txt, <id>.json or <id>-Rich.txt. An entry with a mistake is left out and listed as a problem. */
RTR_API bool rtr_set_load(const char *path, rtr_set **set, rtr_error *error);
/* A set of one achievement, whose id is RTR_LONE_ID. */
RTR_API bool rtr_set_from_trigger(const char *trigger, rtr_set **set, rtr_error *error);
RTR_API void rtr_set_free(rtr_set *set);

enum { RTR_LONE_ID = 1 };

/* Each of these gives NULL past the last. A problem reads "FILE:LINE:COLUMN: cause". */
RTR_API const char *rtr_set_problem_at(const rtr_set *set, size_t index);
RTR_API const char *rtr_set_achievement_at(const rtr_set *set, size_t index, uint32_t *id); /* the title */

/* Frames, both ends included. */
typedef struct rtr_slice {
    uint64_t from;
    uint64_t to;
} rtr_slice;

typedef enum rtr_state {
    RTR_STATE_INACTIVE, /* reported after the triggering frame */
    RTR_STATE_WAITING,  /* it has not been false yet, so it cannot trigger */
    RTR_STATE_ACTIVE,
    RTR_STATE_PAUSED,
    RTR_STATE_RESET, /* reported on a frame that clears hit counts */
    RTR_STATE_PRIMED,
    RTR_STATE_TRIGGERED,
    RTR_STATE_UNKNOWN, /* it rests on unrecorded memory */
} rtr_state;

#define RTR_MEASURED_UNKNOWN UINT32_MAX

RTR_API const char *rtr_state_name(rtr_state state);

/* Runs one achievement, which starts afresh on the slice; NULL is the whole trace. It borrows the set and the trace.
 * It fails if it cannot tell whether, or on which frame, the achievement triggers. */
RTR_API bool rtr_run_open(const rtr_set *set, uint32_t id, rtr_trace *trace, const rtr_slice *slice, rtr_run **run,
                          rtr_error *error);

typedef struct rtr_run_desc {
    const rtr_slice *slice;
    bool allows_unknown; /* it opens even so, for what can be told of it */
    bool assume_zero;    /* for this run alone */
} rtr_run_desc;

RTR_API bool rtr_run_open_with(const rtr_set *set, uint32_t id, rtr_trace *trace, const rtr_run_desc *desc,
                               rtr_run **run, rtr_error *error);
RTR_API void rtr_run_close(rtr_run *run);

/* Fails where rtr_run_open would have. */
RTR_API bool rtr_run_require_trigger(const rtr_run *run, rtr_error *error);
/* Whether it certainly triggers on one frame. The frame may be NULL. */
RTR_API bool rtr_run_triggered(const rtr_run *run, uint64_t *frame);
/* 0 without a Measured condition. */
RTR_API uint32_t rtr_run_measured_target(const rtr_run *run);

/* These three fail for a frame outside the run, and for an unknown answer. The reported state is the result of
 * evaluating that frame. The stored state is never inactive or reset. The measured value is raw, and frozen once the
 * achievement has triggered. */
RTR_API bool rtr_run_state_at(const rtr_run *run, uint64_t frame, rtr_state *state, rtr_error *error);
RTR_API bool rtr_run_stored_state_at(const rtr_run *run, uint64_t frame, rtr_state *state, rtr_error *error);
RTR_API bool rtr_run_measured_at(const rtr_run *run, uint64_t frame, uint32_t *value, rtr_error *error);

typedef enum rtr_answer { RTR_ANSWER_NO, RTR_ANSWER_YES, RTR_ANSWER_UNKNOWN } rtr_answer;

/* Whether that is the reported state on any frame. RTR_ANSWER_UNKNOWN comes with an error that names the address. */
RTR_API rtr_answer rtr_run_is_ever(const rtr_run *run, rtr_state state, rtr_error *error);
/* These two count only the frames that certainly have the state, and RTR_STATE_UNKNOWN finds the others. The first
 * gives the first stretch from a frame on, or false when there is none. */
RTR_API bool rtr_run_frames_in_state(const rtr_run *run, rtr_state state, uint64_t from, rtr_slice *frames);
RTR_API bool rtr_run_was_ever(const rtr_run *run, rtr_state state);

/* Conditions count from 0 in source order, through all groups. Rising frames are the cheapest to ask for. `is_true` or
 * `hits` may be NULL, and it fails if one that is asked for is unknown. */
RTR_API size_t rtr_run_condition_count(const rtr_run *run);
RTR_API bool rtr_run_condition_at(rtr_run *run, uint64_t frame, size_t condition, bool *is_true, uint32_t *hits,
                                  rtr_error *error);

/* Addresses that it reads and the trace never recorded, whether or not anything rests on them; false past the last. */
RTR_API bool rtr_run_unrecorded_at(const rtr_run *run, size_t index, uint32_t *address);

typedef enum rtr_board_event_kind {
    RTR_BOARD_STARTED,
    RTR_BOARD_CANCELED,
    RTR_BOARD_SUBMITTED,
    RTR_BOARD_UNKNOWN, /* whether anything happens rests on unrecorded memory */
} rtr_board_event_kind;

RTR_API const char *rtr_board_event_name(rtr_board_event_kind kind);

#endif
