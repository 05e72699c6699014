/* The emulation thread's half of recording: it notes each frame's changes in a journal and hands that to a sink. */
#include "trace/base/hash.h"
#include "trace/codec/events.h"
#include "trace/codec/signals.h"
#include "trace/codec/state.h"
#include "trace/write/hash_set.h"
#include "trace/write/journal.h"
#include "trace/write/outside_bus.h"
#include "trace/write/scan.h"
#include "trace/write/sink.h"
#include "trace/write/state_split.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_COLUMN UINT32_MAX

typedef struct check_state {
    rtr_column running;
    bool has_hash;
    uint64_t hash;
    rtr_recent_hashes recent;
    uint64_t span_first;
    bool span_is_open;
} check_state;

typedef struct column_state {
    check_state *check;
    const uint8_t *memory;
    uint8_t *dirty;
    uint8_t *shadow;
    int64_t value;
    int64_t recorded_value;
    rtr_hash_set blocks;
    rtr_log *log; /* the lines of the frame in progress */
    uint64_t next_tick;
} column_state;

struct rtr_writer {
    char *name;
    rtr_sink *sink;
    rtr_header header;
    RTR_ARRAY(column_state) columns;
    rtr_scan *scan;
    rtr_bus *bus;
    uint64_t frame;
    bool hashes_each_frame;
    rtr_buffer events; /* of the frame in progress */
    rtr_buffer states; /* the same, whole, as they must wait for its memory to be known */
    rtr_buffer chunks; /* kept apart, because they are wanted even if that frame never ends */
    rtr_buffer journal;
    rtr_buffer scratch;
    rtr_error failure;
};

bool rtr_writer_create_on(rtr_sink *sink, const char *name, rtr_writer **writer, rtr_error *error)
{
    rtr_writer *made = calloc(1, sizeof *made);
    char *copy = strdup(name);
    if (!made || !copy) {
        free(made);
        free(copy);
        if (sink)
            sink->close(sink);
        return rtr_fail_memory(error);
    }
    *made = (rtr_writer){.name = copy, .sink = sink, .scan = rtr_scan_choose()};
    *writer = made;
    return true;
}

bool rtr_writer_create_blank(rtr_writer **writer, rtr_error *error)
{
    return rtr_writer_create_on(NULL, "the run", writer, error);
}

void rtr_writer_abandon(rtr_writer *writer)
{
    if (!writer)
        return;
    if (writer->sink)
        writer->sink->close(writer->sink);
    for (size_t i = 0; i < writer->columns.count; i++) {
        free(writer->columns.items[i].check);
        free(writer->columns.items[i].shadow);
        free(writer->columns.items[i].blocks.slots);
        rtr_log_free(writer->columns.items[i].log);
    }
    free(writer->columns.items);
    rtr_bus_free(writer->bus);
    rtr_header_free(&writer->header);
    rtr_buffer_free(&writer->events);
    rtr_buffer_free(&writer->states);
    rtr_buffer_free(&writer->chunks);
    rtr_buffer_free(&writer->journal);
    rtr_buffer_free(&writer->scratch);
    free(writer->name);
    free(writer);
}

static bool failed(const rtr_writer *writer)
{
    return writer->failure.code != 0;
}

static rtr_column add_column(rtr_writer *writer, const rtr_column_info *info, column_state state)
{
    rtr_column column;
    if (failed(writer))
        return NO_COLUMN;
    if (info->kind != RTR_COLUMN_MEMORY && !info->clock &&
        rtr_header_find_column(&writer->header, info->name, &column) &&
        writer->header.columns.items[column].kind == info->kind)
        return column;
    if (writer->header.frame_count) {
        rtr_fail(&writer->failure, RTR_ERROR_INVALID, "column '%s' was added after the first frame", info->name);
        return NO_COLUMN;
    }
    if (!rtr_header_add_column(&writer->header, info, &writer->failure))
        return NO_COLUMN;
    column = (rtr_column)writer->columns.count;
    if (info->kind == RTR_COLUMN_MEMORY)
        state.shadow = calloc(writer->header.columns.items[column].size + 1, 1);
    if ((info->kind == RTR_COLUMN_MEMORY && !state.shadow) || !RTR_ARRAY_PUSH(writer->columns, state)) {
        free(state.shadow);
        rtr_fail_memory(&writer->failure);
        return NO_COLUMN;
    }
    return column;
}

