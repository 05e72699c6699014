/* A thread's life: its stack, its start and its end. */
#include "engine/psp/kernel/callbacks.h"
#include "engine/psp/kernel/guest_calls.h"
#include "engine/psp/kernel/partitions.h"
#include "engine/psp/kernel/syscalls.h"
#include "engine/psp/kernel/thread_end.h"
#include "engine/psp/loader/loader.h"

enum {
    LEAST_STACK_SIZE = 512,
    STACK_FILL = 0xff,
    STACK_ALIGNMENT = 16,
    ENTRY_FRAME_SIZE = 64,
    /* The top of a stack, to which k0 points, and three things in it. */
    LOCAL_SIZE = 0x100,
    LOCAL_UID = 0xc0,
    LOCAL_STACK = 0xc8,
    LOCAL_END_MARK = 0xf8,

    UNKNOWN_ATTRIBUTE = 0x2000,
    DROPPED_ATTRIBUTES = 0x78800000, /* accepted, and not kept */
    KEPT_ATTRIBUTES =
        UNKNOWN_ATTRIBUTE | PSP_THREAD_VFPU | PSP_THREAD_NO_FILL | PSP_THREAD_CLEAR_STACK | PSP_THREAD_LOW_STACK,
    ALLOWED_ATTRIBUTES = KEPT_ATTRIBUTES | DROPPED_ATTRIBUTES | PSP_ATTRIBUTES_IGNORED,
    KERNEL_MODULE = 0x1000,

    FIRST_SDK_GUARDING_TERMINATION = 0x03080000,

    CREATE_MICROSECONDS = 200,
    FILLED_BYTES_PER_MICROSECOND = 256,
};

/* A stack that sceKernelExtendThreadStack has set aside for a larger one. */
typedef struct former_stack {
    psp_object object;
    uint32_t thread;
    uint32_t address;
    uint32_t size;
} former_stack;

const psp_field psp_context_fields[] = {
    PSP_NUMBERS(psp_context, r),
    PSP_NUMBER(psp_context, pc),
    PSP_NUMBER(psp_context, next_pc),
    PSP_NUMBER(psp_context, hi),
    PSP_NUMBER(psp_context, lo),
    PSP_NUMBERS(psp_context, f),
    PSP_NUMBER(psp_context, fcr31),
    PSP_NUMBERS(psp_context, v),
    PSP_NUMBERS(psp_context, vfpu_control),
    {0},
};

static const psp_field thread_fields[] = {
    PSP_STRUCT(psp_thread, context, psp_context_fields),
    PSP_NUMBER(psp_thread, entry),
    PSP_NUMBER(psp_thread, gp),
    PSP_NUMBER(psp_thread, stack),
    PSP_NUMBER(psp_thread, stack_size),
    PSP_NUMBER(psp_thread, initial_priority),
    PSP_NUMBER(psp_thread, priority),
    PSP_NUMBER(psp_thread, exit_status),
    PSP_NUMBER(psp_thread, wakeups),
    PSP_NUMBER(psp_thread, wait),
    PSP_NUMBER(psp_thread, turn),
    PSP_NUMBER(psp_thread, run_cycles),
    PSP_BOOL(psp_thread, started),
    PSP_BOOL(psp_thread, suspended),
    PSP_BOOL(psp_thread, callbacks_due),
    PSP_BOOL(psp_thread, temporary),
    PSP_HANDLER(psp_thread, ended),
    PSP_NUMBER(psp_thread, ended_argument),
    {0},
};

static const psp_field former_stack_fields[] = {
    PSP_NUMBER(former_stack, thread), PSP_NUMBER(former_stack, address), PSP_NUMBER(former_stack, size), {0}};

const psp_object_type psp_thread_object = {"thread", sizeof(psp_thread), thread_fields, PSP_ID_THREAD};
static const psp_object_type former_stack_object = {"former stack", sizeof(former_stack), former_stack_fields, 0};
static const psp_wait_type end_wait = {"the end of thread", PSP_WAIT_THREAD_END, NULL};

static bool give_stack(psp_machine *psp, psp_thread *thread, uint32_t size)
{
    uint32_t attributes = thread->object.attributes;
    psp_placement placement = attributes & PSP_THREAD_LOW_STACK ? PSP_PLACE_LOW : PSP_PLACE_HIGH;
    uint32_t address = psp_allocate(psp, PSP_PARTITION_USER, placement, size, 0);
    if (!address)
        return false;
    thread->stack = address;
    thread->stack_size = (uint32_t)psp_align(size, PSP_BLOCK_GRAIN);
    if (!(attributes & PSP_THREAD_NO_FILL))
        psp_fill(psp, address, STACK_FILL, thread->stack_size);
    psp_write32(psp, address, thread->object.uid);
    return true;
}

