/* One memory column played forwards frame by frame, at a cost in proportion to what changes. */
#ifndef RTR_TRACE_READ_PLAYHEAD_H
#define RTR_TRACE_READ_PLAYHEAD_H

#include <retrace/trace.h>

typedef struct rtr_playhead rtr_playhead;

/* Starts at the frame. The trace is borrowed. */
bool rtr_playhead_open(rtr_trace *trace, rtr_column memory, uint64_t frame, rtr_playhead **playhead, rtr_error *error);
void rtr_playhead_close(rtr_playhead *playhead);

/* The column's bytes at the current frame, its ranges end to end. */
const uint8_t *rtr_playhead_bytes(const rtr_playhead *playhead);
/* No byte changes after the current frame and before this one. UINT64_MAX when none ever does. */
bool rtr_playhead_next_frame(rtr_playhead *playhead, uint64_t *frame, rtr_error *error);
/* Moves to a later frame, not past the next one. Gives the offsets that it changed, which last until the next call. */
bool rtr_playhead_advance(rtr_playhead *playhead, uint64_t frame, const uint32_t **offsets, size_t *count,
                          rtr_error *error);

#endif
