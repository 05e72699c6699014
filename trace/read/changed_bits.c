/* Which bits of a stretch of memory change at all between two frames. */
#include "trace/read/source.h"

#include <string.h>

/* Some bytes of one group. */
typedef struct watch {
    uint64_t from;
    uint64_t to;
    uint32_t offset; /* in the group */
    uint32_t size;
    uint8_t start[RTR_MAX_GROUP]; /* their values at `from` */
    uint8_t *bits;
} watch;

static bool is_watched(const watch *group, uint64_t frame)
{
    return frame > group->from && frame <= group->to;
}

/* `bytes` are the group's from `begin` to `end`. */
static void note_bytes(watch *group, const uint8_t *bytes, uint32_t begin, uint32_t end)
{
    for (uint32_t at = RTR_MAX(begin, group->offset); at < RTR_MIN(end, group->offset + group->size); at++)
        group->bits[at - group->offset] |= bytes[at - begin] ^ group->start[at - group->offset];
}

static void note_row(watch *group, const rtr_row *row, const uint8_t *lines)
{
    for (uint32_t line = 0; line < RTR_MAX_LINES; line++) {
        if (!rtr_row_has(row, line))
            continue;
        note_bytes(group, lines, line * RTR_LINE, (line + 1) * RTR_LINE);
        lines += RTR_LINE;
    }
}

static bool note_chunk(rtr_trace *trace, const rtr_chunk *chunk, watch *group, rtr_error *error)
{
    const rtr_memory_chunk *memory = rtr_trace_keep_memory(trace, chunk, error);
    if (!memory)
        return false;
    if (is_watched(group, chunk->first))
        note_bytes(group, memory->contents.data, 0, RTR_MAX_GROUP);
    for (const rtr_row *row = memory->rows.items; row != RTR_ARRAY_END(memory->rows); row++)
        if (row->frame && is_watched(group, chunk->first + row->frame))
            note_row(group, row, memory->contents.data + row->position);
    for (size_t i = rtr_memory_find_list(memory, group->offset); i < memory->lists.count; i++) {
        uint32_t at = memory->lists.items[i].offset - group->offset;
        rtr_byte_history history;
        if (at >= group->size)
            break;
        if (!rtr_memory_decode_list(memory, &memory->lists.items[i], &history, error))
            return rtr_trace_fail_in_chunk(trace, chunk, error);
        for (size_t change = 0; change < history.count; change++)
            if (is_watched(group, chunk->first + history.frames[change]))
                group->bits[at] |= history.values[change] ^ group->start[at];
    }
    return true;
}

static bool watch_group(rtr_trace *trace, rtr_place place, uint32_t number, watch *group, rtr_error *error)
{
    size_t count;
    const rtr_chunk *chunks = rtr_trace_chunks(trace, place.column, number, &count);
    if (!rtr_trace_read_column(trace, place.column, group->from, place.offset, group->start, group->size, error))
        return false;
    for (size_t i = 0; i < count && chunks[i].first <= group->to; i++)
        if (chunks[i].last > group->from && !note_chunk(trace, &chunks[i], group, error))
            return false;
    return true;
}

bool rtr_trace_find_changed_bits(rtr_trace *trace, uint64_t from, uint64_t to, uint32_t address, uint8_t *bits,
                                 size_t size, rtr_error *error)
{
    memset(bits, 0, size);
    watch group = {.from = from, .to = to};
    for (size_t done = 0; done < size; done += group.size) {
        rtr_place place = rtr_locate_for_read(trace, RTR_SPACE_ALL, (uint64_t)address + done);
        group.size = (uint32_t)RTR_MIN(place.size, size - done);
        if (place.kind == RTR_PLACE_UNKNOWN)
            return rtr_trace_fail_unrecorded(trace, (uint64_t)address + done, error);
        if (place.kind == RTR_PLACE_NOTHING)
            continue;
        uint32_t group_size = trace->header.columns.items[place.column].group_size;
        group.offset = place.offset % group_size;
        group.size = RTR_MIN(group.size, group_size - group.offset);
        group.bits = bits + done;
        if (!watch_group(trace, place, place.offset / group_size, &group, error))
            return false;
    }
    return true;
}
