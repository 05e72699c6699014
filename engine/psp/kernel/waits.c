#include "engine/psp/kernel/waits.h"

#include "engine/psp/call_log.h"
#include "engine/psp/kernel/guest_calls.h"
#include "engine/psp/kernel/timers.h"

enum { BLOCK_CYCLES = 3 * PSP_CYCLES_PER_MICROSECOND };

static const psp_field wait_fields[] = {
    {"type", PSP_FIELD_WAIT_TYPE, offsetof(psp_wait, type), sizeof(void *), 0, NULL},
    PSP_NUMBER(psp_wait, id),
    PSP_NUMBER(psp_wait, timeout_address),
    PSP_NUMBER(psp_wait, deadline),
    PSP_NUMBER(psp_wait, result),
    PSP_NUMBERS(psp_wait, data),
    PSP_NUMBER(psp_wait, thread),
    PSP_NUMBER(psp_wait, nid),
    PSP_BOOL(psp_wait, callbacks),
    {0},
};

const psp_object_type psp_wait_object = {.name = "wait", .size = sizeof(psp_wait), .fields = wait_fields};

static const psp_wait_type completion_wait = {.name = "completion"};

static void reach_deadline(psp_machine *psp, uint32_t uid, uint32_t unused)
{
    (void)unused;
    psp_wait *wait = psp_object_find(psp, &psp_wait_object, uid);
    if (wait)
        psp_abandon_wait(psp, wait, wait->result);
}

static const psp_handler deadline_handler = {"wait deadline", reach_deadline};

uint32_t psp_check_can_wait(const psp_machine *psp)
{
    if (psp->scheduler.in_interrupt)
        return PSP_ERROR_ILLEGAL_CONTEXT;
    return psp->scheduler.dispatch_suspended || !psp->cpu.interrupts_enabled ? PSP_ERROR_CAN_NOT_WAIT : 0;
}

uint32_t psp_block(psp_machine *psp, const psp_wait *wait)
{
    psp_thread *thread = psp_current_thread(psp);
    uint32_t refusal = psp_check_can_wait(psp);
    if (refusal || !thread)
        return refusal ? refusal : PSP_ERROR_ILLEGAL_CONTEXT;
    uint32_t timeout = wait->timeout_address ? psp_read32(psp, wait->timeout_address) : 0;
    if (wait->timeout_address && !timeout)
        return PSP_ERROR_WAIT_TIMEOUT;
    psp_wait *added = psp_object_create(psp, &psp_wait_object, NULL);
    if (!added)
        return PSP_ERROR_NO_MEMORY;
    psp_object object = added->object;
    *added = *wait;
    added->object = object;
    added->thread = thread->object.uid;
    added->nid = psp->syscall.nid;
    added->callbacks = psp->syscall.function && psp->syscall.function->flags & PSP_CALLBACKS;
    if (timeout) {
        added->deadline = psp_timer_deadline(psp, timeout);
        added->result = PSP_ERROR_WAIT_TIMEOUT;
    }
    if (added->deadline)
        psp_timer_set(psp, &deadline_handler, object.uid, added->deadline);
    thread->wait = object.uid;
    psp->syscall.blocked = true;
    psp->cycles += BLOCK_CYCLES;
    return 0;
}

uint32_t psp_return_after(psp_machine *psp, uint32_t microseconds, uint32_t result)
{
    psp_block(psp, &(psp_wait){.type = &completion_wait, .deadline = psp_after(psp, microseconds), .result = result});
    return result;
}

/* Smaller is earlier in line. */
static uint64_t place_in_line(psp_machine *psp, const psp_wait *wait, size_t arrival, bool by_priority)
{
    const psp_thread *thread = by_priority ? psp_object_find(psp, &psp_thread_object, wait->thread) : NULL;
    return (uint64_t)(thread ? thread->priority : 0) << 32 | (arrival + 1);
}

static psp_wait *waiter_after(psp_machine *psp, const psp_wait_type *type, uint32_t id, bool by_priority,
                              uint64_t after)
{
    psp_object_list *list = psp_objects(psp, &psp_wait_object);
    psp_wait *found = NULL;
    uint64_t best = UINT64_MAX;
    for (size_t i = 0; i < list->objects.count; i++) {
        psp_wait *wait = list->objects.items[i];
        uint64_t place = wait->type == type && wait->id == id ? place_in_line(psp, wait, i, by_priority) : 0;
        if (place > after && place < best) {
            found = wait;
            best = place;
        }
    }
    return found;
}

