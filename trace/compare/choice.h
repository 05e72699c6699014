/* What a replay or an assertion compares, written as for a diff. */
#ifndef RTR_TRACE_COMPARE_CHOICE_H
#define RTR_TRACE_COMPARE_CHOICE_H

#include "trace/compare/diff_walk.h"

/* Each is a list of columns and addresses with commas, or NULL. */
typedef struct rtr_choice_lists {
    const char *only;
    const char *ignored;
} rtr_choice_lists;

/* The zero value chooses everything. */
typedef struct rtr_choice {
    rtr_diff_desc desc;
    rtr_words texts;
    RTR_ARRAY(rtr_variable_pair) variables; /* chosen by name, with their places in the other build */
} rtr_choice;

/* Fills in the selections of a zeroed choice, which needs freeing even after a failure. */
bool rtr_choice_parse(rtr_choice *choice, rtr_choice_lists lists, rtr_error *error);
/* Whether a word could be a variable's name, since the trace has no such column. */
bool rtr_choice_may_have_names(const rtr_choice *choice, const rtr_trace *trace);
/* Finds their addresses in a trace, and looks names up in a trace of the other build too, which may be the same one. It
 * is not for rtr_diff_run, which does that itself. */
bool rtr_choice_resolve(rtr_choice *choice, rtr_trace *trace, rtr_trace *other, rtr_error *error);
/* The first address after this one at which a chosen or ignored range begins or ends. */
uint64_t rtr_choice_next_edge(const rtr_choice *choice, uint64_t address);
void rtr_choice_free(rtr_choice *choice);

#endif
