/* A small libretro frontend, which calls a core in RetroArch's order. A test changes `player` between frames. */
#ifndef RTR_TESTS_RETROARCH_FRONTEND_H
#define RTR_TESTS_RETROARCH_FRONTEND_H

#include "engine/libretro/core.h"
#include "tests/support/support.h"

typedef struct test_player {
    rtr_core core;
    uint16_t pads[RTR_PAD_COUNT]; /* bits by libretro's button ids */
    int16_t stick;
    int16_t mouse;
    bool runs_ahead;
    bool rewinds;

    /* What the core has told the frontend. */
    rtr_buffer messages;
    const void *mapped;
    struct retro_disk_control_callback tray;
    unsigned new_pictures;
    unsigned repeated_pictures;
    size_t sound_pairs;
} test_player;

extern test_player player;

/* Runs `retrace retroarch` on the core, with traces in the scratch folder, and gives the wrapper. */
const char *wrap(const char *core);
void set_option(const char *key, const char *value);
/* The bytes are the file's unless they are given. The battery may be written after this. */
bool start_game(const char *core, const char *path, const void *bytes, size_t size);
void run_frames(unsigned count);
rtr_buffer save_state(void);
bool load_state(rtr_buffer state);
void end_game(void);

const char *messages(void);
/* NULL when there is none. */
const char *only_trace(void);

#endif
