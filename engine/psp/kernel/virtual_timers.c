/* Stopwatches. One may have a handler, which runs as an interrupt and returns the microseconds to its next turn. */
#include "engine/psp/kernel/guest_calls.h"
#include "engine/psp/kernel/syscalls.h"
#include "engine/psp/kernel/timers.h"

/* The two times whose addresses a handler gets lie on top of its stack. */
enum { SCHEDULE_ADDRESS = PSP_INTERRUPT_STACK_TOP - 16, TIME_ADDRESS = SCHEDULE_ADDRESS + 8 };

typedef struct virtual_timer {
    psp_object object;
    bool running;
    uint64_t base; /* the system time at which it was started, or 0 */
    uint64_t time; /* what it showed then, or shows now that it is stopped */
    uint64_t schedule;
    uint32_t function;
    uint32_t common;
} virtual_timer;

typedef struct timers_state {
    uint32_t in_handler; /* the timer whose handler is running */
} timers_state;

static const psp_field fields[] = {
    PSP_BOOL(virtual_timer, running),
    PSP_NUMBER(virtual_timer, base),
    PSP_NUMBER(virtual_timer, time),
    PSP_NUMBER(virtual_timer, schedule),
    PSP_NUMBER(virtual_timer, function),
    PSP_NUMBER(virtual_timer, common),
    {0},
};

static const psp_object_type timer_object = {"virtual timer", sizeof(virtual_timer), fields, PSP_ID_VTIMER};

extern const psp_library psp_virtual_timers_library;

static void queue_handler(psp_machine *psp, uint32_t uid, uint32_t unused);
static void call_handler(psp_machine *psp, uint32_t uid, uint32_t unused);
static void repeat(psp_machine *psp, uint32_t uid, uint32_t interval);

static const psp_handler due_handler = {"virtual timer due", queue_handler};
static const psp_handler turn_handler = {"virtual timer interrupts", call_handler};
static const psp_handler returned_handler = {"virtual timer returned", repeat};

static timers_state *state_of(psp_machine *psp)
{
    return psp_state(psp, &psp_virtual_timers_library);
}

static uint64_t time_of(const psp_machine *psp, const virtual_timer *timer)
{
    return timer->time + (timer->running ? psp_microseconds(psp) - timer->base : 0);
}

static void rearm(psp_machine *psp, const virtual_timer *timer)
{
    uint64_t now = time_of(psp, timer);
    psp_timer_cancel(psp, &due_handler, timer->object.uid);
    psp_interrupt_cancel(psp, &turn_handler, timer->object.uid);
    if (timer->running && timer->function)
        psp_timer_set(psp, &due_handler, timer->object.uid,
                      psp_timer_deadline(psp, timer->schedule > now ? timer->schedule - now : 0));
}

static void queue_handler(psp_machine *psp, uint32_t uid, uint32_t unused)
{
    (void)unused;
    psp_interrupt(psp, &(psp_guest_call){.done = &turn_handler, .done_argument = uid});
}

static void call_handler(psp_machine *psp, uint32_t uid, uint32_t unused)
{
    (void)unused;
    const virtual_timer *timer = psp_object_find(psp, &timer_object, uid);
    if (!timer)
        return;
    state_of(psp)->in_handler = uid;
    psp_write64(psp, SCHEDULE_ADDRESS, timer->schedule);
    psp_write64(psp, TIME_ADDRESS, time_of(psp, timer));
    psp_call_guest(psp, &(psp_guest_call){.function = timer->function,
                                          .arguments = {uid, SCHEDULE_ADDRESS, TIME_ADDRESS, timer->common},
                                          .done = &returned_handler,
                                          .done_argument = uid});
}

static void repeat(psp_machine *psp, uint32_t uid, uint32_t interval)
{
    virtual_timer *timer = psp_object_find(psp, &timer_object, uid);
    state_of(psp)->in_handler = 0;
    if (!timer)
        return;
    timer->schedule += interval;
    timer->function = interval ? timer->function : 0;
    rearm(psp, timer);
}

/* A handler cannot change its own timer. Outside handlers, it is uid 0 that gets that answer. */
static uint32_t find_to_change(psp_machine *psp, uint32_t uid, virtual_timer **timer)
{
    *timer = psp_object_find(psp, &timer_object, uid);
    if (uid == state_of(psp)->in_handler)
        return PSP_ERROR_ILLEGAL_VTIMER;
    return *timer ? 0 : PSP_ERROR_UNKNOWN_VTIMER;
}

static uint32_t create_timer(psp_machine *psp, uint32_t name)
{
    uint32_t result;
    psp_create_named(psp, &timer_object, name, 0, 0, &result);
    return result;
}

static uint32_t delete_timer(psp_machine *psp, uint32_t uid)
{
    virtual_timer *timer = psp_object_find(psp, &timer_object, uid);
    if (!timer)
        return PSP_ERROR_UNKNOWN_VTIMER;
    timer->running = false;
    rearm(psp, timer);
    psp_object_destroy(psp, &timer_object, timer);
    return 0;
}

static uint32_t set_running(psp_machine *psp, uint32_t uid, bool running)
{
    virtual_timer *timer;
    uint32_t refusal = find_to_change(psp, uid, &timer);
    if (refusal || timer->running == running)
        return refusal ? refusal : running;
    timer->time = time_of(psp, timer);
    timer->base = running ? psp_microseconds(psp) : 0;
    timer->running = running;
    rearm(psp, timer);
    return !running;
}

PSP_ANSWER_TO(start_timer, (uid), set_running(psp, uid, true))
PSP_ANSWER_TO(stop_timer, (uid), set_running(psp, uid, false))

