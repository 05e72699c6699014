/* What a run of a set gives. Anything that rests on unrecorded memory is marked: a series has an unknown value
 * (unknown/value.h) on the frames concerned, and the structures have flags. */
#ifndef RTR_CHEEVOS_RESULTS_H
#define RTR_CHEEVOS_RESULTS_H

#include "cheevos/set.h"
#include "cheevos/unknown/value.h"
#include "trace/model/series.h"

static inline int64_t rtr_result_at(const rtr_series *results, uint64_t frame)
{
    return results->values[rtr_series_find(results, frame)];
}

/* The entry after this one, passing over those that only give another cause for being unknown. */
static inline size_t rtr_next_change(const rtr_series *results, size_t index)
{
    size_t next = index + 1;
    while (next < results->count && rtr_is_unknown(results->values[index]) && rtr_is_unknown(results->values[next]))
        next++;
    return next;
}

/* Each series begins on the run's first frame. */
typedef struct rtr_timeline {
    const rtr_achievement *achievement;
    bool triggered; /* certainly, on this frame */
    uint64_t triggered_frame;
    /* Whether or when it triggers cannot be told. `triggered_frame` is then the earliest on which it may. */
    bool trigger_is_unknown;
    uint32_t unknown_address;
    rtr_series stored; /* of rtr_state */
    rtr_series reported;
    rtr_series measured;
} rtr_timeline;

void rtr_timeline_clear(rtr_timeline *timeline);
/* Whether that is the reported state on any of the frames. The address is for RTR_ANSWER_UNKNOWN. */
rtr_answer rtr_timeline_is_ever(const rtr_timeline *timeline, rtr_state state, rtr_slice frames, uint32_t *address);

typedef struct rtr_board_event {
    uint64_t frame;
    const rtr_leaderboard *board;
    rtr_board_event_kind kind;
    int32_t value;
    bool value_is_unknown;
    uint32_t unknown_address;
    /* For RTR_BOARD_UNKNOWN: these kinds may or may not happen on any frame up to the last. */
    uint64_t last_frame;
    rtr_options possible;
} rtr_board_event;

/* Appends the value in its leaderboard's format, or "?". */
void rtr_board_event_put_value(const rtr_board_event *event, rtr_buffer *text);

/* An entry that an emulator refuses to run, because it reads past the console's memory. */
typedef struct rtr_disabled {
    const rtr_asset *asset;
    bool is_leaderboard;
    uint32_t address;
} rtr_disabled;

typedef struct rtr_results {
    rtr_slice frames;
    rtr_timeline *achievements; /* in the set's order */
    size_t achievement_count;
    RTR_ARRAY(rtr_board_event) events; /* by frame, then id */
    rtr_series presence;               /* where each text begins in `texts`; empty without a script */
    rtr_buffer texts;
    RTR_ARRAY(rtr_disabled) disabled;
} rtr_results;

/* Empties them, for a run of these frames. */
void rtr_results_clear(rtr_results *results, rtr_slice frames);
void rtr_results_free(rtr_results *results);
/* NULL unless it is disabled. */
const rtr_disabled *rtr_results_find_disabled(const rtr_results *results, const rtr_asset *asset);

/* For a value of the series; "?" where it is unknown. */
static inline const char *rtr_presence_text(const rtr_results *results, int64_t start)
{
    return rtr_is_unknown(start) ? "?" : (const char *)results->texts.data + start;
}

static inline const char *rtr_results_presence(const rtr_results *results, size_t change)
{
    return rtr_presence_text(results, results->presence.values[change]);
}

/* Shows the last of the texts, which begins at `start`, from the frame on. False when memory has run out. */
bool rtr_results_keep_presence(rtr_results *results, uint64_t frame, size_t start);

/* Fails for a frame outside the run. */
bool rtr_results_have_frame(const rtr_results *results, const rtr_trace *trace, uint64_t frame, rtr_error *error);
/* Fails with RTR_ERROR_UNRECORDED: "TRACE: cannot tell WHAT: address 0x1234 was never recorded". */
RTR_PRINTF(4) bool rtr_fail_unknown(rtr_error *error, const rtr_trace *trace, uint32_t address, const char *what, ...);

typedef enum rtr_verdict {
    RTR_VERDICT_SKIPPED, /* it only computes, or a pause or reset came first */
    RTR_VERDICT_UNMET,
    RTR_VERDICT_MET, /* with its chain and hit target */
    RTR_VERDICT_UNKNOWN,
} rtr_verdict;

/* Where AddAddress led one side of a condition. */
typedef struct rtr_followed {
    bool has_pointer;
    bool is_unknown;
    uint32_t address;
} rtr_followed;

/* A condition after a frame. Once the achievement has triggered, the hits stand still and the rest go on. */
typedef struct rtr_condition_status {
    rtr_number left; /* with the sum and pointer that lead up to it; for AddSource and the like, the result */
    rtr_number right;
    bool is_true; /* the comparison alone */
    rtr_verdict verdict;
    uint32_t hits;
    rtr_followed followed[2]; /* left and right */
    /* Which of those cannot be told. */
    struct {
        bool left;
        bool right;
        bool truth;
        bool hits;
        uint32_t address; /* behind the first three */
        uint32_t hits_address;
    } unknown;
} rtr_condition_status;

/* A leaderboard's or presence script's trigger or value after a frame. */
typedef struct rtr_logic_result {
    bool has_run;      /* a value that counts hits runs only during an attempt */
    rtr_number number; /* 1 for a trigger that holds */
    bool is_unknown;
    uint32_t unknown_address;
} rtr_logic_result;

#endif
