/* A NES run as FCEUX's .fm2, which BizHawk, Mesen 1 and TASVideos read too. */
#ifndef RTR_REPLAY_MOVIES_FM2_EXPORT_H
#define RTR_REPLAY_MOVIES_FM2_EXPORT_H

#include "replay/replay.h"

/* Appends the frames up to `last`. It needs the ROM, for its checksum, and refuses what a movie cannot hold. */
bool rtr_fm2_export(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t last, rtr_buffer *text, rtr_error *error);

#endif
