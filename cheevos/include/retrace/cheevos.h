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
 * The semantics are those of rcheevos 12.4. Where an answer rests on memory that the trace never recorded, the call
 * fails with RTR_ERROR_UNRECORDED and names the address; after rtr_trace_assume_zero such bytes are 0 instead.
 *
 * Threads may share a set. Returned strings belong to the set.
 */
#ifndef RETRACE_CHEEVOS_H
#define RETRACE_CHEEVOS_H

#include <retrace/trace.h>

typedef struct rtr_set rtr_set;
typedef struct rtr_run rtr_run;
typedef struct rtr_set_run rtr_set_run;
typedef struct rtr_live rtr_live;

/* Reads <id>-User.txt, <id>.json or <id>-Rich.txt. An entry with a mistake is left out and listed as a problem. */
RTR_API bool rtr_set_load(const char *path, rtr_set **set, rtr_error *error);
/* Lays another such file over the set: equal ids and the presence script are replaced. */
RTR_API bool rtr_set_add_file(rtr_set *set, const char *path, rtr_error *error);
/* A set of one achievement, whose id is RTR_LONE_ID. */
RTR_API bool rtr_set_from_trigger(const char *trigger, rtr_set **set, rtr_error *error);
/* Likewise of one leaderboard, "STA:...::CAN:...::SUB:...::VAL:...", with a format such as "SCORE" or NULL. */
RTR_API bool rtr_set_from_leaderboard(const char *logic, const char *format, rtr_set **set, rtr_error *error);
/* A set of nothing but the text of a rich presence script. */
RTR_API bool rtr_set_from_presence(const char *script, rtr_set **set, rtr_error *error);
RTR_API void rtr_set_free(rtr_set *set);

enum { RTR_LONE_ID = 1 };

/* Each of these gives NULL past the last. A problem reads "FILE:LINE:COLUMN: cause". */
RTR_API const char *rtr_set_problem_at(const rtr_set *set, size_t index);
RTR_API const char *rtr_set_achievement_at(const rtr_set *set, size_t index, uint32_t *id); /* the title */
RTR_API const char *rtr_set_leaderboard_at(const rtr_set *set, size_t index, uint32_t *id); /* likewise */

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
    RTR_STATE_DISABLED, /* it reads past the console's memory, so an emulator never runs it */
    RTR_STATE_UNKNOWN,  /* it rests on unrecorded memory */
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
/* Fails if a frame may or may not have the state. */
RTR_API bool rtr_run_require_state(const rtr_run *run, rtr_state state, rtr_error *error);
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

/* Runs the set's leaderboards and rich presence, which start afresh on the slice; NULL is the whole trace. It borrows
 * the set and the trace. */
RTR_API bool rtr_set_run_open(const rtr_set *set, rtr_trace *trace, const rtr_slice *slice, rtr_set_run **run,
                              rtr_error *error);
/* It opens whether or not the description allows unknown results. */
RTR_API bool rtr_set_run_open_with(const rtr_set *set, rtr_trace *trace, const rtr_run_desc *desc, rtr_set_run **run,
                                   rtr_error *error);
RTR_API void rtr_set_run_close(rtr_set_run *run);
/* The text belongs to the run. */
RTR_API bool rtr_set_run_presence_at(const rtr_set_run *run, uint64_t frame, const char **text, rtr_error *error);
/* The first frame after this one on which the text changes, or may; false when there is none. */
RTR_API bool rtr_set_run_next_presence(const rtr_set_run *run, uint64_t frame, uint64_t *next);

typedef enum rtr_board_event_kind {
    RTR_BOARD_STARTED,
    RTR_BOARD_CANCELED,
    RTR_BOARD_SUBMITTED,
    RTR_BOARD_UNKNOWN, /* whether anything happens rests on unrecorded memory */
} rtr_board_event_kind;

RTR_API const char *rtr_board_event_name(rtr_board_event_kind kind);

typedef struct rtr_leaderboard_event {
    uint64_t frame;
    uint32_t id;
    rtr_board_event_kind kind;
    int32_t value;
    const char *formatted; /* as the leaderboard shows the value; it lasts until the next event is asked for */
} rtr_leaderboard_event;

/* By frame, then id. An event whose kind or value is unknown is filled in, and fails with RTR_ERROR_UNRECORDED. */
RTR_API size_t rtr_set_run_event_count(const rtr_set_run *run);
RTR_API bool rtr_set_run_event_at(rtr_set_run *run, size_t index, rtr_leaderboard_event *event, rtr_error *error);

typedef enum rtr_board_state {
    RTR_BOARD_WAITING, /* for its start to be false */
    RTR_BOARD_READY,
    RTR_BOARD_RUNNING,
    RTR_BOARD_DISABLED, /* it reads past the console's memory */
} rtr_board_state;

RTR_API const char *rtr_board_state_name(rtr_board_state state);

/* A leaderboard after a frame. The value is what its tracker shows while it is running, and otherwise 0. `state` or
 * `value` may be NULL, and it fails if one that is asked for is unknown. */
RTR_API bool rtr_set_run_attempt_at(rtr_set_run *run, uint32_t id, uint64_t frame, rtr_board_state *state,
                                    int32_t *value, rtr_error *error);

/* An achievement without a trace, run a frame at a time on memory that the caller supplies. It borrows the set. */
RTR_API bool rtr_live_open(const rtr_set *set, uint32_t id, rtr_live **live, rtr_error *error);
RTR_API void rtr_live_close(rtr_live *live);

/* Gives 1 to 4 bytes as a little-endian value. False fails the frame, which then counts no hits. */
typedef bool rtr_peek(void *user, uint32_t address, size_t size, uint32_t *value);
RTR_API bool rtr_live_step(rtr_live *live, rtr_peek *peek, void *user, rtr_state *reported, rtr_error *error);
/* Back to waiting, with no hits. Deltas and priors stay. */
RTR_API void rtr_live_reset(rtr_live *live);
/* Makes it active, so that it can trigger on the next frame though it was waiting or has triggered. Hits stay. */
RTR_API void rtr_live_activate(rtr_live *live);

typedef struct rtr_live_status {
    rtr_state state; /* the stored one */
    uint32_t measured;
    uint32_t measured_target;
    bool measured_as_percent;
    bool has_hits;
} rtr_live_status;

RTR_API rtr_live_status rtr_live_get_status(const rtr_live *live);
/* Group 0 is the core, and conditions count from 0 in their group. False when there is no such condition. */
RTR_API bool rtr_live_hits(const rtr_live *live, size_t group, size_t condition, uint32_t *hits);

#endif
