/* One game, from when the frontend loads it until it is closed. What the player does between two frames is gathered
 * into one rtr_move, and the session runs that just as a replay will.
 *
 * When something cannot be recorded, the trace is finished at the frame before, the player is told why, and the game
 * goes on. */
#ifndef RTR_TOOLS_RETROARCH_SITTING_H
#define RTR_TOOLS_RETROARCH_SITTING_H

#include "engine/frontend.h"

typedef struct wrapper_sitting wrapper_sitting;

/* All is borrowed until the sitting ends. */
typedef struct sitting_desc {
    const rtr_frontend *frontend;
    const char *core;
    const char *traces;
    rtr_warnings player;   /* is told where the trace goes, and of all that goes wrong */
    const char *leave_out; /* ranges, or NULL */
} sitting_desc;

bool sitting_open(const sitting_desc *desc, const struct retro_game_info *game, wrapper_sitting **sitting,
                  rtr_error *error);
void sitting_close(wrapper_sitting *sitting);
rtr_machine *sitting_machine(wrapper_sitting *sitting);

/* These take effect as the next frame begins. A NULL code takes the cheat away. */
void sitting_reset(wrapper_sitting *sitting);
void sitting_plug_in(wrapper_sitting *sitting, unsigned port, unsigned device);
void sitting_set_cheat(wrapper_sitting *sitting, unsigned number, const char *code);
void sitting_clear_cheats(wrapper_sitting *sitting);

/* So does the disc tray. Its discs are counted from 0, as libretro does. */
typedef struct wrapper_tray {
    bool is_open;
    unsigned disc;
} wrapper_tray;

wrapper_tray *sitting_tray(wrapper_sitting *sitting);

/* The frontend has put the battery in by the time that it asks for a frame or a state. Call this before each of those
 * below, and leave them alone if it gives false. */
bool sitting_begin(wrapper_sitting *sitting);
/* False when no frame was run, so that there is no new picture or sound. */
bool sitting_run(wrapper_sitting *sitting);
size_t sitting_state_size(wrapper_sitting *sitting);
bool sitting_save_state(wrapper_sitting *sitting, void *state, size_t size);
bool sitting_load_state(wrapper_sitting *sitting, const void *state, size_t size);

#endif
