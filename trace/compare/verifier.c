#include "trace/compare/verifier.h"

#include "trace/compare/running.h"
#include "trace/model/bus.h"
#include "trace/model/memory_check.h"
#include "trace/model/names.h"
#include "trace/read/playhead.h"
#include "trace/read/source.h"
#include "trace/write/copy.h"
#include "trace/write/journal.h"
#include "trace/write/scan.h"
#include "trace/write/sink.h"

#include <stdlib.h>
#include <string.h>

/* Pieces of memory up to this size are compared whole, since a trace may have thousands. */
enum { SMALL_OVERLAP = 1024 };

typedef enum comparison {
    NOT_COMPARED,
    MEMORY,
    SIGNAL,
    EVENTS,
    /* The trace has only a check value of what the writer has in full. */
    CHECKED_MEMORY,
    CHECKED_EVENTS,
} comparison;

/* Addresses that both a column of the trace and one of the writer hold. */
typedef struct overlap {
    uint32_t address;
    uint32_t size;
    uint32_t recorded_offset;
    rtr_column live;
    uint32_t live_offset;
} overlap;

typedef struct pairing {
    comparison how;
    uint64_t from;   /* the first frame on which a signal is compared */
    rtr_column live; /* memory has overlaps instead */

    RTR_ARRAY(overlap) overlaps;
    rtr_playhead *playhead;
    bool suspect; /* memory that has to be compared in full */

    rtr_lookahead ahead;
    rtr_mismatch events;
    bool events_differ;

    rtr_memory_check memory_check;
    bool takes_in_ignored; /* so a check value that differs proves nothing */
    uint64_t events_hash;
    rtr_running_reader running;
    rtr_recent_hashes recent;
} pairing;

struct rtr_verifier {
    rtr_trace *trace;
    const rtr_writer *writer;
    const rtr_choice *choice;
    bool started;
    bool has_gap;
    const char *doubted_check;
    rtr_event_chunk lines;
    size_t count;
    pairing pairs[]; /* by the trace's column */
};

/* Bytes of a column of the trace, and where the writer should have them. */
typedef struct wanted_bytes {
    rtr_range range;
    uint32_t offset; /* in the column */
    uint32_t live_address;
} wanted_bytes;

static wanted_bytes part_of(wanted_bytes whole, uint64_t skipped, uint64_t size)
{
    uint32_t skip = (uint32_t)skipped;
    return (wanted_bytes){{whole.range.address + skip, (uint32_t)size}, whole.offset + skip, whole.live_address + skip};
}

/* Its size is 0 where they do not meet. */
static rtr_range common_range(rtr_range one, rtr_range other)
{
    uint32_t first = RTR_MAX(one.address, other.address);
    uint64_t end = RTR_MIN((uint64_t)one.address + one.size, (uint64_t)other.address + other.size);
    return (rtr_range){first, first < end ? (uint32_t)(end - first) : 0};
}

static bool add_overlaps(pairing *pair, wanted_bytes wanted, const rtr_header *live)
{
    for (rtr_column column = 0; column < live->columns.count; column++) {
        const rtr_column_info *info = &live->columns.items[column];
        uint32_t live_offset = 0;
        for (size_t i = 0; i < info->ranges.count; live_offset += info->ranges.items[i++].size) {
            rtr_range range = info->ranges.items[i];
            rtr_range common = common_range(range, (rtr_range){wanted.live_address, wanted.range.size});
            wanted_bytes part = part_of(wanted, common.address - wanted.live_address, common.size);
            overlap both = {part.range.address, common.size, part.offset, column,
                            live_offset + common.address - range.address};
            if (common.size && !RTR_ARRAY_PUSH(pair->overlaps, both))
                return false;
        }
    }
    return true;
}

/* Counts the bytes that are chosen, whether or not the writer has them. */
static bool add_chosen(const rtr_verifier *verifier, pairing *pair, wanted_bytes wanted, bool is_named, uint32_t *count)
{
    uint64_t first = wanted.range.address;
    uint64_t end = first + wanted.range.size;
    for (uint64_t address = first, edge; address < end; address = edge) {
        edge = RTR_MIN(end, rtr_choice_next_edge(verifier->choice, address));
        if (!rtr_diff_selects_byte(&verifier->choice->desc, is_named, (uint32_t)address))
            continue;
        *count += (uint32_t)(edge - address);
        if (!add_overlaps(pair, part_of(wanted, address - first, edge - address), rtr_writer_header(verifier->writer)))
            return false;
    }
    return true;
}

