/* Which parts of a set's logic its tests exercise. docs/coverage.md defines the terms.
 *
 *     rtr_coverage_init(&coverage, set, error);
 *     uint8_t *marks = calloc(coverage.goals.count + 1, 1);
 *     rtr_coverage_measure(&coverage, (rtr_entry_index){RTR_ENTRY_ACHIEVEMENT, 0}, trace, frames, marks, error);
 *     rtr_coverage_add(&coverage, marks);
 *
 * A goal is deciding when the run goes otherwise without it. That is found out by running the logic without it, so the
 * evaluator alone knows the rules. Nothing that rests on unrecorded memory counts.
 */
#ifndef RTR_CHEEVOS_COVERAGE_COVERAGE_H
#define RTR_CHEEVOS_COVERAGE_COVERAGE_H

#include "cheevos/pieces.h"
#include "trace/base/guard.h"

typedef enum rtr_goal_kind { RTR_GOAL_CONDITION, RTR_GOAL_ALT, RTR_GOAL_RESET_IF, RTR_GOAL_PAUSE_IF } rtr_goal_kind;

typedef struct rtr_goal {
    rtr_goal_kind kind;
    const rtr_piece *piece;
    const rtr_condition *condition; /* an alt's first */
    /* Numbers of tests. */
    uint32_t tested;
    uint32_t made_true;
    uint32_t decided;
} rtr_goal;

/* It borrows the set. Equal sets have the same goals, in the order of their pieces. */
typedef struct rtr_coverage {
    const rtr_set *set;
    rtr_pieces pieces;
    RTR_ARRAY(rtr_goal) goals;
} rtr_coverage;

typedef RTR_ARRAY(rtr_coverage) rtr_coverages;

/* It needs freeing even after a failure. */
bool rtr_coverage_init(rtr_coverage *coverage, const rtr_set *set, rtr_error *error);
void rtr_coverage_free(rtr_coverage *coverage);

/* One test's results are a byte of these for each goal. */
enum { RTR_MARK_TESTED = 1, RTR_MARK_TRUE = 2, RTR_MARK_DECIDED = 4 };

typedef struct rtr_entry_index {
    rtr_entry_kind kind;
    size_t index; /* 0 for presence, which is one entry */
} rtr_entry_index;

/* Marks the goals of one entry, unless they are marked already. */
bool rtr_coverage_measure(const rtr_coverage *coverage, rtr_entry_index entry, rtr_trace *trace, rtr_slice frames,
                          uint8_t *marks, rtr_error *error);
void rtr_coverage_add(rtr_coverage *coverage, const uint8_t *marks);

/* The goals that are not covered, and the totals. */
void rtr_coverage_put(const rtr_coverage *coverage, rtr_buffer *text);
json_t *rtr_coverage_json(const rtr_coverage *coverage);
/* A line is hit by the tests of its entry. Each goal is two branches: true, and deciding. */
bool rtr_coverages_write_lcov(const rtr_coverages *coverages, const char *path, rtr_replace replace, rtr_error *error);

static inline rtr_entry_index rtr_goal_entry(const rtr_goal *goal)
{
    return (rtr_entry_index){goal->piece->kind, goal->piece->asset ? goal->piece->index : 0};
}

static inline int rtr_entry_compare(rtr_entry_index a, rtr_entry_index b)
{
    return a.kind != b.kind ? RTR_COMPARE(a.kind, b.kind) : RTR_COMPARE(a.index, b.index);
}

#endif
