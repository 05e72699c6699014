#include "trace/base/text.h"
#include "trace/compare/diff_walk.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A field that both logs have. */
typedef struct field_pair {
    const char *column;
    size_t fields[2];
} field_pair;

/* Rows are paired by place, which is their distance from each log's start. */
typedef struct log_pair {
    rtr_comparison *comparison;
    rtr_cpulog_comparison *result;
    rtr_cpulog logs[2];
    uint64_t starts[2];
    uint64_t count;
    field_pair sought[RTR_CPULOG_MOST_VALUES];
    size_t sought_count;
} log_pair;

static void seek_field(log_pair *pair, const char *column, size_t a, size_t b)
{
    if (rtr_diff_selects(pair->comparison->desc, column))
        pair->sought[pair->sought_count++] = (field_pair){column, {a, b}};
}

static bool open_logs(log_pair *pair)
{
    const rtr_comparison *comparison = pair->comparison;
    const rtr_cpulog *logs = pair->logs;
    for (int side = 0; side < 2; side++)
        if (!rtr_cpulog_open(comparison->traces[side], &pair->logs[side], comparison->error))
            return false;
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++)
        if (field != RTR_CPULOG_LINE && rtr_cpulog_has(logs[0].fields & logs[1].fields, field))
            seek_field(pair, rtr_cpulog_column_name(field), field, field);
    for (size_t a = 0; a < logs[0].extra_count; a++)
        for (size_t b = 0; b < logs[1].extra_count; b++)
            if (strcmp(logs[0].extras[a].name, logs[1].extras[b].name) == 0)
                seek_field(pair, logs[0].extras[a].name, RTR_CPULOG_FIELD_COUNT + a, RTR_CPULOG_FIELD_COUNT + b);
    return true;
}

static bool field_differs(const log_pair *pair, const field_pair *sought, const rtr_cpulog_row rows[2])
{
    size_t field = sought->fields[0];
    uint64_t expected =
        (uint64_t)rows[0].values[field] + (field == RTR_CPULOG_CYCLE ? (uint64_t)pair->result->cycle_offset : 0);
    uint64_t ignored = field == RTR_CPULOG_P ? pair->comparison->desc->log_rules.ignored_flags : 0;
    return ((expected ^ (uint64_t)rows[1].values[sought->fields[1]]) & ~ignored) != 0;
}

/* Leaves alone the row of a log that has ended. */
static bool rows_at(log_pair *pair, uint64_t place, rtr_cpulog_row rows[2])
{
    for (int side = 0; side < 2; side++) {
        uint64_t index = pair->starts[side] + place;
        if (index < pair->logs[side].clock.end_tick &&
            !rtr_cpulog_row_at(&pair->logs[side], index, &rows[side], pair->comparison->error))
            return false;
    }
    return true;
}

static bool align(log_pair *pair)
{
    int64_t shift = pair->comparison->desc->shift;
    pair->count = UINT64_MAX;
    for (int side = 0; side < 2; side++) {
        const rtr_clock *clock = &pair->logs[side].clock;
        uint64_t skipped = (uint64_t)RTR_MAX(side ? shift : -shift, 0);
        pair->starts[side] = clock->first_tick + skipped;
        if (pair->starts[side] >= clock->end_tick)
            return rtr_fail(pair->comparison->error, RTR_ERROR_INVALID,
                            "%s: has no instruction after its first %" PRIu64, rtr_trace_name(pair->logs[side].trace),
                            skipped);
        pair->count = RTR_MIN(pair->count, clock->end_tick - pair->starts[side]);
    }
    return true;
}

static bool have_same_columns(const rtr_cpulog logs[2])
{
    bool same = logs[0].fields == logs[1].fields && logs[0].extra_count == logs[1].extra_count;
    for (size_t i = 0; same && i < logs[0].extra_count; i++)
        same = strcmp(logs[0].extras[i].name, logs[1].extras[i].name) == 0;
    return same;
}

/* The number of rows in the chunks that begin at this place, if both logs have the very same one, else 0. */
static uint64_t shared_chunk_at(const log_pair *pair, uint64_t place)
{
    const rtr_cpulog *logs = pair->logs;
    uint64_t row = pair->starts[0] + place;
    if (row % RTR_CPULOG_CHUNK_ROWS || pair->starts[0] != pair->starts[1] || pair->result->cycle_offset ||
        !have_same_columns(logs))
        return 0;
    const rtr_chunk *a = rtr_trace_chunk_at(logs[0].trace, logs[0].stream, 0, row);
    const rtr_chunk *b = rtr_trace_chunk_at(logs[1].trace, logs[1].stream, 0, row);
    bool shared = a && b && a->first == row && b->first == row && a->last == b->last && a->hash == b->hash;
    return shared ? a->last - row + 1 : 0;
}

