#include "engine/psp/kernel/waits.h"

enum { MANY_WAITERS = 0x200, ALLOWED_ATTRIBUTES = MANY_WAITERS | 0xff };

enum { MATCH_ANY = 1, CLEAR_ALL = 0x10, CLEAR_MATCHED = 0x20 };

/* A wait's data, in the order of the call's arguments. */
enum { WANTED, MODE, RESULT_ADDRESS };

typedef struct event_flag {
    psp_object object;
    uint32_t initial;
    uint32_t bits;
} event_flag;

static const psp_field fields[] = {PSP_NUMBER(event_flag, initial), PSP_NUMBER(event_flag, bits), {0}};
static const psp_object_type flag_object = {"event flag", sizeof(event_flag), fields, PSP_ID_EVENT_FLAG};

static void tell_bits(psp_machine *psp, const psp_wait *wait)
{
    const event_flag *flag = psp_object_find(psp, &flag_object, wait->id);
    if (flag && wait->result != PSP_ERROR_THREAD_TERMINATED)
        psp_write_optional(psp, wait->data[RESULT_ADDRESS], flag->bits);
}

static const psp_wait_type flag_wait = {"event flag", PSP_WAIT_EVENT_FLAG, tell_bits};

static bool try_take(psp_machine *psp, event_flag *flag, const uint32_t *request)
{
    uint32_t matched = flag->bits & request[WANTED];
    if (request[MODE] & MATCH_ANY ? !matched : matched != request[WANTED])
        return false;
    psp_write_optional(psp, request[RESULT_ADDRESS], flag->bits);
    flag->bits &= request[MODE] & CLEAR_ALL ? 0 : request[MODE] & CLEAR_MATCHED ? ~matched : UINT32_MAX;
    return true;
}

static uint32_t dismiss_waiters(psp_machine *psp, uint32_t uid, uint32_t result)
{
    uint32_t count = 0;
    for (psp_wait *wait; (wait = psp_first_waiter(psp, &flag_wait, uid, false)); count++)
        psp_abandon_wait(psp, wait, result);
    return count;
}

static uint32_t create_flag(psp_machine *psp, const uint32_t *arguments)
{
    uint32_t result;
    event_flag *flag = psp_create_named(psp, &flag_object, arguments[0], arguments[1], ALLOWED_ATTRIBUTES, &result);
    if (flag)
        flag->initial = flag->bits = arguments[2];
    return result;
}

static uint32_t delete_flag(psp_machine *psp, const uint32_t *arguments)
{
    dismiss_waiters(psp, arguments[0], PSP_ERROR_WAIT_DELETED);
    return psp_delete_awaited(psp, &flag_object, &flag_wait, arguments[0]) ? 0 : PSP_ERROR_UNKNOWN_EVENT_FLAG;
}

static uint32_t set_flag(psp_machine *psp, const uint32_t *arguments)
{
    event_flag *flag = psp_object_find(psp, &flag_object, arguments[0]);
    if (!flag)
        return PSP_ERROR_UNKNOWN_EVENT_FLAG;
    flag->bits |= arguments[1];
    for (psp_wait *next, *wait = psp_first_waiter(psp, &flag_wait, arguments[0], false); wait; wait = next) {
        next = psp_next_waiter(psp, wait, false);
        if (try_take(psp, flag, wait->data))
            psp_wake(psp, wait, 0);
    }
    return 0;
}

/* The argument is the bits to keep. */
static uint32_t clear_flag(psp_machine *psp, const uint32_t *arguments)
{
    event_flag *flag = psp_object_find(psp, &flag_object, arguments[0]);
    if (!flag)
        return PSP_ERROR_UNKNOWN_EVENT_FLAG;
    flag->bits &= arguments[1];
    return 0;
}

static uint32_t take(psp_machine *psp, const uint32_t *arguments, bool waits)
{
    const uint32_t *request = &arguments[1];
    uint32_t mode = request[MODE];
    if (mode & ~(MATCH_ANY | CLEAR_ALL | CLEAR_MATCHED) || (mode & CLEAR_ALL && mode & CLEAR_MATCHED))
        return PSP_ERROR_ILLEGAL_MODE;
    if (!request[WANTED])
        return PSP_ERROR_EVENT_FLAG_PATTERN;
    if (waits && psp_check_can_wait(psp))
        return psp_check_can_wait(psp);
    event_flag *flag = psp_object_find(psp, &flag_object, arguments[0]);
    if (!flag)
        return PSP_ERROR_UNKNOWN_EVENT_FLAG;
    if (!(flag->object.attributes & MANY_WAITERS) && psp_count_waiters(psp, &flag_wait, arguments[0]))
        return PSP_ERROR_EVENT_FLAG_MULTIPLE;
    if (try_take(psp, flag, request))
        return 0;
    if (waits)
        return psp_block(psp, &(psp_wait){.type = &flag_wait,
                                          .id = arguments[0],
                                          .timeout_address = arguments[4],
                                          .data = {request[WANTED], mode, request[RESULT_ADDRESS]}});
    psp_write_optional(psp, request[RESULT_ADDRESS], flag->bits);
    return PSP_ERROR_EVENT_FLAG_CONDITION;
}

static uint32_t wait_flag(psp_machine *psp, const uint32_t *arguments)
{
    return take(psp, arguments, true);
}

static uint32_t poll_flag(psp_machine *psp, const uint32_t *arguments)
{
    return take(psp, arguments, false);
}

static uint32_t cancel_flag(psp_machine *psp, const uint32_t *arguments)
{
    event_flag *flag = psp_object_find(psp, &flag_object, arguments[0]);
    if (!flag)
        return PSP_ERROR_UNKNOWN_EVENT_FLAG;
    flag->bits = arguments[1];
    psp_write_optional(psp, arguments[2], dismiss_waiters(psp, arguments[0], PSP_ERROR_WAIT_CANCELLED));
    return 0;
}

static uint32_t refer_flag(psp_machine *psp, const uint32_t *arguments)
{
    const event_flag *flag = psp_object_find(psp, &flag_object, arguments[0]);
    if (!flag)
        return PSP_ERROR_UNKNOWN_EVENT_FLAG;
    return PSP_WRITE_STATUS(psp, arguments[1], &flag->object, flag->initial, flag->bits,
                            psp_count_waiters(psp, &flag_wait, arguments[0]));
}

static const psp_function functions[] = {
    {"sceKernelCreateEventFlag", create_flag, 4, PSP_IN_THREAD, 0},
    {"sceKernelDeleteEventFlag", delete_flag, 1, PSP_IN_THREAD, 0},
    {"sceKernelSetEventFlag", set_flag, 2, 0, 0},
    {"sceKernelClearEventFlag", clear_flag, 2, 0, 0},
    {"sceKernelWaitEventFlag", wait_flag, 5, 0, 0},
    {"sceKernelWaitEventFlagCB", wait_flag, 5, PSP_CALLBACKS, 0},
    {"sceKernelPollEventFlag", poll_flag, 4, 0, 0},
    {"sceKernelCancelEventFlag", cancel_flag, 3, 0, 0},
    {"sceKernelReferEventFlagStatus", refer_flag, 2, 0, 0},
    {0},
};

const psp_library psp_event_flags_library = {
    .name = "event flags",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&flag_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&flag_wait, NULL},
};
