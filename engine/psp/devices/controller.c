/* sceCtrl: the pad, sampled into a ring as each vertical blank ends or on a cycle that the guest chooses. */
#include "engine/psp/devices/display.h"
#include "engine/psp/kernel/timers.h"
#include "engine/psp/kernel/waits.h"

enum { RING_SIZE = 64, SHORTEST_CYCLE = 5555, LONGEST_CYCLE = 20000, STICK_CENTER = 128, ANALOG_MODE = 1 };

/* The PSP's other buttons have the PS1's bits. */
enum { PSP_BUTTON_LEFT_TRIGGER = 0x100, PSP_BUTTON_RIGHT_TRIGGER = 0x200 };

/* SceCtrlData. */
typedef struct sample {
    uint32_t time, buttons;
    uint8_t x, y, reserved[6];
} sample;

/* SceCtrlLatch: what happened in any sample since it was last read. */
typedef struct latch {
    uint32_t pressed, released, down, up;
} latch;

typedef struct controller {
    sample ring[RING_SIZE];
    uint32_t taken, unread, latched;
    latch latch;
    uint32_t mode, cycle;
    uint32_t idle_thresholds[2];
} controller;

static const psp_field sample_fields[] = {
    PSP_NUMBER(sample, time), PSP_NUMBER(sample, buttons), PSP_NUMBER(sample, x), PSP_NUMBER(sample, y), {0}};
static const psp_field latch_fields[] = {
    PSP_NUMBER(latch, pressed), PSP_NUMBER(latch, released), PSP_NUMBER(latch, down), PSP_NUMBER(latch, up), {0}};
static const psp_field fields[] = {PSP_STRUCTS(controller, ring, sample_fields),
                                   PSP_NUMBER(controller, taken),
                                   PSP_NUMBER(controller, unread),
                                   PSP_NUMBER(controller, latched),
                                   PSP_STRUCT(controller, latch, latch_fields),
                                   PSP_NUMBER(controller, mode),
                                   PSP_NUMBER(controller, cycle),
                                   PSP_NUMBERS(controller, idle_thresholds),
                                   {0}};

extern const psp_library psp_controller_library;

enum { WAIT_ADDRESS, WAIT_INVERSION };
static const psp_wait_type sample_wait = {.name = "the controller"};

static controller *controller_of(psp_machine *psp)
{
    return psp_state(psp, &psp_controller_library);
}

/* The latest samples, oldest first. */
static uint32_t copy_samples(psp_machine *psp, uint32_t address, uint32_t count, uint32_t inversion)
{
    const controller *state = controller_of(psp);
    for (uint32_t i = 0; i < count; i++) {
        sample each = state->ring[(state->taken - count + i) % RING_SIZE];
        each.buttons ^= inversion;
        psp_write(psp, address + i * (uint32_t)sizeof each, &each, sizeof each);
    }
    return count;
}

/* A script may call the two triggers L1 and R1, or L2 and R2. */
static uint32_t buttons_of(const rtr_pad *pad)
{
    uint32_t buttons = pad->buttons & ~(RTR_BUTTON_L1 | RTR_BUTTON_R1 | RTR_BUTTON_L3 | RTR_BUTTON_R3);
    return buttons | (pad->buttons & RTR_BUTTON_L1 ? PSP_BUTTON_LEFT_TRIGGER : 0) |
           (pad->buttons & RTR_BUTTON_R1 ? PSP_BUTTON_RIGHT_TRIGGER : 0);
}

static void take_sample(psp_machine *psp, uint32_t argument, uint32_t result);
static const psp_handler sample_handler = {"controller sample", take_sample};

