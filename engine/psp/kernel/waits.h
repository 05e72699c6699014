/* Threads that wait inside a system call.
 *
 *     return psp_block(psp, &(psp_wait){.type = &door_wait, .id = door, .timeout_address = timeout_address});
 *     ...
 *     psp_wake_all(psp, &door_wait, door, 0);
 *
 * A wait keeps its place in line while its thread runs callbacks. */
#ifndef RTR_ENGINE_PSP_KERNEL_WAITS_H
#define RTR_ENGINE_PSP_KERNEL_WAITS_H

#include "engine/psp/kernel/objects.h"

enum { PSP_WAIT_DATA = 5 };

typedef struct psp_wait {
    psp_object object;
    const psp_wait_type *type;
    uint32_t id;              /* what is waited for, in the type's own terms */
    uint32_t timeout_address; /* of the guest's microseconds, which are counted down; 0 for none */
    uint64_t deadline;        /* or a cycle at which the wait ends by itself; 0 for none */
    uint32_t result;          /* what the call then returns */
    uint32_t data[PSP_WAIT_DATA];

    /* Filled in by psp_block. */
    uint32_t thread;
    uint32_t nid;
    bool callbacks;
} psp_wait;

enum psp_wait_code {
    PSP_WAIT_SLEEP = 1,
    PSP_WAIT_DELAY,
    PSP_WAIT_SEMAPHORE,
    PSP_WAIT_EVENT_FLAG,
    PSP_WAIT_MAILBOX,
    PSP_WAIT_VARIABLE_POOL,
    PSP_WAIT_FIXED_POOL,
    PSP_WAIT_PIPE,
    PSP_WAIT_THREAD_END,
    PSP_WAIT_MUTEX = 12,
    PSP_WAIT_LIGHT_MUTEX,
    PSP_WAIT_TLS_POOL,
};

struct psp_wait_type {
    const char *name; /* as in "waiting for NAME" */
    uint32_t code;    /* the waitType of sceKernelReferThreadStatus */
    /* Optional. The wait has just left the line other than by psp_wake: by its deadline, or with its thread. */
    void (*abandoned)(psp_machine *psp, const psp_wait *wait);
};

extern const psp_object_type psp_wait_object;

/* 0 when the caller can wait, or else the error that says why not. */
uint32_t psp_check_can_wait(const psp_machine *psp);
/* Makes the calling thread wait once the call returns. Return what this gives: 0, or why it cannot wait. */
uint32_t psp_block(psp_machine *psp, const psp_wait *wait);
/* For a call whose work is done but takes time, in which other threads run. Gives `result`, at once where the caller
 * cannot wait. */
uint32_t psp_return_after(psp_machine *psp, uint32_t microseconds, uint32_t result);

/* The line for one thing, by arrival or by thread priority. Take the next before waking the one in hand. */
psp_wait *psp_first_waiter(psp_machine *psp, const psp_wait_type *type, uint32_t id, bool by_priority);
psp_wait *psp_next_waiter(psp_machine *psp, const psp_wait *wait, bool by_priority);
/* Whether the caller would be at the head of the line if it joined. */
bool psp_would_be_first(psp_machine *psp, const psp_wait_type *type, uint32_t id, bool by_priority);
uint32_t psp_count_waiters(psp_machine *psp, const psp_wait_type *type, uint32_t id);

/* Ends and frees the wait. Its call returns `result`. */
void psp_wake(psp_machine *psp, psp_wait *wait, uint32_t result);
/* Gives how many there were. */
uint32_t psp_wake_all(psp_machine *psp, const psp_wait_type *type, uint32_t id, uint32_t result);
/* The same as psp_wake, and then tells the wait's type. */
void psp_abandon_wait(psp_machine *psp, psp_wait *wait, uint32_t result);

/* A sceKernelCancel... call: ends the waits, writes their count unless the address is 0, and gives 0. */
uint32_t psp_cancel_waits(psp_machine *psp, const psp_wait_type *type, uint32_t id, uint32_t count_address);
/* A sceKernelDelete... call: ends the waits and destroys the object. Gives false when there is no such object. */
bool psp_delete_awaited(psp_machine *psp, const psp_object_type *object_type, const psp_wait_type *type, uint32_t uid);

static inline bool psp_by_priority(const psp_object *object)
{
    return object->attributes & PSP_ATTRIBUTE_PRIORITY;
}

#endif
