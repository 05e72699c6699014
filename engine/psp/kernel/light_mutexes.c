/* A light mutex lives in the program's own memory. The kernel's object is looked at only when a thread must wait. */
#include "engine/psp/kernel/locks.h"
#include "engine/psp/kernel/threads.h"
#include "engine/psp/kernel/waits.h"

#define DELETED_UID UINT32_MAX

enum { ALLOWED_ATTRIBUTES = PSP_ATTRIBUTES_COMMON | PSP_LOCK_RECURSIVE, WORK_AREA_SIZE = 32 };

typedef struct work_area {
    psp_lock lock;
    uint32_t waiters;
    uint32_t uid;
} work_area;

typedef struct light_mutex {
    psp_object object;
    uint32_t address; /* of its work area */
    uint32_t initial;
} light_mutex;

static const psp_field fields[] = {PSP_NUMBER(light_mutex, address), PSP_NUMBER(light_mutex, initial), {0}};

static const psp_object_type mutex_object = {"light mutex", sizeof(light_mutex), fields, PSP_ID_LIGHT_MUTEX};

static void count_waiters(psp_machine *psp, const psp_wait *left);

/* data[0] is the count that it wants. */
static const psp_wait_type mutex_wait = {"light mutex", PSP_WAIT_LIGHT_MUTEX, count_waiters};

static void count_waiters(psp_machine *psp, const psp_wait *left)
{
    const light_mutex *mutex = psp_object_find(psp, &mutex_object, left->id);
    if (mutex)
        psp_write32(psp, mutex->address + offsetof(work_area, waiters), psp_count_waiters(psp, &mutex_wait, left->id));
}

static work_area read_area(psp_machine *psp, uint32_t address)
{
    work_area area;
    psp_read(psp, address, &area, sizeof area);
    return area;
}

static uint32_t create_mutex(psp_machine *psp, uint32_t area_address, uint32_t name, uint32_t attributes,
                             uint32_t count)
{
    uint32_t result = psp_check_creation(psp_text(psp, name), attributes, ALLOWED_ATTRIBUTES);
    if (!psp_is_user_range(area_address, WORK_AREA_SIZE))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    if (!result && !psp_lock_allows(attributes, count))
        return PSP_ERROR_ILLEGAL_COUNT;
    light_mutex *mutex = psp_create_named(psp, &mutex_object, name, attributes, ALLOWED_ATTRIBUTES, &result);
    if (!mutex)
        return result;
    mutex->address = area_address;
    mutex->initial = count;
    work_area area = {{count, count ? psp_current_uid(psp) : 0, attributes}, 0, mutex->object.uid};
    psp_fill(psp, mutex->address, 0, WORK_AREA_SIZE);
    psp_write(psp, mutex->address, &area, sizeof area);
    return 0;
}

static uint32_t delete_mutex(psp_machine *psp, uint32_t area_address)
{
    if (!psp_is_user_range(area_address, WORK_AREA_SIZE))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    work_area area = read_area(psp, area_address);
    if (!psp_delete_awaited(psp, &mutex_object, &mutex_wait, area.uid))
        return PSP_ERROR_UNKNOWN_LIGHT_MUTEX;
    area = (work_area){.lock.attributes = area.lock.attributes, .uid = DELETED_UID};
    psp_write(psp, area_address, &area, sizeof area);
    return 0;
}

static uint32_t try_to_lock(psp_machine *psp, uint32_t area_address, uint32_t count)
{
    work_area area = read_area(psp, area_address);
    if (area.uid == DELETED_UID)
        return PSP_ERROR_UNKNOWN_LIGHT_MUTEX;
    uint32_t result = psp_lock_take(&area.lock, psp_current_uid(psp), count, PSP_ERROR_UNKNOWN_LIGHT_MUTEX);
    psp_write(psp, area_address, &area, sizeof area);
    return result;
}

/* Before SDK 6.00 there was one answer for every failure. */
static uint32_t try_to_lock_tersely(psp_machine *psp, uint32_t area_address, uint32_t count)
{
    return try_to_lock(psp, area_address, count) ? PSP_ERROR_UNKNOWN_MUTEX + PSP_LOCK_TAKEN : 0;
}

