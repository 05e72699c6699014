#include "trace/base/os/threads.h"

#include "trace/base/os/posix/posix.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

_Static_assert(sizeof(pthread_mutex_t) <= sizeof(rtr_mutex), "no room for a mutex");
_Static_assert(sizeof(pthread_cond_t) <= sizeof(rtr_condvar), "no room for a condition");

struct rtr_thread {
    pthread_t handle;
    void (*run)(void *user);
    void *user;
};

void rtr_mutex_lock(rtr_mutex *mutex)
{
    pthread_mutex_lock(rtr_posix_mutex(mutex));
}

bool rtr_mutex_try_lock(rtr_mutex *mutex)
{
    return pthread_mutex_trylock(rtr_posix_mutex(mutex)) == 0;
}

void rtr_mutex_unlock(rtr_mutex *mutex)
{
    pthread_mutex_unlock(rtr_posix_mutex(mutex));
}

void rtr_condvar_wait(rtr_condvar *condition, rtr_mutex *mutex)
{
    pthread_cond_wait(rtr_posix_condition(condition), rtr_posix_mutex(mutex));
}

bool rtr_condvar_wait_until(rtr_condvar *condition, rtr_mutex *mutex, double deadline)
{
    return rtr_posix_wait_until(rtr_posix_condition(condition), rtr_posix_mutex(mutex), deadline);
}

void rtr_condvar_wake_all(rtr_condvar *condition)
{
    pthread_cond_broadcast(rtr_posix_condition(condition));
}

static void *run_thread(void *self)
{
    const rtr_thread *thread = self;
    thread->run(thread->user);
    return NULL;
}

bool rtr_thread_start(void (*run)(void *user), void *user, rtr_thread **thread, rtr_error *error)
{
    rtr_thread *made = malloc(sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    *made = (rtr_thread){.run = run, .user = user};
    /* What the thread raises by its own doing is left open, or a handler could not run and a closed pipe not end it. */
    static const int own_signals[] = {SIGBUS, SIGSEGV, SIGFPE, SIGILL, SIGPIPE};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < RTR_COUNT(own_signals); i++)
        sigdelset(&blocked, own_signals[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int cause = pthread_create(&made->handle, NULL, run_thread, made);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (cause) {
        free(made);
        return rtr_fail(error, RTR_ERROR_SYSTEM, "cannot start a thread");
    }
    *thread = made;
    return true;
}

void rtr_thread_join(rtr_thread *thread)
{
    if (thread)
        pthread_join(thread->handle, NULL);
    free(thread);
}
