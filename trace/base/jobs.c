#include "trace/base/jobs.h"

#include "trace/base/os/threads.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct pool {
    rtr_job *run;
    void *user;
    size_t item_count;
    atomic_size_t next_item;
    atomic_size_t next_thread;
} pool;

static void work(void *shared)
{
    pool *all = shared;
    size_t thread = atomic_fetch_add(&all->next_thread, 1);
    for (size_t item; (item = atomic_fetch_add(&all->next_item, 1)) < all->item_count;)
        all->run(all->user, thread, item);
}

void rtr_run_jobs(size_t jobs, size_t item_count, rtr_job *run, void *user)
{
    pool all = {.run = run, .user = user, .item_count = item_count};
    rtr_thread **helpers = calloc(jobs, sizeof(rtr_thread *));
    size_t started = 0;
    while (helpers && started + 1 < jobs && started + 1 < item_count &&
           rtr_thread_start(work, &all, &helpers[started], &(rtr_error){0}))
        started++;
    work(&all);
    while (started)
        rtr_thread_join(helpers[--started]);
    free(helpers);
}

typedef struct queue {
    rtr_job *run;
    void (*finished)(void *user, size_t item);
    void *user;
    rtr_mutex lock;
    bool *done; /* with one more, which stays false */
    size_t told;
} queue;

static void run_and_tell(void *shared, size_t thread, size_t item)
{
    queue *all = shared;
    all->run(all->user, thread, item);
    rtr_mutex_lock(&all->lock);
    all->done[item] = true;
    while (all->done[all->told])
        all->finished(all->user, all->told++);
    rtr_mutex_unlock(&all->lock);
}

bool rtr_run_jobs_in_order(size_t jobs, size_t item_count, rtr_job *run, void (*finished)(void *user, size_t item),
                           void *user, rtr_error *error)
{
    queue all = {.run = run, .finished = finished, .user = user, .done = calloc(item_count + 1, sizeof(bool))};
    if (!all.done)
        return rtr_fail_memory(error);
    rtr_run_jobs(jobs, item_count, run_and_tell, &all);
    free(all.done);
    return true;
}