static void take_sample(psp_machine *psp, uint32_t argument PSP_UNUSED, uint32_t result PSP_UNUSED)
{
    controller *state = controller_of(psp);
    const rtr_pad *pad = &psp->input.ports[0];
    uint32_t buttons = buttons_of(pad), before = state->ring[(state->taken - 1) % RING_SIZE].buttons;
    bool analog = state->mode == ANALOG_MODE;
    state->ring[state->taken++ % RING_SIZE] =
        (sample){.time = (uint32_t)psp_microseconds(psp),
                 .buttons = buttons,
                 .x = (uint8_t)(STICK_CENTER + (analog ? pad->axes[RTR_AXIS_LEFT_X] : 0)),
                 .y = (uint8_t)(STICK_CENTER + (analog ? pad->axes[RTR_AXIS_LEFT_Y] : 0))};
    state->latch.pressed |= buttons & ~before;
    state->latch.released |= ~buttons & before;
    state->latch.down |= buttons;
    state->latch.up |= ~buttons;
    state->latched++;
    state->unread = RTR_MIN(state->unread + 1, (uint32_t)RING_SIZE - 1);
    for (psp_wait *wait; (wait = psp_first_waiter(psp, &sample_wait, 0, false));) {
        psp_wake(psp, wait, copy_samples(psp, wait->data[WAIT_ADDRESS], 1, wait->data[WAIT_INVERSION]));
        state->unread = 0;
    }
    if (state->cycle)
        psp_timer_set(psp, &sample_handler, 0, psp_after(psp, RTR_MAX(state->cycle, (uint32_t)SHORTEST_CYCLE)));
}

static uint32_t peek(psp_machine *psp, uint32_t samples, uint32_t wanted, uint32_t inversion)
{
    return wanted > RING_SIZE ? PSP_ERROR_INVALID_SIZE : copy_samples(psp, samples, wanted, inversion);
}

static uint32_t read_unread(psp_machine *psp, uint32_t samples, uint32_t wanted, uint32_t inversion)
{
    controller *state = controller_of(psp);
    if (wanted > RING_SIZE)
        return PSP_ERROR_INVALID_SIZE;
    if (!state->unread || psp_check_can_wait(psp))
        return psp_block(psp, &(psp_wait){.type = &sample_wait, .data = {samples, inversion}});
    uint32_t count = RTR_MIN(state->unread, wanted);
    state->unread = 0;
    return copy_samples(psp, samples, count, inversion);
}

PSP_ANSWER_TO(peek_positive, (samples, wanted), peek(psp, samples, wanted, 0))
PSP_ANSWER_TO(peek_negative, (samples, wanted), peek(psp, samples, wanted, UINT32_MAX))
PSP_ANSWER_TO(read_positive, (samples, wanted), read_unread(psp, samples, wanted, 0))
PSP_ANSWER_TO(read_negative, (samples, wanted), read_unread(psp, samples, wanted, UINT32_MAX))

static uint32_t peek_latch(psp_machine *psp, uint32_t address)
{
    const controller *state = controller_of(psp);
    psp_write(psp, address, &state->latch, sizeof state->latch);
    return state->latched;
}

static uint32_t read_latch(psp_machine *psp, uint32_t address)
{
    uint32_t count = peek_latch(psp, address);
    controller_of(psp)->latch = (latch){0};
    controller_of(psp)->latched = 0;
    return count;
}

static uint32_t set_mode(psp_machine *psp, uint32_t mode)
{
    uint32_t previous = controller_of(psp)->mode;
    if (mode > ANALOG_MODE)
        return PSP_ERROR_INVALID_MODE;
    controller_of(psp)->mode = mode;
    return previous;
}

static uint32_t get_mode(psp_machine *psp, uint32_t address)
{
    psp_write32(psp, address, controller_of(psp)->mode);
    return 0;
}

static uint32_t set_cycle(psp_machine *psp, uint32_t cycle)
{
    uint32_t previous = controller_of(psp)->cycle;
    if (cycle && !psp_is_within(cycle, SHORTEST_CYCLE, LONGEST_CYCLE))
        return PSP_ERROR_INVALID_VALUE;
    controller_of(psp)->cycle = cycle;
    if (cycle)
        psp_timer_set(psp, &sample_handler, 0, psp_after(psp, cycle));
    else if (previous)
        psp_timer_cancel(psp, &sample_handler, 0);
    return previous;
}

static uint32_t get_cycle(psp_machine *psp, uint32_t address)
{
    psp_write32(psp, address, controller_of(psp)->cycle);
    return 0;
}

