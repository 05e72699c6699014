#include "trace/codec/memory.h"

#include <stdlib.h>
#include <string.h>

/* Gaps between frames are varints, or runs of them. Values are of one of three kinds. */
enum { VALUES_PLAIN, VALUES_DELTA, VALUES_DELTA_RUNS, VALUES_MASK = 3, GAPS_IN_RUNS = 4, MODE_BITS = 3 };
/* Like bytes are kept together, since zstd has one table of codes for a stretch of input. */
enum { SECTION_DIRECTORY, SECTION_GAPS, SECTION_PLAIN, SECTION_DELTAS, SECTION_COUNT };
enum { RUN_WORTH = 8, FEW_CHANGES = 3, MAX_BYTES_A_CHANGE = 4 };

static size_t count_runs(const uint16_t *items, size_t count)
{
    size_t runs = 1;
    for (size_t i = 1; i < count; i++)
        runs += items[i] != items[i - 1];
    return runs;
}

static uint8_t *write_runs(uint8_t *out, const uint16_t *items, size_t count)
{
    for (size_t i = 0, end = 0; i < count; i = end) {
        while (end < count && items[end] == items[i])
            end++;
        out = rtr_varint_write(rtr_varint_write(out, items[i]), end - i - 1);
    }
    return out;
}

/* The number of equal pairs: a stand-in for low entropy that needs no floating point. */
static uint32_t likeness(const uint16_t *items, size_t count)
{
    uint16_t seen[256] = {0};
    uint32_t pairs = 0;
    for (size_t i = 0; i < count; i++)
        pairs += seen[items[i]]++;
    return pairs;
}

static size_t put_items(rtr_buffer *section, const uint16_t *items, size_t count, bool in_runs, bool as_bytes)
{
    uint8_t *begin = rtr_buffer_room(section, count * MAX_BYTES_A_CHANGE);
    if (!begin)
        return 0;
    uint8_t *out = begin;
    if (in_runs)
        out = write_runs(out, items, count);
    else if (as_bytes)
        for (size_t i = 0; i < count; i++)
            *out++ = (uint8_t)items[i];
    else
        for (size_t i = 0; i < count; i++)
            out = rtr_varint_write(out, items[i]);
    section->size += (size_t)(out - begin);
    return (size_t)(out - begin);
}

static void put_list(uint8_t start, const rtr_byte_change *changes, size_t count, rtr_buffer *sections)
{
    uint16_t gaps[RTR_SPAN_FRAMES];
    uint16_t values[RTR_SPAN_FRAMES];
    uint16_t deltas[RTR_SPAN_FRAMES];
    rtr_byte_change before = start;
    for (size_t i = 0; i < count; before = changes[i++]) {
        gaps[i] = (uint16_t)(rtr_byte_change_frame(changes[i]) - rtr_byte_change_frame(before) - 1);
        values[i] = (uint8_t)changes[i];
        deltas[i] = (uint8_t)(changes[i] - before);
    }
    unsigned kind = VALUES_PLAIN;
    bool gaps_in_runs = false;
    if (count > FEW_CHANGES) {
        gaps_in_runs = count_runs(gaps, count) * RUN_WORTH <= count;
        if (count_runs(deltas, count) * RUN_WORTH <= count)
            kind = VALUES_DELTA_RUNS;
        else if (likeness(deltas, count) > likeness(values, count))
            kind = VALUES_DELTA;
    }
    size_t gaps_size = put_items(&sections[SECTION_GAPS], gaps, count, gaps_in_runs, false);
    size_t values_size = put_items(&sections[kind == VALUES_PLAIN ? SECTION_PLAIN : SECTION_DELTAS],
                                   kind == VALUES_PLAIN ? values : deltas, count, kind == VALUES_DELTA_RUNS, true);
    rtr_buffer *directory = &sections[SECTION_DIRECTORY];
    rtr_buffer_put_varint(directory, (count - 1) << MODE_BITS | (gaps_in_runs ? GAPS_IN_RUNS : 0) | kind);
    rtr_buffer_put_varint(directory, gaps_in_runs ? gaps_size : gaps_size - count);
    if (kind == VALUES_DELTA_RUNS)
        rtr_buffer_put_varint(directory, values_size);
}

