/* Ending a frame: its changes go into a journal, which is handed to the sink. */
#include "trace/write/writer_parts.h"

#include <inttypes.h>
#include <string.h>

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
    rtr_writer_journal_states(writer);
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
