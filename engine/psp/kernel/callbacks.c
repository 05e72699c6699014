#include "engine/psp/kernel/callbacks.h"

#include "engine/psp/kernel/guest_calls.h"
#include "engine/psp/kernel/waits.h"

static const psp_field fields[] = {
    PSP_NUMBER(psp_callback, thread), PSP_NUMBER(psp_callback, function), PSP_NUMBER(psp_callback, common),
    PSP_NUMBER(psp_callback, count),  PSP_NUMBER(psp_callback, argument), {0},
};

const psp_object_type psp_callback_object = {"callback", sizeof(psp_callback), fields, PSP_ID_CALLBACK};

static psp_callback *first_pending(psp_machine *psp, const psp_thread *thread)
{
    psp_callback *callback;
    for (size_t i = 0; (callback = psp_object_at(psp, &psp_callback_object, i)); i++)
        if (callback->count && callback->thread == thread->object.uid)
            break;
    return callback;
}

bool psp_callbacks_pending(psp_machine *psp, const psp_thread *thread)
{
    return first_pending(psp, thread);
}

/* A callback that returns anything but 0 is deleted. */
static void finish_callback(psp_machine *psp, uint32_t uid, uint32_t result)
{
    psp_callback *callback = psp_object_find(psp, &psp_callback_object, uid);
    psp_thread *thread = psp_current_thread(psp);
    if (callback && result)
        psp_object_destroy(psp, &psp_callback_object, callback);
    if (thread)
        thread->callbacks_due = psp_callbacks_pending(psp, thread);
}

static const psp_handler finish_handler = {"callback returned", finish_callback};

void psp_callbacks_run(psp_machine *psp, psp_thread *thread)
{
    psp_callback *callback = first_pending(psp, thread);
    thread->callbacks_due = false;
    if (!callback)
        return;
    psp_guest_call_begin(psp, &(psp_guest_call){.function = callback->function,
                                                .arguments = {callback->count, callback->argument, callback->common},
                                                .done = &finish_handler,
                                                .done_argument = callback->object.uid});
    callback->count = callback->argument = 0;
}

void psp_callbacks_drop(psp_machine *psp, uint32_t thread)
{
    psp_object_list *list = psp_objects(psp, &psp_callback_object);
    for (size_t i = list->objects.count; i-- > 0;)
        if (((psp_callback *)list->objects.items[i])->thread == thread)
            psp_object_destroy(psp, &psp_callback_object, list->objects.items[i]);
}

uint32_t psp_callback_notify(psp_machine *psp, uint32_t uid, uint32_t argument)
{
    psp_callback *callback = psp_object_find(psp, &psp_callback_object, uid);
    if (!callback)
        return PSP_ERROR_UNKNOWN_CALLBACK;
    callback->count++;
    callback->argument = argument;
    psp_thread *thread = psp_object_find(psp, &psp_thread_object, callback->thread);
    const psp_wait *wait = thread ? psp_object_find(psp, &psp_wait_object, thread->wait) : NULL;
    if (wait && wait->callbacks && !thread->callbacks_due) {
        thread->callbacks_due = true;
        psp_thread_queue(psp, thread);
    }
    return 0;
}

static uint32_t create_callback(psp_machine *psp, uint32_t name_address, uint32_t function, uint32_t common)
{
    const char *name = psp_text(psp, name_address);
    if (!name)
        return PSP_ERROR_GENERIC;
    if (!psp_is_user_range(function, 0))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    psp_callback *callback = psp_object_create(psp, &psp_callback_object, name);
    if (!callback)
        return PSP_ERROR_NO_MEMORY;
    callback->thread = psp_current_uid(psp);
    callback->function = function;
    callback->common = common;
    return callback->object.uid;
}

static uint32_t delete_callback(psp_machine *psp, uint32_t uid)
{
    psp_callback *callback = psp_object_find(psp, &psp_callback_object, uid);
    if (!callback)
        return PSP_ERROR_UNKNOWN_CALLBACK;
    psp_object_destroy(psp, &psp_callback_object, callback);
    return 0;
}

PSP_ANSWER_TO(notify_callback, (uid, argument), psp_callback_notify(psp, uid, argument))

static uint32_t cancel_callback(psp_machine *psp, uint32_t uid)
{
    psp_callback *callback = psp_object_find(psp, &psp_callback_object, uid);
    if (!callback)
        return PSP_ERROR_UNKNOWN_CALLBACK;
    callback->count = callback->argument = 0;
    return 0;
}

static uint32_t get_count(psp_machine *psp, uint32_t uid)
{
    const psp_callback *callback = psp_object_find(psp, &psp_callback_object, uid);
    return callback ? callback->count : PSP_ERROR_UNKNOWN_CALLBACK;
}

static uint32_t check_callbacks(psp_machine *psp)
{
    const psp_thread *thread = psp_current_thread(psp);
    return thread && psp_callbacks_pending(psp, thread);
}

static uint32_t refer_callback(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const psp_callback *callback = psp_object_find(psp, &psp_callback_object, uid);
    if (!callback)
        return PSP_ERROR_UNKNOWN_CALLBACK;
    /* A callback has no attributes, and its thread stands in their place. */
    psp_object object = callback->object;
    object.attributes = callback->thread;
    return PSP_WRITE_STATUS(psp, address, &object, callback->function, callback->common, callback->count,
                            callback->argument);
}

static const psp_function functions[] = {
    {"sceKernelCreateCallback", PSP_RUN(create_callback), 3, PSP_IN_THREAD, 0},
    {"sceKernelDeleteCallback", PSP_RUN(delete_callback), 1, PSP_IN_THREAD, 0},
    {"sceKernelNotifyCallback", PSP_RUN(notify_callback), 2, 0, 0},
    {"sceKernelCancelCallback", PSP_RUN(cancel_callback), 1, 0, 0},
    {"sceKernelGetCallbackCount", PSP_RUN(get_count), 1, 0, 0},
    {"sceKernelCheckCallback", PSP_RUN(check_callbacks), 0, PSP_IN_THREAD | PSP_CALLBACKS, 0},
    {"sceKernelReferCallbackStatus", PSP_RUN(refer_callback), 2, 0, 0},
    {0},
};

const psp_library psp_callbacks_library = {
    .name = "callbacks",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&psp_callback_object, NULL},
    .handlers = (const psp_handler *const[]){&finish_handler, NULL},
};
