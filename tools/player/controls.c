#include "tools/player/controls.h"

#include "engine/pad/memory.h"
#include "engine/pad/merge.h"
#include "engine/pad/script.h"
#include "engine/pad/syntax.h"

#include <stdio.h>
#include <string.h>

/* A stick at rest jitters, which would fill the trace with changes. */
enum { AXIS_SCALE = 256, DEAD_ZONE = 16, TRIGGER_POINT = 16384, MAX_BINDING = 256 };

/* Keys go by their places on a US keyboard. The buttons are where RetroArch has them. */
static const char *const usual_bindings[] = {
    "Up=UP",
    "Down=DOWN",
    "Left=LEFT",
    "Right=RIGHT",
    "Z=CROSS",
    "X=CIRCLE",
    "A=SQUARE",
    "S=TRIANGLE",
    "Q=L1",
    "W=R1",
    "1=L2",
    "2=R2",
    "Return=START",
    "Right Shift=SELECT",
    "Backspace=SELECT",
    "I=LSTICK_UP",
    "J=LSTICK_LEFT",
    "K=LSTICK_DOWN",
    "L=LSTICK_RIGHT",
};

static const struct {
    SDL_Scancode key;
    player_action action;
    bool repeats;
} commands[] = {
    {SDL_SCANCODE_ESCAPE, PLAYER_QUIT, false},
    {SDL_SCANCODE_P, PLAYER_PAUSE, false},
    {SDL_SCANCODE_PERIOD, PLAYER_STEP, true},
    {SDL_SCANCODE_SPACE, PLAYER_FAST, false},
    {SDL_SCANCODE_F9, PLAYER_MUTE, false},
    {SDL_SCANCODE_F11, PLAYER_FULL_SCREEN, false},
    {SDL_SCANCODE_M, PLAYER_MARK, false},
    {SDL_SCANCODE_F2, PLAYER_SAVE, false},
    {SDL_SCANCODE_F3, PLAYER_PROMPT, false},
    {SDL_SCANCODE_F4, PLAYER_LOAD, false},
    {SDL_SCANCODE_F6, PLAYER_PREVIOUS_SLOT, false},
    {SDL_SCANCODE_F7, PLAYER_NEXT_SLOT, false},
    {SDL_SCANCODE_F8, PLAYER_NEXT_DISC, false},
    {SDL_SCANCODE_COMMA, PLAYER_STEP_BACK, false},
    {SDL_SCANCODE_LEFT, PLAYER_JUMP_BACK, false},
    {SDL_SCANCODE_RIGHT, PLAYER_JUMP_ON, false},
    {SDL_SCANCODE_PAGEUP, PLAYER_PREVIOUS_MARKER, false},
    {SDL_SCANCODE_PAGEDOWN, PLAYER_NEXT_MARKER, false},
    {SDL_SCANCODE_HOME, PLAYER_RESTART, false},
};

