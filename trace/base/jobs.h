/* Spreads independent items over threads. */
#ifndef RTR_TRACE_BASE_JOBS_H
#define RTR_TRACE_BASE_JOBS_H

#include <stddef.h>

/* `thread` is below the number of jobs, and no two calls have the same one at once. */
typedef void rtr_job(void *user, size_t thread, size_t item);

/* Starts the items in order, and returns when all have ended. The caller's thread is one of the jobs, so the work is
 * done even where no other can be started. */
void rtr_run_jobs(size_t jobs, size_t item_count, rtr_job *run, void *user);

#endif
