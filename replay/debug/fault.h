/* The instruction at which one of our own machines stopped, found by replaying its frame. */
#ifndef RTR_REPLAY_DEBUG_FAULT_H
#define RTR_REPLAY_DEBUG_FAULT_H

#include "replay/debug/probe.h"

/* Fails without the content, and if the frame does not replay as it was recorded. */
bool rtr_fault_find(rtr_trace *trace, const rtr_replay_desc *desc, rtr_source_map source, uint64_t frame,
                    rtr_spot *spot, rtr_error *error);

#endif