psp_thread *psp_thread_create(psp_machine *psp, const psp_thread_desc *desc)
{
    psp_thread *thread = psp_object_create(psp, &psp_thread_object, desc->name);
    if (!thread)
        return NULL;
    thread->object.attributes = (desc->attributes & KEPT_ATTRIBUTES) | PSP_ATTRIBUTES_IGNORED | PSP_THREAD_USER;
    thread->entry = desc->entry;
    thread->gp = desc->gp;
    thread->priority = thread->initial_priority = desc->priority;
    thread->exit_status = PSP_ERROR_DORMANT;
    if (give_stack(psp, thread, desc->stack_size))
        return thread;
    psp_object_destroy(psp, &psp_thread_object, thread);
    return NULL;
}

void psp_thread_start(psp_machine *psp, psp_thread *thread, const void *argument, uint32_t size)
{
    uint32_t local = thread->stack + thread->stack_size - LOCAL_SIZE;
    psp_fill(psp, local, 0, LOCAL_SIZE);
    psp_write32(psp, local + LOCAL_UID, thread->object.uid);
    psp_write32(psp, local + LOCAL_STACK, thread->stack);
    psp_write64(psp, local + LOCAL_END_MARK, UINT64_MAX);
    size = argument ? size : 0;
    uint32_t copy = local - (uint32_t)psp_align(size, STACK_ALIGNMENT);
    psp_write(psp, copy, argument, size);

    psp_context *context = &thread->context;
    psp_context_reset(context, thread->entry);
    context->r[PSP_A0] = size;
    context->r[PSP_A0 + 1] = size ? copy : 0;
    context->r[PSP_K0] = local;
    context->r[PSP_GP] = thread->gp;
    context->r[PSP_SP] = context->r[PSP_FP] = copy - ENTRY_FRAME_SIZE;
    context->r[PSP_RA] = PSP_THREAD_RETURN;
    thread->started = true;
    thread->priority = thread->initial_priority;
    thread->exit_status = PSP_ERROR_NOT_DORMANT;
    thread->wakeups = 0;

    /* Starting a thread is no occasion to switch to any other. */
    const psp_thread *current = psp_current_thread(psp);
    bool reschedule = psp->scheduler.reschedule;
    psp_thread_queue(psp, thread);
    psp->scheduler.reschedule = reschedule || !current || thread->priority < current->priority;
}

static bool restore_stack(psp_machine *psp, psp_thread *thread)
{
    psp_object_list *list = psp_objects(psp, &former_stack_object);
    for (size_t i = list->objects.count; i-- > 0;) {
        former_stack *former = list->objects.items[i];
        if (former->thread != thread->object.uid)
            continue;
        psp_release(psp, thread->stack);
        thread->stack = former->address;
        thread->stack_size = former->size;
        psp_object_destroy(psp, &former_stack_object, former);
        return true;
    }
    return false;
}

static psp_wait *any_wait_of(psp_machine *psp, uint32_t thread)
{
    psp_wait *wait;
    for (size_t i = 0; (wait = psp_object_at(psp, &psp_wait_object, i)) && wait->thread != thread; i++)
        continue;
    return wait;
}

void psp_thread_end(psp_machine *psp, psp_thread *thread, uint32_t exit_status)
{
    uint32_t uid = thread->object.uid;
    if (psp->scheduler.loaded == uid)
        psp_unload_thread(psp);
    thread->started = thread->suspended = thread->callbacks_due = false;
    thread->wait = 0;
    thread->exit_status = exit_status;
    thread->priority = thread->initial_priority;
    psp_guest_calls_drop(psp, uid);
    for (psp_wait *wait; (wait = any_wait_of(psp, uid));)
        psp_abandon_wait(psp, wait, PSP_ERROR_THREAD_TERMINATED);
    psp_mutexes_release(psp, uid);
    psp_tls_release(psp, uid);
    while (restore_stack(psp, thread))
        continue;
    psp_wake_all(psp, &end_wait, uid, exit_status);
    const psp_handler *ended = thread->ended;
    uint32_t argument = thread->ended_argument;
    thread->ended = NULL;
    if (thread->temporary)
        psp_thread_delete(psp, thread);
    if (ended)
        ended->run(psp, argument, exit_status);
}

