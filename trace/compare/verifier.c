#include "trace/compare/verifier.h"

#include "trace/model/memory_check.h"
#include "trace/read/lookahead.h"
#include "trace/read/playhead.h"
#include "trace/read/source.h"
#include "trace/write/journal.h"
#include "trace/write/scan.h"
#include "trace/write/sink.h"

#include <stdlib.h>
#include <string.h>

typedef struct pairing {
    const rtr_column_info *info; /* the trace's; NULL for a column that is not compared */
    rtr_column recorded;
    rtr_playhead *playhead;
    uint32_t size;
    bool suspect;           /* memory that has to be compared in full */
    rtr_memory_check check; /* for memory of which the trace has only a check value */
    rtr_lookahead ahead;
    rtr_mismatch events;
    bool events_differ;
} pairing;

struct rtr_verifier {
    rtr_trace *trace;
    const rtr_writer *writer;
    bool started;
    size_t count;
    pairing pairs[]; /* by the writer's column */
};

static bool same_layout(const rtr_column_info *a, const rtr_column_info *b)
{
    if (a->ranges.count == 1 && b->ranges.count == 1)
        return a->ranges.items[0].address == b->ranges.items[0].address;
    return a->ranges.count == b->ranges.count &&
           (!a->ranges.count || memcmp(a->ranges.items, b->ranges.items, a->ranges.count * sizeof(rtr_range)) == 0);
}

/* Such a signal comes and goes with its stream, which a run emits only on request. */
static bool is_clock(const rtr_header *header, const char *name)
{
    for (size_t i = 0; i < header->columns.count; i++)
        if (header->columns.items[i].clock && strcmp(header->columns.items[i].clock, name) == 0)
            return true;
    return false;
}

static bool find_checked_memory(const rtr_header *live, const rtr_column_info *check, rtr_column *column)
{
    for (*column = 0; check->kind == RTR_COLUMN_SIGNAL && *column < live->columns.count; ++*column) {
        const rtr_column_info *info = &live->columns.items[*column];
        size_t length = strlen(info->name);
        if (info->kind == RTR_COLUMN_MEMORY && strncmp(check->name, info->name, length) == 0 &&
            strcmp(check->name + length, RTR_CHECK_SUFFIX) == 0)
            return true;
    }
    return false;
}

bool rtr_verifier_open(rtr_trace *trace, const rtr_writer *writer, unsigned ignored_flags, rtr_warnings warnings,
                       rtr_verifier **verifier, rtr_error *error)
{
    const rtr_header *live = rtr_writer_header(writer);
    rtr_verifier *made = calloc(1, sizeof *made + live->columns.count * sizeof(pairing));
    if (!made)
        return rtr_fail_memory(error);
    made->trace = trace;
    made->writer = writer;
    made->count = live->columns.count;
    for (rtr_column recorded = 0; recorded < trace->header.columns.count; recorded++) {
        const rtr_column_info *info = &trace->header.columns.items[recorded];
        rtr_column column;
        if (info->clock || info->flags & ignored_flags)
            continue;
        if (rtr_header_find_column(live, info->name, &column) && live->columns.items[column].kind == info->kind &&
            !live->columns.items[column].clock && same_layout(info, &live->columns.items[column])) {
            free(made->pairs[column].check.bytes);
            made->pairs[column] = (pairing){
                .info = info, .recorded = recorded, .size = RTR_MIN(info->size, live->columns.items[column].size)};
        } else if (find_checked_memory(live, info, &column) && !made->pairs[column].info) {
            uint32_t size = live->columns.items[column].size;
            made->pairs[column] = (pairing){.info = info, .recorded = recorded, .size = size};
            if (!(made->pairs[column].check.bytes = calloc(size + 1, 1))) {
                rtr_verifier_close(made);
                return rtr_fail_memory(error);
            }
        } else if (!is_clock(&trace->header, info->name)) {
            rtr_warn(warnings, "%s: this core has no column like '%s', so it is not checked", trace->name, info->name);
        }
    }
    *verifier = made;
    return true;
}

void rtr_verifier_close(rtr_verifier *verifier)
{
    for (size_t i = 0; verifier && i < verifier->count; i++) {
        rtr_playhead_close(verifier->pairs[i].playhead);
        rtr_cursor_close(verifier->pairs[i].ahead.cursor);
        free(verifier->pairs[i].check.bytes);
    }
    free(verifier);
}

static bool follow_trace(rtr_verifier *verifier, rtr_column column, uint64_t frame, rtr_error *error)
{
    pairing *pair = &verifier->pairs[column];
    pair->events_differ = false;
    pair->events.expected = pair->events.actual = 0;
    pair->suspect = !verifier->started;
    for (uint32_t i = 0; pair->check.bytes && !verifier->started && i < pair->size; i++)
        rtr_memory_check_put(&pair->check, i, rtr_writer_memory(verifier->writer, column)[i]);
    if (pair->info->kind != RTR_COLUMN_MEMORY)
        return verifier->started || rtr_lookahead_open(&pair->ahead, verifier->trace, pair->recorded, frame, error);
    if (!verifier->started)
        return rtr_playhead_open(verifier->trace, pair->recorded, frame, &pair->playhead, error);
    const uint32_t *offsets;
    size_t count;
    if (!rtr_playhead_advance(pair->playhead, frame, &offsets, &count, error))
        return false;
    const uint8_t *expected = rtr_playhead_bytes(pair->playhead);
    const uint8_t *actual = rtr_writer_memory(verifier->writer, column);
    for (size_t i = 0; i < count; i++)
        pair->suspect |= offsets[i] < pair->size && expected[offsets[i]] != actual[offsets[i]];
    return true;
}

