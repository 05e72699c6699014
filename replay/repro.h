/* Bug repros that are small and safe to share. Each writes to a writer with no frames yet, and leaves it unfinished. */
#ifndef RTR_REPLAY_REPRO_H
#define RTR_REPLAY_REPRO_H

#include "trace/base/buffer.h"

#include <retrace/writer.h>

/* The latest frame at or before this one from which a cut replays without a new savestate. */
bool rtr_repro_find_start(rtr_trace *trace, uint64_t frame, uint64_t *start, rtr_error *error);
/* The state is the machine's at `from`, and is NULL when that frame is such a start. */
bool rtr_repro_cut(rtr_trace *trace, uint64_t from, uint64_t to, const rtr_buffer *state, rtr_writer *writer,
                   rtr_error *error);
/* Keeps the inputs and markers up to the frame, and check values in place of memory, pictures and sound. */
bool rtr_repro_strip(rtr_trace *trace, uint64_t to, rtr_writer *writer, rtr_error *error);

#endif