static bool add_variables(const rtr_verifier *verifier, pairing *pair, wanted_bytes whole, uint32_t *count)
{
    for (size_t i = 0; i < verifier->choice->variables.count; i++) {
        rtr_variable_pair variable = verifier->choice->variables.items[i];
        rtr_range common = common_range(whole.range, variable.in_a);
        wanted_bytes part = part_of(whole, common.address - whole.range.address, common.size);
        part.live_address = variable.address_in_b + (common.address - variable.in_a.address);
        if (!add_chosen(verifier, pair, part, true, count))
            return false;
    }
    return true;
}

static bool pair_memory(rtr_verifier *verifier, const rtr_column_info *info, pairing *pair, rtr_warnings warnings)
{
    const rtr_diff_desc *chosen = &verifier->choice->desc;
    if (rtr_diff_selection_names(&chosen->ignored, info->name))
        return true;
    bool is_named = rtr_diff_selects(chosen, info->name);
    uint32_t offset = 0;
    uint32_t missing = 0;
    for (size_t i = 0; i < info->ranges.count; offset += info->ranges.items[i++].size) {
        wanted_bytes whole = {info->ranges.items[i], offset, info->ranges.items[i].address};
        if (!add_chosen(verifier, pair, whole, is_named, &missing) || !add_variables(verifier, pair, whole, &missing))
            return false;
    }
    for (size_t i = 0; i < pair->overlaps.count; i++)
        missing -= pair->overlaps.items[i].size;
    if (missing) {
        verifier->has_gap = true;
        rtr_warn(warnings, "%s: this core does not show %u of the %u bytes of '%s', so they are not checked",
                 verifier->trace->name, missing, info->size, info->name);
    }
    if (pair->overlaps.count)
        pair->how = MEMORY;
    return true;
}

static comparison find_partner(const rtr_header *live, const rtr_column_info *recorded, rtr_column *column)
{
    if (rtr_header_find_column(live, recorded->name, column) && live->columns.items[*column].kind == recorded->kind &&
        !live->columns.items[*column].clock)
        return recorded->kind == RTR_COLUMN_SIGNAL ? SIGNAL : EVENTS;
    for (*column = 0; *column < live->columns.count; ++*column) {
        const rtr_column_info *info = &live->columns.items[*column];
        size_t length = strlen(info->name);
        if (info->clock || strncmp(recorded->name, info->name, length) != 0)
            continue;
        const char *suffix = recorded->name + length;
        if (strcmp(suffix, RTR_CHECK_SUFFIX) == 0 && recorded->kind == RTR_COLUMN_SIGNAL &&
            info->kind != RTR_COLUMN_SIGNAL)
            return info->kind == RTR_COLUMN_MEMORY ? CHECKED_MEMORY : CHECKED_EVENTS;
    }
    return NOT_COMPARED;
}

/* A crash is no pass, whatever else was asked for. */
static bool is_chosen(const rtr_diff_desc *chosen, const char *name)
{
    if (strcmp(name, RTR_NAME_STOP) == 0)
        return !rtr_diff_selection_names(&chosen->ignored, name);
    return rtr_diff_selects(chosen, name);
}

/* False when memory runs out. */
static bool pair_column(rtr_verifier *verifier, const rtr_column_info *info, pairing *pair, rtr_warnings warnings)
{
    if (info->kind == RTR_COLUMN_MEMORY)
        return pair_memory(verifier, info, pair, warnings);
    if (!is_chosen(&verifier->choice->desc, info->name))
        return true;
    const rtr_header *live = rtr_writer_header(verifier->writer);
    pair->how = find_partner(live, info, &pair->live);
    if (pair->how == NOT_COMPARED) {
        /* This signal comes and goes with the bus's stream, which a run emits only on request. */
        if (strcmp(info->name, RTR_BUS_CLOCK) == 0)
            return true;
        verifier->has_gap = true;
        rtr_warn(warnings, "%s: this core has no column like '%s', so it is not checked", verifier->trace->name,
                 info->name);
        return true;
    }
    if (pair->how != CHECKED_MEMORY)
        return true;
    const rtr_diff_desc *chosen = &verifier->choice->desc;
    const rtr_column_info *memory = &live->columns.items[pair->live];
    for (const rtr_range *range = memory->ranges.items; range != RTR_ARRAY_END(memory->ranges); range++)
        pair->takes_in_ignored |= rtr_diff_selection_meets(&chosen->ignored, range->address, range->size);
    if (pair->takes_in_ignored && !rtr_diff_wants_unrecorded(chosen, memory, verifier->trace)) {
        pair->how = NOT_COMPARED;
        return true;
    }
    pair->memory_check.bytes = calloc(memory->size + 1, 1);
    return pair->memory_check.bytes != NULL;
}

