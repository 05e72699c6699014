/* The first of a list of builds on which a trace fails. Each is tried in a process of its own. */
#ifndef RTR_REPLAY_BISECT_H
#define RTR_REPLAY_BISECT_H

#include "replay/worker.h"

typedef enum rtr_build_verdict {
    RTR_BUILD_UNTRIED,
    RTR_BUILD_GOOD,
    RTR_BUILD_BAD,     /* it desyncs, crashes, hangs, or is judged bad */
    RTR_BUILD_SKIPPED, /* it could not be run, or there is no telling */
} rtr_build_verdict;

typedef struct rtr_trial {
    rtr_build_verdict verdict;
    rtr_buffer evidence; /* lines of text */
} rtr_trial;

typedef struct rtr_bisect_desc {
    rtr_trace_place place; /* of the trace */
    rtr_replay_desc replay;
    char *const *builds; /* from oldest to newest: libretro cores, or else builds of the content */
    size_t build_count;
    unsigned seconds; /* as in rtr_replay_request */
    /* If given, it judges each build that ran to the end, by the file that its replay was recorded to, and a desync
     * does not count. Failing ends the search. */
    bool (*judge)(void *user, const char *replayed, const rtr_machine_desc *build, rtr_trial *trial, rtr_error *error);
    void (*tried)(void *user, const char *build, const rtr_trial *trial); /* may be NULL */
    void *user;
} rtr_bisect_desc;

typedef struct rtr_bisection {
    rtr_trial *trials; /* one for each build */
    size_t count;
    /* The builds from `suspect` up to `first_bad` were skipped, and the one before them, if any, is good. Where no
     * build is bad, `first_bad` is `count`. */
    size_t suspect;
    size_t first_bad;
} rtr_bisection;

/* Release the result after a failure too. */
bool rtr_bisect_run(rtr_trace *trace, const rtr_bisect_desc *desc, rtr_bisection *bisection, rtr_error *error);
void rtr_bisection_free(rtr_bisection *bisection);

#endif
