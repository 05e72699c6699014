/* Whether a core's savestates are complete. A straight run of a trace's inputs is recorded with many keyframes, and
 * each is then restored in a process of its own and held against that run. */
#ifndef RTR_REPLAY_AUDIT_H
#define RTR_REPLAY_AUDIT_H

#include "replay/worker.h"

typedef struct rtr_audit_desc {
    rtr_trace_place place;  /* of the trace */
    rtr_replay_desc replay; /* its progress counts restores */
    uint64_t every;         /* frames between restores; 0 for about 300 restores in all */
    uint64_t run;           /* frames to check after each */
    unsigned jobs;
} rtr_audit_desc;

typedef struct rtr_audit_failure {
    uint64_t restored_at;
    rtr_error error; /* when the desync's count is 0: why the run did not finish */
    rtr_desync desync;
} rtr_audit_failure;

typedef struct rtr_audit {
    size_t restores;
    RTR_ARRAY(rtr_audit_failure) failures;
    rtr_trace *straight; /* the desyncs' columns are its own */
    char *folder;
} rtr_audit;

/* Release the result after a failure too. */
bool rtr_audit_run(const rtr_trace *trace, const rtr_audit_desc *desc, rtr_audit *audit, rtr_error *error);
void rtr_audit_free(rtr_audit *audit);

#endif
