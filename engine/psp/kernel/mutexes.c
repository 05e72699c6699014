#include "engine/psp/kernel/locks.h"
#include "engine/psp/kernel/thread_end.h"
#include "engine/psp/kernel/threads.h"

enum { UNKNOWN_ATTRIBUTE = 0x800, ALLOWED_ATTRIBUTES = PSP_ATTRIBUTES_COMMON | PSP_LOCK_RECURSIVE | UNKNOWN_ATTRIBUTE };

typedef struct mutex {
    psp_object object;
    uint32_t initial;
    psp_lock lock;
} mutex;

static const psp_field fields[] = {PSP_NUMBER(mutex, initial),
                                   PSP_NUMBER(mutex, lock.count),
                                   PSP_NUMBER(mutex, lock.owner),
                                   PSP_NUMBER(mutex, lock.attributes),
                                   {0}};

static const psp_object_type mutex_object = {"mutex", sizeof(mutex), fields, PSP_ID_MUTEX};

/* data[0] is the count that it wants. */
static const psp_wait_type mutex_wait = {"mutex", PSP_WAIT_MUTEX, NULL};

static void set_lock(mutex *target, uint32_t count, uint32_t owner)
{
    target->lock = (psp_lock){count, count ? owner : 0, target->object.attributes};
}

static void hand_over(psp_machine *psp, mutex *target)
{
    psp_wait *wait = psp_first_waiter(psp, &mutex_wait, target->object.uid, psp_by_priority(&target->object));
    set_lock(target, wait ? wait->data[0] : 0, wait ? wait->thread : 0);
    if (wait)
        psp_wake(psp, wait, 0);
}

void psp_mutexes_release(psp_machine *psp, uint32_t thread)
{
    mutex *target;
    for (size_t i = 0; (target = psp_object_at(psp, &mutex_object, i)); i++)
        if (target->lock.owner == thread)
            hand_over(psp, target);
}

static uint32_t create_mutex(psp_machine *psp, uint32_t name, uint32_t attributes, uint32_t count)
{
    uint32_t result = psp_check_creation(psp_text(psp, name), attributes, ALLOWED_ATTRIBUTES);
    if (!result && !psp_lock_allows(attributes, count))
        return PSP_ERROR_ILLEGAL_COUNT;
    mutex *created = psp_create_named(psp, &mutex_object, name, attributes, ALLOWED_ATTRIBUTES, &result);
    if (created) {
        created->initial = count;
        set_lock(created, count, psp_current_uid(psp));
    }
    return result;
}

static uint32_t delete_mutex(psp_machine *psp, uint32_t uid)
{
    return psp_delete_awaited(psp, &mutex_object, &mutex_wait, uid) ? 0 : PSP_ERROR_UNKNOWN_MUTEX;
}

static uint32_t try_to_lock(psp_machine *psp, uint32_t uid, uint32_t count)
{
    mutex *target = psp_object_find(psp, &mutex_object, uid);
    if (!target)
        return PSP_ERROR_UNKNOWN_MUTEX;
    return psp_lock_take(&target->lock, psp_current_uid(psp), count, PSP_ERROR_UNKNOWN_MUTEX);
}

static uint32_t lock_mutex(psp_machine *psp, uint32_t uid, uint32_t count, uint32_t timeout_address)
{
    uint32_t result = try_to_lock(psp, uid, count);
    if (result != PSP_ERROR_UNKNOWN_MUTEX + PSP_LOCK_TAKEN)
        return result;
    return psp_block(psp,
                     &(psp_wait){.type = &mutex_wait, .id = uid, .timeout_address = timeout_address, .data = {count}});
}

static uint32_t unlock_mutex(psp_machine *psp, uint32_t uid, uint32_t count)
{
    mutex *target = psp_object_find(psp, &mutex_object, uid);
    if (!target)
        return PSP_ERROR_UNKNOWN_MUTEX;
    uint32_t result = psp_lock_give(&target->lock, psp_current_uid(psp), count, PSP_ERROR_UNKNOWN_MUTEX);
    if (!result && !target->lock.count)
        hand_over(psp, target);
    return result;
}

static uint32_t cancel_mutex(psp_machine *psp, uint32_t uid, uint32_t new_count, uint32_t waiters_address)
{
    mutex *target = psp_object_find(psp, &mutex_object, uid);
    uint32_t count = new_count > INT32_MAX ? 0 : new_count;
    if (!target)
        return PSP_ERROR_UNKNOWN_MUTEX;
    if (!psp_lock_allows(target->object.attributes, count))
        return PSP_ERROR_ILLEGAL_COUNT;
    set_lock(target, count, psp_current_uid(psp));
    return psp_cancel_waits(psp, &mutex_wait, uid, waiters_address);
}

static uint32_t refer_mutex(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const mutex *target = psp_object_find(psp, &mutex_object, uid);
    if (!target)
        return PSP_ERROR_UNKNOWN_MUTEX;
    return PSP_WRITE_STATUS(psp, address, &target->object, target->initial, target->lock.count,
                            psp_lock_owner(&target->lock), psp_count_waiters(psp, &mutex_wait, uid));
}

static const psp_function functions[] = {
    {"sceKernelCreateMutex", PSP_RUN(create_mutex), 4, PSP_IN_THREAD, 0},
    {"sceKernelDeleteMutex", PSP_RUN(delete_mutex), 1, PSP_IN_THREAD, 0},
    {"sceKernelLockMutex", PSP_RUN(lock_mutex), 3, PSP_WAITS, 0},
    {"sceKernelLockMutexCB", PSP_RUN(lock_mutex), 3, PSP_WAITS_CB, 0},
    {"sceKernelTryLockMutex", PSP_RUN(try_to_lock), 2, PSP_IN_THREAD, 0},
    {"sceKernelUnlockMutex", PSP_RUN(unlock_mutex), 2, PSP_IN_THREAD, 0},
    {"sceKernelCancelMutex", PSP_RUN(cancel_mutex), 3, 0, 0},
    {"sceKernelReferMutexStatus", PSP_RUN(refer_mutex), 2, 0, 0},
    {0},
};

const psp_library psp_mutexes_library = {
    .name = "mutexes",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&mutex_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&mutex_wait, NULL},
};