rtr_column rtr_writer_add_signal(rtr_writer *writer, const char *name)
{
    return add_column(writer, &(rtr_column_info){.name = (char *)name, .kind = RTR_COLUMN_SIGNAL}, (column_state){0});
}

rtr_column rtr_writer_add_events(rtr_writer *writer, const char *name)
{
    return add_column(writer, &(rtr_column_info){.name = (char *)name, .kind = RTR_COLUMN_EVENT}, (column_state){0});
}

rtr_column rtr_writer_add_ranges(rtr_writer *writer, const char *name, const rtr_range *ranges, size_t count,
                                 const uint8_t *bytes)
{
    rtr_column_info info = {
        .name = (char *)name, .kind = RTR_COLUMN_MEMORY, .ranges = {.items = (rtr_range *)ranges, .count = count}};
    return add_column(writer, &info, (column_state){.memory = bytes});
}

rtr_column rtr_writer_add_region(rtr_writer *writer, const rtr_region *region)
{
    rtr_range range = {region->address, (uint32_t)RTR_MIN(region->size, UINT32_MAX)};
    rtr_column column = rtr_writer_add_ranges(writer, region->name, &range, 1, region->bytes);
    rtr_writer_follow_dirty(writer, column, region->dirty);
    rtr_writer_flag(writer, column, region->flags);
    return column;
}

rtr_column rtr_writer_add_memory(rtr_writer *writer, const char *name, uint32_t address, const void *bytes, size_t size)
{
    return rtr_writer_add_region(writer, &(rtr_region){.name = name, .address = address, .size = size, .bytes = bytes});
}

rtr_column rtr_writer_add_stream(rtr_writer *writer, const char *clock, const char *const *names, size_t count)
{
    rtr_column first = (rtr_column)writer->columns.count;
    for (size_t i = 0; i < count; i++)
        add_column(writer, &(rtr_column_info){.name = (char *)names[i], .clock = (char *)clock}, (column_state){0});
    return failed(writer) ? NO_COLUMN : first;
}

rtr_bus *rtr_writer_add_bus(rtr_writer *writer, unsigned flags)
{
    if (writer->bus && !failed(writer))
        rtr_fail(&writer->failure, RTR_ERROR_INVALID, "a trace has only one bus");
    if (failed(writer))
        return NULL;
    writer->bus = rtr_bus_create(writer, flags, &writer->failure);
    return writer->bus;
}

rtr_column rtr_writer_add_check(rtr_writer *writer, const char *name, unsigned flags)
{
    char running_name[RTR_RUNNING_TEXT];
    snprintf(running_name, sizeof running_name, "%s" RTR_RUNNING_SUFFIX, name);
    rtr_column column = rtr_writer_add_signal(writer, name);
    rtr_column running = rtr_writer_add_events(writer, running_name);
    if (failed(writer) || writer->columns.items[column].check)
        return column;
    rtr_writer_flag(writer, column, flags);
    rtr_writer_flag(writer, running, RTR_COLUMN_ASIDE);
    check_state *check = writer->columns.items[column].check = calloc(1, sizeof *check);
    if (check)
        *check = (check_state){.running = running, .has_hash = true};
    else
        rtr_fail_memory(&writer->failure);
    return column;
}

void rtr_writer_hash_each_frame(rtr_writer *writer)
{
    writer->hashes_each_frame = true;
}

void rtr_writer_move_memory(rtr_writer *writer, rtr_column column, const uint8_t *bytes)
{
    if (column < writer->columns.count)
        writer->columns.items[column].memory = bytes;
}

void rtr_writer_follow_dirty(rtr_writer *writer, rtr_column column, uint8_t *dirty)
{
    if (column < writer->columns.count)
        writer->columns.items[column].dirty = dirty;
}

void rtr_writer_flag(rtr_writer *writer, rtr_column column, unsigned flags)
{
    if (column < writer->columns.count)
        writer->header.columns.items[column].flags |= flags;
}

static bool may_change_map(rtr_writer *writer)
{
    if (!failed(writer) && writer->header.frame_count)
        rtr_fail(&writer->failure, RTR_ERROR_INVALID, "the address map was changed after the first frame");
    return !failed(writer);
}

