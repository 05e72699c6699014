/* Takes out of a savestate what the memory columns hold. A core's states are opaque, so the memory is searched for. */
#ifndef RTR_TRACE_WRITE_STATE_SPLIT_H
#define RTR_TRACE_WRITE_STATE_SPLIT_H

#include "trace/write/emit.h"

/* Appends the state's plan (see trace/codec/state.h) and then the bytes that it leaves, and gives the plan's size. The
 * memory is that of the writer's latest scan. */
size_t rtr_state_split(const rtr_writer *writer, const uint8_t *state, size_t size, rtr_buffer *out);

#endif
