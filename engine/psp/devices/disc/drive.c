/* sceUmdUser: the state of the drive. It always reports a disc, so that a program that waits for one goes on. */
#include "engine/psp/devices/device.h"
#include "engine/psp/kernel/callbacks.h"
#include "engine/psp/kernel/timers.h"
#include "engine/psp/kernel/waits.h"

enum { ABSENT = 0x01, PRESENT = 0x02, NOT_READY = 0x08, READY = 0x10, READABLE = 0x20 };
enum { AWAITABLE = ABSENT | PRESENT | NOT_READY | READY | READABLE };
enum { MOUNT_MICROSECONDS = 4000, LAST_SDK_ECHOING_ID = 0x03000000, GAME_DISC = 0x10 };

typedef struct drive {
    uint32_t callback;
    bool unmounted;
} drive;

extern const psp_library psp_drive_library;

/* Its data is the states that end it. */
static const psp_wait_type state_wait = {.name = "the disc drive"};

static drive *drive_of(psp_machine *psp)
{
    return psp_state(psp, &psp_drive_library);
}

static uint32_t get_state(psp_machine *psp, const uint32_t *arguments PSP_UNUSED)
{
    return PRESENT | READY | (drive_of(psp)->unmounted ? 0 : READABLE);
}

static void finish_mounting(psp_machine *psp, uint32_t argument PSP_UNUSED, uint32_t result PSP_UNUSED)
{
    drive_of(psp)->unmounted = false;
    for (psp_wait *wait = psp_first_waiter(psp, &state_wait, 0, false), *next; wait; wait = next) {
        next = psp_next_waiter(psp, wait, false);
        if (wait->data[0] & READABLE)
            psp_wake(psp, wait, 0);
    }
}

static const psp_handler mount_handler = {"disc mounted", finish_mounting};

static uint32_t activate(psp_machine *psp, const uint32_t *arguments)
{
    const char *name = psp_text(psp, arguments[1]);
    if (!psp_is_within(arguments[0], 1, 2) || !name || strcmp(name, "disc0:") != 0)
        return PSP_ERROR_INVALID_ARGUMENT;
    psp_callback_notify(psp, drive_of(psp)->callback, PRESENT | READABLE | (psp->sdk_version ? READY : 0));
    psp_timer_set(psp, &mount_handler, 0, psp_after(psp, MOUNT_MICROSECONDS));
    return 0;
}

static uint32_t deactivate(psp_machine *psp, const uint32_t *arguments PSP_UNUSED)
{
    psp_timer_cancel(psp, &mount_handler, 0);
    drive_of(psp)->unmounted = true;
    psp_callback_notify(psp, drive_of(psp)->callback, PRESENT | READY);
    return 0;
}

static uint32_t wait_with_timeout(psp_machine *psp, const uint32_t *arguments)
{
    if (!(arguments[0] & AWAITABLE))
        return PSP_ERROR_INVALID_ARGUMENT;
    if (arguments[0] & get_state(psp, NULL))
        return psp_check_can_wait(psp);
    return psp_block(psp, &(psp_wait){.type = &state_wait,
                                      .deadline = arguments[1] ? psp_timer_deadline(psp, arguments[1]) : 0,
                                      .result = PSP_ERROR_WAIT_TIMEOUT,
                                      .data = {arguments[0]}});
}

static uint32_t wait_forever(psp_machine *psp, const uint32_t *arguments)
{
    return wait_with_timeout(psp, (uint32_t[]){arguments[0], 0});
}

static uint32_t cancel_waits(psp_machine *psp, const uint32_t *arguments PSP_UNUSED)
{
    psp_wake_all(psp, &state_wait, 0, PSP_ERROR_WAIT_CANCELLED);
    return 0;
}

static uint32_t register_callback(psp_machine *psp, const uint32_t *arguments)
{
    if (!psp_object_find(psp, &psp_callback_object, arguments[0]))
        return PSP_ERROR_INVALID_ARGUMENT;
    drive_of(psp)->callback = arguments[0];
    return 0;
}

static uint32_t unregister_callback(psp_machine *psp, const uint32_t *arguments)
{
    if (arguments[0] != drive_of(psp)->callback)
        return PSP_ERROR_INVALID_ARGUMENT;
    drive_of(psp)->callback = 0;
    return psp->sdk_version > LAST_SDK_ECHOING_ID ? 0 : arguments[0];
}

static uint32_t get_disc_info(psp_machine *psp, const uint32_t *arguments)
{
    uint32_t info[2] = {sizeof info, GAME_DISC};
    if (!psp_is_mapped(arguments[0], sizeof info) || psp_read32(psp, arguments[0]) != sizeof info)
        return PSP_ERROR_INVALID_ARGUMENT;
    psp_write(psp, arguments[0], info, sizeof info);
    return 0;
}

PSP_ANSWER(has_disc, true)
PSP_ANSWER(get_error, 0)

static const psp_function functions[] = {
    {"sceUmdCheckMedium", has_disc, 0, 0, 0},
    {"sceUmdActivate", activate, 2, 0, 0},
    {"sceUmdDeactivate", deactivate, 2, 0, 0},
    {"sceUmdGetDriveStat", get_state, 0, 0, 0},
    {"sceUmdGetErrorStat", get_error, 0, 0, 0},
    {"sceUmdGetDiscInfo", get_disc_info, 1, 0, 0},
    {"sceUmdWaitDriveStat", wait_forever, 1, 0, 0},
    {"sceUmdWaitDriveStatWithTimer", wait_with_timeout, 2, 0, 0},
    {"sceUmdWaitDriveStatCB", wait_with_timeout, 2, PSP_CALLBACKS, 0},
    {"sceUmdCancelWaitDriveStat", cancel_waits, 0, 0, 0},
    {"sceUmdRegisterUMDCallBack", register_callback, 1, 0, 0},
    {"sceUmdUnRegisterUMDCallBack", unregister_callback, 1, 0, 0},
    {0},
};

const psp_library psp_drive_library = {
    .name = "drive",
    .functions = functions,
    .state_size = sizeof(drive),
    .state_fields = (const psp_field[]){PSP_NUMBER(drive, callback), PSP_BOOL(drive, unmounted), {0}},
    .wait_types = (const psp_wait_type *const[]){&state_wait, NULL},
    .handlers = (const psp_handler *const[]){&mount_handler, NULL},
};