/* SDL names the face buttons by their places on an Xbox pad. */
static const uint16_t gamepad_buttons[] = {
    [SDL_CONTROLLER_BUTTON_A] = RTR_BUTTON_CROSS,         [SDL_CONTROLLER_BUTTON_B] = RTR_BUTTON_CIRCLE,
    [SDL_CONTROLLER_BUTTON_X] = RTR_BUTTON_SQUARE,        [SDL_CONTROLLER_BUTTON_Y] = RTR_BUTTON_TRIANGLE,
    [SDL_CONTROLLER_BUTTON_BACK] = RTR_BUTTON_SELECT,     [SDL_CONTROLLER_BUTTON_START] = RTR_BUTTON_START,
    [SDL_CONTROLLER_BUTTON_LEFTSTICK] = RTR_BUTTON_L3,    [SDL_CONTROLLER_BUTTON_RIGHTSTICK] = RTR_BUTTON_R3,
    [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = RTR_BUTTON_L1, [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = RTR_BUTTON_R1,
    [SDL_CONTROLLER_BUTTON_DPAD_UP] = RTR_BUTTON_UP,      [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = RTR_BUTTON_DOWN,
    [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = RTR_BUTTON_LEFT,  [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = RTR_BUTTON_RIGHT,
};

static bool parse_mask(const char *mask, rtr_input *input, rtr_error *error)
{
    char line[MAX_BINDING + sizeof "keep "];
    snprintf(line, sizeof line, "keep %s", mask);
    rtr_pad_parser parser;
    rtr_pad_command command;
    rtr_pad_problem problem;
    rtr_pad_parser_start(&parser, line, strlen(line));
    if (!rtr_pad_parser_next(&parser, &command, &problem))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s '%.*s'", problem.cause, (int)problem.word.size,
                        problem.word.text);
    *input = command.input;
    return true;
}

bool controls_bind(player_controls *controls, const char *binding, rtr_error *error)
{
    /* The first character may be the key "=". */
    const char *equals = *binding ? strchr(binding + 1, '=') : NULL;
    if (!equals || !equals[1] || strlen(binding) >= MAX_BINDING)
        return rtr_fail(error, RTR_ERROR_INVALID, "expected KEY=MASK, such as D=CROSS");
    char name[MAX_BINDING];
    snprintf(name, sizeof name, "%.*s", (int)(equals - binding), binding);
    SDL_Scancode key = SDL_GetScancodeFromName(name);
    if (key == SDL_SCANCODE_UNKNOWN)
        return rtr_fail(error, RTR_ERROR_INVALID, "unknown key '%s'; names are like D, Space, Left Ctrl and Keypad 8",
                        name);
    const char *meaning = equals + 1;
    bool is_command = strchr(meaning, ' ') || strcasecmp(meaning, "thaw") == 0;
    controls->bound_commands[key] = is_command ? meaning : NULL;
    if (is_command)
        return rtr_memory_command_parse(meaning, &(rtr_memory_command){0}, error);
    return parse_mask(meaning, &controls->bindings[key], error);
}

void controls_start(player_controls *controls)
{
    for (size_t i = 0; i < RTR_COUNT(usual_bindings); i++)
        controls_bind(controls, usual_bindings[i], &(rtr_error){0});
}

static player_action edit_command(player_controls *controls, SDL_Scancode key)
{
    size_t length = strlen(controls->command);
    bool enters = key == SDL_SCANCODE_RETURN || key == SDL_SCANCODE_KP_ENTER;
    if (key == SDL_SCANCODE_BACKSPACE && length)
        controls->command[length - 1] = 0;
    controls->is_typing = !enters && key != SDL_SCANCODE_ESCAPE;
    return enters && length ? PLAYER_COMMAND : PLAYER_NOTHING;
}

static void type_text(player_controls *controls, const char *text)
{
    /* A command is ASCII, so a byte is a character to take back. */
    if (controls->is_typing && *text >= ' ' && *text <= '~')
        SDL_strlcat(controls->command, text, sizeof controls->command);
}

static player_action handle_key(player_controls *controls, const SDL_KeyboardEvent *event)
{
    SDL_Scancode key = event->keysym.scancode;
    bool down = event->state == SDL_PRESSED;
    if (down && controls->is_typing)
        return edit_command(controls, key);
    if (controls->bound_commands[key]) {
        if (!down || event->repeat)
            return PLAYER_NOTHING;
        SDL_strlcpy(controls->command, controls->bound_commands[key], sizeof controls->command);
        return PLAYER_COMMAND;
    }
    if (!rtr_input_is_at_rest(&controls->bindings[key])) {
        controls->held[key] = down;
        if (down && !event->repeat)
            rtr_input_merge(&controls->tapped, &controls->bindings[key]);
        return PLAYER_NOTHING;
    }
    for (size_t i = 0; i < RTR_COUNT(commands); i++) {
        if (commands[i].key != key || (event->repeat && !commands[i].repeats))
            continue;
        if (down)
            return commands[i].action;
        if (commands[i].action == PLAYER_FAST)
            return PLAYER_NORMAL_SPEED;
    }
    return PLAYER_NOTHING;
}

/* A gamepad keeps its port while it is plugged in, and a new one takes the first that is free. */
static void assign_gamepads(player_controls *controls)
{
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++) {
        SDL_GameController **gamepad = &controls->gamepads[port];
        if (*gamepad && !SDL_GameControllerGetAttached(*gamepad)) {
            SDL_GameControllerClose(*gamepad);
            *gamepad = NULL;
        }
        for (int device = 0; !*gamepad && device < SDL_NumJoysticks(); device++)
            if (SDL_IsGameController(device) &&
                !SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(device)))
                *gamepad = SDL_GameControllerOpen(device);
    }
}

static player_action handle_button(player_controls *controls, const SDL_ControllerButtonEvent *event)
{
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++)
        if (event->button < RTR_COUNT(gamepad_buttons) &&
            controls->gamepads[port] == SDL_GameControllerFromInstanceID(event->which))
            controls->tapped.ports[port].buttons |= gamepad_buttons[event->button];
    return event->button == SDL_CONTROLLER_BUTTON_GUIDE ? PLAYER_MARK : PLAYER_NOTHING;
}

player_action controls_handle(player_controls *controls, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_QUIT:
        return PLAYER_QUIT;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return handle_key(controls, &event->key);
    case SDL_TEXTINPUT:
        type_text(controls, event->text.text);
        return PLAYER_NOTHING;
    case SDL_CONTROLLERBUTTONDOWN:
        return handle_button(controls, &event->cbutton);
    case SDL_CONTROLLERDEVICEADDED:
    case SDL_CONTROLLERDEVICEREMOVED:
        assign_gamepads(controls);
        return PLAYER_NOTHING;
    default:
        return PLAYER_NOTHING;
    }
}

