/* Runs a whole set over one trace after another.
 *
 *     rtr_evaluator_open(set, &(rtr_evaluator_desc){.achievements = true}, &evaluator, error);
 *     rtr_evaluator_run(evaluator, trace, NULL, error);
 *     const rtr_series *states = &rtr_evaluator_results(evaluator)->achievements[0].stored;
 *     rtr_evaluator_close(evaluator);
 *
 * The semantics are those of rcheevos 12.4, RetroAchievements' own evaluator, quirks included, since that is what
 * players run. The code and the method are ours. What rests on unrecorded memory is marked as unknown: see
 * unknown/estimator.h.
 *
 * Beyond its results it holds one window of frames, however long the trace, and the progress at each state that the
 * trace goes back to. docs/achievements.md says what a reset and a load do.
 */
#ifndef RTR_CHEEVOS_EVALUATOR_H
#define RTR_CHEEVOS_EVALUATOR_H

#include "cheevos/results.h"
#include "trace/model/ranges.h"

typedef struct rtr_evaluator rtr_evaluator;

typedef struct rtr_evaluator_desc {
    bool achievements;
    bool leaderboards;
    bool presence;
    bool assume_zero;  /* unrecorded bytes are 0, and nothing is unknown */
    bool sightings;    /* for rtr_evaluator_sightings */
    rtr_ranges *reads; /* gains every address that is read; may be NULL */
    /* One of these instead of the first three. Its conditions can then be inspected. */
    const rtr_achievement *only;
    const rtr_leaderboard *only_board;
    bool only_presence;
} rtr_evaluator_desc;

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
/* Fills in a count for each of a timeline's conditions, as they stand after the run or the last inspection. It may be
 * an unknown value. */
void rtr_evaluator_hits(const rtr_evaluator *evaluator, size_t timeline, int64_t *hits);
/* What the last run saw of one of the set's triggers or values: see sightings.h. NULL for one that it does not run. */
const uint8_t *rtr_evaluator_sightings(const rtr_evaluator *evaluator, const rtr_logic *logic);
/* Replaces the list. It is by address, and has each reader of an address once. */
bool rtr_evaluator_list_misses(const rtr_evaluator *evaluator, rtr_misses *misses, rtr_error *error);

/* For an evaluator of only one entry, while the trace of its last run is open: a status for each condition. They come
 * logic by logic: a leaderboard's in the order of rtr_board_part, and of presence each line's condition and its parts.
 */
bool rtr_evaluator_inspect(rtr_evaluator *evaluator, uint64_t frame, rtr_condition_status *statuses, rtr_error *error);
/* These two tell more of the frame that was inspected last. The second is an rtr_board_state, or an unknown value. */
rtr_logic_result rtr_evaluator_result(const rtr_evaluator *evaluator, size_t logic);
int64_t rtr_evaluator_board_state(const rtr_evaluator *evaluator);

#endif
