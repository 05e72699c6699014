/* An alarm's handler runs as an interrupt, and returns the microseconds to its next turn, or 0 to end the alarm. */
#include "engine/psp/kernel/guest_calls.h"
#include "engine/psp/kernel/timers.h"

typedef struct alarm_clock {
    psp_object object;
    uint64_t schedule; /* in system time */
    uint32_t function;
    uint32_t common;
} alarm_clock;

static const psp_field fields[] = {
    PSP_NUMBER(alarm_clock, schedule), PSP_NUMBER(alarm_clock, function), PSP_NUMBER(alarm_clock, common), {0}};

static const psp_object_type alarm_object = {"alarm", sizeof(alarm_clock), fields, PSP_ID_ALARM};

static void ring(psp_machine *psp, uint32_t uid, uint32_t unused);
static void repeat(psp_machine *psp, uint32_t uid, uint32_t interval);

static const psp_handler due_handler = {"alarm due", ring};
static const psp_handler returned_handler = {"alarm returned", repeat};

static void arm(psp_machine *psp, const alarm_clock *alarm)
{
    uint64_t now = psp_microseconds(psp);
    psp_timer_set(psp, &due_handler, alarm->object.uid,
                  psp_timer_deadline(psp, alarm->schedule > now ? alarm->schedule - now : 0));
}

static void ring(psp_machine *psp, uint32_t uid, uint32_t unused)
{
    (void)unused;
    const alarm_clock *alarm = psp_object_find(psp, &alarm_object, uid);
    if (alarm)
        psp_interrupt(psp, &(psp_guest_call){.function = alarm->function,
                                             .arguments = {alarm->common},
                                             .done = &returned_handler,
                                             .done_argument = uid});
}

static void repeat(psp_machine *psp, uint32_t uid, uint32_t interval)
{
    alarm_clock *alarm = psp_object_find(psp, &alarm_object, uid);
    if (alarm && interval) {
        alarm->schedule += interval;
        arm(psp, alarm);
    } else if (alarm) {
        psp_object_destroy(psp, &alarm_object, alarm);
    }
}

static uint32_t create_alarm(psp_machine *psp, uint64_t delay, uint32_t function, uint32_t common)
{
    if (!function || !psp_is_user_range(function, 0))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    alarm_clock *alarm = psp_object_create(psp, &alarm_object, NULL);
    if (!alarm)
        return PSP_ERROR_NO_MEMORY;
    *alarm = (alarm_clock){alarm->object, psp_microseconds(psp) + delay, function, common};
    arm(psp, alarm);
    return alarm->object.uid;
}

PSP_ANSWER_TO(set_alarm, (microseconds, handler, common), create_alarm(psp, microseconds, handler, common))

static uint32_t set_alarm_by_clock(psp_machine *psp, uint32_t clock_address, uint32_t handler, uint32_t common)
{
    return create_alarm(psp, psp_read64(psp, clock_address), handler, common);
}

static uint32_t cancel_alarm(psp_machine *psp, uint32_t uid)
{
    alarm_clock *alarm = psp_object_find(psp, &alarm_object, uid);
    if (!alarm)
        return PSP_ERROR_UNKNOWN_ALARM;
    psp_timer_cancel(psp, &due_handler, uid);
    psp_interrupt_cancel(psp, &returned_handler, uid);
    psp_object_destroy(psp, &alarm_object, alarm);
    return 0;
}

static uint32_t refer_alarm(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const alarm_clock *alarm = psp_object_find(psp, &alarm_object, uid);
    if (!alarm)
        return PSP_ERROR_UNKNOWN_ALARM;
    const uint32_t status[5] = {sizeof status, (uint32_t)alarm->schedule, (uint32_t)(alarm->schedule >> 32),
                                alarm->function, alarm->common};
    psp_write_sized(psp, address, status, sizeof status);
    return 0;
}

static const psp_function functions[] = {
    {"sceKernelSetAlarm", PSP_RUN(set_alarm), 3, 0, 0},
    {"sceKernelSetSysClockAlarm", PSP_RUN(set_alarm_by_clock), 3, 0, 0},
    {"sceKernelCancelAlarm", PSP_RUN(cancel_alarm), 1, 0, 0},
    {"sceKernelReferAlarmStatus", PSP_RUN(refer_alarm), 2, 0, 0},
    {0},
};

const psp_library psp_alarms_library = {
    .name = "alarms",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&alarm_object, NULL},
    .handlers = (const psp_handler *const[]){&due_handler, &returned_handler, NULL},
};
