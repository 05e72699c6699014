/* What playing and watching share: the window, its keys, and running at the machine's own speed.
 *
 *     player_open(&player, name, error);
 *     for (player_action action; (action = player_next(&player)) != PLAYER_QUIT;)
 *         if (action == PLAYER_STEP && run_one_frame())
 *             player_present(&player, machine, frame, &input, error);
 *     player_close(&player);
 */
#ifndef RTR_TOOLS_PLAYER_PLAYER_H
#define RTR_TOOLS_PLAYER_PLAYER_H

#include "replay/check.h"
#include "tools/player/controls.h"
#include "tools/player/screen.h"
#include "tools/player/sound.h"

/* Times are in seconds. Start from the zero value. */
typedef struct player_state {
    rtr_warnings warnings;
    player_controls controls;
    player_screen screen;
    player_sound sound;
    bool paused;
    bool fast;
    bool muted;
    double next_frame_due;
    double last_drawn;
    bool needs_drawing;

    /* For the title. */
    const char *name;
    uint64_t frame;
    uint16_t buttons;
    char note[128];
    double note_ends;
} player_state;

/* From here on Ctrl-C is a PLAYER_QUIT. Close the player even when it fails. */
bool player_open(player_state *player, const char *name, rtr_error *error);
void player_close(player_state *player);
/* Waits for a command that the player cannot carry out itself. A frame that is due is a PLAYER_STEP too. */
player_action player_next(player_state *player);
/* Shows and sounds the frame that the machine has just run. */
bool player_present(player_state *player, rtr_machine *machine, uint64_t frame, const rtr_input *input,
                    rtr_error *error);
/* In the title, for a few seconds. */
RTR_PRINTF(2) void player_note(player_state *player, const char *format, ...);

/* `replay --window`, from this frame on. The result's frames are those since the last jump, and its desync is the first
 * that was seen. */
bool player_watch(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t first, rtr_check_result *watched,
                  rtr_error *error);

#endif