static uint32_t lock_mutex(psp_machine *psp, uint32_t area_address, uint32_t count, uint32_t timeout_address)
{
    uint32_t result = try_to_lock(psp, area_address, count);
    if (result != PSP_ERROR_UNKNOWN_LIGHT_MUTEX + PSP_LOCK_TAKEN)
        return result;
    psp_wait wait = {.type = &mutex_wait,
                     .id = read_area(psp, area_address).uid,
                     .timeout_address = timeout_address,
                     .data = {count}};
    if (!psp_object_find(psp, &mutex_object, wait.id))
        return PSP_ERROR_UNKNOWN_LIGHT_MUTEX;
    result = psp_block(psp, &wait);
    count_waiters(psp, &wait);
    return result;
}

static uint32_t unlock_mutex(psp_machine *psp, uint32_t area_address, uint32_t count)
{
    work_area area = read_area(psp, area_address);
    if (area.uid == DELETED_UID)
        return PSP_ERROR_UNKNOWN_LIGHT_MUTEX;
    uint32_t result = psp_lock_give(&area.lock, psp_current_uid(psp), count, PSP_ERROR_UNKNOWN_LIGHT_MUTEX);
    psp_wait *wait = result || area.lock.count
                         ? NULL
                         : psp_first_waiter(psp, &mutex_wait, area.uid, area.lock.attributes & PSP_ATTRIBUTE_PRIORITY);
    if (wait) {
        area.lock.count = wait->data[0];
        area.lock.owner = wait->thread;
        psp_wake(psp, wait, 0);
        area.waiters = psp_count_waiters(psp, &mutex_wait, area.uid);
    }
    psp_write(psp, area_address, &area, sizeof area);
    return result;
}

static uint32_t refer_by_uid(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const light_mutex *mutex = psp_object_find(psp, &mutex_object, uid);
    if (!mutex)
        return PSP_ERROR_UNKNOWN_LIGHT_MUTEX;
    work_area area = read_area(psp, mutex->address);
    return PSP_WRITE_STATUS(psp, address, &mutex->object, uid, mutex->address, mutex->initial, area.lock.count,
                            psp_lock_owner(&area.lock), psp_count_waiters(psp, &mutex_wait, uid));
}

PSP_ANSWER_TO(refer_mutex, (area_address, address), refer_by_uid(psp, read_area(psp, area_address).uid, address))

static const psp_function functions[] = {
    {"sceKernelCreateLwMutex", PSP_RUN(create_mutex), 5, PSP_IN_THREAD, 0},
    {"sceKernelDeleteLwMutex", PSP_RUN(delete_mutex), 1, PSP_IN_THREAD, 0},
    {"sceKernelLockLwMutex", PSP_RUN(lock_mutex), 3, PSP_WAITS, 0},
    {"sceKernelLockLwMutexCB", PSP_RUN(lock_mutex), 3, PSP_WAITS_CB, 0},
    {"sceKernelTryLockLwMutex", PSP_RUN(try_to_lock_tersely), 2, PSP_IN_THREAD, 0},
    {"sceKernelTryLockLwMutex_600", PSP_RUN(try_to_lock), 2, PSP_IN_THREAD, 0x37431849},
    {"sceKernelUnlockLwMutex", PSP_RUN(unlock_mutex), 2, PSP_IN_THREAD, 0},
    {"sceKernelReferLwMutexStatus", PSP_RUN(refer_mutex), 2, 0, 0},
    {"sceKernelReferLwMutexStatusByID", PSP_RUN(refer_by_uid), 2, 0, 0},
    {"_sceKernelLockLwMutex", PSP_RUN(lock_mutex), 3, PSP_WAITS, 0},
    {"_sceKernelLockLwMutexCB", PSP_RUN(lock_mutex), 3, PSP_WAITS_CB, 0},
    {"_sceKernelTryLockLwMutex", PSP_RUN(try_to_lock), 2, PSP_IN_THREAD, 0},
    {"_sceKernelUnlockLwMutex", PSP_RUN(unlock_mutex), 2, PSP_IN_THREAD, 0},
    {0},
};

const psp_library psp_light_mutexes_library = {
    .name = "light mutexes",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&mutex_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&mutex_wait, NULL},
};
