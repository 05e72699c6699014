/* The calls that pause threads, change their order, or hold the scheduler and interrupts back. */
#include "engine/psp/kernel/threads.h"
#include "engine/psp/kernel/timers.h"
#include "engine/psp/kernel/waits.h"

static const psp_wait_type sleep_wait = {"a wake-up", PSP_WAIT_SLEEP, NULL};
static const psp_wait_type delay_wait = {"a delay", PSP_WAIT_DELAY, NULL};

static uint32_t sleep_thread(psp_machine *psp)
{
    psp_thread *thread = psp_current_thread(psp);
    if (!thread || !thread->wakeups)
        return psp_block(psp, &(psp_wait){.type = &sleep_wait});
    thread->wakeups--;
    return 0;
}

static uint32_t wake_thread(psp_machine *psp, uint32_t uid)
{
    psp_thread *thread;
    uint32_t refusal = psp_other_thread(psp, uid, &thread);
    if (refusal)
        return refusal;
    if (!thread->started)
        return PSP_ERROR_DORMANT;
    psp_wait *wait = psp_first_waiter(psp, &sleep_wait, 0, false);
    while (wait && wait->thread != uid)
        wait = psp_next_waiter(psp, wait, false);
    if (wait)
        psp_wake(psp, wait, 0);
    else
        thread->wakeups++;
    return 0;
}

static uint32_t cancel_wakeups(psp_machine *psp, uint32_t uid)
{
    psp_thread *thread = psp_thread_find(psp, uid);
    if (!thread)
        return PSP_ERROR_UNKNOWN_THREAD;
    uint32_t count = thread->wakeups;
    thread->wakeups = 0;
    return count;
}

static uint32_t delay(psp_machine *psp, uint64_t microseconds)
{
    return psp_block(psp, &(psp_wait){.type = &delay_wait, .deadline = psp_timer_deadline(psp, microseconds)});
}

PSP_ANSWER_TO(delay_thread, (microseconds), delay(psp, microseconds))
PSP_ANSWER_TO(delay_thread_by_clock, (clock_address), delay(psp, psp_read64(psp, clock_address)))

static uint32_t release_wait(psp_machine *psp, uint32_t uid)
{
    psp_thread *thread;
    uint32_t refusal = psp_other_thread(psp, uid, &thread);
    if (refusal)
        return refusal;
    psp_wait *wait = psp_object_find(psp, &psp_wait_object, thread->wait);
    if (!wait)
        return PSP_ERROR_NOT_WAITING;
    psp_abandon_wait(psp, wait, PSP_ERROR_WAIT_RELEASED);
    return 0;
}

static uint32_t suspend_thread(psp_machine *psp, uint32_t uid)
{
    psp_thread *thread;
    uint32_t refusal = psp_other_thread(psp, uid, &thread);
    if (refusal)
        return refusal;
    if (!thread->started || thread->suspended)
        return thread->started ? PSP_ERROR_SUSPENDED : PSP_ERROR_DORMANT;
    thread->suspended = true;
    return 0;
}

static uint32_t resume_thread(psp_machine *psp, uint32_t uid)
{
    psp_thread *thread;
    uint32_t refusal = psp_other_thread(psp, uid, &thread);
    if (refusal)
        return refusal;
    if (!thread->suspended)
        return PSP_ERROR_NOT_SUSPENDED;
    thread->suspended = false;
    psp_thread_queue(psp, thread);
    return 0;
}

/* 0 stands for the caller's own. */
static uint32_t priority_of(psp_machine *psp, uint32_t priority)
{
    const psp_thread *current = psp_current_thread(psp);
    return priority || !current ? priority : current->priority;
}

static uint32_t change_priority(psp_machine *psp, uint32_t uid, uint32_t wanted)
{
    uint32_t priority = priority_of(psp, wanted);
    if (!psp_is_user_priority(priority))
        return PSP_ERROR_ILLEGAL_PRIORITY;
    psp_thread *thread = psp_thread_find(psp, uid);
    if (!thread)
        return PSP_ERROR_UNKNOWN_THREAD;
    if (!thread->started)
        return PSP_ERROR_DORMANT;
    thread->priority = priority;
    psp_thread_queue(psp, thread);
    return 0;
}

static uint32_t rotate_ready_queue(psp_machine *psp, uint32_t wanted)
{
    uint32_t priority = priority_of(psp, wanted);
    if (!psp_is_user_priority(priority))
        return PSP_ERROR_ILLEGAL_PRIORITY;
    psp_thread *first = NULL;
    psp_thread *thread;
    for (size_t i = 0; (thread = psp_object_at(psp, &psp_thread_object, i)); i++)
        if (thread->priority == priority && psp_thread_can_run(thread) && (!first || thread->turn < first->turn))
            first = thread;
    if (first)
        psp_thread_queue(psp, first);
    return 0;
}