static rtr_pad read_gamepad(SDL_GameController *gamepad)
{
    rtr_pad pad = {0};
    for (unsigned button = 0; button < RTR_COUNT(gamepad_buttons); button++)
        if (SDL_GameControllerGetButton(gamepad, (SDL_GameControllerButton)button))
            pad.buttons |= gamepad_buttons[button];
    if (SDL_GameControllerGetAxis(gamepad, SDL_CONTROLLER_AXIS_TRIGGERLEFT) > TRIGGER_POINT)
        pad.buttons |= RTR_BUTTON_L2;
    if (SDL_GameControllerGetAxis(gamepad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT) > TRIGGER_POINT)
        pad.buttons |= RTR_BUTTON_R2;
    /* SDL numbers the sticks' axes as we do. */
    for (unsigned axis = 0; axis < RTR_AXIS_COUNT; axis++) {
        int position = SDL_GameControllerGetAxis(gamepad, (SDL_GameControllerAxis)axis) / AXIS_SCALE;
        pad.axes[axis] = (int8_t)(SDL_abs(position) > DEAD_ZONE ? position : 0);
    }
    return pad;
}

rtr_input controls_take_input(player_controls *controls, const bool has_sticks[RTR_PAD_COUNT])
{
    rtr_input input = {0};
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++)
        if (controls->gamepads[port])
            input.ports[port] = read_gamepad(controls->gamepads[port]);
    rtr_input_merge(&input, &controls->tapped);
    controls->tapped = (rtr_input){0};
    for (unsigned key = 0; key < SDL_NUM_SCANCODES; key++)
        if (controls->held[key])
            rtr_input_merge(&input, &controls->bindings[key]);
    rtr_input folded = input;
    rtr_input_fold(&folded);
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++)
        if (!has_sticks[port])
            input.ports[port] = (rtr_pad){.buttons = folded.ports[port].buttons};
    return input;
}
