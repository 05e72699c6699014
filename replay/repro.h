/* Bug repros that are small and safe to share. Each is made in memory, and the caller closes it. */
#ifndef RTR_REPLAY_REPRO_H
#define RTR_REPLAY_REPRO_H

#include "replay/replay.h"

/* Keeps these frames behind a new savestate, and proves the result by replaying it. Where the content or the core is
 * missing, it warns, and begins at the keyframe before `from`. */
bool rtr_repro_cut(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t from, uint64_t to, rtr_trace **cut,
                   rtr_error *error);
/* Keeps the inputs and markers up to the frame, and check values in place of memory and all that was put out. The
 * addresses of `kept`, which is tidy or NULL, stay as well. */
bool rtr_repro_strip(rtr_trace *trace, uint64_t to, const rtr_ranges *kept, rtr_warnings warnings, rtr_trace **stripped,
                     rtr_error *error);

#endif