/* A field that has differed is sought no more. */
static void compare_pair(log_pair *pair, uint64_t place, const rtr_cpulog_row rows[2])
{
    size_t kept = 0;
    for (size_t i = 0; i < pair->sought_count; i++) {
        field_pair sought = pair->sought[i];
        if (!field_differs(pair, &sought, rows)) {
            pair->sought[kept++] = sought;
            continue;
        }
        pair->result->differing[pair->result->differing_count++] = (rtr_field_divergence){
            sought.column,
            sought.fields[0],
            place,
            {rows[0].values[sought.fields[0]], rows[1].values[sought.fields[1]]},
            {(uint64_t)rows[0].values[RTR_CPULOG_LINE], (uint64_t)rows[1].values[RTR_CPULOG_LINE]}};
    }
    pair->sought_count = kept;
}

static bool compare_rows(log_pair *pair)
{
    const rtr_diff_desc *desc = pair->comparison->desc;
    rtr_cpulog_comparison *result = pair->result;
    rtr_cpulog_row rows[2] = {{0}};
    if (!rows_at(pair, 0, rows))
        return false;
    result->cycle_offset = desc->log_rules.cycle_offset;
    if (desc->log_rules.finds_cycle_offset && rtr_cpulog_has(rows[0].fields & rows[1].fields, RTR_CPULOG_CYCLE) &&
        rtr_diff_selects(desc, rtr_cpulog_column_name(RTR_CPULOG_CYCLE)))
        result->cycle_offset =
            (int64_t)((uint64_t)rows[1].values[RTR_CPULOG_CYCLE] - (uint64_t)rows[0].values[RTR_CPULOG_CYCLE]);
    for (uint64_t place = 0, shared; pair->sought_count && place < pair->count; place += RTR_MAX(shared, 1)) {
        shared = shared_chunk_at(pair, place);
        if (shared)
            continue;
        if (!rows_at(pair, place, rows))
            return false;
        compare_pair(pair, place, rows);
    }
    result->agreed = result->differing_count ? result->differing[0].place : pair->count;
    return true;
}

static bool keep_context(log_pair *pair)
{
    rtr_cpulog *log = &pair->logs[0];
    uint64_t end = pair->starts[0] + pair->result->agreed;
    uint64_t count = RTR_MIN(pair->comparison->desc->log_rules.context, end - log->clock.first_tick);
    for (uint64_t index = end - count; index < end; index++) {
        rtr_cpulog_row row;
        if (!rtr_cpulog_row_at(log, index, &row, pair->comparison->error))
            return false;
        if (!RTR_ARRAY_PUSH(pair->result->before, row))
            return rtr_fail_memory(pair->comparison->error);
    }
    return rows_at(pair, pair->result->agreed, pair->result->parting);
}

/* A listing of a bus has no lines. It ends with a frame, so its length says nothing. */
static bool is_of_bus(const rtr_cpulog *log)
{
    return !rtr_cpulog_has(log->fields, RTR_CPULOG_LINE);
}

/* A shift leaves as many rows over as it is long. */
static bool note_leftover(log_pair *pair, int side)
{
    rtr_comparison *comparison = pair->comparison;
    rtr_cpulog *log = &pair->logs[side];
    uint64_t first = pair->starts[side] + pair->count;
    uint64_t allowed = is_of_bus(log) ? 0 : (uint64_t)llabs(comparison->desc->shift);
    if (log->clock.end_tick - first <= allowed)
        return true;
    rtr_cpulog_row ends[2];
    if (!rtr_cpulog_row_at(log, first, &ends[0], comparison->error) ||
        !rtr_cpulog_row_at(log, log->clock.end_tick - 1, &ends[1], comparison->error))
        return false;
    if (is_of_bus(log))
        return rtr_diff_add_gap(comparison, (rtr_diff_gap){RTR_GAP_CYCLES, rtr_gap_only_in(side),
                                                           .first = (uint64_t)ends[0].values[RTR_CPULOG_CYCLE]});
    return rtr_diff_add_gap(comparison, (rtr_diff_gap){RTR_GAP_LINES, rtr_gap_only_in(side), NULL,
                                                       (uint64_t)ends[0].values[RTR_CPULOG_LINE],
                                                       (uint64_t)ends[1].values[RTR_CPULOG_LINE]});
}

