/* The host's side of engine/frontend.h. */
#ifndef RTR_ENGINE_LIBRETRO_LINK_H
#define RTR_ENGINE_LIBRETRO_LINK_H

#include "engine/frontend.h"
#include "engine/libretro/memory.h"

typedef struct rtr_host rtr_host;

typedef struct rtr_frontend_link {
    const rtr_frontend *frontend; /* NULL in a run of our own */
    bool has_begun;
    rtr_words option_keys;
    bool options_are_new;
    bool wants_gpu;
    char *save_folder; /* the user's, once the core has asked for it */
    bool stick_is_read[RTR_PAD_COUNT];
    bool has_other_device;   /* the player has plugged in something that is no pad */
    const char *stray_input; /* what the core has read that no rtr_input holds */
    bool stray_input_is_told;

    rtr_buffer blank_battery;
    /* For a core that masks its battery: what the frontend is shown, and the core's own when it was last looked at. */
    rtr_buffer shown_battery;
    rtr_buffer seen_battery;
} rtr_frontend_link;

/* The host calls these only when there is a frontend. This one gives the answer for the core. */
bool rtr_link_pass_on(rtr_host *host, unsigned command, void *data, bool answer);
int16_t rtr_link_read_stray_input(rtr_host *host, unsigned port, unsigned device, unsigned index, unsigned id);
bool rtr_link_after_open(rtr_host *host, rtr_error *error);
bool rtr_link_after_frame(rtr_host *host, rtr_error *error);
void rtr_link_after_load(rtr_host *host);
void rtr_link_close(rtr_host *host);

#endif
