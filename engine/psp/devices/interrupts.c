/* InterruptManager: the guest's handlers for the vertical blank. */
#include "engine/psp/devices/device.h"
#include "engine/psp/kernel/guest_calls.h"

#define ERROR_ILLEGAL_INTERRUPT 0x80020065U
#define ERROR_HANDLER_EXISTS 0x80020067U
#define ERROR_NO_HANDLER 0x80020068U

enum { INTERRUPT_COUNT = 67, GE_INTERRUPT = 25, VBLANK_INTERRUPT = 30, SLOT_COUNT = 32, USER_SLOT_COUNT = 16 };

/* The slots of the vertical blank that the system's own drivers hold. */
#define SYSTEM_VBLANK_SLOTS 0x071c0000U

typedef struct slot {
    uint32_t function, argument, gp;
    bool enabled;
} slot;

typedef struct interrupts {
    slot vblank[SLOT_COUNT];
    slot ge[SLOT_COUNT]; /* never raised: the GE calls those given to sceGeSetCallback */
} interrupts;

static const psp_field slot_fields[] = {
    PSP_NUMBER(slot, function), PSP_NUMBER(slot, argument), PSP_NUMBER(slot, gp), PSP_BOOL(slot, enabled), {0}};
static const psp_field fields[] = {
    PSP_STRUCTS(interrupts, vblank, slot_fields), PSP_STRUCTS(interrupts, ge, slot_fields), {0}};

extern const psp_library psp_interrupts_library;

typedef enum line_use { LINE_IDLE, LINE_UNDIVIDED, LINE_KERNEL_SLOTS, LINE_USER_SLOTS } line_use;

/* What the firmware's drivers have made of each interrupt line, from pspautotests' intr/registersub and releasesub. */
static line_use use_of(uint32_t interrupt)
{
    static const uint8_t undivided[] = {7,  10, 12, 15, 16, 17, 18, 19, 20, 22, 23, 24,
                                        26, 31, 36, 50, 56, 57, 58, 59, 60, 61, 65};
    static const uint8_t kernel_slots[] = {4, 6, 8, 21};
    if (interrupt == GE_INTERRUPT || interrupt == VBLANK_INTERRUPT)
        return LINE_USER_SLOTS;
    if (interrupt >= INTERRUPT_COUNT || memchr(undivided, (int)interrupt, sizeof undivided))
        return LINE_UNDIVIDED;
    return memchr(kernel_slots, (int)interrupt, sizeof kernel_slots) ? LINE_KERNEL_SLOTS : LINE_IDLE;
}

static slot *find_slot(psp_machine *psp, uint32_t line, uint32_t number)
{
    interrupts *state = psp_state(psp, &psp_interrupts_library);
    if (use_of(line) != LINE_USER_SLOTS || number >= SLOT_COUNT)
        return NULL;
    return (line == GE_INTERRUPT ? state->ge : state->vblank) + number;
}

static uint32_t register_handler(psp_machine *psp, uint32_t line, uint32_t number, uint32_t function, uint32_t argument)
{
    slot *place = find_slot(psp, line, number);
    if (!place)
        return use_of(line) == LINE_IDLE ? ERROR_NO_HANDLER : ERROR_ILLEGAL_INTERRUPT;
    if (place->function || (line == VBLANK_INTERRUPT && SYSTEM_VBLANK_SLOTS >> number & 1))
        return ERROR_HANDLER_EXISTS;
    if (number >= USER_SLOT_COUNT)
        return ERROR_ILLEGAL_INTERRUPT;
    *place = (slot){function, argument, psp->cpu.context.r[PSP_GP], place->enabled};
    return 0;
}

static uint32_t release_handler(psp_machine *psp, uint32_t line, uint32_t number)
{
    slot *place = find_slot(psp, line, number);
    if (use_of(line) == LINE_UNDIVIDED || number >= SLOT_COUNT)
        return ERROR_ILLEGAL_INTERRUPT;
    if (!place || !place->function)
        return ERROR_NO_HANDLER;
    *place = (slot){0};
    return 0;
}

static uint32_t set_enabled(slot *place, bool enabled)
{
    if (!place)
        return ERROR_ILLEGAL_INTERRUPT;
    place->enabled = enabled;
    return 0;
}

static uint32_t enable_handler(psp_machine *psp, uint32_t line, uint32_t number)
{
    if (line == GE_INTERRUPT)
        psp_unimplemented(psp, "handlers of the GE's interrupt, other than by sceGeSetCallback");
    return set_enabled(find_slot(psp, line, number), true);
}

PSP_ANSWER_TO(disable_handler, (line, number), set_enabled(find_slot(psp, line, number), false))

/* The slots are read when the interrupt is taken, which may be long after it was raised. */
static void take_vblank(psp_machine *psp, uint32_t argument PSP_UNUSED, uint32_t result PSP_UNUSED)
{
    const interrupts *state = psp_state(psp, &psp_interrupts_library);
    for (uint32_t number = 0; number < SLOT_COUNT; number++) {
        const slot *place = &state->vblank[number];
        if (place->function && place->enabled)
            psp_interrupt(psp, &(psp_guest_call){.function = place->function,
                                                 .gp = place->gp,
                                                 .arguments = {number, place->argument}});
    }
}

static const psp_handler vblank_handler = {"vblank", take_vblank};

static void begin_frame(psp_machine *psp)
{
    psp_interrupt_cancel(psp, &vblank_handler, 0);
    psp_interrupt(psp, &(psp_guest_call){.done = &vblank_handler});
}

static const psp_function functions[] = {
    {"sceKernelRegisterSubIntrHandler", PSP_RUN(register_handler), 4, 0, 0},
    {"sceKernelReleaseSubIntrHandler", PSP_RUN(release_handler), 2, 0, 0},
    {"sceKernelEnableSubIntr", PSP_RUN(enable_handler), 2, 0, 0},
    {"sceKernelDisableSubIntr", PSP_RUN(disable_handler), 2, 0, 0},
    {0},
};

const psp_library psp_interrupts_library = {
    .name = "interrupts",
    .functions = functions,
    .state_size = sizeof(interrupts),
    .state_fields = fields,
    .handlers = (const psp_handler *const[]){&vblank_handler, NULL},
    .begin_frame = begin_frame,
};