bool rtr_verifier_open(rtr_trace *trace, const rtr_writer *writer, const rtr_choice *choice, rtr_warnings warnings,
                       rtr_verifier **verifier, rtr_error *error)
{
    size_t count = trace->header.columns.count;
    rtr_verifier *made = calloc(1, sizeof *made + count * sizeof(pairing));
    if (!made)
        return rtr_fail_memory(error);
    made->trace = trace;
    made->writer = writer;
    made->choice = choice;
    made->count = count;
    for (size_t i = 0; i < count; i++) {
        const rtr_column_info *info = &trace->header.columns.items[i];
        if (!info->clock && !(info->flags & RTR_COLUMN_ASIDE) && !pair_column(made, info, &made->pairs[i], warnings)) {
            rtr_verifier_close(made);
            return rtr_fail_memory(error);
        }
    }
    *verifier = made;
    return true;
}

void rtr_verifier_close(rtr_verifier *verifier)
{
    for (size_t i = 0; verifier && i < verifier->count; i++) {
        pairing *pair = &verifier->pairs[i];
        free(pair->overlaps.items);
        rtr_playhead_close(pair->playhead);
        rtr_cursor_close(pair->ahead.cursor);
        free(pair->memory_check.bytes);
        rtr_running_reader_close(&pair->running);
    }
    if (verifier)
        rtr_event_chunk_free(&verifier->lines);
    free(verifier);
}

void rtr_verifier_delay(rtr_verifier *verifier, rtr_column column, uint64_t frame)
{
    pairing *pair = &verifier->pairs[column];
    pair->from = frame;
    if (frame == UINT64_MAX) {
        pair->how = NOT_COMPARED;
        pair->overlaps.count = 0;
    }
}

void rtr_verifier_pass_over_events(rtr_verifier *verifier, uint64_t frame)
{
    for (pairing *pair = verifier->pairs; pair < verifier->pairs + verifier->count; pair++)
        if (pair->how == CHECKED_EVENTS)
            pair->from = RTR_MAX(pair->from, frame + 1);
}

bool rtr_verifier_running_hash(const rtr_verifier *verifier, rtr_column column, rtr_running_hash *hash)
{
    const rtr_recent_hashes *recent = &verifier->pairs[column].recent;
    if (!recent->next)
        return false;
    uint64_t last = recent->next - 1;
    uint64_t span_first = last ? (last - 1) / RTR_RUNNING_SPAN * RTR_RUNNING_SPAN + 1 : 0;
    *hash = (rtr_running_hash){.first = RTR_MAX(span_first, recent->first), .last = last};
    return rtr_running_hash_compute(hash, recent);
}

/* And not just the inputs, which come from the trace itself. */
static bool compares_output(const rtr_verifier *verifier)
{
    for (size_t i = 0; i < verifier->count; i++) {
        comparison how = verifier->pairs[i].how;
        const char *name = verifier->trace->header.columns.items[i].name;
        if (how == MEMORY || how == CHECKED_MEMORY)
            return true;
        if (how == SIGNAL && (strcmp(name, RTR_NAME_PICTURE) == 0 || strcmp(name, RTR_NAME_AUDIO) == 0))
            return true;
        if ((how == EVENTS || how == CHECKED_EVENTS) && rtr_diff_selection_names(&verifier->choice->desc.only, name))
            return true;
    }
    return false;
}

