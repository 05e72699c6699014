/* The targets that give a trace. */
#include "tests/fuzz/targets.h"
#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/base/picture.h"
#include "trace/compare/diff.h"
#include "trace/compare/running.h"
#include "trace/file/salvage.h"
#include "trace/formats/cpulog/cpulog.h"
#include "trace/formats/duckstation/regtest.h"
#include "trace/formats/playtest/playtest.h"
#include "trace/formats/pspstate/pspstate.h"
#include "trace/read/playhead.h"
#include "trace/read/source.h"

#include <string.h>

enum { MOST_STOPS = 200, MOST_COLUMNS = 48, MOST_EVENT = 1 << 20, MOST_EXPORTED = 1 << 12 };

static void walk(rtr_trace *trace, rtr_column column)
{
    const rtr_column_info *info = &rtr_trace_header(trace)->columns.items[column];
    rtr_cursor *cursor;
    if (info->kind == RTR_COLUMN_MEMORY
            ? !info->size || !rtr_cursor_open_memory(trace, info->ranges.items[0].address, 4, &cursor, &fuzz_error)
            : !rtr_cursor_open(trace, column, &cursor, &fuzz_error))
        return;
    for (int stop = 0; stop < MOST_STOPS && rtr_cursor_next(cursor, &fuzz_error) == RTR_STEP_MOVED; stop++)
        if (info->kind == RTR_COLUMN_EVENT && rtr_cursor_value(cursor) < MOST_EVENT)
            rtr_cursor_event(cursor, &(const void *){0}, &(size_t){0}, &fuzz_error);
    rtr_cursor_seek(cursor, RTR_MAX_TIME, &fuzz_error);
    rtr_cursor_previous(cursor, &fuzz_error);
    rtr_cursor_close(cursor);
}

/* Frame after frame, which the trace and the playhead each have a way of their own for. */
static void play(rtr_trace *trace, rtr_column column)
{
    enum { MOST_PLAYED = 1 << 17, MOST_FRAMES = 12 };
    static uint8_t bytes[MOST_PLAYED];
    const rtr_column_info *info = &rtr_trace_header(trace)->columns.items[column];
    uint64_t frame = rtr_trace_first_frame(trace);
    rtr_playhead *playhead;
    if (!info->size || info->size > MOST_PLAYED || !rtr_playhead_open(trace, column, frame, &playhead, &fuzz_error))
        return;
    rtr_range range = info->ranges.items[0];
    rtr_trace_find_changed_bits(trace, frame, frame + MOST_FRAMES, range.address, bytes, range.size, &fuzz_error);
    for (int i = 0; i < MOST_FRAMES && rtr_playhead_next_frame(playhead, &frame, &fuzz_error) && frame != UINT64_MAX;
         i++)
        if (!rtr_playhead_advance(playhead, frame, &(const uint32_t *){0}, &(size_t){0}, &fuzz_error) ||
            !rtr_trace_read_column(trace, column, frame, 0, bytes, info->size, &fuzz_error))
            break;
    rtr_playhead_close(playhead);
}

bool fuzz_use_trace(rtr_trace *trace)
{
    bool sound = rtr_trace_check(trace, (rtr_warnings){0}, &fuzz_error);
    size_t memory_size = 0;
    for (rtr_column column = 0; column < rtr_trace_column_count(trace); column++) {
        memory_size += rtr_trace_header(trace)->columns.items[column].size;
        if (column >= MOST_COLUMNS)
            continue;
        walk(trace, column);
        play(trace, column);
    }
    const rtr_map *map = &rtr_trace_header(trace)->map;
    for (const rtr_area *area = map->areas.items; area != RTR_ARRAY_END(map->areas); area++)
        rtr_trace_read_memory(trace, rtr_trace_last_frame(trace), area->address - 2, &(uint64_t){0}, 8, &fuzz_error);
    /* Against itself a frame later, so that the chunks' hashes differ. */
    rtr_diff diff;
    rtr_diff_run(trace, trace, &(rtr_diff_desc){.shift = 1, .range_limit = 4}, &diff, &fuzz_error);
    rtr_diff_free(&diff);
    rtr_running_compare(trace, trace, "picture", 0, RTR_MAX_TIME, &(rtr_running_difference){0}, &fuzz_error);
    FILE *nowhere = fopen("/dev/null", "w");
    if (memory_size <= MOST_EXPORTED)
        rtr_playtest_write_recording(trace, (rtr_watchlist){0}, nowhere, &fuzz_error);
    fclose(nowhere);
    rtr_trace_close(trace);
    return sound;
}

bool fuzz_unseal(rtr_trace *trace, rtr_buffer *out)
{
    rtr_buffer part = {0};
    rtr_header_encode(&trace->header, &part);
    rtr_buffer_put_le(out, part.size, 4);
    rtr_buffer_put(out, part.data, part.size);
    bool ok = true;
    for (const rtr_chunk *chunk = trace->chunks.items; ok && chunk != RTR_ARRAY_END(trace->chunks); chunk++) {
        part.size = 0;
        ok = rtr_chunk_is_in_sheet(chunk) || rtr_trace_load_chunk(trace, chunk, &part, &fuzz_error);
        const uint64_t numbers[] = {chunk->column, chunk->group, chunk->first, chunk->last - chunk->first, part.size};
        for (size_t i = 0; i < RTR_COUNT(numbers); i++)
            rtr_buffer_put_varint(out, numbers[i]);
        rtr_buffer_put(out, part.data, part.size);
    }
    rtr_buffer_free(&part);
    return ok;
}

