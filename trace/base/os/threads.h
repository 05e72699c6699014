/* Threads, and what they wait on. A mutex or condition variable that is all zeros is ready, and needs no freeing. */
#ifndef RTR_TRACE_BASE_OS_THREADS_H
#define RTR_TRACE_BASE_OS_THREADS_H

#include "trace/base/error.h"

typedef struct rtr_mutex {
    uint64_t room[8];
} rtr_mutex;

void rtr_mutex_lock(rtr_mutex *mutex);
bool rtr_mutex_try_lock(rtr_mutex *mutex);
void rtr_mutex_unlock(rtr_mutex *mutex);

typedef struct rtr_condvar {
    uint64_t room[8];
} rtr_condvar;

/* Both may return for no reason. The deadline is on the clock of rtr_now, and false means that it has passed. */
void rtr_condvar_wait(rtr_condvar *condition, rtr_mutex *mutex);
bool rtr_condvar_wait_until(rtr_condvar *condition, rtr_mutex *mutex, double deadline);
void rtr_condvar_wake_all(rtr_condvar *condition);

typedef struct rtr_thread rtr_thread;

/* Signals that are sent to the program never go to such a thread. */
bool rtr_thread_start(void (*run)(void *user), void *user, rtr_thread **thread, rtr_error *error);
/* Waits for its end, and frees it. It may be NULL. */
void rtr_thread_join(rtr_thread *thread);

/* How many this process may use. */
unsigned rtr_processor_count(void);

#endif