void rtr_writer_set_console(rtr_writer *writer, const char *name)
{
    const rtr_console_map *console = rtr_console_map_find(name);
    if (!may_change_map(writer))
        return;
    if (console)
        rtr_map_of_console(&writer->header.map, console, &writer->failure);
    else
        rtr_fail(&writer->failure, RTR_ERROR_NOT_FOUND, "no console is named '%s'", name);
}

void rtr_writer_set_map(rtr_writer *writer, const rtr_map *map)
{
    if (may_change_map(writer))
        rtr_map_copy(&writer->header.map, map, &writer->failure);
}

void rtr_writer_add_area(rtr_writer *writer, const rtr_area *area)
{
    if (may_change_map(writer))
        rtr_map_add(&writer->header.map, area, &writer->failure);
}

void rtr_writer_set_property(rtr_writer *writer, const char *key, const char *value)
{
    if (!failed(writer))
        rtr_header_set_property(&writer->header, key, value, &writer->failure);
}

void rtr_writer_mark_at(rtr_writer *writer, const char *name, uint64_t frame)
{
    if (!failed(writer))
        rtr_header_set_marker(&writer->header, name, frame, &writer->failure);
}

void rtr_writer_mark(rtr_writer *writer, const char *name)
{
    rtr_writer_mark_at(writer, name, writer->frame);
}

uint64_t rtr_writer_frame(const rtr_writer *writer)
{
    return writer->frame;
}

void rtr_writer_skip_to(rtr_writer *writer, uint64_t frame)
{
    if (frame >= writer->frame)
        writer->frame = frame;
    else if (!failed(writer))
        rtr_fail(&writer->failure, RTR_ERROR_INVALID, "frame %" PRIu64 " has already been written", frame);
}

static column_state *use_column(rtr_writer *writer, rtr_column column, rtr_column_kind kind, bool stream)
{
    if (failed(writer))
        return NULL;
    const rtr_column_info *info = column < writer->columns.count ? &writer->header.columns.items[column] : NULL;
    if (info && info->kind == kind && (info->clock != NULL) == stream && info->stream == column)
        return &writer->columns.items[column];
    rtr_fail(&writer->failure, RTR_ERROR_INVALID, "column %u is not %s", column,
             stream                     ? "the first of a stream"
             : kind == RTR_COLUMN_EVENT ? "an event column"
                                        : "a signal");
    return NULL;
}

void rtr_writer_set(rtr_writer *writer, rtr_column signal, int64_t value)
{
    column_state *state = use_column(writer, signal, RTR_COLUMN_SIGNAL, false);
    if (!state)
        return;
    state->value = value;
    if (state->check)
        state->check->has_hash = false;
}

void rtr_writer_set_check(rtr_writer *writer, rtr_column check, uint64_t hash)
{
    column_state *state = use_column(writer, check, RTR_COLUMN_SIGNAL, false);
    if (!state || !state->check)
        return;
    state->value = (int64_t)(hash & rtr_check_mask(writer->header.columns.items[check].flags));
    state->check->hash = hash;
    state->check->has_hash = true;
}

/* Journals the blocks that are new to the column, and leaves the hashes of them all in the scratch buffer. */
static void split_into_blocks(rtr_writer *writer, rtr_column column, const uint8_t *bytes, size_t size)
{
    writer->scratch.size = 0;
    for (size_t offset = 0; offset < size; offset += RTR_BLOCK_SIZE) {
        rtr_record block = {.kind = RTR_RECORD_BLOCK,
                            .column = column,
                            .body = bytes + offset,
                            .size = RTR_MIN(size - offset, (size_t)RTR_BLOCK_SIZE)};
        uint64_t hash = rtr_hash(block.body, block.size);
        rtr_buffer_put_le(&writer->scratch, hash, RTR_BLOCK_HASH_SIZE);
        if (writer->sink && rtr_hash_set_add(&writer->columns.items[column].blocks, hash))
            rtr_journal_put(&writer->events, &block);
    }
}

static void journal_event(rtr_writer *writer, rtr_record event)
{
    if (event.size > RTR_SMALL_EVENT) {
        split_into_blocks(writer, event.column, event.body, event.size);
        event.body = writer->scratch.data;
        event.size = writer->scratch.size;
    }
    rtr_journal_put(&writer->events, &event);
}

