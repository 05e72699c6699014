/* The search for a least plan that still fails. It runs no machine itself.
 *
 * It is delta debugging, from large spans down to single presses and frames. Attempts are made several at a time, but
 * of those that fail only the first in the search's own order counts, so the result is the same for any number. */
#ifndef RTR_REPLAY_SHRINK_SEARCH_H
#define RTR_REPLAY_SHRINK_SEARCH_H

#include "replay/shrink/plan.h"

typedef struct rtr_attempt {
    rtr_plan plan;
    bool fails;    /* in the way that is looked for */
    size_t needed; /* if so, within this many of its frames */
} rtr_attempt;

typedef struct rtr_search_desc {
    size_t jobs;
    /* Gives up to `jobs` attempts their verdicts. Failing ends the search. */
    bool (*judge)(void *user, rtr_attempt *attempts, size_t count, rtr_error *error);
    void *user;
} rtr_search_desc;

/* `best` fails to begin with, within `needed` frames. It is always the least plan so far, after a failure too. */
bool rtr_plan_shrink(rtr_plan *best, size_t needed, const rtr_search_desc *desc, rtr_error *error);

typedef enum rtr_edit_kind {
    RTR_EDIT_REMOVE,  /* the frames go, apart from those that are kept */
    RTR_EDIT_REST,    /* they stay, with nothing pressed */
    RTR_EDIT_RELEASE, /* they stay, without one control */
} rtr_edit_kind;

typedef struct rtr_edit {
    rtr_edit_kind kind;
    size_t from;
    size_t end;
    unsigned control;
    bool rules_out_next; /* if this one can be made, the next is not worth trying */
} rtr_edit;

/* Replaces the frames of `edited`. */
bool rtr_plan_edit(const rtr_plan *plan, rtr_edit edit, rtr_plan *edited, rtr_error *error);

#endif