static uint32_t set_idle_thresholds(psp_machine *psp, uint32_t to_reset, uint32_t to_wake)
{
    if (!psp_is_within(to_reset, -1, STICK_CENTER) || !psp_is_within(to_wake, -1, STICK_CENTER))
        return PSP_ERROR_INVALID_VALUE;
    controller_of(psp)->idle_thresholds[0] = to_reset;
    controller_of(psp)->idle_thresholds[1] = to_wake;
    return 0;
}

static uint32_t get_idle_thresholds(psp_machine *psp, uint32_t to_reset_address, uint32_t to_wake_address)
{
    if (!psp_is_user_range(to_reset_address, 0) || !psp_is_user_range(to_wake_address, 0))
        return PSP_ERROR_PRIVILEGED;
    psp_write_optional(psp, to_reset_address, controller_of(psp)->idle_thresholds[0]);
    psp_write_optional(psp, to_wake_address, controller_of(psp)->idle_thresholds[1]);
    return 0;
}

/* No headphone remote is plugged in. */
static uint32_t peek_remote_keys(psp_machine *psp, uint32_t address)
{
    psp_write32(psp, address, 0);
    return 0;
}

PSP_ANSWER(is_accessory_present, false)

static bool open_controller(psp_machine *psp, const rtr_machine_desc *desc PSP_UNUSED, rtr_error *error PSP_UNUSED)
{
    controller *state = controller_of(psp);
    for (size_t i = 0; i < RING_SIZE; i++)
        state->ring[i] = (sample){.x = STICK_CENTER, .y = STICK_CENTER};
    state->idle_thresholds[0] = state->idle_thresholds[1] = UINT32_MAX;
    return true;
}

static void begin_frame(psp_machine *psp)
{
    if (!controller_of(psp)->cycle)
        psp_timer_set(psp, &sample_handler, 0, psp->frame * PSP_FRAME_CYCLES + PSP_VBLANK_CYCLES);
}

static const psp_function functions[] = {
    {"sceCtrlPeekBufferPositive", PSP_RUN(peek_positive), 2, 0, 0},
    {"sceCtrlPeekBufferNegative", PSP_RUN(peek_negative), 2, 0, 0},
    {"sceCtrlReadBufferPositive", PSP_RUN(read_positive), 2, 0, 0},
    {"sceCtrlReadBufferNegative", PSP_RUN(read_negative), 2, 0, 0},
    {"sceCtrlPeekLatch", PSP_RUN(peek_latch), 1, 0, 0},
    {"sceCtrlReadLatch", PSP_RUN(read_latch), 1, 0, 0},
    {"sceCtrlSetSamplingMode", PSP_RUN(set_mode), 1, 0, 0},
    {"sceCtrlGetSamplingMode", PSP_RUN(get_mode), 1, 0, 0},
    {"sceCtrlSetSamplingCycle", PSP_RUN(set_cycle), 1, 0, 0},
    {"sceCtrlGetSamplingCycle", PSP_RUN(get_cycle), 1, 0, 0},
    {"sceCtrlSetIdleCancelThreshold", PSP_RUN(set_idle_thresholds), 2, 0, 0},
    {"sceCtrlGetIdleCancelThreshold", PSP_RUN(get_idle_thresholds), 2, 0, 0},
    {"sceHprmPeekCurrentKey", PSP_RUN(peek_remote_keys), 1, 0, 0},
    {"sceHprmIsRemoteExist", PSP_RUN(is_accessory_present), 0, 0, 0},
    {"sceHprmIsHeadphoneExist", PSP_RUN(is_accessory_present), 0, 0, 0},
    {"sceHprmIsMicrophoneExist", PSP_RUN(is_accessory_present), 0, 0, 0},
    {0},
};

const psp_library psp_controller_library = {
    .name = "controller",
    .functions = functions,
    .state_size = sizeof(controller),
    .state_fields = fields,
    .wait_types = (const psp_wait_type *const[]){&sample_wait, NULL},
    .handlers = (const psp_handler *const[]){&sample_handler, NULL},
    .open = open_controller,
    .begin_frame = begin_frame,
};