static uint32_t install_handler(psp_machine *psp, uint32_t uid, uint64_t schedule, uint32_t function, uint32_t common)
{
    virtual_timer *timer;
    uint32_t refusal = find_to_change(psp, uid, &timer);
    if (refusal)
        return refusal;
    timer->function = function;
    if (function) {
        timer->schedule = schedule;
        timer->common = common;
    }
    rearm(psp, timer);
    return 0;
}

static uint32_t set_handler(psp_machine *psp, uint32_t uid, uint32_t schedule_address, uint32_t handler,
                            uint32_t common)
{
    return install_handler(psp, uid, handler ? psp_read64(psp, schedule_address) : 0, handler, common);
}

static uint32_t set_handler_wide(psp_machine *psp, uint32_t uid, uint32_t gap PSP_UNUSED, uint32_t low, uint32_t high,
                                 uint32_t handler, uint32_t common)
{
    return install_handler(psp, uid, psp_wide(low, high), handler, common);
}

PSP_ANSWER_TO(cancel_handler, (uid), install_handler(psp, uid, 0, 0, 0))

static uint32_t get_base(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const virtual_timer *timer = psp_object_find(psp, &timer_object, uid);
    if (timer)
        psp_write64(psp, address, timer->base);
    return timer ? 0 : PSP_ERROR_UNKNOWN_VTIMER;
}

static uint32_t get_base_wide(psp_machine *psp, uint32_t uid)
{
    const virtual_timer *timer = psp_object_find(psp, &timer_object, uid);
    return psp_wide_result(psp, timer ? timer->base : UINT64_MAX);
}

static uint32_t get_time(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const virtual_timer *timer = psp_object_find(psp, &timer_object, uid);
    if (timer)
        psp_write64(psp, address, time_of(psp, timer));
    return timer ? 0 : PSP_ERROR_UNKNOWN_VTIMER;
}

static uint32_t get_time_wide(psp_machine *psp, uint32_t uid)
{
    const virtual_timer *timer = psp_object_find(psp, &timer_object, uid);
    return psp_wide_result(psp, timer ? time_of(psp, timer) : UINT64_MAX);
}

static uint64_t exchange_time(psp_machine *psp, virtual_timer *timer, uint64_t time)
{
    uint64_t former = time_of(psp, timer);
    timer->time += time - former;
    rearm(psp, timer);
    return former;
}

static uint32_t set_time(psp_machine *psp, uint32_t uid, uint32_t address)
{
    virtual_timer *timer = psp_object_find(psp, &timer_object, uid);
    if (timer)
        psp_write64(psp, address, exchange_time(psp, timer, psp_read64(psp, address)));
    return timer ? 0 : PSP_ERROR_UNKNOWN_VTIMER;
}

static uint32_t set_time_wide(psp_machine *psp, uint32_t uid, uint32_t gap PSP_UNUSED, uint32_t low, uint32_t high)
{
    virtual_timer *timer = psp->scheduler.in_interrupt ? NULL : psp_object_find(psp, &timer_object, uid);
    return psp_wide_result(psp, timer ? exchange_time(psp, timer, psp_wide(low, high)) : UINT64_MAX);
}

static uint32_t refer_timer(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const virtual_timer *timer = psp_object_find(psp, &timer_object, uid);
    if (!timer)
        return PSP_ERROR_UNKNOWN_VTIMER;
    /* It has no attributes, and whether it runs stands in their place. */
    psp_object object = timer->object;
    object.attributes = timer->running;
    const uint64_t words[] = {timer->base, time_of(psp, timer), timer->schedule,
                              (uint64_t)timer->common << 32 | timer->function};
    return psp_write_status(psp, address, &object, words, sizeof words);
}

static const psp_function functions[] = {
    {"sceKernelCreateVTimer", PSP_RUN(create_timer), 2, PSP_IN_THREAD, 0},
    {"sceKernelDeleteVTimer", PSP_RUN(delete_timer), 1, PSP_IN_THREAD, 0},
    {"sceKernelStartVTimer", PSP_RUN(start_timer), 1, 0, 0},
    {"sceKernelStopVTimer", PSP_RUN(stop_timer), 1, 0, 0},
    {"sceKernelSetVTimerHandler", PSP_RUN(set_handler), 4, 0, 0},
    {"sceKernelSetVTimerHandlerWide", PSP_RUN(set_handler_wide), 6, 0, 0},
    {"sceKernelCancelVTimerHandler", PSP_RUN(cancel_handler), 1, 0, 0},
    {"sceKernelGetVTimerBase", PSP_RUN(get_base), 2, 0, 0},
    {"sceKernelGetVTimerBaseWide", PSP_RUN(get_base_wide), 1, 0, 0},
    {"sceKernelGetVTimerTime", PSP_RUN(get_time), 2, 0, 0},
    {"sceKernelGetVTimerTimeWide", PSP_RUN(get_time_wide), 1, 0, 0},
    {"sceKernelSetVTimerTime", PSP_RUN(set_time), 2, PSP_IN_THREAD, 0},
    {"sceKernelSetVTimerTimeWide", PSP_RUN(set_time_wide), 4, 0, 0},
    {"sceKernelReferVTimerStatus", PSP_RUN(refer_timer), 2, 0, 0},
    {0},
};

const psp_library psp_virtual_timers_library = {
    .name = "virtual timers",
    .functions = functions,
    .state_size = sizeof(timers_state),
    .state_fields = (const psp_field[]){PSP_NUMBER(timers_state, in_handler), {0}},
    .object_types = (const psp_object_type *const[]){&timer_object, NULL},
    .handlers = (const psp_handler *const[]){&due_handler, &turn_handler, &returned_handler, NULL},
};
