/* Memory at a frame. Decoded chunks are kept, so that reading a nearby frame costs only what changed. */
#include "trace/read/source.h"

#include <stdlib.h>
#include <string.h>

enum {
    CACHE_LIMIT = 96 << 20,
    /* A read of this share of a group is wide. After a few of them it pays to sort the lists' changes by frame. */
    WIDE_SHARE = 4,
    FEW_WIDE_READS = 2,
};

typedef struct rtr_kept_memory {
    rtr_memory_chunk chunk; /* may be empty once one of the forms below is made, since they are far smaller */
    unsigned wide_reads;
    uint8_t *last_bytes; /* the group at the chunk's last frame */
    /* The group after the first `passed` changes. Their values are XORed in, which can be undone. */
    uint8_t *bytes;
    rtr_byte_change *changes;
    size_t count;
    size_t passed;
} kept_memory;

static uint32_t group_bytes(const rtr_trace *trace, const rtr_chunk *chunk)
{
    return rtr_column_group_bytes(&trace->header.columns.items[chunk->column], chunk->group);
}

static bool load_rows(rtr_trace *trace, const rtr_chunk *chunk, rtr_memory_chunk *memory, rtr_error *error)
{
    const rtr_chunk *found = NULL;
    if (!rtr_trace_find_shared(trace, chunk->column, RTR_GROUP_SHEETS, chunk->hash, &found, error))
        return false;
    const rtr_decoded *sheet = rtr_trace_decode_sheet(trace, found, error);
    if (!sheet)
        return false;
    return rtr_memory_take_rows(memory, chunk, group_bytes(trace, chunk), &sheet->rows, sheet->bytes.data, error) ||
           rtr_trace_fail_in_chunk(trace, chunk, error);
}

bool rtr_trace_load_memory(rtr_trace *trace, const rtr_chunk *chunk, rtr_memory_chunk *memory, rtr_error *error)
{
    if (rtr_chunk_is_in_sheet(chunk))
        return load_rows(trace, chunk, memory, error);
    if (!rtr_trace_load_chunk(trace, chunk, &memory->contents, error))
        return false;
    return rtr_memory_parse(memory, chunk, group_bytes(trace, chunk), error) ||
           rtr_trace_fail_in_chunk(trace, chunk, error);
}

static void free_kept(kept_memory *kept)
{
    if (!kept)
        return;
    rtr_memory_chunk_free(&kept->chunk);
    free(kept->last_bytes);
    free(kept->bytes);
    free(kept->changes);
    free(kept);
}

void rtr_trace_forget_memories(rtr_trace *trace)
{
    for (size_t i = 0; trace->memories && i < trace->chunks.count; i++)
        free_kept(trace->memories[i]);
    free(trace->memories);
    trace->memories = NULL;
    trace->memories_size = 0;
}

static kept_memory *find_kept(rtr_trace *trace, const rtr_chunk *chunk, rtr_error *error)
{
    if (trace->memories_size > CACHE_LIMIT)
        rtr_trace_forget_memories(trace);
    if (!trace->memories)
        trace->memories = calloc(trace->chunks.count, sizeof(kept_memory *));
    kept_memory **kept = trace->memories ? &trace->memories[chunk - trace->chunks.items] : NULL;
    if (kept && !*kept)
        *kept = calloc(1, sizeof **kept);
    if (kept && *kept)
        return *kept;
    rtr_fail_memory(error);
    return NULL;
}

static size_t size_of(const rtr_memory_chunk *memory)
{
    return memory->contents.capacity + memory->lists.capacity * sizeof(rtr_byte_list) +
           memory->rows.capacity * sizeof(rtr_row);
}

static bool load_kept(rtr_trace *trace, const rtr_chunk *chunk, kept_memory *kept, rtr_error *error)
{
    if (kept->chunk.contents.size)
        return true;
    bool ok = rtr_trace_load_memory(trace, chunk, &kept->chunk, error);
    if (!ok)
        rtr_memory_chunk_free(&kept->chunk);
    trace->memories_size += size_of(&kept->chunk);
    return ok;
}

static void unload_kept(rtr_trace *trace, kept_memory *kept)
{
    trace->memories_size -= size_of(&kept->chunk);
    rtr_memory_chunk_free(&kept->chunk);
}

const rtr_memory_chunk *rtr_trace_keep_memory(rtr_trace *trace, const rtr_chunk *chunk, rtr_error *error)
{
    kept_memory *kept = find_kept(trace, chunk, error);
    return kept && load_kept(trace, chunk, kept, error) ? &kept->chunk : NULL;
}

/* Counts each frame's changes in the place after its own, or with `sorted`, puts them in their places. */
static bool place_changes(const rtr_memory_chunk *memory, uint32_t *places, rtr_byte_change *sorted, rtr_error *error)
{
    for (const rtr_byte_list *list = memory->lists.items; list != RTR_ARRAY_END(memory->lists); list++) {
        rtr_byte_history history;
        if (!rtr_memory_decode_list(memory, list, &history, error))
            return false;
        for (size_t i = 0; !sorted && i < history.count; i++)
            places[history.frames[i] + 1]++;
        uint8_t before = memory->contents.data[list->offset];
        for (size_t i = 0; sorted && i < history.count; before = history.values[i++])
            sorted[places[history.frames[i]]++] =
                rtr_byte_change_of(list->offset, history.frames[i], before ^ history.values[i]);
    }
    return true;
}

