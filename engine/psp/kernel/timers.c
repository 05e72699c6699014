#include "engine/psp/kernel/timers.h"

#include "engine/psp/kernel/objects.h"

enum { SHORTEST_MICROSECONDS = 200, LATENCY_MICROSECONDS = 10, TIMER_CYCLES = 100 };

typedef struct timer {
    psp_object object;
    const psp_handler *handler;
    uint32_t argument;
    uint64_t cycle;
} timer;

static const psp_object_type timer_object = {
    .name = "timer",
    .size = sizeof(timer),
    .fields =
        (const psp_field[]){PSP_HANDLER(timer, handler), PSP_NUMBER(timer, argument), PSP_NUMBER(timer, cycle), {0}},
};

void psp_timer_cancel(psp_machine *psp, const psp_handler *handler, uint32_t argument)
{
    psp_object_list *list = psp_objects(psp, &timer_object);
    for (size_t i = list->objects.count; i-- > 0;) {
        timer *candidate = list->objects.items[i];
        if (candidate->handler == handler && candidate->argument == argument)
            psp_object_destroy(psp, &timer_object, candidate);
    }
}

void psp_timer_set(psp_machine *psp, const psp_handler *handler, uint32_t argument, uint64_t cycle)
{
    psp_timer_cancel(psp, handler, argument);
    timer *added = psp_object_create(psp, &timer_object, NULL);
    if (added)
        *added = (timer){added->object, handler, argument, cycle};
    else
        psp_fault(psp, "too many timers");
}

uint64_t psp_timer_deadline(const psp_machine *psp, uint64_t microseconds)
{
    return psp_after(psp, RTR_MAX(microseconds, SHORTEST_MICROSECONDS)) +
           LATENCY_MICROSECONDS * PSP_CYCLES_PER_MICROSECOND;
}

static timer *earliest(psp_machine *psp)
{
    psp_object_list *list = psp_objects(psp, &timer_object);
    timer *found = NULL;
    for (size_t i = 0; i < list->objects.count; i++) {
        timer *candidate = list->objects.items[i];
        if (!found || candidate->cycle < found->cycle)
            found = candidate;
    }
    return found;
}

uint64_t psp_timers_next(psp_machine *psp)
{
    const timer *next = earliest(psp);
    return next ? next->cycle : UINT64_MAX;
}

void psp_timers_run_next(psp_machine *psp)
{
    timer *next = earliest(psp);
    timer due = *next;
    psp_object_destroy(psp, &timer_object, next);
    if (due.handler)
        due.handler->run(psp, due.argument, 0);
    /* So that the frame ends even if a timer keeps setting itself for now. */
    psp->cycles += TIMER_CYCLES;
}

const psp_library psp_timers_library = {
    .name = "timers",
    .object_types = (const psp_object_type *const[]){&timer_object, NULL},
};
