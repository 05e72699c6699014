/* The inside of an open trace, for the files of this folder: one reader over a file, a store or memory. */
#ifndef RTR_TRACE_READ_SOURCE_H
#define RTR_TRACE_READ_SOURCE_H

#include "trace/codec/events.h"
#include "trace/codec/memory.h"
#include "trace/model/series.h"
#include "trace/read/inspect.h"

/* Where the chunks that are not held in memory come from. The first member of each source's own struct. */
typedef struct rtr_source {
    bool (*read)(struct rtr_source *source, const rtr_chunk *chunk, uint8_t *stored, rtr_error *error);
    void (*close)(struct rtr_source *source);
} rtr_source;

/* A pool's bytes, or a sheet's rows and their lines. */
typedef struct rtr_decoded {
    const rtr_chunk *chunk;
    rtr_buffer bytes;
    rtr_rows rows;
} rtr_decoded;

struct rtr_trace {
    char *name;
    rtr_trace_state state;
    rtr_header header;
    rtr_chunk_list chunks; /* in the order of rtr_chunk_compare */
    rtr_source *source;
    RTR_ARRAY(rtr_extent) extents; /* by address */
    bool assumes_zero;
    rtr_attachment *symbols;

    rtr_decompressor *decompressor;
    rtr_buffer stored;

    /* Decoded chunks, kept for the next read. */
    struct rtr_kept_memory **memories; /* one for each chunk */
    size_t memories_size;
    const rtr_chunk *signal_chunk;
    rtr_column signal_column;
    rtr_buffer signal_contents;
    rtr_series signal;
    RTR_ARRAY(const rtr_chunk *) shared; /* by hash */
    RTR_ARRAY(rtr_decoded) decoded;
    size_t decoded_size;
    rtr_buffer pool_contents;
};

/* These three are inline because every read begins with them, and calls would add a fifth to a short one. */
static inline const rtr_extent *rtr_find_extent(const rtr_trace *trace, uint64_t address)
{
    const rtr_extent *extents = trace->extents.items;
    size_t low = 0;
    for (size_t high = trace->extents.count; low < high;) {
        size_t middle = (low + high) / 2;
        if ((uint64_t)extents[middle].address + extents[middle].size <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < trace->extents.count ? &extents[low] : NULL;
}

static inline rtr_place rtr_place_in_extent(const rtr_extent *extent, uint32_t address)
{
    uint32_t inside = address - extent->address;
    return (rtr_place){RTR_PLACE_RECORDED,      address, extent->size - inside, extent->column,
                       extent->offset + inside, NULL};
}

static inline rtr_place rtr_locate_for_read(const rtr_trace *trace, rtr_space space, uint64_t address)
{
    const rtr_extent *extent = rtr_find_extent(trace, address);
    if (extent && extent->address <= address)
        return rtr_place_in_extent(extent, (uint32_t)address);
    return rtr_trace_locate(trace, space, address);
}

/* Takes the header, chunks and source (which may be NULL), even when it fails. */
bool rtr_trace_assemble(const char *name, rtr_header *header, rtr_chunk_list *chunks, rtr_source *source,
                        rtr_trace **trace, rtr_error *error);
/* Takes more chunks, and empties the list. */
bool rtr_trace_add_chunks(rtr_trace *trace, rtr_chunk_list *chunks, rtr_error *error);
/* Both work something out from the header and chunks, and can be called again when there are more chunks. */
bool rtr_trace_map_version1(rtr_trace *trace, rtr_error *error);
bool rtr_trace_list_extents(rtr_trace *trace, rtr_error *error);
/* The stored bytes, unchecked, until the next chunk is read. */
bool rtr_trace_stored_bytes(rtr_trace *trace, const rtr_chunk *chunk, const uint8_t **stored, rtr_error *error);

/* Whether it is a block, a sheet or a pool, which other chunks name by its hash. */
bool rtr_trace_is_shared(const rtr_trace *trace, const rtr_chunk *chunk);
bool rtr_trace_find_shared(rtr_trace *trace, rtr_column column, uint32_t group, uint64_t hash, const rtr_chunk **chunk,
                           rtr_error *error);
/* NULL on failure. The result lasts until the next of either is decoded. */
const rtr_decoded *rtr_trace_decode_pool(rtr_trace *trace, const rtr_chunk *pool, rtr_error *error);
const rtr_decoded *rtr_trace_decode_sheet(rtr_trace *trace, const rtr_chunk *sheet, rtr_error *error);
/* Replaces the buffer's contents with the `size` bytes of a recipe that is in the chunk `user`. */
bool rtr_trace_follow_recipe(rtr_trace *trace, const rtr_chunk *user, rtr_reader encoded, size_t size,
                             rtr_buffer *bytes, rtr_error *error);
void rtr_trace_forget_shared(rtr_trace *trace);
/* Adds to each group's cost its share of the bytes of the sheets, and of their pools. */
bool rtr_trace_add_sheet_costs(rtr_trace *trace, rtr_column memory, uint64_t *costs, rtr_error *error);

/* The caller's `memory` can be loaded again and again. */
bool rtr_trace_load_memory(rtr_trace *trace, const rtr_chunk *chunk, rtr_memory_chunk *memory, rtr_error *error);
/* The same, kept by the trace. NULL on failure; the result lasts until the next call. */
const rtr_memory_chunk *rtr_trace_keep_memory(rtr_trace *trace, const rtr_chunk *chunk, rtr_error *error);
void rtr_trace_forget_memories(rtr_trace *trace);
/* Bytes of a memory column by their offset in it. */
bool rtr_trace_read_column(rtr_trace *trace, rtr_column column, uint64_t frame, uint32_t offset, uint8_t *bytes,
                           size_t size, rtr_error *error);

/* The caller's `events` can be loaded again and again. */
bool rtr_trace_load_events(rtr_trace *trace, const rtr_chunk *chunk, rtr_event_chunk *events, rtr_error *error);
/* Fails when a large event lacks some of what it is made from. `bodies` are those of its chunk. */
bool rtr_trace_check_event(rtr_trace *trace, rtr_column column, rtr_event event, const uint8_t *bodies,
                           rtr_error *error);
/* Replaces the buffer's contents with an event's bytes, and leaves a NUL after them. */
bool rtr_trace_expand_event(rtr_trace *trace, rtr_column column, rtr_event event, const uint8_t *bodies,
                            rtr_buffer *bytes, rtr_error *error);
/* The same for an event with a plan, which is its `body`, and without the NUL. */
bool rtr_trace_expand_state(rtr_trace *trace, rtr_column column, rtr_event event, const uint8_t *body,
                            rtr_buffer *state, rtr_error *error);

#endif
