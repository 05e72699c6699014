/* A cut begins with a savestate, which holds all of memory. Where memory was left out, the cut has a lead-in instead:
 * the inputs up to its first frame, from which a replay makes that savestate again. It is a .rtr file in an event. */
#ifndef RTR_REPLAY_LEAD_IN_H
#define RTR_REPLAY_LEAD_IN_H

#include "replay/replay.h"

/* Both replace the buffer's contents. */
bool rtr_lead_in_make(rtr_trace *trace, uint64_t frame, rtr_buffer *lead_in, rtr_error *error);
/* The state stays empty for a trace without one. It runs a machine, so no libretro session may be open. */
bool rtr_lead_in_run(rtr_trace *trace, const rtr_replay_desc *desc, rtr_buffer *state, rtr_error *error);

/* Whether a replay reads this column in order to run, and not to compare. */
bool rtr_column_is_input(const char *name);

#endif
