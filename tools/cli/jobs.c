#include "tools/cli/jobs.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct pool {
    cli_job *run;
    void *user;
    size_t item_count;
    atomic_size_t next_item;
    atomic_size_t next_thread;
} pool;

static void *work(void *shared)
{
    pool *all = shared;
    size_t thread = atomic_fetch_add(&all->next_thread, 1);
    for (size_t item; (item = atomic_fetch_add(&all->next_item, 1)) < all->item_count;)
        all->run(all->user, thread, item);
    return NULL;
}

void cli_run_jobs(size_t jobs, size_t item_count, cli_job *run, void *user)
{
    pool all = {.run = run, .user = user, .item_count = item_count};
    pthread_t *helpers = calloc(jobs, sizeof *helpers);
    size_t started = 0;
    while (helpers && started + 1 < jobs && started + 1 < item_count &&
           pthread_create(&helpers[started], NULL, work, &all) == 0)
        started++;
    work(&all);
    while (started)
        pthread_join(helpers[--started], NULL);
    free(helpers);
}
