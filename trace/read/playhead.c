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

/* A group whose rows are played as they are, since they would make many changes each. */
typedef struct row_player {
    rtr_memory_chunk memory;
    const rtr_chunk *chunk;
    size_t next;
    uint64_t next_frame; /* UINT64_MAX when the window has no more */
} row_player;

struct rtr_playhead {
    rtr_trace *trace;
    rtr_column column;
    const rtr_column_info *info;
    uint8_t *bytes;

    /* The changes of the frames up to `window_last`, by frame. */
    uint64_t window_last;
    RTR_ARRAY(change) changes;
    size_t next;
    RTR_ARRAY(row_player) players; /* by group */
    size_t row_bytes;
    uint64_t next_row_frame;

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
    *made = (rtr_playhead){.trace = trace,
                           .column = memory,
                           .info = info,
                           .bytes = malloc(info->size + 1),
                           .window_last = frame,
                           .next_row_frame = UINT64_MAX};
    bool ok = made->bytes || rtr_fail_memory(error);
    if (!ok || !rtr_trace_read_column(trace, memory, frame, 0, made->bytes, info->size, error)) {
        rtr_playhead_close(made);
        return false;
    }
    *playhead = made;
    return true;
}

static void drop_players(rtr_playhead *playhead)
{
    for (size_t i = 0; i < playhead->players.count; i++)
        rtr_memory_chunk_free(&playhead->players.items[i].memory);
    playhead->players.count = playhead->row_bytes = 0;
    playhead->next_row_frame = UINT64_MAX;
}

void rtr_playhead_close(rtr_playhead *playhead)
{
    if (!playhead)
        return;
    rtr_memory_chunk_free(&playhead->memory);
    drop_players(playhead);
    free(playhead->players.items);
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
    if (playhead->unsorted.count + playhead->row_bytes + more > MAX_WINDOW_CHANGES)
        return rtr_fail(error, RTR_ERROR_LIMIT, "%s: one span holds too many changes", playhead->trace->name);
    return RTR_ARRAY_RESERVE(playhead->unsorted, playhead->unsorted.count + more) || rtr_fail_memory(error);
}

static void pass_rows(const rtr_playhead *playhead, row_player *player, uint64_t frame)
{
    const rtr_rows *rows = &player->memory.rows;
    uint64_t first = player->chunk->first;
    while (player->next < rows->count && first + rows->items[player->next].frame <= frame)
        player->next++;
    player->next_frame = player->next < rows->count ? first + rows->items[player->next].frame : UINT64_MAX;
    if (player->next_frame > playhead->window_last)
        player->next_frame = UINT64_MAX;
}

static bool add_player(rtr_playhead *playhead, const rtr_chunk *chunk, uint64_t after, rtr_error *error)
{
    if (!RTR_ARRAY_PUSH(playhead->players, (row_player){.chunk = chunk}))
        return rtr_fail_memory(error);
    row_player *player = &playhead->players.items[playhead->players.count - 1];
    player->next_frame = UINT64_MAX;
    if (!rtr_trace_load_memory(playhead->trace, chunk, &player->memory, error))
        return false;
    pass_rows(playhead, player, after);
    playhead->next_row_frame = RTR_MIN(playhead->next_row_frame, player->next_frame);
    playhead->row_bytes += player->memory.contents.size;
    return make_room(playhead, 0, error);
}

static bool gather(rtr_playhead *playhead, const rtr_chunk *chunk, uint64_t after, rtr_error *error)
{
    if (rtr_chunk_is_in_sheet(chunk))
        return add_player(playhead, chunk, after, error);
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
    drop_players(playhead);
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
    while (playhead->next == playhead->changes.count && playhead->next_row_frame == UINT64_MAX &&
           playhead->window_last != UINT64_MAX)
        if (!load_window(playhead, error))
            return false;
    uint64_t span = playhead->window_last - playhead->window_last % RTR_SPAN_FRAMES;
    bool has_change = playhead->next < playhead->changes.count;
    *frame = has_change ? span + playhead->changes.items[playhead->next].frame : UINT64_MAX;
    *frame = RTR_MIN(*frame, playhead->next_row_frame);
    return true;
}

/* Makes the frame's changes from lists, up to an offset. */
static bool play_changes(rtr_playhead *playhead, uint64_t frame, uint32_t end_offset)
{
    for (; playhead->next < playhead->changes.count; playhead->next++) {
        change made = playhead->changes.items[playhead->next];
        if (made.frame != frame % RTR_SPAN_FRAMES || made.offset >= end_offset)
            break;
        playhead->bytes[made.offset] = made.value;
        if (!RTR_ARRAY_PUSH(playhead->offsets, made.offset))
            return false;
    }
    return true;
}

static bool play_row(rtr_playhead *playhead, const row_player *player, uint32_t base)
{
    if (!RTR_ARRAY_RESERVE(playhead->offsets, playhead->offsets.count + RTR_MAX_GROUP))
        return false;
    const rtr_row *row = &player->memory.rows.items[player->next];
    const uint8_t *values = player->memory.contents.data + row->position;
    uint32_t *offsets = playhead->offsets.items;
    size_t count = playhead->offsets.count;
    for (uint32_t line = 0; line < RTR_MAX_LINES; line++) {
        if (!rtr_row_has(row, line))
            continue;
        uint32_t offset = base + line * RTR_LINE;
        uint32_t size = RTR_MIN((uint32_t)RTR_LINE, playhead->info->size - offset);
        uint8_t *bytes = playhead->bytes + offset;
        for (uint32_t i = 0; i < size; i++) {
            offsets[count] = offset + i;
            count += bytes[i] != values[i];
        }
        memcpy(bytes, values, size);
        values += RTR_LINE;
    }
    playhead->offsets.count = count;
    return true;
}

/* In order of offset. */
static bool play_frame(rtr_playhead *playhead, uint64_t frame)
{
    bool has_rows = playhead->next_row_frame == frame;
    if (has_rows)
        playhead->next_row_frame = UINT64_MAX;
    for (row_player *player = playhead->players.items; has_rows && player != RTR_ARRAY_END(playhead->players);
         player++) {
        if (player->next_frame == frame) {
            uint32_t base = player->chunk->group * playhead->info->group_size;
            if (!play_changes(playhead, frame, base) || !play_row(playhead, player, base))
                return false;
            pass_rows(playhead, player, frame);
        }
        playhead->next_row_frame = RTR_MIN(playhead->next_row_frame, player->next_frame);
    }
    return play_changes(playhead, frame, UINT32_MAX);
}

bool rtr_playhead_advance(rtr_playhead *playhead, uint64_t frame, const uint32_t **offsets, size_t *count,
                          rtr_error *error)
{
    uint64_t next;
    if (!rtr_playhead_next_frame(playhead, &next, error))
        return false;
    playhead->offsets.count = 0;
    if (next == frame && !play_frame(playhead, frame))
        return rtr_fail_memory(error);
    *offsets = playhead->offsets.items;
    *count = playhead->offsets.count;
    return true;
}
