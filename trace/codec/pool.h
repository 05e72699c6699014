/* The contents of a pool: bytes that recipes take pieces from. Pictures and sound compress far better as differences
 * than as they are, so each segment of a pool goes through the filter that suits it. */
#ifndef RTR_TRACE_CODEC_POOL_H
#define RTR_TRACE_CODEC_POOL_H

#include "trace/model/chunk.h"

enum {
    RTR_MAX_POOL = 512 << 10,
    RTR_POOL_SEGMENT = 32 << 10,
    RTR_POOL_SEGMENTS = RTR_MAX_POOL / RTR_POOL_SEGMENT,
    RTR_FILTER_UNIT = 16, /* a filter takes a multiple of this many bytes */
    RTR_FILTER_NONE = 0,
    RTR_FILTER_COUNT = 9,
};

/* Appends the filtered bytes, and where each of their parts ends. */
void rtr_filter_apply(unsigned filter, const uint8_t *bytes, size_t size, rtr_buffer *out, rtr_chunk_parts *parts);

/* `filters` has one for each segment. Replaces what `out` and `parts` held. */
void rtr_pool_encode(const uint8_t *bytes, size_t size, const uint8_t *filters, rtr_buffer *out,
                     rtr_chunk_parts *parts);
/* The pool's bytes replace the buffer's. */
bool rtr_pool_decode(const rtr_buffer *contents, rtr_buffer *bytes, rtr_error *error);

#endif
