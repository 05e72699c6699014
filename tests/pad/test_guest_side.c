/* What a guest program calls, run here on the host. */
#include "engine/pad/merge.h"
#include "engine/pad/route.h"
#include "tests/support/support.h"

static void print_to(void *buffer, const char *line)
{
    rtr_buffer_printf(buffer, "%s", line);
}

static uint16_t poll_at(rtr_route *route, uint32_t tick, rtr_buffer *printed)
{
    rtr_input live = {.ports[0].buttons = RTR_BUTTON_SELECT};
    rtr_route_poll(route, tick, &live, print_to, printed);
    return live.ports[0].buttons;
}

Test(guest_side, a_late_poll_prints_the_shots_it_passed_and_loses_the_presses)
{
    static const char script[] = "hold UP 2\nshot first\ntap X 1\nshot second\nhold DOWN 5";
    rtr_route route;
    rtr_pad_problem problem;
    rtr_buffer printed = {0};
    cr_assert(rtr_route_start(&route, script, sizeof script - 1, &problem));
    cr_assert_eq(poll_at(&route, 148, &printed), RTR_BUTTON_SELECT | RTR_BUTTON_UP);
    cr_assert_eq(poll_at(&route, 148, &printed), RTR_BUTTON_SELECT | RTR_BUTTON_UP);
    cr_assert_eq(poll_at(&route, 150, &printed), RTR_BUTTON_SELECT);
    cr_assert_eq(poll_at(&route, 179, &printed), RTR_BUTTON_SELECT | RTR_BUTTON_DOWN);
    cr_assert_eq(poll_at(&route, 180, &printed), RTR_BUTTON_SELECT);
    cr_assert_eq(poll_at(&route, UINT32_MAX, &printed), RTR_BUTTON_SELECT);
    cr_assert_str_eq((char *)printed.data,
                     "JCPADSHOT label=first frame=2 tick=150\nJCPADSHOT label=second frame=19 tick=179\n");
    rtr_buffer_free(&printed);
}

Test(guest_side, a_script_with_a_mistake_presses_nothing)
{
    static const char script[] = "hold UP\nend";
    rtr_route route;
    rtr_pad_problem problem;
    cr_assert_not(rtr_route_start(&route, script, sizeof script - 1, &problem));
    cr_assert_eq(problem.line, 2);
    cr_assert_eq(poll_at(&route, 0, NULL), RTR_BUTTON_SELECT);
}

Test(guest_side, the_left_stick_folds_below_96_and_above_160)
{
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
        const uint8_t reply[] = {0x73, 0x5a, 0xf7, 0xff, 0, 255, (uint8_t)byte, (uint8_t)byte};
        rtr_input input = {0};
        rtr_pad_from_ps1_reply(reply, sizeof reply, &input.ports[1]);
        rtr_input_fold(&input);
        unsigned folded = byte < 96    ? RTR_BUTTON_LEFT | RTR_BUTTON_UP
                          : byte > 160 ? RTR_BUTTON_RIGHT | RTR_BUTTON_DOWN
                                       : 0;
        cr_assert_eq(input.ports[1].buttons, RTR_BUTTON_START | folded, "at %u", byte);
        cr_assert_eq(input.ports[1].axes[RTR_AXIS_RIGHT_X], -128);
    }
}

Test(guest_side, only_pads_have_buttons_and_only_analog_ones_sticks)
{
    uint8_t reply[] = {0x41, 0x5a, 0xff, 0xbf, 0, 0, 0, 0};
    rtr_pad pad;
    rtr_pad_from_ps1_reply(reply, sizeof reply, &pad);
    cr_assert(pad.buttons == RTR_BUTTON_CROSS && pad.axes[RTR_AXIS_LEFT_X] == 0);
    reply[0] = 0x53;
    rtr_pad_from_ps1_reply(reply, sizeof reply, &pad);
    cr_assert(pad.buttons == RTR_BUTTON_CROSS && pad.axes[RTR_AXIS_LEFT_X] == -128);
    reply[0] = 0x12; /* a mouse */
    rtr_pad_from_ps1_reply(reply, sizeof reply, &pad);
    cr_assert(pad.buttons == 0 && pad.axes[RTR_AXIS_LEFT_X] == 0);
}

Test(guest_side, merging_ors_the_buttons_and_prefers_the_scripts_sticks)
{
    rtr_input live = {.ports[1] = {RTR_BUTTON_UP, {1, 2, 0, 0}}};
    rtr_input_merge(&live, &(rtr_input){.ports[1] = {RTR_BUTTON_DOWN, {0, -7, 9, 0}}});
    rtr_input expected = {.ports[1] = {RTR_BUTTON_UP | RTR_BUTTON_DOWN, {1, -7, 9, 0}}};
    cr_assert_arr_eq(&live, &expected, sizeof live);
}
