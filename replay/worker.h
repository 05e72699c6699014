/* rtr_check_replay in a process of its own, where the core starts afresh and may crash or hang. A program that uses
 * it, through an audit or a bisection, lists rtr_replay_worker among its workers. */
#ifndef RTR_REPLAY_WORKER_H
#define RTR_REPLAY_WORKER_H

#include "replay/check.h"
#include "trace/base/os/child.h"

enum { RTR_STUCK_SECONDS = 30 };

extern const rtr_worker rtr_replay_worker;

/* A trace by name, so that another process can open it. */
typedef struct rtr_trace_place {
    const char *name;
    const char *store; /* NULL for the default */
} rtr_trace_place;

typedef struct rtr_replay_request {
    rtr_check_plan plan;
    rtr_choice_lists compared;
    bool other_content;
    bool other_savestates;
    unsigned seconds; /* for the whole run; with 0, only a frame that takes RTR_STUCK_SECONDS ends it */
} rtr_replay_request;

/* With an output, the replay is recorded to that file, and need not compare everything. Free the child either way. */
bool rtr_replay_worker_run(rtr_trace_place trace, const char *output, const rtr_machine_desc *machine,
                           const rtr_replay_request *request, rtr_child_result *child);
/* The result of a child that succeeded, which lasts as long as the child's own. */
const rtr_check_result *rtr_replay_worker_result(const rtr_child_result *child);

#endif