void rtr_verifier_continue(rtr_verifier *verifier, const rtr_verifier *earlier)
{
    for (size_t i = 0; i < verifier->count; i++)
        verifier->pairs[i].recent = earlier->pairs[i].recent;
}

bool rtr_verifier_require_all(const rtr_verifier *verifier, rtr_error *error)
{
    const rtr_diff_selection *only = &verifier->choice->desc.only;
    uint32_t unknown;
    for (const rtr_range *range = only->ranges.items; range != RTR_ARRAY_END(only->ranges); range++)
        if (!rtr_trace_knows(verifier->trace, range->address, range->size, &unknown))
            return rtr_trace_fail_unrecorded(verifier->trace, unknown, error);
    if (verifier->doubted_check)
        return rtr_fail(error, RTR_ERROR_UNRECORDED,
                        "%s: cannot tell whether it replays: '%s' differs, perhaps only by the ignored addresses",
                        verifier->trace->name, verifier->doubted_check);
    if (verifier->has_gap)
        return rtr_fail(error, RTR_ERROR_UNRECORDED,
                        "%s: cannot tell whether it replays: this core lacks part of what was recorded",
                        verifier->trace->name);
    return compares_output(verifier) ||
           rtr_fail(error, RTR_ERROR_UNRECORDED,
                    "%s: cannot tell whether it replays: it has no memory, picture or sound to compare",
                    verifier->trace->name);
}

static bool start(rtr_verifier *verifier, rtr_column column, uint64_t frame, rtr_error *error)
{
    pairing *pair = &verifier->pairs[column];
    rtr_trace *trace = verifier->trace;
    if (pair->how == MEMORY) {
        pair->suspect = true;
        return rtr_playhead_open(trace, column, frame, &pair->playhead, error);
    }
    if (pair->how == CHECKED_MEMORY) {
        const uint8_t *bytes = rtr_writer_memory(verifier->writer, pair->live);
        uint32_t size = rtr_writer_header(verifier->writer)->columns.items[pair->live].size;
        for (uint32_t i = 0; i < size; i++)
            rtr_memory_check_put(&pair->memory_check, i, bytes[i]);
    }
    return rtr_lookahead_open(&pair->ahead, trace, column, frame, error) &&
           rtr_running_reader_open(&pair->running, trace, trace->header.columns.items[column].name, frame, error);
}

/* Looks at the bytes that changed in the trace. */
static bool follow_memory(const rtr_verifier *verifier, pairing *pair, uint64_t frame, rtr_error *error)
{
    const uint32_t *offsets;
    size_t count;
    if (!rtr_playhead_advance(pair->playhead, frame, &offsets, &count, error))
        return false;
    bool suspect = false;
    for (size_t piece = 0; piece < pair->overlaps.count; piece++) {
        overlap both = pair->overlaps.items[piece];
        const uint8_t *expected = rtr_playhead_bytes(pair->playhead) + both.recorded_offset;
        const uint8_t *actual = rtr_writer_memory(verifier->writer, both.live) + both.live_offset;
        if (both.size <= SMALL_OVERLAP) {
            suspect |= memcmp(expected, actual, both.size) != 0;
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            uint32_t place = offsets[i] - both.recorded_offset;
            suspect |= place < both.size && expected[place] != actual[place];
        }
    }
    pair->suspect = suspect;
    return true;
}