static bool sort_changes(rtr_trace *trace, const rtr_chunk *chunk, kept_memory *kept, rtr_error *error)
{
    uint32_t places[RTR_SPAN_FRAMES + 1] = {0};
    if (!place_changes(&kept->chunk, places, NULL, error))
        return rtr_trace_fail_in_chunk(trace, chunk, error);
    for (size_t frame = 1; frame <= RTR_SPAN_FRAMES; frame++)
        places[frame] += places[frame - 1];
    size_t count = places[RTR_SPAN_FRAMES];
    uint32_t size = group_bytes(trace, chunk);
    rtr_byte_change *changes = calloc(count + 1, sizeof *changes);
    uint8_t *bytes = malloc(size);
    if (!changes || !bytes) {
        free(changes);
        free(bytes);
        return rtr_fail_memory(error);
    }
    kept->changes = changes;
    kept->count = count;
    kept->bytes = memcpy(bytes, kept->chunk.contents.data, size);
    trace->memories_size += size + count * sizeof *changes;
    bool ok = place_changes(&kept->chunk, places, changes, error);
    unload_kept(trace, kept);
    return ok;
}

static void move_to(kept_memory *kept, uint32_t frame)
{
    const rtr_byte_change *changes = kept->changes;
    uint8_t *bytes = kept->bytes;
    size_t passed = kept->passed;
    for (size_t count = kept->count; passed < count && rtr_byte_change_frame(changes[passed]) <= frame; passed++)
        bytes[rtr_byte_change_offset(changes[passed])] ^= (uint8_t)changes[passed];
    for (; passed && rtr_byte_change_frame(changes[passed - 1]) > frame; passed--)
        bytes[rtr_byte_change_offset(changes[passed - 1])] ^= (uint8_t)changes[passed - 1];
    kept->passed = passed;
}

static bool keep_last_bytes(rtr_trace *trace, const rtr_chunk *chunk, kept_memory *kept, rtr_error *error)
{
    uint32_t size = group_bytes(trace, chunk);
    uint8_t *bytes = malloc(size);
    if (!bytes)
        return rtr_fail_memory(error);
    if (!rtr_memory_read_at(&kept->chunk, kept->chunk.last_frame, 0, bytes, size, error)) {
        free(bytes);
        return rtr_trace_fail_in_chunk(trace, chunk, error);
    }
    kept->last_bytes = bytes;
    trace->memories_size += size;
    unload_kept(trace, kept);
    return true;
}

/* Makes a form that suits wide reads, if that is worth it by now. */
static bool prepare_wide(rtr_trace *trace, const rtr_chunk *chunk, bool is_past, kept_memory *kept, rtr_error *error)
{
    if (is_past)
        return keep_last_bytes(trace, chunk, kept, error);
    bool is_due = kept->wide_reads++ >= FEW_WIDE_READS || trace->memories_size > CACHE_LIMIT / 2;
    return !is_due || !kept->chunk.lists.count || sort_changes(trace, chunk, kept, error);
}

/* The whole group at that frame, or NULL if it is not at hand. */
static const uint8_t *recall(kept_memory *kept, bool is_past, bool is_wide, uint32_t frame)
{
    if (is_past && kept->last_bytes)
        return kept->last_bytes;
    if (!is_wide || !kept->bytes)
        return NULL;
    move_to(kept, frame);
    return kept->bytes;
}

static bool read_group(rtr_trace *trace, const rtr_chunk *chunk, uint64_t frame, uint32_t offset, uint8_t *bytes,
                       uint32_t size, rtr_error *error)
{
    kept_memory *kept = find_kept(trace, chunk, error);
    if (!kept)
        return false;
    uint32_t inside = (uint32_t)(RTR_MIN(frame, chunk->last) - chunk->first);
    bool is_past = frame >= chunk->last;
    bool is_wide = size > sizeof(uint64_t) && size >= group_bytes(trace, chunk) / WIDE_SHARE;
    const uint8_t *group = recall(kept, is_past, is_wide, inside);
    if (!group && !load_kept(trace, chunk, kept, error))
        return false;
    if (!group && is_wide) {
        if (!prepare_wide(trace, chunk, is_past, kept, error))
            return false;
        group = recall(kept, is_past, is_wide, inside);
    }
    if (group)
        memcpy(bytes, group + offset, size);
    return group || rtr_memory_read_at(&kept->chunk, inside, offset, bytes, size, error) ||
           rtr_trace_fail_in_chunk(trace, chunk, error);
}

bool rtr_trace_read_column(rtr_trace *trace, rtr_column column, uint64_t frame, uint32_t offset, uint8_t *bytes,
                           size_t size, rtr_error *error)
{
    uint32_t group_size = trace->header.columns.items[column].group_size;
    for (uint32_t done = 0, step; done < size; done += step) {
        uint32_t inside = (offset + done) % group_size;
        step = (uint32_t)RTR_MIN(size - done, group_size - inside);
        const rtr_chunk *chunk = rtr_trace_chunk_at(trace, column, (offset + done) / group_size, frame);
        if (!chunk)
            memset(bytes + done, 0, step);
        else if (!read_group(trace, chunk, frame, inside, bytes + done, step, error))
            return false;
    }
    return true;
}

bool rtr_trace_read_memory(rtr_trace *trace, uint64_t frame, uint32_t address, void *bytes, size_t size,
                           rtr_error *error)
{
    if (!rtr_trace_has_frame(trace, frame, error))
        return false;
    for (size_t done = 0, step; done < size; done += step) {
        rtr_place place = rtr_locate_for_read(trace, RTR_SPACE_ALL, (uint64_t)address + done);
        uint8_t *next = (uint8_t *)bytes + done;
        step = (size_t)RTR_MIN(place.size, size - done);
        if (place.kind == RTR_PLACE_UNKNOWN)
            return rtr_trace_fail_unrecorded(trace, (uint64_t)address + done, error);
        if (place.kind == RTR_PLACE_NOTHING)
            memset(next, 0, step);
        else if (!rtr_trace_read_column(trace, place.column, frame, place.offset, next, step, error))
            return false;
    }
    return true;
}