static void journal_states(rtr_writer *writer)
{
    rtr_reader states = rtr_reader_of(writer->states.data, writer->states.size);
    for (rtr_record event; rtr_journal_next(&states, &event);) {
        if (event.size <= RTR_SMALL_EVENT || !rtr_column_holds_states(&writer->header.columns.items[event.column])) {
            journal_event(writer, event);
            continue;
        }
        rtr_buffer *split = &writer->scratch;
        split->size = 0;
        size_t plan_size = rtr_state_split(writer, event.body, event.size, split);
        rtr_journal_put(&writer->events,
                        &(rtr_record){RTR_RECORD_STATE, event.column, event.size, plan_size, split->data, split->size});
    }
    writer->events.failed |= writer->states.failed;
    rtr_buffer_free(&writer->states);
}

bool rtr_writer_has_event(const rtr_writer *writer, rtr_column events)
{
    rtr_reader reader = rtr_reader_of(writer->events.data, writer->events.size);
    for (rtr_record record; rtr_journal_next(&reader, &record);)
        if (record.kind == RTR_RECORD_EVENT && record.column == events)
            return true;
    return false;
}

void rtr_writer_drop_events(rtr_writer *writer)
{
    writer->events.size = 0;
    for (size_t i = 0; i < writer->columns.count; i++)
        if (writer->columns.items[i].log)
            rtr_log_clear(writer->columns.items[i].log);
}

void rtr_writer_emit_line(rtr_writer *writer, rtr_column log, const rtr_log_line *line)
{
    column_state *state = use_column(writer, log, RTR_COLUMN_EVENT, false);
    if (!state)
        return;
    if (!state->log)
        state->log = rtr_log_create();
    if (state->log)
        rtr_log_add(state->log, 0, line);
    else
        rtr_fail_memory(&writer->failure);
}

static void emit_as_line(rtr_writer *writer, rtr_column log, const char *text, size_t size)
{
    char pattern[RTR_LOG_MAX_PATTERN];
    rtr_log_line line;
    if (rtr_log_split(text, size, pattern, &line))
        rtr_writer_emit_line(writer, log, &line);
    else
        rtr_fail(&writer->failure, RTR_ERROR_LIMIT, "an event of %zu bytes is no line of a log", size);
}

void rtr_writer_emit(rtr_writer *writer, rtr_column events, const void *bytes, size_t size)
{
    if (!use_column(writer, events, RTR_COLUMN_EVENT, false))
        return;
    if (writer->header.columns.items[events].flags & RTR_COLUMN_LOG) {
        emit_as_line(writer, events, bytes, size);
        return;
    }
    if (size > RTR_MAX_EVENT) {
        rtr_fail(&writer->failure, RTR_ERROR_LIMIT, "an event holds at most %d MiB", RTR_MAX_EVENT >> 20);
        return;
    }
    rtr_record event = {.kind = RTR_RECORD_EVENT, .column = events, .first = size, .body = bytes, .size = size};
    if (writer->sink && rtr_name_is_of_states(writer->header.columns.items[events].name))
        rtr_journal_put(&writer->states, &event);
    else
        journal_event(writer, event);
}

void rtr_writer_put_chunk(rtr_writer *writer, rtr_column stream, uint64_t first_tick, uint64_t last_tick,
                          const void *contents, size_t size)
{
    column_state *state = use_column(writer, stream, RTR_COLUMN_SIGNAL, true);
    if (!state)
        return;
    if (first_tick < state->next_tick || last_tick < first_tick || last_tick > RTR_MAX_TIME ||
        last_tick - first_tick >= RTR_MAX_CHUNK_TICKS) {
        rtr_fail(&writer->failure, RTR_ERROR_INVALID,
                 "a chunk of ticks %" PRIu64 " to %" PRIu64 " is out of order or too long", first_tick, last_tick);
        return;
    }
    state->next_tick = last_tick + 1;
    rtr_journal_put(&writer->chunks, &(rtr_record){RTR_RECORD_CHUNK, stream, first_tick, last_tick, contents, size});
}

