/* The calls that ask about threads and the thread manager's other objects. */
#include "engine/psp/kernel/threads.h"
#include "engine/psp/kernel/waits.h"

enum { RUNNING = 1, READY = 2, WAITING = 4, SUSPENDED = 8, DORMANT = 16 };

enum { SLEEPING_THREADS = 0x40, DELAYED_THREADS, SUSPENDED_THREADS, DORMANT_THREADS };

enum { LAST_SDK_WITH_SHORT_STATUS = 0x02060010, LONG_STATUS_SIZE = 108, STACK_HEADER_SIZE = 16 };

/* The end of a thread's status, and nearly all of its run status. */
typedef struct activity {
    uint32_t state;
    uint32_t wait_code;
    uint32_t wait_id;
    uint32_t run_time[2];
} activity;

static activity activity_of(psp_machine *psp, const psp_thread *thread)
{
    const psp_wait *wait = psp_object_find(psp, &psp_wait_object, thread->wait);
    uint64_t run_time = thread->run_cycles / PSP_CYCLES_PER_MICROSECOND;
    uint32_t state = (wait ? WAITING : 0) | (thread->suspended ? SUSPENDED : 0);
    if (!state)
        state = !thread->started ? DORMANT : thread->object.uid == psp->scheduler.current ? RUNNING : READY;
    return (activity){
        state, wait ? wait->type->code : 0, wait ? wait->id : 0, {(uint32_t)run_time, (uint32_t)(run_time >> 32)}};
}

static uint32_t refer_thread(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const psp_thread *thread = psp_thread_find(psp, uid);
    if (!thread)
        return PSP_ERROR_UNKNOWN_THREAD;
    bool is_long = psp->sdk_version > LAST_SDK_WITH_SHORT_STATUS;
    if (is_long && psp_read32(psp, address) > LONG_STATUS_SIZE)
        return PSP_ERROR_ILLEGAL_SIZE;
    activity now = activity_of(psp, thread);
    /* The zeros are counts of preemptions and releases, which are not kept. */
    const uint32_t words[] = {now.state,
                              thread->entry,
                              thread->stack,
                              thread->stack_size,
                              thread->gp,
                              thread->initial_priority,
                              thread->priority,
                              now.wait_code,
                              now.wait_id,
                              thread->wakeups,
                              thread->exit_status,
                              now.run_time[0],
                              now.run_time[1],
                              0,
                              0,
                              0,
                              0};
    return psp_write_status(psp, address, &thread->object, words, sizeof words - (is_long ? 0 : sizeof *words));
}

static uint32_t refer_run_status(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const psp_thread *thread = psp_thread_find(psp, uid);
    if (!thread)
        return PSP_ERROR_UNKNOWN_THREAD;
    activity now = activity_of(psp, thread);
    const uint32_t words[11] = {sizeof words, now.state,       thread->priority, now.wait_code,
                                now.wait_id,  thread->wakeups, now.run_time[0],  now.run_time[1]};
    psp_write_sized(psp, address, words, sizeof words);
    return 0;
}

PSP_ANSWER(get_id, psp_current_uid(psp))

static uint32_t get_priority(psp_machine *psp)
{
    const psp_thread *thread = psp_current_thread(psp);
    return thread ? thread->priority : PSP_ERROR_ILLEGAL_CONTEXT;
}

static uint32_t get_exit_status(psp_machine *psp, uint32_t uid)
{
    const psp_thread *thread = psp_object_find(psp, &psp_thread_object, uid);
    return thread ? thread->exit_status : PSP_ERROR_UNKNOWN_THREAD;
}

static uint32_t check_stack(psp_machine *psp)
{
    const psp_thread *thread = psp_current_thread(psp);
    return thread ? psp->cpu.context.r[PSP_SP] - thread->stack : 0;
}

/* How much of the stack still has the bytes that it was filled with. */
static uint32_t get_untouched_stack(psp_machine *psp, uint32_t uid)
{
    const psp_thread *thread = psp_thread_find(psp, uid);
    if (!thread)
        return PSP_ERROR_UNKNOWN_THREAD;
    uint32_t end = STACK_HEADER_SIZE;
    while (end < thread->stack_size && psp_read32(psp, thread->stack + end) == UINT32_MAX)
        end += 4;
    psp->cycles += end / 4;
    return end - STACK_HEADER_SIZE;
}

static uint32_t get_id_type(psp_machine *psp, uint32_t uid)
{
    for (size_t i = 0; i < psp->object_lists.count; i++) {
        const psp_object_type *type = psp->object_lists.items[i].type;
        if (type->id_type && psp_object_find(psp, type, uid))
            return type->id_type;
    }
    return PSP_ERROR_ILLEGAL_ARGUMENT;
}

static bool is_of_kind(psp_machine *psp, const psp_object_type *type, const void *object, uint32_t kind)
{
    if (kind < SLEEPING_THREADS || type != &psp_thread_object)
        return type->id_type == kind;
    activity now = activity_of(psp, object);
    if (kind <= DELAYED_THREADS)
        return now.wait_code == (kind == SLEEPING_THREADS ? PSP_WAIT_SLEEP : PSP_WAIT_DELAY);
    return now.state & (kind == SUSPENDED_THREADS ? SUSPENDED : DORMANT);
}

static uint32_t get_id_list(psp_machine *psp, uint32_t kind, uint32_t list_address, uint32_t room,
                            uint32_t count_address)
{
    if (!(kind >= PSP_ID_THREAD && kind <= PSP_ID_TLS_POOL) && !(kind >= SLEEPING_THREADS && kind <= DORMANT_THREADS))
        return PSP_ERROR_ILLEGAL_TYPE;
    if (!psp_is_user_range(list_address, room))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    uint32_t count = 0;
    for (size_t i = 0; i < psp->object_lists.count; i++) {
        const psp_object_list *list = &psp->object_lists.items[i];
        for (size_t j = 0; j < list->objects.count; j++) {
            const psp_object *object = list->objects.items[j];
            if (is_of_kind(psp, list->type, object, kind) && count++ < room)
                psp_write32(psp, list_address + 4 * (count - 1), object->uid);
        }
    }
    psp_write_optional(psp, count_address, count);
    return RTR_MIN(count, room);
}

/* Only development kits have profiler registers, so a PSP answers NULL. */
PSP_ANSWER(refer_profiler, 0)

static const psp_function functions[] = {
    {"sceKernelReferThreadStatus", PSP_RUN(refer_thread), 2, 0, 0},
    {"sceKernelReferThreadRunStatus", PSP_RUN(refer_run_status), 2, 0, 0},
    {"sceKernelGetThreadId", PSP_RUN(get_id), 0, PSP_IN_THREAD, 0},
    {"sceKernelGetThreadCurrentPriority", PSP_RUN(get_priority), 0, 0, 0},
    {"sceKernelGetThreadExitStatus", PSP_RUN(get_exit_status), 1, 0, 0},
    {"sceKernelCheckThreadStack", PSP_RUN(check_stack), 0, 0, 0},
    {"sceKernelGetThreadStackFreeSize", PSP_RUN(get_untouched_stack), 1, 0, 0},
    {"sceKernelGetThreadmanIdType", PSP_RUN(get_id_type), 1, 0, 0},
    {"sceKernelGetThreadmanIdList", PSP_RUN(get_id_list), 4, 0, 0},
    {"sceKernelReferThreadProfiler", PSP_RUN(refer_profiler), 0, 0, 0},
    {"sceKernelReferGlobalProfiler", PSP_RUN(refer_profiler), 0, 0, 0},
    {0},
};

const psp_library psp_thread_status_library = {.name = "thread status", .functions = functions};
