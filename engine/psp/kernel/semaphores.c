#include "engine/psp/kernel/waits.h"

enum { ALLOWED_ATTRIBUTES = 0x1ff };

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

static uint32_t create_semaphore(psp_machine *psp, const uint32_t *arguments)
{
    uint32_t result;
    semaphore *sema = psp_create_named(psp, &semaphore_object, arguments[0], arguments[1], ALLOWED_ATTRIBUTES, &result);
    if (sema)
        *sema = (semaphore){sema->object, (int32_t)arguments[2], (int32_t)arguments[2], (int32_t)arguments[3]};
    return result;
}

static uint32_t delete_semaphore(psp_machine *psp, const uint32_t *arguments)
{
    return psp_delete_awaited(psp, &semaphore_object, &semaphore_wait, arguments[0]) ? 0 : PSP_ERROR_UNKNOWN_SEMAPHORE;
}

static uint32_t signal_semaphore(psp_machine *psp, const uint32_t *arguments)
{
    semaphore *sema = psp_object_find(psp, &semaphore_object, arguments[0]);
    if (!sema)
        return PSP_ERROR_UNKNOWN_SEMAPHORE;
    int64_t count = (int64_t)sema->count + (int32_t)arguments[1];
    if (count - psp_count_waiters(psp, &semaphore_wait, arguments[0]) > sema->maximum)
        return PSP_ERROR_SEMAPHORE_OVERFLOW;
    sema->count = (int32_t)count;
    serve(psp, sema);
    return 0;
}

static uint32_t poll_semaphore(psp_machine *psp, const uint32_t *arguments)
{
    int32_t wanted = (int32_t)arguments[1];
    if (wanted <= 0)
        return PSP_ERROR_ILLEGAL_COUNT;
    semaphore *sema = psp_object_find(psp, &semaphore_object, arguments[0]);
    if (!sema)
        return PSP_ERROR_UNKNOWN_SEMAPHORE;
    if (wanted > sema->count || psp_count_waiters(psp, &semaphore_wait, arguments[0]))
        return PSP_ERROR_SEMAPHORE_ZERO;
    sema->count -= wanted;
    return 0;
}

static uint32_t wait_semaphore(psp_machine *psp, const uint32_t *arguments)
{
    const semaphore *sema = psp_object_find(psp, &semaphore_object, arguments[0]);
    if (sema && (int32_t)arguments[1] > sema->maximum)
        return PSP_ERROR_ILLEGAL_COUNT;
    uint32_t result = poll_semaphore(psp, arguments);
    if (result != PSP_ERROR_SEMAPHORE_ZERO)
        return result;
    return psp_block(
        psp, &(psp_wait){
                 .type = &semaphore_wait, .id = arguments[0], .timeout_address = arguments[2], .data = {arguments[1]}});
}

static uint32_t cancel_semaphore(psp_machine *psp, const uint32_t *arguments)
{
    semaphore *sema = psp_object_find(psp, &semaphore_object, arguments[0]);
    int32_t count = (int32_t)arguments[1];
    if (!sema)
        return PSP_ERROR_UNKNOWN_SEMAPHORE;
    if (count > sema->maximum)
        return PSP_ERROR_ILLEGAL_COUNT;
    sema->count = count < 0 ? sema->initial : count;
    return psp_cancel_waits(psp, &semaphore_wait, arguments[0], arguments[2]);
}

static uint32_t refer_semaphore(psp_machine *psp, const uint32_t *arguments)
{
    const semaphore *sema = psp_object_find(psp, &semaphore_object, arguments[0]);
    if (!sema)
        return PSP_ERROR_UNKNOWN_SEMAPHORE;
    return PSP_WRITE_STATUS(psp, arguments[1], &sema->object, sema->initial, sema->count, sema->maximum,
                            psp_count_waiters(psp, &semaphore_wait, arguments[0]));
}

static const psp_function functions[] = {
    {"sceKernelCreateSema", create_semaphore, 5, PSP_IN_THREAD, 0},
    {"sceKernelDeleteSema", delete_semaphore, 1, PSP_IN_THREAD, 0},
    {"sceKernelSignalSema", signal_semaphore, 2, 0, 0},
    {"sceKernelPollSema", poll_semaphore, 2, 0, 0},
    {"sceKernelWaitSema", wait_semaphore, 3, PSP_WAITS, 0},
    {"sceKernelWaitSemaCB", wait_semaphore, 3, PSP_WAITS_CB, 0},
    {"sceKernelCancelSema", cancel_semaphore, 3, 0, 0},
    {"sceKernelReferSemaStatus", refer_semaphore, 2, 0, 0},
    {0},
};

const psp_library psp_semaphores_library = {
    .name = "semaphores",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&semaphore_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&semaphore_wait, NULL},
};