void rtr_memory_encode(const uint8_t *start, uint32_t size, const rtr_byte_change *changes, size_t count,
                       rtr_buffer *out)
{
    rtr_byte_change *sorted = calloc(count + 1, sizeof *sorted);
    if (!sorted) {
        out->failed = true;
        return;
    }
    uint32_t ends[RTR_MAX_GROUP + 1] = {0};
    for (size_t i = 0; i < count; i++)
        ends[rtr_byte_change_offset(changes[i]) + 1]++;
    for (uint32_t offset = 1; offset < size; offset++)
        ends[offset] += ends[offset - 1];
    for (size_t i = 0; i < count; i++)
        sorted[ends[rtr_byte_change_offset(changes[i])]++] = changes[i];

    rtr_buffer sections[SECTION_COUNT] = {0};
    for (uint32_t offset = 0, begin = 0, next = 0; offset < size; begin = ends[offset++]) {
        if (ends[offset] == begin)
            continue;
        rtr_buffer_put_varint(&sections[SECTION_DIRECTORY], offset - next);
        put_list(start[offset], sorted + begin, ends[offset] - begin, sections);
        next = offset + 1;
    }
    rtr_buffer_put(out, start, size);
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        rtr_buffer_put_varint(out, sections[i].size);
        rtr_buffer_put(out, sections[i].data, sections[i].size);
        out->failed |= sections[i].failed;
        rtr_buffer_free(&sections[i]);
    }
    free(sorted);
}

static bool malformed(rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_DAMAGED, "its lists of changes are malformed");
}

static bool claim(const rtr_memory_chunk *memory, rtr_reader *section, uint64_t size, uint32_t *position,
                  uint16_t *claimed)
{
    const uint8_t *bytes = size <= UINT16_MAX ? rtr_read_bytes(section, size) : NULL;
    if (!bytes)
        return false;
    *position = (uint32_t)(bytes - memory->contents.data);
    *claimed = (uint16_t)size;
    return true;
}

static bool parse_list(const rtr_memory_chunk *memory, rtr_reader *sections, rtr_byte_list *list)
{
    rtr_reader *directory = &sections[SECTION_DIRECTORY];
    uint64_t packed = rtr_read_varint(directory);
    uint64_t count = (packed >> MODE_BITS) + 1;
    unsigned kind = packed & VALUES_MASK;
    uint64_t gaps_size = rtr_read_varint(directory) + (packed & GAPS_IN_RUNS ? 0 : count);
    uint64_t values_size = kind == VALUES_DELTA_RUNS ? rtr_read_varint(directory) : count;
    list->count = (uint16_t)count;
    list->modes = packed & (GAPS_IN_RUNS | VALUES_MASK);
    return !directory->failed && count <= memory->last_frame && kind <= VALUES_DELTA_RUNS &&
           claim(memory, &sections[SECTION_GAPS], gaps_size, &list->gaps, &list->gaps_size) &&
           claim(memory, &sections[kind == VALUES_PLAIN ? SECTION_PLAIN : SECTION_DELTAS], values_size, &list->values,
                 &list->values_size);
}

bool rtr_memory_parse(rtr_memory_chunk *memory, const rtr_chunk *chunk, uint32_t size, rtr_error *error)
{
    rtr_reader reader = rtr_reader_of(memory->contents.data, memory->contents.size);
    rtr_reader sections[SECTION_COUNT];
    rtr_read_bytes(&reader, size);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        sections[i] = rtr_read_section(&reader, rtr_read_varint(&reader));
    if (reader.failed || reader.left)
        return malformed(error);
    memory->last_frame = (uint32_t)(chunk->last - chunk->first);
    memory->lists.count = memory->rows.count = 0;
    for (uint32_t next = 0; sections[SECTION_DIRECTORY].left;) {
        uint64_t skipped = rtr_read_varint(&sections[SECTION_DIRECTORY]);
        rtr_byte_list list = {.offset = (uint16_t)(next + skipped)};
        if (skipped >= size - next || !parse_list(memory, sections, &list))
            return malformed(error);
        if (!RTR_ARRAY_PUSH(memory->lists, list))
            return rtr_fail_memory(error);
        next = list.offset + 1U;
    }
    return true;
}