static bool note_cut_line(log_pair *pair, int side)
{
    const char *number = rtr_trace_property(pair->logs[side].trace, RTR_CPULOG_KEY_CUT_LINE);
    uint64_t line;
    if (!number || !rtr_text_to_u64(number, &line))
        return true;
    return rtr_diff_add_gap(pair->comparison,
                            (rtr_diff_gap){RTR_GAP_CUT_LINE, rtr_gap_only_in(side), NULL, line, line});
}

static bool compare_logs(log_pair *pair)
{
    const rtr_diff_desc *desc = pair->comparison->desc;
    rtr_diff *diff = pair->comparison->diff;
    const rtr_cpulog *logs = pair->logs;
    diff->compared_columns = pair->sought_count;
    if (!align(pair) || !compare_rows(pair))
        return false;
    const rtr_clock *clock = &logs[0].clock;
    diff->from = clock->first_frame;
    diff->to = clock->last_frame;
    diff->ends_differ = !desc->shift && !is_of_bus(&logs[0]) && !is_of_bus(&logs[1]) &&
                        clock->end_tick - clock->first_tick != logs[1].clock.end_tick - logs[1].clock.first_tick;
    diff->differs = diff->log.differing_count || diff->ends_differ;
    diff->first_frame = rtr_clock_frame_of(clock, pair->starts[0] + diff->log.agreed);
    if (diff->differs)
        return keep_context(pair);
    return note_leftover(pair, 0) && note_leftover(pair, 1) && note_cut_line(pair, 0) && note_cut_line(pair, 1);
}

bool rtr_diff_logs(rtr_comparison *comparison)
{
    if (comparison->desc->has_span)
        return rtr_fail(comparison->error, RTR_ERROR_INVALID, "%s: CPU logs are compared whole, not by frames",
                        rtr_trace_name(comparison->traces[0]));
    log_pair pair = {.comparison = comparison, .result = &comparison->diff->log};
    bool ok = open_logs(&pair) && compare_logs(&pair);
    rtr_cpulog_close(&pair.logs[0]);
    rtr_cpulog_close(&pair.logs[1]);
    return ok;
}

static bool has_same_state(const log_pair *pair, bool by_cycle, const rtr_cpulog_row rows[2])
{
    for (const field_pair *sought = pair->sought; sought < pair->sought + pair->sought_count; sought++) {
        bool is_time = sought->fields[0] >= RTR_CPULOG_CYCLE && sought->fields[0] <= RTR_CPULOG_COUNT;
        bool counts = !is_time || (by_cycle && sought->fields[0] == RTR_CPULOG_CYCLE);
        if (counts && field_differs(pair, sought, rows))
            return false;
    }
    return true;
}

/* The nearest row of either log that has the state of the other's first. */
static bool find_start(log_pair *pair, bool by_cycle, bool *found, int64_t *shift)
{
    rtr_cpulog_row rows[2][2]; /* in each pair one side moves, and the other keeps its first row */
    bool goes_on = true;
    for (uint64_t distance = 0; goes_on; distance++) {
        goes_on = false;
        for (int side = 0; side < 2; side++) {
            rtr_cpulog *log = &pair->logs[side];
            rtr_cpulog *other = &pair->logs[!side];
            if (distance >= log->clock.end_tick - log->clock.first_tick ||
                other->clock.first_tick == other->clock.end_tick)
                continue;
            if (!distance &&
                !rtr_cpulog_row_at(other, other->clock.first_tick, &rows[side][!side], pair->comparison->error))
                return false;
            if (!rtr_cpulog_row_at(log, log->clock.first_tick + distance, &rows[side][side], pair->comparison->error))
                return false;
            *shift = side ? (int64_t)distance : -(int64_t)distance;
            *found = has_same_state(pair, by_cycle, rows[side]);
            if (*found)
                return true;
            goes_on = true;
        }
    }
    return true;
}

bool rtr_diff_find_log_shift(rtr_comparison *comparison, bool *found, int64_t *shift)
{
    log_pair pair = {.comparison = comparison, .result = &comparison->diff->log};
    *found = false;
    pair.result->cycle_offset = comparison->desc->log_rules.cycle_offset;
    /* A loop repeats its state, so the cycle is the best witness. But emulators may count from different starts. */
    bool ok = open_logs(&pair) && find_start(&pair, true, found, shift);
    ok = ok && (*found || find_start(&pair, false, found, shift));
    rtr_cpulog_close(&pair.logs[0]);
    rtr_cpulog_close(&pair.logs[1]);
    return ok;
}
