/* Where the parts of the packer put the chunks that they make. */
#ifndef RTR_TRACE_WRITE_SEALER_H
#define RTR_TRACE_WRITE_SEALER_H

#include "trace/model/chunk.h"
#include "trace/write/emit.h"

/* Levels of zstd. The more there is to compress, the lower the level, so that packing keeps up with a busy machine. */
enum { RTR_LEVEL_QUICK = 1, RTR_LEVEL_HEAVY = 3, RTR_LEVEL_BULK = 6, RTR_LEVEL_MEDIUM = 9, RTR_LEVEL_LIGHT = 19 };

typedef struct rtr_sealer {
    const rtr_header *header;
    rtr_chunk_list *chunks;
    rtr_effort effort; /* RTR_EFFORT_QUICK overrides every level */
    rtr_compressor *compressor;
} rtr_sealer;

/* Compresses the contents, fills in the rest of the chunk, and appends it to the list. `parts` may be NULL. */
bool rtr_sealer_add(const rtr_sealer *sealer, rtr_chunk *chunk, const rtr_buffer *contents,
                    const rtr_chunk_parts *parts, int level, rtr_error *error);
/* About what these contents would take, found quickly, for choosing between two ways to encode something. */
size_t rtr_sealer_estimate(const rtr_sealer *sealer, const rtr_buffer *contents, const rtr_chunk_parts *parts);

#endif
