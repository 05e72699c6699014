/* What the parts of diff share: the comparison in progress, and a walk over the spans that cannot be passed over. */
#ifndef RTR_TRACE_COMPARE_DIFF_WALK_H
#define RTR_TRACE_COMPARE_DIFF_WALK_H

#include "trace/compare/diff.h"
#include "trace/read/source.h"

typedef struct rtr_variable_pair {
    rtr_range in_a;
    uint32_t address_in_b;
} rtr_variable_pair;

typedef struct rtr_comparison {
    rtr_trace *traces[2];
    const rtr_diff_desc *desc;
    unsigned doubted_flags; /* a difference in such a column proves nothing */
    rtr_diff *diff;
    rtr_error *error;
    RTR_ARRAY(rtr_variable_pair) variables; /* compared besides what is selected by address */
} rtr_comparison;

/* One group of a column in each trace. In a span, each side's values come from one chunk, or from none and are 0. */
typedef struct rtr_walk {
    rtr_column columns[2];
    uint32_t groups[2];
    bool misaligned; /* equal chunks say nothing, because the groups hold different addresses */

    bool begun;
    uint64_t first;
    uint64_t last;
    const rtr_chunk *chunks[2];
} rtr_walk;

bool rtr_walk_next(const rtr_comparison *comparison, rtr_walk *walk);

/* What to add to one of A's frames for a side's own. It wraps for a negative shift. */
static inline uint64_t rtr_comparison_shift(const rtr_comparison *comparison, int side)
{
    return side ? (uint64_t)comparison->desc->shift : 0;
}

static inline rtr_gap_cause rtr_gap_only_in(int side)
{
    return side ? RTR_GAP_ONLY_IN_B : RTR_GAP_ONLY_IN_A;
}

/* `named` says whether the byte's column is wanted as a whole. */
bool rtr_diff_selects_byte(const rtr_diff_desc *desc, bool named, uint32_t address);
/* A column's name also stands for its check values. */
bool rtr_diff_selection_names(const rtr_diff_selection *selection, const char *name);
bool rtr_diff_selection_meets(const rtr_diff_selection *selection, uint32_t address, uint32_t size);
/* Fills in the ranges. A word that matches nothing is refused, since it is most likely misspelt. */
bool rtr_diff_resolve(rtr_comparison *comparison, rtr_diff_selection *selection);
/* Pairs all the variables, if the description follows names and some have moved. */
bool rtr_diff_pair_variables(rtr_comparison *comparison);
/* For a word of the selections that is a symbol. */
bool rtr_diff_keep_name(rtr_comparison *comparison, const char *word);
bool rtr_diff_ignore_name(rtr_comparison *comparison, const char *word, rtr_diff_selection *ignored);
/* Whether one of A's extents is compared only by its variables. */
bool rtr_diff_is_laid_out_by_build(const rtr_comparison *comparison, const rtr_extent *extent);
bool rtr_diff_find_counterpart(const rtr_trace *other, const rtr_column_info *info, rtr_column *column);
bool rtr_diff_is_clock(const rtr_trace *trace, const char *name);

/* Gives "ram" for "ram.check", and false for a name that is not of check values. */
bool rtr_diff_checked_name(const char *name, char checked[RTR_MAX_NAME + 1]);
/* Whether the other trace has check values in place of this side's column, and the other way round. */
bool rtr_diff_is_checked(const rtr_comparison *comparison, int side, const rtr_column_info *info);
bool rtr_diff_is_check_of_other(const rtr_comparison *comparison, int side, const rtr_column_info *info);

/* Whether both traces have check values of this column, which are compared like any signal. */
bool rtr_diff_is_checked_in_both(const rtr_comparison *comparison, const rtr_column_info *info);
/* Whether the selections want any of a memory column's bytes that the trace lacks, and that only a check value can
 * speak for. When memory runs out, they are taken to. */
bool rtr_diff_wants_unrecorded(const rtr_diff_desc *desc, const rtr_column_info *memory, const rtr_trace *trace);
/* Whether a signal has check values of memory that may differ only where the comparison is not to look. */
bool rtr_diff_doubts_check(const rtr_comparison *comparison, const char *signal);

/* A signal or event column of each trace. */
bool rtr_diff_pair(rtr_comparison *comparison, const rtr_column columns[2], rtr_column_divergence *found);
bool rtr_diff_columns(rtr_comparison *comparison);
bool rtr_diff_memory(rtr_comparison *comparison);
bool rtr_diff_checks(rtr_comparison *comparison, int side);
bool rtr_diff_bus(rtr_comparison *comparison);
bool rtr_diff_logs(rtr_comparison *comparison);

/* Both leave the description's own shift out of account. */
bool rtr_diff_find_shift(const rtr_comparison *comparison, bool *found, int64_t *shift);
bool rtr_diff_find_log_shift(rtr_comparison *comparison, bool *found, int64_t *shift);
/* Lowers each of `frames`, which are A's, to when that byte of a piece of the side's group first changed. */
bool rtr_diff_find_writes(const rtr_comparison *comparison, const rtr_walk *walk, int side, rtr_range piece,
                          int64_t *frames);

bool rtr_diff_add_gap(rtr_comparison *comparison, rtr_diff_gap gap);
bool rtr_diff_add_column_gap(rtr_comparison *comparison, const char *column, rtr_gap_cause cause);
/* Those that show in the two lists of columns. */
bool rtr_diff_find_gaps(rtr_comparison *comparison);
/* Chunks with equal hashes were passed over unread, so they may yet be damaged. */
bool rtr_diff_check_chunks(rtr_comparison *comparison, int side);

#endif
