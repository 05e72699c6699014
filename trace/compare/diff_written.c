/* When each byte was first written, as far as a trace can tell: when it first left the value that it began with. */
#include "trace/compare/diff_walk.h"

#include <stdlib.h>
#include <string.h>

typedef struct search {
    rtr_memory_chunk memory;
    rtr_byte_history history;
    uint8_t initial[RTR_MAX_GROUP];
    bool found[RTR_MAX_GROUP];
    size_t found_count;
} search;

static void note(search *work, uint32_t index, int64_t frame, int64_t *frames)
{
    if (work->found[index])
        return;
    work->found[index] = true;
    work->found_count++;
    frames[index] = RTR_MIN(frames[index], frame);
}

static bool search_chunk(search *work, rtr_range piece, int64_t base, int64_t *frames, rtr_error *error)
{
    const rtr_memory_chunk *memory = &work->memory;
    for (uint32_t i = 0; i < piece.size; i++)
        if (memory->contents.data[piece.address + i] != work->initial[i])
            note(work, i, base, frames);
    for (uint32_t i = 0; i < piece.size; i++) {
        if (work->found[i])
            continue;
        if (!rtr_memory_decode_byte(memory, piece.address + i, &work->history, error))
            return false;
        if (work->history.count)
            note(work, i, base + work->history.frames[0], frames);
    }
    return true;
}

bool rtr_diff_find_writes(const rtr_comparison *comparison, const rtr_walk *walk, int side, rtr_range piece,
                          int64_t *frames)
{
    rtr_trace *trace = comparison->traces[side];
    search *work = calloc(1, sizeof *work);
    if (!work)
        return rtr_fail_memory(comparison->error);
    size_t count;
    const rtr_chunk *chunks = rtr_trace_chunks(trace, walk->columns[side], walk->groups[side], &count);
    bool ok = true;
    for (size_t i = 0; ok && i < count && work->found_count < piece.size; i++) {
        ok = rtr_trace_load_memory(trace, &chunks[i], &work->memory, comparison->error);
        if (!ok)
            break;
        if (chunks[i].first <= rtr_trace_first_frame(trace))
            memcpy(work->initial, work->memory.contents.data + piece.address, piece.size);
        int64_t base = (int64_t)(chunks[i].first - rtr_comparison_shift(comparison, side));
        ok = search_chunk(work, piece, base, frames, comparison->error) ||
             rtr_trace_fail_in_chunk(trace, &chunks[i], comparison->error);
    }
    rtr_memory_chunk_free(&work->memory);
    free(work);
    return ok;
}