void rtr_writer_put_rows(rtr_writer *writer, rtr_column stream, uint64_t first_tick, const int64_t *rows,
                         size_t row_count)
{
    if (!row_count || !use_column(writer, stream, RTR_COLUMN_SIGNAL, true))
        return;
    size_t width = rtr_header_stream_width(&writer->header, stream);
    rtr_series *columns = calloc(width, sizeof *columns);
    bool ok = columns != NULL;
    for (size_t row = 0; row < row_count; row++)
        for (size_t i = 0; ok && i < width; i++)
            ok = rtr_series_add(&columns[i], first_tick + row, rows[row * width + i]);
    writer->scratch.size = 0;
    writer->scratch.failed |= !ok;
    if (ok) {
        rtr_signal_encode(columns, width, &writer->scratch);
        rtr_writer_put_chunk(writer, stream, first_tick, first_tick + row_count - 1, writer->scratch.data,
                             writer->scratch.size);
    }
    for (size_t i = 0; columns && i < width; i++)
        rtr_series_free(&columns[i]);
    free(columns);
}

static void scan_memory(rtr_writer *writer, column_state *state, size_t size)
{
    rtr_scanned column = {state->memory, state->shadow, size > RTR_LARGE_MEMORY};
    size_t pages = (size + RTR_DIRTY_PAGE - 1) / RTR_DIRTY_PAGE;
    if (!state->dirty || !writer->header.frame_count) {
        writer->scan(column, 0, size, &writer->scratch);
    } else {
        for (size_t page = 0; page < pages; page++)
            if (state->dirty[page])
                writer->scan(column, page * RTR_DIRTY_PAGE, RTR_MIN(size, (page + 1) * RTR_DIRTY_PAGE),
                             &writer->scratch);
    }
    if (state->dirty)
        memset(state->dirty, 0, pages);
}

static void extend_running_hash(rtr_writer *writer, rtr_column column)
{
    check_state *check = writer->columns.items[column].check;
    if (!check->span_is_open || check->recent.next != writer->frame)
        check->span_first = writer->frame;
    rtr_recent_hashes_put(&check->recent, writer->frame, check->hash);
    check->span_is_open = writer->frame % RTR_RUNNING_SPAN && !writer->hashes_each_frame;
    rtr_running_hash hash;
    if (check->span_is_open || !rtr_writer_running_hash(writer, column, &hash))
        return;
    uint8_t event[RTR_RUNNING_EVENT_SIZE];
    rtr_running_hash_encode(&hash, event);
    rtr_writer_emit(writer, check->running, event, sizeof event);
}

/* The last frame has ended before anyone knows that it is the last, so these cannot be events. */
static void end_running_hashes(rtr_writer *writer)
{
    for (rtr_column column = 0; column < writer->columns.count; column++) {
        const check_state *check = writer->columns.items[column].check;
        rtr_running_hash hash;
        if (!check || !check->span_is_open || !rtr_writer_running_hash(writer, column, &hash))
            continue;
        char key[RTR_RUNNING_TEXT];
        char text[RTR_RUNNING_TEXT];
        rtr_running_edge_key(writer->header.columns.items[column].name, RTR_RUNNING_LAST, key);
        rtr_running_hash_format(&hash, text, sizeof text);
        rtr_writer_set_property(writer, key, text);
    }
}

static void journal_log(rtr_writer *writer, rtr_column column, rtr_log *log)
{
    rtr_buffer *lines = &writer->scratch;
    lines->size = 0;
    rtr_log_encode(log, 0, lines);
    rtr_log_clear(log);
    rtr_journal_put(&writer->journal,
                    &(rtr_record){.kind = RTR_RECORD_LOG, .column = column, .body = lines->data, .size = lines->size});
}

static void journal_column(rtr_writer *writer, rtr_column column)
{
    column_state *state = &writer->columns.items[column];
    if (state->check && state->check->has_hash)
        extend_running_hash(writer, column);
    if (state->value != state->recorded_value) {
        rtr_journal_put(&writer->journal,
                        &(rtr_record){.kind = RTR_RECORD_SIGNAL, .column = column, .first = rtr_zigzag(state->value)});
        state->recorded_value = state->value;
    }
    if (state->log && !rtr_log_is_empty(state->log))
        journal_log(writer, column, state->log);
    if (!state->shadow)
        return;
    rtr_buffer *rows = &writer->scratch;
    rows->size = 0;
    scan_memory(writer, state, writer->header.columns.items[column].size);
    if (rows->size)
        rtr_journal_put(
            &writer->journal,
            &(rtr_record){.kind = RTR_RECORD_MEMORY, .column = column, .body = rows->data, .size = rows->size});
}

