#include "engine/psp/kernel/waits.h"

enum { MANY_WAITERS = 0x200, ALLOWED_ATTRIBUTES = MANY_WAITERS | PSP_ATTRIBUTES_IGNORED };

enum { MATCH_ANY = 1, CLEAR_ALL = 0x10, CLEAR_MATCHED = 0x20 };

/* A wait's data. */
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
    if (request[MODE] & CLEAR_ALL)
        flag->bits = 0;
    else if (request[MODE] & CLEAR_MATCHED)
        flag->bits &= ~matched;
    return true;
}

static uint32_t dismiss_waiters(psp_machine *psp, uint32_t uid, uint32_t result)
{
    uint32_t count = 0;
    for (psp_wait *wait; (wait = psp_first_waiter(psp, &flag_wait, uid, false)); count++)
        psp_abandon_wait(psp, wait, result);
    return count;
}

static uint32_t create_flag(psp_machine *psp, uint32_t name, uint32_t attributes, uint32_t bits)
{
    uint32_t result;
    event_flag *flag = psp_create_named(psp, &flag_object, name, attributes, ALLOWED_ATTRIBUTES, &result);
    if (flag)
        flag->initial = flag->bits = bits;
    return result;
}

static uint32_t delete_flag(psp_machine *psp, uint32_t uid)
{
    dismiss_waiters(psp, uid, PSP_ERROR_WAIT_DELETED);
    return psp_delete_awaited(psp, &flag_object, &flag_wait, uid) ? 0 : PSP_ERROR_UNKNOWN_EVENT_FLAG;
}

static uint32_t set_flag(psp_machine *psp, uint32_t uid, uint32_t bits)
{
    event_flag *flag = psp_object_find(psp, &flag_object, uid);
    if (!flag)
        return PSP_ERROR_UNKNOWN_EVENT_FLAG;
    flag->bits |= bits;
    for (psp_wait *next, *wait = psp_first_waiter(psp, &flag_wait, uid, false); wait; wait = next) {
        next = psp_next_waiter(psp, wait, false);
        if (try_take(psp, flag, wait->data))
            psp_wake(psp, wait, 0);
    }
    return 0;
}

/* The argument is the bits to keep. */
static uint32_t clear_flag(psp_machine *psp, uint32_t uid, uint32_t kept)
{
    event_flag *flag = psp_object_find(psp, &flag_object, uid);
    if (!flag)
        return PSP_ERROR_UNKNOWN_EVENT_FLAG;
    flag->bits &= kept;
    return 0;
}

static uint32_t take(psp_machine *psp, uint32_t uid, uint32_t wanted, uint32_t mode, uint32_t result_address,
                     uint32_t timeout_address, bool waits)
{
    if (mode & ~(MATCH_ANY | CLEAR_ALL | CLEAR_MATCHED) || (mode & CLEAR_ALL && mode & CLEAR_MATCHED))
        return PSP_ERROR_ILLEGAL_MODE;
    if (!wanted)
        return PSP_ERROR_EVENT_FLAG_PATTERN;
    if (waits && psp_check_can_wait(psp))
        return psp_check_can_wait(psp);
    event_flag *flag = psp_object_find(psp, &flag_object, uid);
    if (!flag)
        return PSP_ERROR_UNKNOWN_EVENT_FLAG;
    if (!(flag->object.attributes & MANY_WAITERS) && psp_count_waiters(psp, &flag_wait, uid))
        return PSP_ERROR_EVENT_FLAG_MULTIPLE;
    if (try_take(psp, flag, (uint32_t[]){wanted, mode, result_address}))
        return 0;
    if (waits)
        return psp_block(psp, &(psp_wait){.type = &flag_wait,
                                          .id = uid,
                                          .timeout_address = timeout_address,
                                          .data = {wanted, mode, result_address}});
    psp_write_optional(psp, result_address, flag->bits);
    return PSP_ERROR_EVENT_FLAG_CONDITION;
}

static uint32_t wait_flag(psp_machine *psp, uint32_t uid, uint32_t wanted, uint32_t mode, uint32_t result_address,
                          uint32_t timeout_address)
{
    return take(psp, uid, wanted, mode, result_address, timeout_address, true);
}

PSP_ANSWER_TO(poll_flag, (uid, wanted, mode, result_address), take(psp, uid, wanted, mode, result_address, 0, false))

static uint32_t cancel_flag(psp_machine *psp, uint32_t uid, uint32_t bits, uint32_t count_address)
{
    event_flag *flag = psp_object_find(psp, &flag_object, uid);
    if (!flag)
        return PSP_ERROR_UNKNOWN_EVENT_FLAG;
    flag->bits = bits;
    psp_write_optional(psp, count_address, dismiss_waiters(psp, uid, PSP_ERROR_WAIT_CANCELLED));
    return 0;
}

static uint32_t refer_flag(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const event_flag *flag = psp_object_find(psp, &flag_object, uid);
    if (!flag)
        return PSP_ERROR_UNKNOWN_EVENT_FLAG;
    return PSP_WRITE_STATUS(psp, address, &flag->object, flag->initial, flag->bits,
                            psp_count_waiters(psp, &flag_wait, uid));
}

static const psp_function functions[] = {
    {"sceKernelCreateEventFlag", PSP_RUN(create_flag), 4, PSP_IN_THREAD, 0},
    {"sceKernelDeleteEventFlag", PSP_RUN(delete_flag), 1, PSP_IN_THREAD, 0},
    {"sceKernelSetEventFlag", PSP_RUN(set_flag), 2, 0, 0},
    {"sceKernelClearEventFlag", PSP_RUN(clear_flag), 2, 0, 0},
    {"sceKernelWaitEventFlag", PSP_RUN(wait_flag), 5, 0, 0},
    {"sceKernelWaitEventFlagCB", PSP_RUN(wait_flag), 5, PSP_CALLBACKS, 0},
    {"sceKernelPollEventFlag", PSP_RUN(poll_flag), 4, 0, 0},
    {"sceKernelCancelEventFlag", PSP_RUN(cancel_flag), 3, 0, 0},
    {"sceKernelReferEventFlagStatus", PSP_RUN(refer_flag), 2, 0, 0},
    {0},
};

const psp_library psp_event_flags_library = {
    .name = "event flags",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&flag_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&flag_wait, NULL},
};
