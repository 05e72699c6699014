/* The server's side of work that may be slow or may run a core. Each job has a process of its own; see task.h.
 *
 * A job is known by its request. While it runs, that request is answered with "pending", and the page asks again. One
 * that nobody asks about any more is ended. */
#ifndef RTR_TOOLS_VIEWER_JOBS_H
#define RTR_TOOLS_VIEWER_JOBS_H

#include "tools/viewer/task.h"

enum { VIEW_JOB_COUNT = 8 };

typedef struct view_job {
    rtr_child *child; /* NULL while the place is free */
    view_task_kind kind;
    uint64_t key;
    double asked;
    bool is_being_asked; /* then it is that thread's, and otherwise under the library's lock */
} view_job;

typedef struct view_jobs {
    rtr_machine_desc machine; /* what the user chose */
    view_job jobs[VIEW_JOB_COUNT];
} view_jobs;

/* Answers a request by a task, for the traces in its arguments `trace` and `other`. It lets go of the library
 * meanwhile. `files` are for the task, and may be NULL. */
bool view_run_task(view_request *request, view_task_kind kind, const rtr_words *files);
/* Ends those that have not been asked about since then. */
void view_jobs_tidy(view_jobs *jobs, double since);

#endif
