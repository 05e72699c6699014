/* Spreads independent items over threads. */
#ifndef RTR_TRACE_BASE_JOBS_H
#define RTR_TRACE_BASE_JOBS_H

#include "trace/base/error.h"

/* `thread` is below the number of jobs, and no two calls have the same one at once. */
typedef void rtr_job(void *user, size_t thread, size_t item);
/* Is told of one item at a time, in their order, whichever ends first. */
typedef void rtr_job_finished(void *user, size_t item);

/* Starts the items in order, and returns when all have ended. The caller's thread is one of the jobs, so the work is
 * done even where no other can be started. `finished` may be NULL. */
bool rtr_run_jobs_in_order(size_t jobs, size_t item_count, rtr_job *run, rtr_job_finished *finished, void *user,
                           rtr_error *error);

#endif