/* Whatever became of a sheet, the chunks before it that have no bytes are in it. */
static void join_sheets(rtr_chunk_list *chunks)
{
    uint64_t hash = 0;
    for (size_t i = chunks->count; i-- > 0;) {
        if (chunks->items[i].group == RTR_GROUP_SHEETS)
            hash = chunks->items[i].hash;
        if (rtr_chunk_is_in_sheet(&chunks->items[i]))
            chunks->items[i].hash = hash;
    }
}

static bool seal(rtr_reader input, rtr_trace **trace)
{
    rtr_header header;
    rtr_chunk_list chunks = {0};
    rtr_reader part = rtr_read_section(&input, rtr_read_le(&input, 4));
    if (part.failed || !rtr_header_decode(part.next, part.left, &header, &fuzz_error))
        return false;
    while (input.left) {
        rtr_chunk chunk = {.column = (uint32_t)rtr_read_varint(&input)};
        chunk.group = (uint32_t)rtr_read_varint(&input);
        chunk.first = rtr_read_varint(&input);
        chunk.last = chunk.first + rtr_read_varint(&input);
        part = rtr_read_section(&input, rtr_read_varint(&input));
        if (part.failed || !RTR_ARRAY_RESERVE(chunks, chunks.count + 1) || !(chunk.held = malloc(part.left + 1)))
            break;
        chunk.size = chunk.stored_size = (uint32_t)part.left;
        chunk.hash = rtr_hash(memcpy(chunk.held, part.next, part.left), part.left);
        chunk.checksum = (uint32_t)chunk.hash;
        chunks.items[chunks.count++] = chunk;
    }
    join_sheets(&chunks);
    return rtr_trace_assemble("input", &header, &chunks, NULL, trace, &fuzz_error);
}

bool fuzz_traces(const uint8_t *bytes, size_t size)
{
    rtr_trace *trace;
    rtr_reader input = rtr_reader_of(bytes, size);
    rtr_chunk_list table = {0};
    rtr_chunk_table_decode(&(rtr_reader){input.next, input.left, false}, &table, &fuzz_error);
    rtr_chunk_list_free(&table);
    if (size < 4 || memcmp(bytes + 1, "RTR", 3) != 0)
        return seal(input, &trace) && fuzz_use_trace(trace);
    const char *path = fuzz_file("input.rtr", bytes, size);
    return (rtr_trace_open(path, &trace, &fuzz_error) && fuzz_use_trace(trace)) ||
           (rtr_trace_salvage(path, (rtr_warnings){0}, &trace, &fuzz_error) && fuzz_use_trace(trace));
}

typedef bool importer(const char *path, rtr_writer *writer, rtr_warnings warnings, rtr_error *error);

static bool import(importer *read, const char *path)
{
    rtr_writer *writer;
    rtr_trace *trace;
    if (!rtr_writer_create_memory("input", RTR_EFFORT_QUICK, &writer, &fuzz_error))
        return false;
    if (read(path, writer, (rtr_warnings){0}, &fuzz_error))
        return rtr_writer_finish_memory(writer, &trace, &fuzz_error) && fuzz_use_trace(trace);
    rtr_writer_abandon(writer);
    return false;
}

static bool read_pspstate(const char *path, rtr_writer *writer, rtr_warnings warnings, rtr_error *error)
{
    (void)warnings;
    return rtr_pspstate_read(path, writer, error);
}

/* A recording.txt, and from a line that begins with a brace, its meta.json. */
bool fuzz_recordings(const uint8_t *bytes, size_t size)
{
    if (size && *bytes == 'P')
        return import(read_pspstate, fuzz_file("input.pspstate", bytes, size));
    const uint8_t *meta = memmem(bytes, size, "\n{", 2);
    size_t length = meta ? (size_t)(meta + 1 - bytes) : size;
    fuzz_file(RTR_PLAYTEST_RECORDING, bytes, length);
    const char *path =
        meta ? fuzz_file(RTR_PLAYTEST_META, meta, size - length + 1) : fuzz_file(RTR_PLAYTEST_META, "{}", 2);
    char *folder = strndup(path, strlen(path) - strlen(RTR_PLAYTEST_META));
    bool accepted = import(rtr_playtest_import, folder);
    free(folder);
    return accepted;
}

static bool read_regtest(const char *path, rtr_writer *writer, rtr_warnings warnings, rtr_error *error)
{
    char *frames = rtr_format("%.*sframes", (int)(rtr_path_name(path) - path), path);
    char *capture = frames ? rtr_format("%s/frame_12.png", frames) : NULL;
    rtr_buffer png = {0};
    bool has_capture = capture && rtr_folder_make(frames, error) &&
                       rtr_image_to_png(&(rtr_image){(uint8_t[3]){0}, 1, 1}, &png, error) &&
                       rtr_file_write(capture, true, png.data, png.size, error);
    rtr_buffer_free(&png);
    free(capture);
    free(frames);
    return has_capture &&
           rtr_regtest_read(&(rtr_regtest_desc){path, RTR_REGTEST_USUAL_DISTANCE, true, warnings}, writer, error);
}

bool fuzz_logs(const uint8_t *bytes, size_t size)
{
    const char *path = fuzz_file("input.log", bytes, size);
    return import(memmem(bytes, size, "JCPAD", strlen("JCPAD")) ? read_regtest : rtr_cpulog_import, path);
}
