/* What the player does during one frame, on any machine. Freestanding, so that guest programs can include it. */
#ifndef RTR_ENGINE_INPUT_H
#define RTR_ENGINE_INPUT_H

#include <stdint.h>

/* The PS1's bit order, active high. Other consoles map by position: CROSS is B, CIRCLE A, SQUARE Y, TRIANGLE X. */
enum rtr_button {
    RTR_BUTTON_SELECT = 0x0001,
    RTR_BUTTON_L3 = 0x0002,
    RTR_BUTTON_R3 = 0x0004,
    RTR_BUTTON_START = 0x0008,
    RTR_BUTTON_UP = 0x0010,
    RTR_BUTTON_RIGHT = 0x0020,
    RTR_BUTTON_DOWN = 0x0040,
    RTR_BUTTON_LEFT = 0x0080,
    RTR_BUTTON_L2 = 0x0100,
    RTR_BUTTON_R2 = 0x0200,
    RTR_BUTTON_L1 = 0x0400,
    RTR_BUTTON_R1 = 0x0800,
    RTR_BUTTON_TRIANGLE = 0x1000,
    RTR_BUTTON_CIRCLE = 0x2000,
    RTR_BUTTON_CROSS = 0x4000,
    RTR_BUTTON_SQUARE = 0x8000,
};

enum rtr_axis { RTR_AXIS_LEFT_X, RTR_AXIS_LEFT_Y, RTR_AXIS_RIGHT_X, RTR_AXIS_RIGHT_Y, RTR_AXIS_COUNT };

/* On the console itself. */
enum rtr_switch { RTR_SWITCH_RESET = 1 };

enum {
    RTR_PORT_COUNT = 2, /* the sockets of a console */
    RTR_PAD_COUNT = 4,  /* with a multitap or a Four Score */
};

/* The zero value is a pad at rest. */
typedef struct rtr_pad {
    uint16_t buttons;
    int8_t axes[RTR_AXIS_COUNT]; /* left and up are negative; a PS1 or PSP reports the value plus 128 */
} rtr_pad;

typedef struct rtr_input {
    rtr_pad ports[RTR_PAD_COUNT];
    uint16_t switches;
    /* While it is not 0, the lid is open and this disc, counted from 1, lies in the drive. It stays when the lid shuts.
     */
    uint16_t disc;
} rtr_input;

#endif
