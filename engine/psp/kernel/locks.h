/* The counting rules that mutexes and light mutexes share. Their error codes differ only in where they begin. */
#ifndef RTR_ENGINE_PSP_KERNEL_LOCKS_H
#define RTR_ENGINE_PSP_KERNEL_LOCKS_H

#include "engine/psp/kernel/objects.h"

enum { PSP_LOCK_RECURSIVE = 0x200 };

/* Added to the code for an unknown mutex of either kind. */
enum { PSP_LOCK_TAKEN = 1, PSP_LOCK_NOT_HELD, PSP_LOCK_OVERFLOW, PSP_LOCK_UNDERFLOW, PSP_LOCK_HELD_ALREADY };

/* Laid out as a light mutex is in guest memory. */
typedef struct psp_lock {
    uint32_t count;
    uint32_t owner;
    uint32_t attributes;
} psp_lock;

static inline bool psp_lock_allows(uint32_t attributes, uint32_t count)
{
    return count <= (attributes & PSP_LOCK_RECURSIVE ? INT32_MAX : 1);
}

static inline uint32_t psp_lock_take(psp_lock *lock, uint32_t thread, uint32_t count, uint32_t first_error)
{
    if (!count || !psp_lock_allows(lock->attributes, count))
        return PSP_ERROR_ILLEGAL_COUNT;
    if (lock->count && lock->owner != thread)
        return first_error + PSP_LOCK_TAKEN;
    if (lock->count && !(lock->attributes & PSP_LOCK_RECURSIVE))
        return first_error + PSP_LOCK_HELD_ALREADY;
    if (lock->count + count > INT32_MAX)
        return first_error + PSP_LOCK_OVERFLOW;
    lock->count += count;
    lock->owner = thread;
    return 0;
}

static inline uint32_t psp_lock_give(psp_lock *lock, uint32_t thread, uint32_t count, uint32_t first_error)
{
    if (!count || !psp_lock_allows(lock->attributes, count))
        return PSP_ERROR_ILLEGAL_COUNT;
    if (!lock->count || lock->owner != thread)
        return first_error + PSP_LOCK_NOT_HELD;
    if (count > lock->count)
        return first_error + PSP_LOCK_UNDERFLOW;
    lock->count -= count;
    lock->owner = lock->count ? thread : 0;
    return 0;
}

/* As a status call shows it. */
static inline uint32_t psp_lock_owner(const psp_lock *lock)
{
    return lock->count ? lock->owner : UINT32_MAX;
}

#endif
