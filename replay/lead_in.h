/* A cut begins with a savestate, which holds all of memory. Where memory was left out, the cut has a lead-in instead:
 * the inputs before its first frame, from which a replay makes a savestate again. It is a .rtr file in an event. */
#ifndef RTR_REPLAY_LEAD_IN_H
#define RTR_REPLAY_LEAD_IN_H

#include "replay/replay.h"

typedef struct rtr_lead_in {
    rtr_trace *inputs; /* NULL for a trace without a lead-in */
    char *folder;
} rtr_lead_in;

bool rtr_trace_has_lead_in(rtr_trace *trace, bool *has_lead_in, rtr_error *error);
/* The lead-in of a cut of a cut holds the earlier one, and `depth` counts those around this trace. Close it even after
 * a failure. */
bool rtr_lead_in_open(rtr_trace *trace, unsigned depth, rtr_lead_in *lead_in, rtr_error *error);
void rtr_lead_in_close(rtr_lead_in *lead_in);

/* Gives the inputs that lead up to this frame, which is not the first. The caller closes them. */
bool rtr_lead_in_make(rtr_trace *trace, uint64_t frame, rtr_trace **inputs, rtr_error *error);
/* To a writer that has no frames yet. */
bool rtr_lead_in_emit(rtr_trace *inputs, rtr_writer *writer, rtr_error *error);
/* Gives the state in which the first frame begins, or none for a trace without a lead-in. It runs a machine, so no
 * libretro session may be open. */
bool rtr_lead_in_run(rtr_trace *trace, const rtr_replay_desc *desc, rtr_buffer *state, rtr_error *error);

#endif
