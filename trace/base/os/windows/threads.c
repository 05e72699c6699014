#include "trace/base/os/threads.h"

#include "trace/base/os/clock.h"
#include "trace/base/os/windows/win32.h"

#include <process.h>
#include <stdlib.h>

/* As on Linux. It is only reserved. */
enum { STACK_SIZE = 8 << 20 };

struct rtr_thread {
    HANDLE handle;
    void (*run)(void *user);
    void *user;
};

void rtr_mutex_lock(rtr_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

bool rtr_mutex_try_lock(rtr_mutex *mutex)
{
    return TryAcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void rtr_mutex_unlock(rtr_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void rtr_condvar_wait(rtr_condvar *condition, rtr_mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

/* Windows counts the time on a coarser clock, and may be early. */
bool rtr_condvar_wait_until(rtr_condvar *condition, rtr_mutex *mutex, double deadline)
{
    DWORD milliseconds = rtr_windows_milliseconds(deadline - rtr_now());
    return SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, milliseconds, 0) ||
           rtr_now() < deadline;
}

void rtr_condvar_wake_all(rtr_condvar *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

static unsigned __stdcall run_thread(void *self)
{
    const rtr_thread *thread = self;
    thread->run(thread->user);
    return 0;
}

bool rtr_thread_start(void (*run)(void *user), void *user, rtr_thread **thread, rtr_error *error)
{
    rtr_thread *made = malloc(sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    *made = (rtr_thread){.run = run, .user = user};
    made->handle = (HANDLE)_beginthreadex(NULL, STACK_SIZE, run_thread, made, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!made->handle) {
        free(made);
        return rtr_fail(error, RTR_ERROR_SYSTEM, "cannot start a thread");
    }
    *thread = made;
    return true;
}

void rtr_thread_join(rtr_thread *thread)
{
    if (thread) {
        WaitForSingleObject(thread->handle, INFINITE);
        CloseHandle(thread->handle);
    }
    free(thread);
}

/* A process that spans several groups of processors has no mask. */
unsigned rtr_processor_count(void)
{
    DWORD_PTR ours = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &ours, &(DWORD_PTR){0});
    return ours ? (unsigned)__builtin_popcountll(ours) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}
