#include "trace/write/sealer.h"

#include <stdlib.h>

bool rtr_sealer_add(const rtr_sealer *sealer, rtr_chunk *chunk, const rtr_buffer *contents,
                    const rtr_chunk_parts *parts, int level, rtr_error *error)
{
    rtr_chunk_list *chunks = sealer->chunks;
    if (!rtr_buffer_check(contents, error))
        return false;
    if (!RTR_ARRAY_RESERVE(*chunks, chunks->count + 1))
        return rtr_fail_memory(error);
    rtr_compression how = {sealer->compressor, sealer->effort == RTR_EFFORT_QUICK ? RTR_LEVEL_QUICK : level, parts};
    if (!rtr_chunk_seal(chunk, contents->data, contents->size, how, error))
        return rtr_fail_in(error, "column '%s'", sealer->header->columns.items[chunk->column].name);
    chunks->items[chunks->count++] = *chunk;
    return true;
}

size_t rtr_sealer_estimate(const rtr_sealer *sealer, const rtr_buffer *contents, const rtr_chunk_parts *parts)
{
    rtr_chunk trial = {0};
    rtr_compression how = {sealer->compressor, RTR_LEVEL_QUICK, parts};
    if (contents->failed || !rtr_chunk_seal(&trial, contents->data, contents->size, how, &(rtr_error){0}))
        return contents->size;
    free(trial.held);
    return trial.stored_size;
}
