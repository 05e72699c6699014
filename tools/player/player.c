#include "tools/player/player.h"

#include "engine/pad/syntax.h"
#include "trace/base/os/clock.h"
#include "trace/base/os/program.h"
#include "trace/base/text.h"

#include <inttypes.h>
#include <stdarg.h>

/* The sound card's clock is not ours, so the speed bends this far to keep its queue from filling or running dry. */
#define MOST_BEND 0.005
/* After a longer hitch the game goes on from where it is, instead of racing to catch up. */
#define MOST_LATENESS 0.2
#define DRAW_GAP_WHEN_LATE 0.1
#define DRAW_GAP_WHEN_FAST (1.0 / 60)
#define LONGEST_SLEEP 0.01
#define NOTE_SECONDS 3

enum { FAST_SPEED = 4, USUAL_FRAME_RATE = 60000 };

bool player_open(player_state *player, const char *name, rtr_error *error)
{
    player->name = rtr_text_is_utf8(name, strlen(name)) ? name : "?";
    rtr_interrupts_catch();
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0");
    if (!screen_open(&player->screen, error))
        return false;
    if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) != 0)
        rtr_warn(player->warnings, "there are no gamepads: %s", SDL_GetError());
    return true;
}

void player_close(player_state *player)
{
    sound_close(&player->sound);
    screen_close(&player->screen);
    SDL_Quit();
}

void player_note(player_state *player, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(player->note, sizeof player->note, format, arguments);
    va_end(arguments);
    player->note_ends = rtr_now() + NOTE_SECONDS;
    player->needs_drawing = true;
}

/* The frame's number and buttons are shown only in a pause: a title that changes on every frame is unreadable. */
static void put_place(rtr_buffer *title, const player_state *player)
{
    rtr_buffer_printf(title, " - paused at frame %" PRIu64, player->frame);
    for (unsigned button = 1; button <= UINT16_MAX; button <<= 1)
        if (player->buttons & button)
            rtr_buffer_printf(title, " %s", rtr_pad_button_name((uint16_t)button));
}

static void draw(player_state *player)
{
    rtr_buffer title = {0};
    rtr_buffer_printf(&title, "%s", player->name);
    if (player->paused)
        put_place(&title, player);
    else if (player->fast)
        rtr_buffer_printf(&title, " - %dx", FAST_SPEED);
    if (player->controls.is_typing)
        rtr_buffer_printf(&title, " - poke, freeze or thaw: %s_", player->controls.command);
    else if (*player->note)
        rtr_buffer_printf(&title, " - %s", player->note);
    rtr_buffer_printf(&title, " - retrace");
    screen_draw(&player->screen, title.failed ? "retrace" : (const char *)title.data);
    rtr_buffer_free(&title);
    player->last_drawn = rtr_now();
    player->needs_drawing = false;
}

/* Gives the action back, unless it was the player's own. */
static player_action obey(player_state *player, player_action action)
{
    switch (action) {
    case PLAYER_STEP:
    case PLAYER_STEP_BACK:
        player->paused = player->needs_drawing = true;
        return action;
    case PLAYER_PAUSE:
        player->paused = !player->paused;
        player->next_frame_due = rtr_now();
        break;
    case PLAYER_FAST:
    case PLAYER_NORMAL_SPEED:
        player->fast = action == PLAYER_FAST;
        player->next_frame_due = rtr_now();
        break;
    case PLAYER_MUTE:
        player->muted = !player->muted;
        player_note(player, player->muted ? "sound off" : "sound on");
        break;
    case PLAYER_FULL_SCREEN:
        screen_toggle_full(&player->screen);
        break;
    default:
        return action;
    }
    player->needs_drawing = true;
    return PLAYER_NOTHING;
}

/* While SDL takes text, an input method may swallow the game's keys. */
static void follow_typing(const player_state *player)
{
    if (player->controls.is_typing && !SDL_IsTextInputActive())
        SDL_StartTextInput();
    else if (!player->controls.is_typing && SDL_IsTextInputActive())
        SDL_StopTextInput();
}

static player_action take_events(player_state *player)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        player->needs_drawing |= event.type == SDL_WINDOWEVENT || player->controls.is_typing;
        /* In a pause, a step takes only what is held. */
        if (player->paused)
            player->controls.tapped = (rtr_input){0};
        player_action action = obey(player, controls_handle(&player->controls, &event));
        if (action != PLAYER_NOTHING)
            return action;
    }
    return rtr_interrupted() ? PLAYER_QUIT : PLAYER_NOTHING;
}

static bool stands_still(const player_state *player)
{
    return player->paused || player->controls.is_typing;
}

/* Keeping the game's speed comes before showing every frame. */
static bool has_time_to_draw(const player_state *player)
{
    double gap = rtr_now() > player->next_frame_due ? DRAW_GAP_WHEN_LATE : player->fast ? DRAW_GAP_WHEN_FAST : 0;
    return stands_still(player) || rtr_now() - player->last_drawn >= gap;
}

player_action player_next(player_state *player)
{
    for (;;) {
        follow_typing(player);
        if (*player->note && rtr_now() > player->note_ends)
            player_note(player, "%s", "");
        if (player->needs_drawing && has_time_to_draw(player))
            draw(player);
        player_action action = take_events(player);
        if (action != PLAYER_NOTHING)
            return action;
        double left = stands_still(player) ? LONGEST_SLEEP : player->next_frame_due - rtr_now();
        if (left <= 0)
            return PLAYER_STEP;
        rtr_sleep(RTR_MIN(left, LONGEST_SLEEP));
    }
}

bool player_present(player_state *player, rtr_machine *machine, uint64_t frame, const rtr_input *input,
                    rtr_error *error)
{
    double period = (double)RTR_FRAME_RATE_SECONDS / (machine->frame_rate ? machine->frame_rate : USUAL_FRAME_RATE);
    if (player->fast)
        period /= FAST_SPEED;
    else if (!player->paused && !player->muted)
        period *= 1 + MOST_BEND * sound_play(&player->sound, &machine->audio, player->warnings);
    if (player->paused || rtr_now() - player->next_frame_due > MOST_LATENESS)
        player->next_frame_due = rtr_now();
    player->next_frame_due += period;
    player->frame = frame;
    player->buttons = input->ports[0].buttons;
    player->needs_drawing = true;
    rtr_picture picture = machine->type->picture(machine);
    return screen_set_picture(&player->screen, &picture, machine->aspect, error);
}
