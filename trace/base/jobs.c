#include "trace/base/jobs.h"

#include "trace/base/os/threads.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct pool {
    rtr_job *run;
    rtr_job_finished *finished;
    void *user;
    size_t item_count;
    atomic_size_t next_item;
    atomic_size_t next_thread;
    rtr_mutex lock; /* for the two below */
    bool *done;     /* with one more, which stays false */
    size_t told;
} pool;

static void work(void *shared)
{
    pool *all = shared;
    size_t thread = atomic_fetch_add(&all->next_thread, 1);
    for (size_t item; (item = atomic_fetch_add(&all->next_item, 1)) < all->item_count;) {
        all->run(all->user, thread, item);
        rtr_mutex_lock(&all->lock);
        all->done[item] = true;
        while (all->finished && all->done[all->told])
            all->finished(all->user, all->told++);
        rtr_mutex_unlock(&all->lock);
    }
}

bool rtr_run_jobs_in_order(size_t jobs, size_t item_count, rtr_job *run, rtr_job_finished *finished, void *user,
                           rtr_error *error)
{
    pool all = {.run = run, .finished = finished, .user = user, .item_count = item_count};
    all.done = calloc(item_count + 1, sizeof *all.done);
    if (!all.done)
        return rtr_fail_memory(error);
    rtr_thread **helpers = calloc(jobs, sizeof(rtr_thread *));
    size_t started = 0;
    while (helpers && started + 1 < jobs && started + 1 < item_count &&
           rtr_thread_start(work, &all, &helpers[started], &(rtr_error){0}))
        started++;
    work(&all);
    while (started)
        rtr_thread_join(helpers[--started]);
    free(helpers);
    free(all.done);
    return true;
}