/* Looks at the bytes that changed in the writer. */
static void check_changes(pairing *pair, const rtr_record *record)
{
    uint64_t offset;
    uint8_t value;
    for (size_t piece = 0; piece < pair->overlaps.count; piece++) {
        overlap both = pair->overlaps.items[piece];
        const uint8_t *expected = rtr_playhead_bytes(pair->playhead) + both.recorded_offset;
        rtr_scan_reader scan = {.lines = rtr_reader_of(record->body, record->size)};
        while (both.live == record->column && both.size > SMALL_OVERLAP && rtr_scan_next(&scan, &offset, &value)) {
            uint64_t place = offset - both.live_offset;
            pair->suspect |= place < both.size && expected[place] != value;
        }
    }
    if (pair->how != CHECKED_MEMORY || pair->live != record->column)
        return;
    rtr_scan_reader scan = {.lines = rtr_reader_of(record->body, record->size)};
    while (rtr_scan_next(&scan, &offset, &value))
        rtr_memory_check_put(&pair->memory_check, (uint32_t)offset, value);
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

static bool check_event_record(pairing *pair, uint64_t frame, const rtr_record *record, rtr_error *error)
{
    if (pair->how == CHECKED_EVENTS)
        pair->events_hash = rtr_copy_hash_event(pair->events_hash, record->body, (size_t)record->first);
    return pair->how != EVENTS || check_event(pair, frame, record, error);
}

/* Lines are compared as text, which is how format version 1 has them, and what their check values are made from. */
static bool check_log(rtr_verifier *verifier, pairing *pair, uint64_t frame, const rtr_record *record, rtr_error *error)
{
    rtr_event_chunk *lines = &verifier->lines;
    if (record->column != pair->live || (pair->how != EVENTS && pair->how != CHECKED_EVENTS))
        return true;
    if (!rtr_log_decode(record->body, record->size, frame, frame, lines, error))
        return false;
    for (const rtr_event *line = lines->events.items; line != RTR_ARRAY_END(lines->events); line++) {
        rtr_record event = {RTR_RECORD_EVENT, record->column, line->size, .body = lines->bytes.data + line->body,
                            .size = line->size};
        if (!check_event_record(pair, frame, &event, error))
            return false;
    }
    return true;
}

static bool check_record(rtr_verifier *verifier, pairing *pair, uint64_t frame, const rtr_record *record,
                         rtr_error *error)
{
    if (record->kind == RTR_RECORD_LOG)
        return check_log(verifier, pair, frame, record, error);
    if (record->kind == RTR_RECORD_MEMORY)
        check_changes(pair, record);
    if (record->kind != RTR_RECORD_EVENT || record->column != pair->live)
        return true;
    return check_event_record(pair, frame, record, error);
}

static bool has_text(const rtr_mismatch *mismatch)
{
    return *mismatch->expected_text || *mismatch->actual_text;
}

/* An event, such as a file that was read, often names the cause, so bytes must not crowd it out. */
static void report(rtr_desync *desync, rtr_mismatch mismatch)
{
    size_t place = desync->count++;
    if (place < RTR_DESYNC_DETAILS) {
        desync->details[place] = mismatch;
        return;
    }
    place = RTR_DESYNC_DETAILS - 1;
    while (place && has_text(&desync->details[place]))
        place--;
    if (place && has_text(&mismatch))
        desync->details[place] = mismatch;
}

static void conclude_memory(const rtr_verifier *verifier, rtr_column column, rtr_desync *desync)
{
    const pairing *pair = &verifier->pairs[column];
    for (size_t piece = 0; pair->suspect && piece < pair->overlaps.count; piece++) {
        overlap both = pair->overlaps.items[piece];
        const uint8_t *expected = rtr_playhead_bytes(pair->playhead) + both.recorded_offset;
        const uint8_t *actual = rtr_writer_memory(verifier->writer, both.live) + both.live_offset;
        if (memcmp(expected, actual, both.size) == 0)
            continue;
        for (uint32_t i = 0; i < both.size; i++)
            if (expected[i] != actual[i])
                report(desync, (rtr_mismatch){.column = column,
                                              .address = both.address + i,
                                              .expected = expected[i],
                                              .actual = actual[i]});
    }
}

static bool conclude_events(pairing *pair, rtr_column column, rtr_desync *desync, rtr_error *error)
{
    while (rtr_lookahead_time(&pair->ahead) == desync->frame)
        if (!check_event(pair, desync->frame, NULL, error))
            return false;
    pair->events.column = column;
    if (pair->events_differ)
        report(desync, pair->events);
    pair->events_differ = false;
    pair->events.expected = pair->events.actual = 0;
    return true;
}

/* False for a signal that is no check value, and for a picture that the core has not shown since it was restored. */
static bool find_live_hash(const rtr_verifier *verifier, const pairing *pair, uint64_t *hash)
{
    if (pair->how == SIGNAL)
        return rtr_writer_check_hash(verifier->writer, pair->live, hash);
    *hash = pair->how == CHECKED_MEMORY ? rtr_memory_check_hash(&pair->memory_check) : pair->events_hash;
    return true;
}

static bool conclude_signal(rtr_verifier *verifier, rtr_column column, rtr_desync *desync, rtr_error *error)
{
    pairing *pair = &verifier->pairs[column];
    if (desync->frame < pair->from)
        return true;
    int64_t actual = rtr_writer_signal(verifier->writer, pair->live);
    uint64_t hash;
    if (find_live_hash(verifier, pair, &hash)) {
        actual = (int64_t)(hash & rtr_check_mask(verifier->trace->header.columns.items[column].flags));
        if (desync->frame >= pair->recent.next)
            rtr_recent_hashes_put(&pair->recent, desync->frame, hash);
    }
    pair->events_hash = 0;
    if (!rtr_lookahead_reach(&pair->ahead, desync->frame, error))
        return false;
    if (pair->ahead.value != actual && pair->takes_in_ignored)
        verifier->doubted_check = rtr_trace_column_name(verifier->trace, column);
    else if (pair->ahead.value != actual)
        report(desync, (rtr_mismatch){.column = column, .expected = pair->ahead.value, .actual = actual});
    return true;
}

static bool conclude(rtr_verifier *verifier, rtr_column column, rtr_desync *desync, rtr_error *error)
{
    switch (verifier->pairs[column].how) {
    case NOT_COMPARED:
        return true;
    case MEMORY:
        conclude_memory(verifier, column, desync);
        return true;
    case EVENTS:
        return conclude_events(&verifier->pairs[column], column, desync, error);
    default:
        return conclude_signal(verifier, column, desync, error);
    }
}

/* What a running hash finds lies in the past, so it takes the place of any later mismatch. */
static void report_running(rtr_desync *desync, rtr_column column, const rtr_running_hash *recorded,
                           rtr_running_hash live)
{
    rtr_mismatch mismatch = {.column = column, .of_running_hash = true};
    rtr_running_hash_format(recorded, mismatch.expected_text, RTR_DESYNC_TEXT);
    rtr_running_hash_format(&live, mismatch.actual_text, RTR_DESYNC_TEXT);
    rtr_running_hash_locate(&live, recorded->value);
    if (desync->count && live.last >= desync->last_frame)
        return;
    *desync = (rtr_desync){.frame = live.first, .last_frame = live.last};
    report(desync, mismatch);
}

static bool check_running(rtr_verifier *verifier, rtr_column column, uint64_t frame, rtr_desync *desync,
                          rtr_error *error)
{
    pairing *pair = &verifier->pairs[column];
    while (pair->running.more && pair->running.next.last <= frame) {
        rtr_running_hash live = pair->running.next;
        bool differs = rtr_running_hash_compute(&live, &pair->recent) && live.value != pair->running.next.value;
        if (differs && pair->takes_in_ignored)
            verifier->doubted_check = rtr_trace_column_name(verifier->trace, column);
        else if (differs)
            report_running(desync, column, &pair->running.next, live);
        if (!rtr_running_reader_pass(&pair->running, error))
            return false;
    }
    return true;
}

bool rtr_verifier_check(rtr_verifier *verifier, rtr_desync *desync, rtr_error *error)
{
    uint64_t frame = rtr_writer_frame(verifier->writer) - 1;
    desync->frame = desync->last_frame = frame;
    desync->count = 0;
    for (rtr_column column = 0; column < verifier->count; column++) {
        pairing *pair = &verifier->pairs[column];
        if (!verifier->started && pair->how != NOT_COMPARED && !start(verifier, column, frame, error))
            return false;
        if (verifier->started && pair->how == MEMORY && !follow_memory(verifier, pair, frame, error))
            return false;
    }
    verifier->started = true;

    const rtr_buffer *journal = rtr_writer_last_journal(verifier->writer);
    rtr_reader reader = rtr_reader_of(journal->data, journal->size);
    for (rtr_record record; rtr_journal_next(&reader, &record);)
        for (size_t i = 0; record.kind != RTR_RECORD_SIGNAL && i < verifier->count; i++)
            if (!check_record(verifier, &verifier->pairs[i], frame, &record, error))
                return false;
    for (rtr_column column = 0; column < verifier->count; column++)
        if (!conclude(verifier, column, desync, error))
            return false;
    for (rtr_column column = 0; column < verifier->count; column++)
        if (!check_running(verifier, column, frame, desync, error))
            return false;
    return true;
}