psp_wait *psp_first_waiter(psp_machine *psp, const psp_wait_type *type, uint32_t id, bool by_priority)
{
    return waiter_after(psp, type, id, by_priority, 0);
}

psp_wait *psp_next_waiter(psp_machine *psp, const psp_wait *wait, bool by_priority)
{
    void **waits = psp_objects(psp, &psp_wait_object)->objects.items;
    size_t arrival = 0;
    while (waits[arrival] != wait)
        arrival++;
    return waiter_after(psp, wait->type, wait->id, by_priority, place_in_line(psp, wait, arrival, by_priority));
}

bool psp_would_be_first(psp_machine *psp, const psp_wait_type *type, uint32_t id, bool by_priority)
{
    const psp_wait *first = psp_first_waiter(psp, type, id, by_priority);
    return !first || place_in_line(psp, &(psp_wait){.thread = psp_current_uid(psp)}, 0, by_priority) <
                         place_in_line(psp, first, 0, by_priority);
}

uint32_t psp_count_waiters(psp_machine *psp, const psp_wait_type *type, uint32_t id)
{
    uint32_t count = 0;
    const psp_wait *wait;
    for (size_t i = 0; (wait = psp_object_at(psp, &psp_wait_object, i)); i++)
        count += wait->type == type && wait->id == id;
    return count;
}

void psp_wake(psp_machine *psp, psp_wait *wait, uint32_t result)
{
    psp_thread *thread = psp_object_find(psp, &psp_thread_object, wait->thread);
    psp_context *context = thread ? psp_waiting_context(psp, thread, wait->object.uid) : NULL;
    if (context) {
        context->r[PSP_V0] = result;
        psp_log_return(psp, wait->nid, wait->thread, result, wait->type != &completion_wait);
    }
    if (context && wait->timeout_address) {
        uint64_t left = wait->deadline > psp->cycles ? (wait->deadline - psp->cycles) / PSP_CYCLES_PER_MICROSECOND : 0;
        uint32_t given = psp_read32(psp, wait->timeout_address);
        psp_write32(psp, wait->timeout_address, (uint32_t)RTR_MIN(left, given));
    }
    if (thread && thread->wait == wait->object.uid) {
        bool was_ready = psp_thread_can_run(thread);
        thread->wait = 0;
        if (!was_ready)
            psp_thread_queue(psp, thread);
    }
    if (wait->deadline)
        psp_timer_cancel(psp, &deadline_handler, wait->object.uid);
    psp_object_destroy(psp, &psp_wait_object, wait);
}

uint32_t psp_wake_all(psp_machine *psp, const psp_wait_type *type, uint32_t id, uint32_t result)
{
    uint32_t count = 0;
    for (psp_wait *wait; (wait = psp_first_waiter(psp, type, id, false)); count++)
        psp_wake(psp, wait, result);
    return count;
}

uint32_t psp_cancel_waits(psp_machine *psp, const psp_wait_type *type, uint32_t id, uint32_t count_address)
{
    psp_write_optional(psp, count_address, psp_wake_all(psp, type, id, PSP_ERROR_WAIT_CANCELLED));
    return 0;
}

bool psp_delete_awaited(psp_machine *psp, const psp_object_type *object_type, const psp_wait_type *type, uint32_t uid)
{
    void *object = psp_object_find(psp, object_type, uid);
    if (!object)
        return false;
    psp_wake_all(psp, type, uid, PSP_ERROR_WAIT_DELETED);
    psp_object_destroy(psp, object_type, object);
    return true;
}

void psp_abandon_wait(psp_machine *psp, psp_wait *wait, uint32_t result)
{
    psp_wait left = *wait;
    left.result = result;
    psp_wake(psp, wait, result);
    if (left.type->abandoned)
        left.type->abandoned(psp, &left);
}

const psp_library psp_waits_library = {
    .name = "waits",
    .object_types = (const psp_object_type *const[]){&psp_wait_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&completion_wait, NULL},
    .handlers = (const psp_handler *const[]){&deadline_handler, NULL},
};
