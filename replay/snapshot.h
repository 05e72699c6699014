/* The picture and the savestate at a frame: stored ones where the trace has them, else by replay. A desync on the way
 * is a failure. */
#ifndef RTR_REPLAY_SNAPSHOT_H
#define RTR_REPLAY_SNAPSHOT_H

#include "replay/replay.h"

/* The caller frees image->rgb. */
bool rtr_snapshot_picture(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t frame, rtr_image *image,
                          rtr_error *error);
/* Replaces the buffer's contents. */
bool rtr_snapshot_state(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t frame, rtr_buffer *state,
                        rtr_error *error);
/* The savestate by replay, and with it a PNG of the frame if loading that state does not bring its picture back. */
bool rtr_snapshot_start(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t frame, rtr_buffer *state,
                        rtr_buffer *png, rtr_error *error);
/* As rtr_snapshot_state, for the battery, which is a failure when there is none. */
bool rtr_snapshot_battery(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t frame, rtr_buffer *battery,
                          bool *is_folder, rtr_error *error);

#endif