static void move_to_journal(rtr_writer *writer, rtr_buffer *records)
{
    rtr_buffer_put(&writer->journal, records->data, records->size);
    writer->journal.failed |= records->failed;
    records->size = 0;
}

static bool hand_over(rtr_writer *writer, rtr_error *error)
{
    move_to_journal(writer, &writer->chunks);
    if (!failed(writer) && (writer->journal.failed || writer->scratch.failed))
        rtr_fail_memory(&writer->failure);
    if (failed(writer)) {
        *error = writer->failure;
        return rtr_fail_in(error, "%s", writer->name);
    }
    bool ok = !writer->sink || writer->sink->take(writer->sink, &writer->header, &writer->journal, error);
    rtr_header handed = {.properties = writer->header.properties, .markers = writer->header.markers};
    rtr_header_free(&handed);
    writer->header.properties = handed.properties;
    writer->header.markers = handed.markers;
    return ok;
}

bool rtr_writer_end_frame(rtr_writer *writer, rtr_error *error)
{
    rtr_bus_end_frame(writer->bus);
    if (writer->frame > RTR_MAX_TIME && !failed(writer))
        rtr_fail(&writer->failure, RTR_ERROR_LIMIT, "frame numbers end at %" PRIu64, RTR_MAX_TIME);
    if (failed(writer))
        return hand_over(writer, error);
    writer->journal.size = 0;
    rtr_journal_put(&writer->journal, &(rtr_record){.kind = RTR_RECORD_FRAME, .first = writer->frame});
    for (rtr_column column = 0; column < writer->columns.count; column++)
        journal_column(writer, column);
    journal_states(writer);
    move_to_journal(writer, &writer->events);
    if (!writer->header.frame_count)
        writer->header.first_frame = writer->frame;
    writer->header.frame_count = ++writer->frame - writer->header.first_frame;
    return hand_over(writer, error);
}

bool rtr_writer_finish_memory(rtr_writer *writer, rtr_trace **trace, rtr_error *error)
{
    if (!writer->header.frame_count && !failed(writer))
        rtr_fail(&writer->failure, RTR_ERROR_INVALID, "there is no frame to save");
    end_running_hashes(writer);
    rtr_bus_finish(writer->bus);
    writer->journal.size = 0;
    bool ok = hand_over(writer, error);
    /* After a failure the frames that did end are still worth sealing; the first error is the one to report. */
    rtr_error later;
    if (writer->sink && (ok || (!trace && writer->header.frame_count)))
        ok = writer->sink->finish(writer->sink, trace, ok ? error : &later) && ok;
    rtr_writer_abandon(writer);
    return ok;
}

bool rtr_writer_finish(rtr_writer *writer, rtr_error *error)
{
    return rtr_writer_finish_memory(writer, NULL, error);
}

const rtr_header *rtr_writer_header(const rtr_writer *writer)
{
    return &writer->header;
}

const rtr_buffer *rtr_writer_last_journal(const rtr_writer *writer)
{
    return &writer->journal;
}

const uint8_t *rtr_writer_memory(const rtr_writer *writer, rtr_column column)
{
    return writer->columns.items[column].shadow;
}

int64_t rtr_writer_signal(const rtr_writer *writer, rtr_column column)
{
    return writer->columns.items[column].recorded_value;
}

bool rtr_writer_check_hash(const rtr_writer *writer, rtr_column column, uint64_t *hash)
{
    const check_state *check = writer->columns.items[column].check;
    if (!check || !check->has_hash)
        return false;
    *hash = check->hash;
    return true;
}

bool rtr_writer_running_hash(const rtr_writer *writer, rtr_column column, rtr_running_hash *hash)
{
    const check_state *check = writer->columns.items[column].check;
    if (!check || !check->recent.next)
        return false;
    *hash = (rtr_running_hash){.first = check->span_first, .last = check->recent.next - 1};
    return rtr_running_hash_compute(hash, &check->recent);
}
