/* PCSX ReARMed, which has a kernel of its own and so needs no BIOS.
 *
 * libretro shows neither its CPU nor its pads, and its savestates round off what times the next frame. So they are
 * looked for among its variables, each by a pattern that only the layout in its source would give. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_REARMED_H
#define RTR_ENGINE_LIBRETRO_PSX_REARMED_H

#include "engine/libretro/host.h"
#include "engine/libretro/psx_printf.h"

typedef struct rtr_rearmed {
    /* Each has no bytes in a build where it was not found. */
    rtr_memory_block cpu;
    rtr_memory_block timers;
    rtr_memory_block pads;
    uint8_t *settings;
    uint8_t *ram;
    const uint8_t *scratchpad;
} rtr_rearmed;

void rtr_rearmed_prefer_options(rtr_core_options *options);
/* Once the content is loaded, and the pads are plugged in. */
void rtr_rearmed_find(rtr_rearmed *core, const rtr_host *host);

/* Its DualShock is digital at power-on and after a reset. */
void rtr_rearmed_make_analog(rtr_rearmed *core, unsigned port);

bool rtr_rearmed_has_exact_states(const rtr_rearmed *core);
bool rtr_rearmed_serialize(rtr_rearmed *core, const rtr_core *library, uint8_t *state, size_t size);
/* What its states lose, and putting that back after one has been loaded. */
void rtr_rearmed_save_rest(const rtr_rearmed *core, rtr_buffer *rest);
void rtr_rearmed_load_rest(rtr_rearmed *core, rtr_reader rest);

rtr_psx_cpu rtr_rearmed_cpu(const rtr_rearmed *core);
/* NULL when it runs its own kernel. */
const uint8_t *rtr_rearmed_bios(const rtr_host *host);
/* For the trace: a replay must not pick up a BIOS that happens to be in its system folder. */
void rtr_rearmed_insist_on_own_kernel(rtr_core_options *options);
/* Its `ram` is NULL where the core's own kernel cannot be watched. */
rtr_psx_watch rtr_rearmed_watch(rtr_rearmed *core);
/* At the start, and after each frame, as a reset or another frontend's state comes without the routines. */
void rtr_rearmed_install(const rtr_psx_watch *watch);
/* For each message that the core logs while it is watched. Most are the guest's calls that print. */
void rtr_rearmed_take_message(const rtr_rearmed *core, const char *message, rtr_buffer *text);

#endif
