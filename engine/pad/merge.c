#include "engine/pad/merge.h"

#include <stdbool.h>

enum { DEAD_ZONE = 32, AXIS_CENTRE = 128 };
enum { ID_DIGITAL = 0x41, ID_FLIGHT_STICK = 0x53, ID_ANALOG = 0x73, ID_SECOND_BYTE = 0x5a };
enum { REPLY_BUTTONS = 2, REPLY_AXES = 4 };

static void clear_pad(rtr_pad *pad)
{
    pad->buttons = 0;
    for (unsigned axis = 0; axis < RTR_AXIS_COUNT; axis++)
        pad->axes[axis] = 0;
}

void rtr_input_clear(rtr_input *input)
{
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++)
        clear_pad(&input->ports[port]);
    input->switches = 0;
    input->disc = 0;
}

static uint16_t direction(int8_t position, uint16_t negative, uint16_t positive)
{
    if (position < -DEAD_ZONE)
        return negative;
    return position > DEAD_ZONE ? positive : 0;
}

void rtr_input_fold(rtr_input *input)
{
    for (rtr_pad *pad = input->ports; pad < input->ports + RTR_PAD_COUNT; pad++) {
        pad->buttons |= direction(pad->axes[RTR_AXIS_LEFT_X], RTR_BUTTON_LEFT, RTR_BUTTON_RIGHT);
        pad->buttons |= direction(pad->axes[RTR_AXIS_LEFT_Y], RTR_BUTTON_UP, RTR_BUTTON_DOWN);
    }
}

void rtr_input_merge(rtr_input *live, const rtr_input *scripted)
{
    live->switches |= scripted->switches;
    if (scripted->disc)
        live->disc = scripted->disc;
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++) {
        rtr_pad *pad = &live->ports[port];
        pad->buttons |= scripted->ports[port].buttons;
        for (unsigned axis = 0; axis < RTR_AXIS_COUNT; axis++)
            if (scripted->ports[port].axes[axis])
                pad->axes[axis] = scripted->ports[port].axes[axis];
    }
}

void rtr_pad_from_ps1_reply(const uint8_t *reply, size_t size, rtr_pad *pad)
{
    static const uint8_t wire_order[] = {RTR_AXIS_RIGHT_X, RTR_AXIS_RIGHT_Y, RTR_AXIS_LEFT_X, RTR_AXIS_LEFT_Y};
    clear_pad(pad);
    if (size < REPLY_AXES || reply[1] != ID_SECOND_BYTE)
        return;
    bool has_sticks = reply[0] == ID_ANALOG || reply[0] == ID_FLIGHT_STICK;
    if (has_sticks || reply[0] == ID_DIGITAL)
        pad->buttons = (uint16_t) ~(reply[REPLY_BUTTONS] | reply[REPLY_BUTTONS + 1] << 8);
    if (has_sticks && size >= REPLY_AXES + RTR_AXIS_COUNT)
        for (unsigned i = 0; i < RTR_AXIS_COUNT; i++)
            pad->axes[wire_order[i]] = (int8_t)(reply[REPLY_AXES + i] - AXIS_CENTRE);
}