static bool row_fits(const rtr_memory_chunk *memory, const rtr_row *row, uint32_t size)
{
    uint32_t lines = (size + RTR_LINE - 1) / RTR_LINE;
    uint32_t inside = rtr_row_bytes_before(row, lines);
    if (inside != rtr_row_bytes(row) || row->frame > memory->last_frame)
        return false;
    if (!memory->rows.count)
        return inside == lines * RTR_LINE;
    return row->frame > memory->rows.items[memory->rows.count - 1].frame;
}

static bool misfit(rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_DAMAGED, "the rows in its sheet do not fit it");
}

bool rtr_memory_take_rows(rtr_memory_chunk *memory, const rtr_chunk *chunk, uint32_t size, const rtr_rows *rows,
                          const uint8_t *lines, rtr_error *error)
{
    memory->last_frame = (uint32_t)(chunk->last - chunk->first);
    memory->lists.count = memory->rows.count = memory->contents.size = 0;
    uint32_t first_frame = 0;
    uint32_t total = 0;
    for (const rtr_row *row = rows->items; row != RTR_ARRAY_END(*rows); row++) {
        if (row->group != chunk->group)
            continue;
        if (!memory->rows.count)
            first_frame = row->frame;
        rtr_row own = *row;
        own.frame -= first_frame;
        if (!row_fits(memory, &own, size))
            return misfit(error);
        if (!RTR_ARRAY_PUSH(memory->rows, own))
            return rtr_fail_memory(error);
        total += rtr_row_bytes(row);
    }
    if (!rtr_buffer_room(&memory->contents, total))
        return rtr_fail_memory(error);
    for (rtr_row *row = memory->rows.items; row != RTR_ARRAY_END(memory->rows); row++) {
        const uint8_t *own = lines + row->position;
        row->position = (uint32_t)memory->contents.size;
        rtr_buffer_put(&memory->contents, own, rtr_row_bytes(row));
    }
    return total || misfit(error);
}

void rtr_memory_chunk_free(rtr_memory_chunk *memory)
{
    rtr_buffer_free(&memory->contents);
    free(memory->lists.items);
    free(memory->rows.items);
    *memory = (rtr_memory_chunk){0};
}

