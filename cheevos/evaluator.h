/* Runs a whole set over one trace after another.
 *
 *     rtr_evaluator_open(set, &(rtr_evaluator_desc){.achievements = true}, &evaluator, error);
 *     rtr_evaluator_run(evaluator, trace, NULL, error);
 *     const rtr_series *states = &rtr_evaluator_results(evaluator)->achievements[0].stored;
 *     rtr_evaluator_close(evaluator);
 *
 * Beyond its results it holds one window of frames, however long the trace. At a state load everything starts afresh,
 * as on the first frame, except that an achievement that has triggered stays so.
 */
#ifndef RTR_CHEEVOS_EVALUATOR_H
#define RTR_CHEEVOS_EVALUATOR_H

#include "cheevos/set.h"
#include "cheevos/stepper.h"

typedef struct rtr_evaluator rtr_evaluator;

typedef struct rtr_evaluator_desc {
    bool achievements;
    bool leaderboards;
    bool presence;
    /* One achievement instead of all. Its conditions can then be inspected. */
    const rtr_achievement *only;
} rtr_evaluator_desc;

/* Each series begins on the run's first frame. */
typedef struct rtr_timeline {
    const rtr_achievement *achievement;
    bool triggered;
    uint64_t triggered_frame;
    rtr_series stored; /* of rtr_state */
    rtr_series reported;
    rtr_series measured;
} rtr_timeline;

typedef enum rtr_board_event_kind {
    RTR_BOARD_STARTED,
    RTR_BOARD_CANCELED,
    RTR_BOARD_SUBMITTED,
} rtr_board_event_kind;

typedef struct rtr_board_event {
    uint64_t frame;
    const rtr_leaderboard *board;
    rtr_board_event_kind kind;
    int32_t value;
} rtr_board_event;

typedef struct rtr_results {
    rtr_slice frames;
    rtr_timeline *achievements; /* in the set's order */
    size_t achievement_count;
    RTR_ARRAY(rtr_board_event) events; /* by frame, then id */
    rtr_series presence;               /* where each text begins in `texts`; empty without a script */
    rtr_buffer texts;
} rtr_results;

/* An address that was read, directly or through a pointer, and that the trace never recorded. */
typedef struct rtr_miss {
    uint32_t address;
    const rtr_asset *reader; /* NULL for rich presence */
} rtr_miss;

typedef RTR_ARRAY(rtr_miss) rtr_misses;

/* The set is borrowed. */
bool rtr_evaluator_open(const rtr_set *set, const rtr_evaluator_desc *desc, rtr_evaluator **evaluator,
                        rtr_error *error);
void rtr_evaluator_close(rtr_evaluator *evaluator);

/* The slice may be NULL. The results replace those of the last run. */
bool rtr_evaluator_run(rtr_evaluator *evaluator, rtr_trace *trace, const rtr_slice *slice, rtr_error *error);
const rtr_results *rtr_evaluator_results(const rtr_evaluator *evaluator);
/* Fills in a count for each of a timeline's conditions, as they stand after the run or the last inspection. */
void rtr_evaluator_hits(const rtr_evaluator *evaluator, size_t timeline, uint32_t *hits);
/* Replaces the list. It is by address, and has each reader of an address once. */
bool rtr_evaluator_list_misses(const rtr_evaluator *evaluator, rtr_misses *misses, rtr_error *error);

/* A condition after a frame. Once the achievement has triggered, the hits stand still and the rest go on. */
typedef struct rtr_condition_status {
    rtr_number left; /* with the sum and pointer that lead up to it; for AddSource and the like, the result */
    rtr_number right;
    bool is_true; /* the comparison alone */
    rtr_verdict verdict;
    uint32_t hits;
} rtr_condition_status;

/* For an evaluator of `only` one achievement, and the trace of its last run: one status for each condition. */
bool rtr_evaluator_inspect(rtr_evaluator *evaluator, rtr_trace *trace, uint64_t frame, rtr_condition_status *statuses,
                           rtr_error *error);

const char *rtr_board_event_name(rtr_board_event_kind kind);
/* Appends the value in its leaderboard's format. */
void rtr_board_event_put_value(const rtr_board_event *event, rtr_buffer *text);

static inline const char *rtr_results_presence(const rtr_results *results, size_t change)
{
    return (const char *)results->texts.data + results->presence.values[change];
}

#endif
