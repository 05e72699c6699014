/* The least input on which an assertion still fails, or the machine still faults. Machines run in workers, so the
 * program lists shrink_worker among its own. */
#ifndef RTR_TOOLS_CHECKS_SHRINK_SHRINK_H
#define RTR_TOOLS_CHECKS_SHRINK_SHRINK_H

#include "replay/worker.h"

extern const rtr_worker shrink_worker;

typedef struct shrink_size {
    size_t frames;
    size_t presses;
} shrink_size;

typedef struct shrink_result {
    shrink_size before;
    shrink_size after;
    size_t trials;
    uint64_t frames_run; /* by all of them */
    bool was_interrupted;
    rtr_buffer failure; /* lines of text: how the result fails */
    rtr_trace *trace;
    char *folder;
} shrink_result;

typedef struct shrink_desc {
    rtr_trace_place place; /* of the trace */
    rtr_replay_desc replay;
    const char *test;    /* an assertion file, or NULL for a fault */
    const char *only;    /* text that the test's name must contain, or NULL */
    const char *symbols; /* in place of the test's; may be NULL */
    bool assume_zero;
    unsigned jobs;
    void (*report)(const shrink_result *so_far); /* told after each round of trials; may be NULL */
} shrink_desc;

/* Fills in a zeroed result, which needs freeing even after a failure. One interrupt, if the program catches them, ends
 * the search with the best that it has. */
bool shrink_run(rtr_trace *trace, const shrink_desc *desc, shrink_result *result, rtr_error *error);
void shrink_result_free(shrink_result *result);

#endif
