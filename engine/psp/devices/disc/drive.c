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

static uint32_t get_state(psp_machine *psp)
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

static uint32_t activate(psp_machine *psp, uint32_t unit, uint32_t name_address)
{
    const char *name = psp_text(psp, name_address);
    if (!psp_is_within(unit, 1, 2) || !name || strcmp(name, "disc0:") != 0)
        return PSP_ERROR_INVALID_ARGUMENT;
    psp_callback_notify(psp, drive_of(psp)->callback, PRESENT | READABLE | (psp->sdk_version ? READY : 0));
    psp_timer_set(psp, &mount_handler, 0, psp_after(psp, MOUNT_MICROSECONDS));
    return 0;
}

static uint32_t deactivate(psp_machine *psp)
{
    psp_timer_cancel(psp, &mount_handler, 0);
    drive_of(psp)->unmounted = true;
    psp_callback_notify(psp, drive_of(psp)->callback, PRESENT | READY);
    return 0;
}

static uint32_t wait_with_timeout(psp_machine *psp, uint32_t states, uint32_t microseconds)
{
    if (!(states & AWAITABLE))
        return PSP_ERROR_INVALID_ARGUMENT;
    if (states & get_state(psp))
        return psp_check_can_wait(psp);
    return psp_block(psp, &(psp_wait){.type = &state_wait,
                                      .deadline = microseconds ? psp_timer_deadline(psp, microseconds) : 0,
                                      .result = PSP_ERROR_WAIT_TIMEOUT,
                                      .data = {states}});
}

PSP_ANSWER_TO(wait_forever, (states), wait_with_timeout(psp, states, 0))

static uint32_t cancel_waits(psp_machine *psp)
{
    psp_wake_all(psp, &state_wait, 0, PSP_ERROR_WAIT_CANCELLED);
    return 0;
}

static uint32_t register_callback(psp_machine *psp, uint32_t uid)
{
    if (!psp_object_find(psp, &psp_callback_object, uid))
        return PSP_ERROR_INVALID_ARGUMENT;
    drive_of(psp)->callback = uid;
    return 0;
}

static uint32_t unregister_callback(psp_machine *psp, uint32_t uid)
{
    if (uid != drive_of(psp)->callback)
        return PSP_ERROR_INVALID_ARGUMENT;
    drive_of(psp)->callback = 0;
    return psp->sdk_version > LAST_SDK_ECHOING_ID ? 0 : uid;
}

static uint32_t get_disc_info(psp_machine *psp, uint32_t address)
{
    uint32_t info[2] = {sizeof info, GAME_DISC};
    if (!psp_is_mapped(address, sizeof info) || psp_read32(psp, address) != sizeof info)
        return PSP_ERROR_INVALID_ARGUMENT;
    psp_write(psp, address, info, sizeof info);
    return 0;
}

PSP_ANSWER(has_disc, true)
PSP_ANSWER(get_error, 0)

static const psp_function functions[] = {
    {"sceUmdCheckMedium", PSP_RUN(has_disc), 0, 0, 0},
    {"sceUmdActivate", PSP_RUN(activate), 2, 0, 0},
    {"sceUmdDeactivate", PSP_RUN(deactivate), 2, 0, 0},
    {"sceUmdGetDriveStat", PSP_RUN(get_state), 0, 0, 0},
    {"sceUmdGetErrorStat", PSP_RUN(get_error), 0, 0, 0},
    {"sceUmdGetDiscInfo", PSP_RUN(get_disc_info), 1, 0, 0},
    {"sceUmdWaitDriveStat", PSP_RUN(wait_forever), 1, 0, 0},
    {"sceUmdWaitDriveStatWithTimer", PSP_RUN(wait_with_timeout), 2, 0, 0},
    {"sceUmdWaitDriveStatCB", PSP_RUN(wait_with_timeout), 2, PSP_CALLBACKS, 0},
    {"sceUmdCancelWaitDriveStat", PSP_RUN(cancel_waits), 0, 0, 0},
    {"sceUmdRegisterUMDCallBack", PSP_RUN(register_callback), 1, 0, 0},
    {"sceUmdUnRegisterUMDCallBack", PSP_RUN(unregister_callback), 1, 0, 0},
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
