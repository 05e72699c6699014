/* The signals, events and streams of the frame in progress. */
#include "trace/base/hash.h"
#include "trace/codec/events.h"
#include "trace/codec/signals.h"
#include "trace/codec/state.h"
#include "trace/write/state_split.h"
#include "trace/write/writer_parts.h"

#include <inttypes.h>
#include <stdlib.h>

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

void rtr_writer_journal_states(rtr_writer *writer)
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
