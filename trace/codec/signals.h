/* The contents of a signal chunk: for each column of its stream, the value at the first time and each change. */
#ifndef RTR_TRACE_CODEC_SIGNALS_H
#define RTR_TRACE_CODEC_SIGNALS_H

#include "trace/model/chunk.h"
#include "trace/model/series.h"

enum { RTR_MAX_CHUNK_TICKS = 1 << 22 };

/* Entry 0 of each series is at the chunk's first time. */
void rtr_signal_encode(const rtr_series *columns, size_t count, rtr_buffer *out);
/* Replaces the series with the history of the stream's Nth column over the chunk. */
bool rtr_signal_decode(const rtr_chunk *chunk, const rtr_buffer *contents, size_t index, rtr_series *series,
                       rtr_error *error);

#endif
