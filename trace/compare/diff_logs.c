#include "trace/base/text.h"
#include "trace/compare/diff_walk.h"

#include <inttypes.h>
#include <stdlib.h>

/* Rows are paired by place, which is their distance from each log's start. */
typedef struct log_pair {
    rtr_comparison *comparison;
    rtr_cpulog_comparison *result;
    rtr_cpulog logs[2];
    uint64_t starts[2];
    uint64_t count;
} log_pair;

static unsigned differing_fields(const rtr_cpulog_row rows[2], uint8_t ignored_flags, int64_t cycle_offset)
{
    unsigned differing = 0;
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++) {
        uint64_t expected = (uint64_t)rows[0].values[field] + (field == RTR_CPULOG_CYCLE ? (uint64_t)cycle_offset : 0);
        uint64_t mask = ~(uint64_t)(field == RTR_CPULOG_P ? ignored_flags : 0);
        differing |= (unsigned)(((expected ^ (uint64_t)rows[1].values[field]) & mask) != 0) << field;
    }
    return differing;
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

/* The number of rows in the chunks that begin at this place, if both logs have the very same one, else 0. */
static uint64_t shared_chunk_at(const log_pair *pair, uint64_t place)
{
    const rtr_cpulog *logs = pair->logs;
    uint64_t row = pair->starts[0] + place;
    if (row % RTR_CPULOG_CHUNK_ROWS || pair->starts[0] != pair->starts[1] || pair->result->cycle_offset ||
        logs[0].fields != logs[1].fields)
        return 0;
    const rtr_chunk *a = rtr_trace_chunk_at(logs[0].trace, logs[0].columns[RTR_CPULOG_PC], 0, row);
    const rtr_chunk *b = rtr_trace_chunk_at(logs[1].trace, logs[1].columns[RTR_CPULOG_PC], 0, row);
    bool shared = a && b && a->first == row && b->first == row && a->last == b->last && a->hash == b->hash;
    return shared ? a->last - row + 1 : 0;
}

static bool compare_rows(log_pair *pair, unsigned sought)
{
    const rtr_cpulog_rules *rules = &pair->comparison->desc->log_rules;
    rtr_cpulog_comparison *result = pair->result;
    rtr_cpulog_row rows[2] = {{0}};
    if (!rows_at(pair, 0, rows))
        return false;
    result->cycle_offset = rules->cycle_offset;
    if (rules->finds_cycle_offset && rtr_cpulog_has(sought, RTR_CPULOG_CYCLE))
        result->cycle_offset =
            (int64_t)((uint64_t)rows[1].values[RTR_CPULOG_CYCLE] - (uint64_t)rows[0].values[RTR_CPULOG_CYCLE]);
    for (uint64_t place = 0, shared; sought && place < pair->count; place += RTR_MAX(shared, 1)) {
        shared = shared_chunk_at(pair, place);
        if (shared)
            continue;
        if (!rows_at(pair, place, rows))
            return false;
        unsigned fresh = differing_fields(rows, rules->ignored_flags, result->cycle_offset) & sought;
        sought &= ~fresh;
        for (; fresh; fresh &= fresh - 1)
            result->differing[result->differing_count++] =
                (rtr_field_divergence){(rtr_cpulog_field)__builtin_ctz(fresh), place, {rows[0], rows[1]}};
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

/* A shift leaves as many rows over as it is long. */
static bool note_leftover(log_pair *pair, int side)
{
    rtr_comparison *comparison = pair->comparison;
    rtr_cpulog *log = &pair->logs[side];
    uint64_t first = pair->starts[side] + pair->count;
    if (log->clock.end_tick - first <= (uint64_t)llabs(comparison->desc->shift))
        return true;
    rtr_cpulog_row ends[2];
    if (!rtr_cpulog_row_at(log, first, &ends[0], comparison->error) ||
        !rtr_cpulog_row_at(log, log->clock.end_tick - 1, &ends[1], comparison->error))
        return false;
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
    unsigned compared = 0;
    for (size_t field = 0; field < RTR_CPULOG_LINE; field++)
        compared |= (unsigned)rtr_diff_selects(desc, rtr_cpulog_column_name(field)) << field;
    compared &= logs[0].fields & logs[1].fields;
    if (!align(pair) || !compare_rows(pair, compared))
        return false;
    const rtr_clock *clock = &logs[0].clock;
    diff->from = clock->first_frame;
    diff->to = clock->last_frame;
    diff->compared_columns = (size_t)__builtin_popcount(compared);
    diff->ends_differ =
        !desc->shift && clock->end_tick - clock->first_tick != logs[1].clock.end_tick - logs[1].clock.first_tick;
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
    bool ok = rtr_cpulog_open(comparison->traces[0], &pair.logs[0], comparison->error) &&
              rtr_cpulog_open(comparison->traces[1], &pair.logs[1], comparison->error) && compare_logs(&pair);
    rtr_cpulog_close(&pair.logs[0]);
    rtr_cpulog_close(&pair.logs[1]);
    return ok;
}