void psp_thread_exit(psp_machine *psp, psp_thread *thread, uint32_t exit_status)
{
    psp_thread_end(psp, thread,
                   psp_failed(exit_status) && !thread->temporary ? PSP_ERROR_ILLEGAL_ARGUMENT : exit_status);
}

void psp_thread_delete(psp_machine *psp, psp_thread *thread)
{
    if (thread->object.attributes & PSP_THREAD_CLEAR_STACK)
        psp_fill(psp, thread->stack, 0, thread->stack_size);
    psp_release(psp, thread->stack);
    psp_callbacks_drop(psp, thread->object.uid);
    psp_object_destroy(psp, &psp_thread_object, thread);
}

static bool is_in_kernel_module(psp_machine *psp, uint32_t address)
{
    const psp_module *module = psp_module_at(psp, address);
    return module && module->object.attributes & KERNEL_MODULE;
}

static uint32_t create_thread(psp_machine *psp, uint32_t name, uint32_t entry, uint32_t priority, uint32_t stack_size,
                              uint32_t attributes)
{
    psp_thread_desc desc = {psp_text(psp, name), entry, priority, stack_size, attributes, psp->cpu.context.r[PSP_GP]};
    uint32_t refusal = psp_check_creation(desc.name, desc.attributes, ALLOWED_ATTRIBUTES | PSP_THREAD_USER);
    if (refusal)
        return refusal;
    if (desc.stack_size < LEAST_STACK_SIZE)
        return PSP_ERROR_ILLEGAL_STACK_SIZE;
    if (!psp_is_user_priority(desc.priority))
        return PSP_ERROR_ILLEGAL_PRIORITY;
    if (!psp_is_user_range(desc.entry, 0) && !is_in_kernel_module(psp, desc.entry))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    const psp_thread *thread = psp_thread_create(psp, &desc);
    if (!thread)
        return PSP_ERROR_NO_MEMORY;
    psp_spend(psp, CREATE_MICROSECONDS + thread->stack_size / FILLED_BYTES_PER_MICROSECOND);
    /* The firmware turns dispatching on as it leaves, whatever it was before. */
    if (psp->cpu.interrupts_enabled)
        psp->scheduler.dispatch_suspended = false;
    return thread->object.uid;
}

static uint32_t start_thread(psp_machine *psp, uint32_t uid, uint32_t size, uint32_t address)
{
    if (!uid)
        return PSP_ERROR_ILLEGAL_THREAD;
    if (!psp_is_user_range(address, size))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    psp_thread *thread = psp_thread_find(psp, uid);
    if (!thread)
        return PSP_ERROR_UNKNOWN_THREAD;
    if (thread->started)
        return PSP_ERROR_NOT_DORMANT;
    psp_thread_start(psp, thread, address ? psp_readable(psp, address, size) : NULL, size);
    return 0;
}

static uint32_t exit_thread(psp_machine *psp, uint32_t status)
{
    psp_thread *thread = psp_current_thread(psp);
    if (thread)
        psp_thread_exit(psp, thread, status);
    return 0;
}

static void end_and_delete(psp_machine *psp, psp_thread *thread, uint32_t exit_status)
{
    thread->temporary = true;
    psp_thread_end(psp, thread, exit_status);
}

static uint32_t exit_and_delete_thread(psp_machine *psp, uint32_t status)
{
    psp_thread *thread = psp_current_thread(psp);
    if (thread)
        end_and_delete(psp, thread, status);
    return 0;
}

uint32_t psp_other_thread(psp_machine *psp, uint32_t uid, psp_thread **thread)
{
    if (!uid || uid == psp_current_uid(psp))
        return PSP_ERROR_ILLEGAL_THREAD;
    *thread = psp_thread_find(psp, uid);
    return *thread ? 0 : PSP_ERROR_UNKNOWN_THREAD;
}

/* Whoever this wakes runs only at the next switch for another reason. */
static uint32_t terminate(psp_machine *psp, uint32_t uid, bool delete)
{
    psp_thread *thread;
    uint32_t refusal = psp_other_thread(psp, uid, &thread);
    if (refusal)
        return refusal;
    if (!thread->started && !delete)
        return PSP_ERROR_DORMANT;
    bool reschedule = psp->scheduler.reschedule;
    (delete ? end_and_delete : psp_thread_end)(psp, thread, PSP_ERROR_THREAD_TERMINATED);
    psp->scheduler.reschedule = reschedule;
    return 0;
}