static uint32_t change_attributes(psp_machine *psp, uint32_t cleared, uint32_t added)
{
    psp_thread *thread = psp_current_thread(psp);
    if (!thread || (cleared | added) & ~PSP_THREAD_VFPU)
        return PSP_ERROR_ILLEGAL_ATTRIBUTE;
    thread->object.attributes = (thread->object.attributes & ~cleared) | added;
    return 0;
}

static uint32_t set_dispatch(psp_machine *psp, bool enabled)
{
    if (!psp->cpu.interrupts_enabled)
        return PSP_ERROR_INTERRUPTS_DISABLED;
    bool was_enabled = !psp->scheduler.dispatch_suspended;
    psp->scheduler.dispatch_suspended = !enabled;
    return was_enabled;
}

PSP_ANSWER(suspend_dispatch, set_dispatch(psp, false))

static uint32_t resume_dispatch(psp_machine *psp, uint32_t enabled)
{
    uint32_t result = set_dispatch(psp, enabled);
    return psp_failed(result) ? result : 0;
}

static uint32_t resume_interrupts(psp_machine *psp, uint32_t flags)
{
    bool were_enabled = psp->cpu.interrupts_enabled;
    psp->cpu.interrupts_enabled = flags & 1;
    return were_enabled;
}

PSP_ANSWER(suspend_interrupts, resume_interrupts(psp, 0))
PSP_ANSWER(are_interrupts_enabled, psp->cpu.interrupts_enabled)

/* Of a value that sceKernelCpuSuspendIntr gave. */
PSP_ANSWER_TO(were_interrupts_suspended, (flags), !flags)

static const psp_function functions[] = {
    {"sceKernelSleepThread", PSP_RUN(sleep_thread), 0, PSP_WAITS, 0},
    {"sceKernelSleepThreadCB", PSP_RUN(sleep_thread), 0, PSP_WAITS_CB, 0},
    {"sceKernelWakeupThread", PSP_RUN(wake_thread), 1, 0, 0},
    {"sceKernelCancelWakeupThread", PSP_RUN(cancel_wakeups), 1, 0, 0},
    {"sceKernelDelayThread", PSP_RUN(delay_thread), 1, PSP_WAITS, 0},
    {"sceKernelDelayThreadCB", PSP_RUN(delay_thread), 1, PSP_WAITS_CB, 0},
    {"sceKernelDelaySysClockThread", PSP_RUN(delay_thread_by_clock), 1, PSP_WAITS, 0},
    {"sceKernelDelaySysClockThreadCB", PSP_RUN(delay_thread_by_clock), 1, PSP_WAITS_CB, 0},
    {"sceKernelReleaseWaitThread", PSP_RUN(release_wait), 1, 0, 0},
    {"sceKernelSuspendThread", PSP_RUN(suspend_thread), 1, 0, 0},
    {"sceKernelResumeThread", PSP_RUN(resume_thread), 1, 0, 0},
    {"sceKernelChangeThreadPriority", PSP_RUN(change_priority), 2, 0, 0},
    {"sceKernelRotateThreadReadyQueue", PSP_RUN(rotate_ready_queue), 1, 0, 0},
    {"sceKernelChangeCurrentThreadAttr", PSP_RUN(change_attributes), 2, PSP_IN_THREAD, 0},
    {"sceKernelSuspendDispatchThread", PSP_RUN(suspend_dispatch), 0, PSP_IN_THREAD, 0},
    {"sceKernelResumeDispatchThread", PSP_RUN(resume_dispatch), 1, PSP_IN_THREAD, 0},
    {"sceKernelCpuSuspendIntr", PSP_RUN(suspend_interrupts), 0, 0, 0},
    {"sceKernelCpuResumeIntr", PSP_RUN(resume_interrupts), 1, 0, 0},
    {"sceKernelCpuResumeIntrWithSync", PSP_RUN(resume_interrupts), 1, 0, 0},
    {"sceKernelIsCpuIntrEnable", PSP_RUN(are_interrupts_enabled), 0, 0, 0},
    {"sceKernelIsCpuIntrSuspended", PSP_RUN(were_interrupts_suspended), 1, 0, 0},
    {0},
};

const psp_library psp_thread_control_library = {
    .name = "thread control",
    .functions = functions,
    .wait_types = (const psp_wait_type *const[]){&sleep_wait, &delay_wait, NULL},
};
