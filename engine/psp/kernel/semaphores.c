#include "engine/psp/kernel/waits.h"

enum { ALLOWED_ATTRIBUTES = PSP_ATTRIBUTES_COMMON };

typedef struct semaphore {
    psp_object object;
    int32_t initial;
    int32_t count;
    int32_t maximum;
} semaphore;

static const psp_field fields[] = {
    PSP_NUMBER(semaphore, initial), PSP_NUMBER(semaphore, count), PSP_NUMBER(semaphore, maximum), {0}};

static const psp_object_type semaphore_object = {"semaphore", sizeof(semaphore), fields, PSP_ID_SEMAPHORE};

static void serve_rest(psp_machine *psp, const psp_wait *left);

/* data[0] is the count that it wants. */
static const psp_wait_type semaphore_wait = {"semaphore", PSP_WAIT_SEMAPHORE, serve_rest};

/* Nobody overtakes the first in line, even if there is enough for them. */
static void serve(psp_machine *psp, semaphore *sema)
{
    psp_wait *wait;
    while ((wait = psp_first_waiter(psp, &semaphore_wait, sema->object.uid, psp_by_priority(&sema->object))) &&
           (int64_t)wait->data[0] <= sema->count) {
        sema->count -= (int32_t)wait->data[0];
        psp_wake(psp, wait, 0);
    }
}

static void serve_rest(psp_machine *psp, const psp_wait *left)
{
    semaphore *sema = psp_object_find(psp, &semaphore_object, left->id);
    if (sema)
        serve(psp, sema);
}

static uint32_t create_semaphore(psp_machine *psp, uint32_t name, uint32_t attributes, uint32_t initial,
                                 uint32_t maximum)
{
    uint32_t result;
    semaphore *sema = psp_create_named(psp, &semaphore_object, name, attributes, ALLOWED_ATTRIBUTES, &result);
    if (sema)
        *sema = (semaphore){sema->object, (int32_t)initial, (int32_t)initial, (int32_t)maximum};
    return result;
}

static uint32_t delete_semaphore(psp_machine *psp, uint32_t uid)
{
    return psp_delete_awaited(psp, &semaphore_object, &semaphore_wait, uid) ? 0 : PSP_ERROR_UNKNOWN_SEMAPHORE;
}

static uint32_t signal_semaphore(psp_machine *psp, uint32_t uid, uint32_t added)
{
    semaphore *sema = psp_object_find(psp, &semaphore_object, uid);
    if (!sema)
        return PSP_ERROR_UNKNOWN_SEMAPHORE;
    int64_t count = (int64_t)sema->count + (int32_t)added;
    if (count - psp_count_waiters(psp, &semaphore_wait, uid) > sema->maximum)
        return PSP_ERROR_SEMAPHORE_OVERFLOW;
    sema->count = (int32_t)count;
    serve(psp, sema);
    return 0;
}

static uint32_t poll_semaphore(psp_machine *psp, uint32_t uid, uint32_t count)
{
    int32_t wanted = (int32_t)count;
    if (wanted <= 0)
        return PSP_ERROR_ILLEGAL_COUNT;
    semaphore *sema = psp_object_find(psp, &semaphore_object, uid);
    if (!sema)
        return PSP_ERROR_UNKNOWN_SEMAPHORE;
    if (wanted > sema->count || psp_count_waiters(psp, &semaphore_wait, uid))
        return PSP_ERROR_SEMAPHORE_ZERO;
    sema->count -= wanted;
    return 0;
}

static uint32_t wait_semaphore(psp_machine *psp, uint32_t uid, uint32_t count, uint32_t timeout_address)
{
    const semaphore *sema = psp_object_find(psp, &semaphore_object, uid);
    if (sema && (int32_t)count > sema->maximum)
        return PSP_ERROR_ILLEGAL_COUNT;
    uint32_t result = poll_semaphore(psp, uid, count);
    if (result != PSP_ERROR_SEMAPHORE_ZERO)
        return result;
    return psp_block(
        psp, &(psp_wait){.type = &semaphore_wait, .id = uid, .timeout_address = timeout_address, .data = {count}});
}

static uint32_t cancel_semaphore(psp_machine *psp, uint32_t uid, uint32_t new_count, uint32_t waiters_address)
{
    semaphore *sema = psp_object_find(psp, &semaphore_object, uid);
    int32_t count = (int32_t)new_count;
    if (!sema)
        return PSP_ERROR_UNKNOWN_SEMAPHORE;
    if (count > sema->maximum)
        return PSP_ERROR_ILLEGAL_COUNT;
    sema->count = count < 0 ? sema->initial : count;
    return psp_cancel_waits(psp, &semaphore_wait, uid, waiters_address);
}

static uint32_t refer_semaphore(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const semaphore *sema = psp_object_find(psp, &semaphore_object, uid);
    if (!sema)
        return PSP_ERROR_UNKNOWN_SEMAPHORE;
    return PSP_WRITE_STATUS(psp, address, &sema->object, sema->initial, sema->count, sema->maximum,
                            psp_count_waiters(psp, &semaphore_wait, uid));
}

static const psp_function functions[] = {
    {"sceKernelCreateSema", PSP_RUN(create_semaphore), 5, PSP_IN_THREAD, 0},
    {"sceKernelDeleteSema", PSP_RUN(delete_semaphore), 1, PSP_IN_THREAD, 0},
    {"sceKernelSignalSema", PSP_RUN(signal_semaphore), 2, 0, 0},
    {"sceKernelPollSema", PSP_RUN(poll_semaphore), 2, 0, 0},
    {"sceKernelWaitSema", PSP_RUN(wait_semaphore), 3, PSP_WAITS, 0},
    {"sceKernelWaitSemaCB", PSP_RUN(wait_semaphore), 3, PSP_WAITS_CB, 0},
    {"sceKernelCancelSema", PSP_RUN(cancel_semaphore), 3, 0, 0},
    {"sceKernelReferSemaStatus", PSP_RUN(refer_semaphore), 2, 0, 0},
    {0},
};

const psp_library psp_semaphores_library = {
    .name = "semaphores",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&semaphore_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&semaphore_wait, NULL},
};
