/* The keyboard and gamepads, as a machine's input and as commands to the player.
 *
 *     controls_start(&controls);
 *     while (SDL_PollEvent(&event))
 *         obey(controls_handle(&controls, &event));
 *     rtr_input input = controls_take_input(&controls, machine->has_sticks);
 */
#ifndef RTR_TOOLS_PLAYER_CONTROLS_H
#define RTR_TOOLS_PLAYER_CONTROLS_H

#include "engine/input.h"
#include "trace/base/error.h"

#include <SDL.h>

typedef enum player_action {
    PLAYER_NOTHING,
    PLAYER_QUIT,
    PLAYER_PAUSE,
    PLAYER_STEP,
    PLAYER_FAST,
    PLAYER_NORMAL_SPEED,
    PLAYER_MUTE,
    PLAYER_FULL_SCREEN,
    /* While playing. */
    PLAYER_MARK,
    PLAYER_SAVE,
    PLAYER_LOAD,
    PLAYER_PREVIOUS_SLOT,
    PLAYER_NEXT_SLOT,
    PLAYER_NEXT_DISC,
    PLAYER_PROMPT,
    PLAYER_COMMAND, /* the controls have its text */
    /* While watching. */
    PLAYER_STEP_BACK,
    PLAYER_JUMP_BACK,
    PLAYER_JUMP_ON,
    PLAYER_PREVIOUS_MARKER,
    PLAYER_NEXT_MARKER,
    PLAYER_RESTART,
} player_action;

enum { PLAYER_COMMAND_TEXT = 128 };

typedef struct player_controls {
    rtr_input bindings[SDL_NUM_SCANCODES];
    bool held[SDL_NUM_SCANCODES];
    rtr_input tapped; /* since the last frame: a tap that falls between two frames counts for the second */
    SDL_GameController *gamepads[RTR_PAD_COUNT];
    const char *bound_commands[SDL_NUM_SCANCODES]; /* borrowed */
    bool is_typing;                                /* all keys go to the command */
    char command[PLAYER_COMMAND_TEXT];
} player_controls;

/* Gives the keys their usual buttons. Without it, all keys are free for commands. */
void controls_start(player_controls *controls);
/* "KEY=MASK", with SDL's name of a key and a pad script's mask, or its `poke`, `freeze` or `thaw`. A key that is
 * bound loses its usual meaning. The text is borrowed. */
bool controls_bind(player_controls *controls, const char *binding, rtr_error *error);
player_action controls_handle(player_controls *controls, const SDL_Event *event);
/* The input for one frame. On a port without sticks, the left stick is the D-pad. */
rtr_input controls_take_input(player_controls *controls, const bool has_sticks[RTR_PAD_COUNT]);

#endif
