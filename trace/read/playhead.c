#include "trace/read/playhead.h"

#include "trace/read/source.h"

#include <stdlib.h>
#include <string.h>

/* Chunks of our own making stay far below this, but a stranger's may claim a change of every byte on every frame. */
enum { MAX_WINDOW_CHANGES = 80 << 20 };

typedef struct change {
    uint32_t offset;
    uint16_t frame; /* within its span */
    uint8_t value;
} change;

struct rtr_playhead {
    rtr_trace *trace;
    rtr_column column;
    const rtr_column_info *info;
    uint8_t *bytes;

    /* The changes of the frames up to `window_last`, by frame. */
    uint64_t window_last;
    RTR_ARRAY(change) changes;
    size_t next;

    RTR_ARRAY(change) unsorted;
    RTR_ARRAY(uint32_t) offsets;
    rtr_memory_chunk memory;
};

bool rtr_playhead_open(rtr_trace *trace, rtr_column memory, uint64_t frame, rtr_playhead **playhead, rtr_error *error)
{
    const rtr_column_info *info = &trace->header.columns.items[memory];
    rtr_playhead *made = malloc(sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    *made = (rtr_playhead){
        .trace = trace, .column = memory, .info = info, .bytes = malloc(info->size + 1), .window_last = frame};
    bool ok = made->bytes || rtr_fail_memory(error);
    if (!ok || !rtr_trace_read_column(trace, memory, frame, 0, made->bytes, info->size, error)) {
        rtr_playhead_close(made);
        return false;
    }
    *playhead = made;
    return true;
}

void rtr_playhead_close(rtr_playhead *playhead)
{
    if (!playhead)
        return;
    rtr_memory_chunk_free(&playhead->memory);
    free(playhead->bytes);
    free(playhead->changes.items);
    free(playhead->unsorted.items);
    free(playhead->offsets.items);
    free(playhead);
}

const uint8_t *rtr_playhead_bytes(const rtr_playhead *playhead)
{
    return playhead->bytes;
}

static const rtr_chunk *chunk_beyond(const rtr_playhead *playhead, uint32_t group, uint64_t frame)
{
    const rtr_chunk *chunk = rtr_trace_chunk_at(playhead->trace, playhead->column, group, frame);
    return chunk && chunk->last > frame ? chunk
                                        : rtr_trace_chunk_after(playhead->trace, playhead->column, group, frame);
}

static bool make_room(rtr_playhead *playhead, size_t more, rtr_error *error)
{
    if (playhead->unsorted.count + more > MAX_WINDOW_CHANGES)
        return rtr_fail(error, RTR_ERROR_LIMIT, "%s: one span holds too many changes", playhead->trace->name);
    return RTR_ARRAY_RESERVE(playhead->unsorted, playhead->unsorted.count + more) || rtr_fail_memory(error);
}

static bool gather(rtr_playhead *playhead, const rtr_chunk *chunk, uint64_t after, rtr_error *error)
{
    const rtr_memory_chunk *memory = &playhead->memory;
    uint32_t base = chunk->group * playhead->info->group_size;
    uint32_t size = rtr_column_group_bytes(playhead->info, chunk->group);
    uint16_t first = chunk->first % RTR_SPAN_FRAMES;
    if (!rtr_trace_load_memory(playhead->trace, chunk, &playhead->memory, error) || !make_room(playhead, size, error))
        return false;
    for (uint32_t i = 0; chunk->first > after && i < size; i++)
        if (memory->contents.data[i] != playhead->bytes[base + i])
            playhead->unsorted.items[playhead->unsorted.count++] = (change){base + i, first, memory->contents.data[i]};
    for (const rtr_byte_list *list = memory->lists.items; list != RTR_ARRAY_END(memory->lists); list++) {
        rtr_byte_history history;
        if (!rtr_memory_decode_list(memory, list, &history, error))
            return rtr_trace_fail_in_chunk(playhead->trace, chunk, error);
        if (!make_room(playhead, list->count, error))
            return false;
        for (size_t i = 0; i < list->count && chunk->first + history.frames[i] <= playhead->window_last; i++)
            if (chunk->first + history.frames[i] > after)
                playhead->unsorted.items[playhead->unsorted.count++] =
                    (change){base + list->offset, (uint16_t)(first + history.frames[i]), history.values[i]};
    }
    return true;
}

static bool sort_by_frame(rtr_playhead *playhead)
{
    size_t count = playhead->unsorted.count;
    if (!RTR_ARRAY_RESERVE(playhead->changes, count))
        return false;
    uint32_t places[RTR_SPAN_FRAMES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        places[playhead->unsorted.items[i].frame + 1]++;
    for (size_t frame = 1; frame < RTR_SPAN_FRAMES; frame++)
        places[frame] += places[frame - 1];
    for (size_t i = 0; i < count; i++)
        playhead->changes.items[places[playhead->unsorted.items[i].frame]++] = playhead->unsorted.items[i];
    playhead->changes.count = count;
    return true;
}

/* A window ends where the first of the coming chunks does, so it lies within one span. */
static bool load_window(rtr_playhead *playhead, rtr_error *error)
{
    uint64_t after = playhead->window_last;
    uint32_t groups = rtr_column_group_count(playhead->info);
    playhead->window_last = UINT64_MAX;
    playhead->next = playhead->changes.count = playhead->unsorted.count = 0;
    for (uint32_t group = 0; group < groups; group++) {
        const rtr_chunk *chunk = chunk_beyond(playhead, group, after);
        if (chunk)
            playhead->window_last = RTR_MIN(playhead->window_last, chunk->last);
    }
    for (uint32_t group = 0; group < groups; group++) {
        const rtr_chunk *chunk = chunk_beyond(playhead, group, after);
        if (chunk && chunk->first <= playhead->window_last && !gather(playhead, chunk, after, error))
            return false;
    }
    return sort_by_frame(playhead) || rtr_fail_memory(error);
}

bool rtr_playhead_next_frame(rtr_playhead *playhead, uint64_t *frame, rtr_error *error)
{
    while (playhead->next == playhead->changes.count && playhead->window_last != UINT64_MAX)
        if (!load_window(playhead, error))
            return false;
    uint64_t span = playhead->window_last - playhead->window_last % RTR_SPAN_FRAMES;
    bool has_change = playhead->next < playhead->changes.count;
    *frame = has_change ? span + playhead->changes.items[playhead->next].frame : UINT64_MAX;
    return true;
}

bool rtr_playhead_advance(rtr_playhead *playhead, uint64_t frame, const uint32_t **offsets, size_t *count,
                          rtr_error *error)
{
    uint64_t next;
    if (!rtr_playhead_next_frame(playhead, &next, error))
        return false;
    playhead->offsets.count = 0;
    for (; next == frame && playhead->next < playhead->changes.count; playhead->next++) {
        change made = playhead->changes.items[playhead->next];
        if (made.frame != frame % RTR_SPAN_FRAMES)
            break;
        playhead->bytes[made.offset] = made.value;
        if (!RTR_ARRAY_PUSH(playhead->offsets, made.offset))
            return rtr_fail_memory(error);
    }
    *offsets = playhead->offsets.items;
    *count = playhead->offsets.count;
    return true;
}