static uint32_t terminate_thread(psp_machine *psp, uint32_t uid)
{
    if (psp->scheduler.in_interrupt && psp->sdk_version >= FIRST_SDK_GUARDING_TERMINATION)
        return PSP_ERROR_ILLEGAL_CONTEXT;
    return terminate(psp, uid, false);
}

PSP_ANSWER_TO(terminate_and_delete_thread, (uid), terminate(psp, uid, true))

static uint32_t delete_thread(psp_machine *psp, uint32_t uid)
{
    psp_thread *thread = psp_thread_find(psp, uid);
    if (!thread)
        return PSP_ERROR_UNKNOWN_THREAD;
    if (thread->started)
        return PSP_ERROR_NOT_DORMANT;
    psp_thread_delete(psp, thread);
    return 0;
}

static uint32_t wait_for_end(psp_machine *psp, uint32_t uid, uint32_t timeout_address)
{
    psp_thread *thread;
    uint32_t refusal = psp_other_thread(psp, uid, &thread);
    if (refusal)
        return refusal;
    if (!thread->started)
        return thread->exit_status;
    return psp_block(psp, &(psp_wait){.type = &end_wait, .id = uid, .timeout_address = timeout_address});
}

static void leave_extended_stack(psp_machine *psp, uint32_t uid, uint32_t result)
{
    psp_thread *thread = psp_thread_find(psp, uid);
    if (thread)
        restore_stack(psp, thread);
    psp_set_result(psp, result);
}

static const psp_handler extension_handler = {"extended stack", leave_extended_stack};

static uint32_t extend_stack(psp_machine *psp, uint32_t size, uint32_t function, uint32_t argument)
{
    psp_thread *thread = psp_current_thread(psp);
    if (size < LEAST_STACK_SIZE)
        return PSP_ERROR_ILLEGAL_STACK_SIZE;
    former_stack *former = thread ? psp_object_create(psp, &former_stack_object, NULL) : NULL;
    if (!former)
        return PSP_ERROR_NO_MEMORY;
    *former = (former_stack){former->object, thread->object.uid, thread->stack, thread->stack_size};
    if (!give_stack(psp, thread, size)) {
        psp_object_destroy(psp, &former_stack_object, former);
        return PSP_ERROR_NO_MEMORY;
    }
    psp_call_guest(psp, &(psp_guest_call){.function = function,
                                          .sp = thread->stack + thread->stack_size - STACK_ALIGNMENT,
                                          .arguments = {argument},
                                          .done = &extension_handler,
                                          .done_argument = thread->object.uid});
    return 0;
}

static const psp_function functions[] = {
    {"sceKernelCreateThread", PSP_RUN(create_thread), 6, PSP_IN_THREAD, 0},
    {"sceKernelStartThread", PSP_RUN(start_thread), 3, PSP_IN_THREAD, 0},
    {"sceKernelExitThread", PSP_RUN(exit_thread), 1, PSP_IN_THREAD, 0},
    {"_sceKernelExitThread", PSP_RUN(exit_thread), 1, PSP_IN_THREAD, 0},
    {"sceKernelExitDeleteThread", PSP_RUN(exit_and_delete_thread), 1, PSP_IN_THREAD, 0},
    {"sceKernelTerminateThread", PSP_RUN(terminate_thread), 1, 0, 0},
    {"sceKernelTerminateDeleteThread", PSP_RUN(terminate_and_delete_thread), 1, PSP_IN_THREAD, 0},
    {"sceKernelDeleteThread", PSP_RUN(delete_thread), 1, PSP_IN_THREAD, 0},
    {"sceKernelWaitThreadEnd", PSP_RUN(wait_for_end), 2, PSP_WAITS, 0},
    {"sceKernelWaitThreadEndCB", PSP_RUN(wait_for_end), 2, PSP_WAITS_CB, 0},
    {"sceKernelExtendThreadStack", PSP_RUN(extend_stack), 3, PSP_IN_THREAD, 0},
    {0},
};

const psp_library psp_threads_library = {
    .name = "threads",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&psp_thread_object, &former_stack_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&end_wait, NULL},
    .handlers = (const psp_handler *const[]){&extension_handler, NULL},
};