static void check_rows(pairing *pair, const rtr_record *record)
{
    const uint8_t *expected = pair->playhead ? rtr_playhead_bytes(pair->playhead) : NULL;
    rtr_scan_reader scan = {.rows = rtr_reader_of(record->body, record->size)};
    uint64_t offset;
    uint8_t value;
    while (rtr_scan_next(&scan, &offset, &value)) {
        if (expected)
            pair->suspect |= offset < pair->size && expected[offset] != value;
        else
            rtr_memory_check_put(&pair->check, (uint32_t)offset, value);
    }
}

/* Holds the trace's next event of this frame against the writer's. Either may be absent. */
static bool check_event(pairing *pair, uint64_t frame, const rtr_record *record, rtr_error *error)
{
    bool recorded = rtr_lookahead_time(&pair->ahead) == frame;
    const uint8_t *body = recorded ? rtr_cursor_event_body(pair->ahead.cursor) : NULL;
    size_t size = recorded ? (size_t)rtr_cursor_value(pair->ahead.cursor) : 0;
    pair->events.expected += recorded;
    pair->events.actual += record != NULL;
    if (!pair->events_differ &&
        !(recorded && record && size == record->first && !memcmp(body, record->body, record->size))) {
        pair->events_differ = true;
        rtr_event_describe(body, size, pair->events.expected_text, RTR_DESYNC_TEXT);
        rtr_event_describe(record ? record->body : NULL, record ? (size_t)record->first : 0, pair->events.actual_text,
                           RTR_DESYNC_TEXT);
    }
    return !recorded || rtr_lookahead_pass(&pair->ahead, error);
}

static void report(rtr_desync *desync, const pairing *pair, rtr_mismatch mismatch)
{
    mismatch.column = pair->recorded;
    if (desync->count < RTR_DESYNC_DETAILS)
        desync->details[desync->count] = mismatch;
    desync->count++;
}

static bool conclude(rtr_verifier *verifier, rtr_column column, rtr_desync *desync, rtr_error *error)
{
    pairing *pair = &verifier->pairs[column];
    if (pair->info->kind == RTR_COLUMN_MEMORY) {
        const uint8_t *expected = rtr_playhead_bytes(pair->playhead);
        const uint8_t *actual = rtr_writer_memory(verifier->writer, column);
        for (uint32_t i = pair->suspect && memcmp(expected, actual, pair->size) != 0 ? 0 : pair->size; i < pair->size;
             i++)
            if (expected[i] != actual[i])
                report(desync, pair,
                       (rtr_mismatch){
                           .address = rtr_column_address(pair->info, i), .expected = expected[i], .actual = actual[i]});
        return true;
    }
    if (pair->info->kind == RTR_COLUMN_SIGNAL) {
        int64_t actual =
            pair->check.bytes ? rtr_memory_check_value(&pair->check) : rtr_writer_signal(verifier->writer, column);
        if (!rtr_lookahead_reach(&pair->ahead, desync->frame, error))
            return false;
        if (pair->ahead.value != actual)
            report(desync, pair, (rtr_mismatch){.expected = pair->ahead.value, .actual = actual});
        return true;
    }
    while (rtr_lookahead_time(&pair->ahead) == desync->frame)
        if (!check_event(pair, desync->frame, NULL, error))
            return false;
    if (pair->events_differ)
        report(desync, pair, pair->events);
    return true;
}

bool rtr_verifier_check(rtr_verifier *verifier, rtr_desync *desync, rtr_error *error)
{
    desync->frame = rtr_writer_frame(verifier->writer) - 1;
    desync->count = 0;
    for (rtr_column column = 0; column < verifier->count; column++)
        if (verifier->pairs[column].info && !follow_trace(verifier, column, desync->frame, error))
            return false;
    verifier->started = true;

    const rtr_buffer *journal = rtr_writer_last_journal(verifier->writer);
    rtr_reader reader = rtr_reader_of(journal->data, journal->size);
    for (rtr_record record; rtr_journal_next(&reader, &record);) {
        if (record.kind == RTR_RECORD_MEMORY && verifier->pairs[record.column].info)
            check_rows(&verifier->pairs[record.column], &record);
        if (record.kind == RTR_RECORD_EVENT && verifier->pairs[record.column].info &&
            !check_event(&verifier->pairs[record.column], desync->frame, &record, error))
            return false;
    }
    for (rtr_column column = 0; column < verifier->count; column++)
        if (verifier->pairs[column].info && !conclude(verifier, column, desync, error))
            return false;
    return true;
}