size_t rtr_memory_find_list(const rtr_memory_chunk *memory, uint32_t offset)
{
    size_t low = 0;
    for (size_t high = memory->lists.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (memory->lists.items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool decode_frames(const rtr_memory_chunk *memory, const rtr_byte_list *list, uint16_t *frames)
{
    rtr_reader reader = rtr_reader_of(memory->contents.data + list->gaps, list->gaps_size);
    size_t count = list->count;
    uint32_t frame = 0;
    if (!(list->modes & GAPS_IN_RUNS) && list->gaps_size == count) {
        /* Every gap is one byte, which is the usual case by far. */
        for (size_t i = 0; i < count; i++)
            frames[i] = (uint16_t)(frame += reader.next[i] + 1U);
        return frame <= memory->last_frame;
    }
    for (size_t i = 0; i < count;) {
        uint64_t gap = rtr_read_varint(&reader);
        uint64_t more = list->modes & GAPS_IN_RUNS ? rtr_read_varint(&reader) : 0;
        if (reader.failed || gap >= RTR_SPAN_FRAMES || more >= count - i)
            return false;
        for (size_t end = i + (size_t)more; i <= end; i++)
            frames[i] = (uint16_t)(frame += (uint32_t)gap + 1);
    }
    return frame <= memory->last_frame;
}

static bool decode_values(const rtr_memory_chunk *memory, const rtr_byte_list *list, uint8_t *values)
{
    rtr_reader reader = rtr_reader_of(memory->contents.data + list->values, list->values_size);
    size_t count = list->count;
    uint8_t value = memory->contents.data[list->offset];
    unsigned kind = list->modes & VALUES_MASK;
    if (kind == VALUES_PLAIN) {
        memcpy(values, reader.next, count);
        return true;
    }
    if (kind == VALUES_DELTA) {
        for (size_t i = 0; i < count; i++)
            values[i] = value = (uint8_t)(value + reader.next[i]);
        return true;
    }
    for (size_t i = 0; i < count;) {
        uint64_t delta = rtr_read_varint(&reader);
        uint64_t more = rtr_read_varint(&reader);
        if (reader.failed || more >= count - i)
            return false;
        for (size_t end = i + (size_t)more; i <= end; i++)
            values[i] = value = (uint8_t)(value + delta);
    }
    return true;
}

bool rtr_memory_decode_list(const rtr_memory_chunk *memory, const rtr_byte_list *list, rtr_byte_history *history,
                            rtr_error *error)
{
    history->count = list->count;
    return (decode_frames(memory, list, history->frames) && decode_values(memory, list, history->values)) ||
           malformed(error);
}

static void follow_rows(const rtr_memory_chunk *memory, uint32_t offset, rtr_byte_history *history)
{
    uint32_t line = offset / RTR_LINE;
    uint8_t before = memory->contents.data[offset];
    for (const rtr_row *row = memory->rows.items + 1; row != RTR_ARRAY_END(memory->rows); row++) {
        if (!rtr_row_has(row, line))
            continue;
        uint8_t value = memory->contents.data[row->position + rtr_row_bytes_before(row, line) + offset % RTR_LINE];
        history->frames[history->count] = (uint16_t)row->frame;
        history->values[history->count] = value;
        history->count += value != before;
        before = value;
    }
}

bool rtr_memory_decode_byte(const rtr_memory_chunk *memory, uint32_t offset, rtr_byte_history *history,
                            rtr_error *error)
{
    history->count = 0;
    if (memory->rows.count)
        follow_rows(memory, offset, history);
    size_t index = rtr_memory_find_list(memory, offset);
    if (index == memory->lists.count || memory->lists.items[index].offset != offset)
        return true;
    return rtr_memory_decode_list(memory, &memory->lists.items[index], history, error);
}

/* Goes back from the frame until it has met each line. The bytes begin as those of the first row. */
static void read_rows(const rtr_memory_chunk *memory, uint32_t frame, uint32_t offset, uint8_t *bytes, uint32_t size)
{
    rtr_row wanted = {0};
    for (uint32_t line = offset / RTR_LINE; line * RTR_LINE < offset + size; line++)
        rtr_row_add(&wanted, line);
    uint64_t any_wanted = 1;
    for (const rtr_row *row = RTR_ARRAY_END(memory->rows) - 1; any_wanted && row != memory->rows.items; row--) {
        if (row->frame > frame)
            continue;
        any_wanted = 0;
        for (uint32_t word = 0; word < RTR_LINE_WORDS; word++) {
            for (uint64_t met = wanted.lines[word] & row->lines[word]; met; met &= met - 1) {
                uint32_t line = word * 64 + (uint32_t)__builtin_ctzll(met);
                uint32_t begin = RTR_MAX(line * RTR_LINE, offset);
                uint32_t end = RTR_MIN((line + 1) * RTR_LINE, offset + size);
                const uint8_t *found = memory->contents.data + row->position + rtr_row_bytes_before(row, line);
                memcpy(bytes + (begin - offset), found + begin % RTR_LINE, end - begin);
            }
            any_wanted |= wanted.lines[word] &= ~row->lines[word];
        }
    }
}

bool rtr_memory_read_at(const rtr_memory_chunk *memory, uint32_t frame, uint32_t offset, uint8_t *bytes, uint32_t size,
                        rtr_error *error)
{
    memcpy(bytes, memory->contents.data + offset, size);
    if (memory->rows.count > 1)
        read_rows(memory, frame, offset, bytes, size);
    for (size_t i = rtr_memory_find_list(memory, offset); frame && i < memory->lists.count; i++) {
        const rtr_byte_list *list = &memory->lists.items[i];
        if (list->offset >= offset + size)
            break;
        rtr_byte_history history;
        if (!rtr_memory_decode_list(memory, list, &history, error))
            return false;
        size_t passed = 0;
        while (passed < list->count && history.frames[passed] <= frame)
            passed++;
        if (passed)
            bytes[list->offset - offset] = history.values[passed - 1];
    }
    return true;
}
