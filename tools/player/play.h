/* `play`: a recording with a person at the pad. */
#ifndef RTR_TOOLS_PLAYER_PLAY_H
#define RTR_TOOLS_PLAYER_PLAY_H

#include "replay/record.h"
#include "tools/player/growth.h"
#include "tools/player/kept.h"
#include "tools/player/player.h"

enum { PLAY_SLOT_COUNT = 9 };

typedef struct play_slot {
    rtr_buffer state;
    bool is_own; /* it was saved during this run, at the frame */
    uint64_t frame;
} play_slot;

typedef struct play_state {
    bool force_sticks;
    bool fresh;
    kept_game kept;
    growth_watch growth;
    bool has_loaded;
    rtr_pokes pokes;     /* the person's own, for the next frame */
    rtr_pokes all_pokes; /* with the script's */
    player_state player;
    const rtr_recording *recording;
    rtr_writer *writer;
    play_slot slots[PLAY_SLOT_COUNT];
    unsigned slot;
    uint16_t next_disc;
    unsigned lid_frames; /* for which the lid has yet to stay open */
    unsigned marker_count;
} play_state;

/* Runs until the person or the machine ends it. The player is open, and the writer is attached to the recording. */
bool play_run(play_state *play, const rtr_recording *recording, rtr_writer *writer, rtr_error *error);
void play_close(play_state *play);

#endif
