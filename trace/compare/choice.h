/* What a replay or an assertion compares, written as for a diff. */
#ifndef RTR_TRACE_COMPARE_CHOICE_H
#define RTR_TRACE_COMPARE_CHOICE_H

#include "trace/compare/diff.h"

/* Each is a list of columns and addresses with commas, or NULL. */
typedef struct rtr_choice_lists {
    const char *only;
    const char *ignored;
} rtr_choice_lists;

/* The zero value chooses everything. */
typedef struct rtr_choice {
    rtr_diff_desc desc;
    rtr_words texts;
} rtr_choice;

/* Fills in the selections of a zeroed choice, which needs freeing even after a failure. */
bool rtr_choice_parse(rtr_choice *choice, rtr_choice_lists lists, rtr_error *error);
/* Finds their addresses in a trace. It is not for rtr_diff_run, which does that itself. */
bool rtr_choice_resolve(rtr_choice *choice, rtr_trace *trace, rtr_error *error);
/* The first address after this one at which a chosen or ignored range begins or ends. */
uint64_t rtr_choice_next_edge(const rtr_choice *choice, uint64_t address);
void rtr_choice_free(rtr_choice *choice);

#endif
