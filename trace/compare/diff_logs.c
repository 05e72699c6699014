#include "trace/compare/diff_logs.h"

#include "trace/read/inspect.h"

#include <inttypes.h>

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

bool rtr_cpulog_pair_at(rtr_cpulog logs[2], const rtr_cpulog_comparison *comparison, uint64_t place,
                        rtr_cpulog_row rows[2], rtr_error *error)
{
    return rtr_cpulog_row_at(&logs[0], comparison->starts[0] + place, &rows[0], error) &&
           rtr_cpulog_row_at(&logs[1], comparison->starts[1] + place, &rows[1], error);
}

static bool align(const rtr_cpulog logs[2], int64_t shift, rtr_cpulog_comparison *result, rtr_error *error)
{
    result->count = UINT64_MAX;
    for (int side = 0; side < 2; side++) {
        const rtr_clock *clock = &logs[side].clock;
        uint64_t skipped = (uint64_t)RTR_MAX(side ? shift : -shift, 0);
        result->starts[side] = clock->first_tick + skipped;
        if (result->starts[side] >= clock->end_tick)
            return rtr_fail(error, RTR_ERROR_INVALID, "%s: has no instruction after its first %" PRIu64,
                            rtr_trace_name(logs[side].trace), skipped);
        result->count = RTR_MIN(result->count, clock->end_tick - result->starts[side]);
    }
    return true;
}

/* The number of rows in the chunks that begin at this place, if both logs have the very same one, else 0. */
static uint64_t shared_chunk_at(const rtr_cpulog logs[2], const rtr_cpulog_comparison *result, uint64_t place)
{
    uint64_t row = result->starts[0] + place;
    if (row % RTR_CPULOG_CHUNK_ROWS || result->starts[0] != result->starts[1] || result->cycle_offset ||
        logs[0].fields != logs[1].fields)
        return 0;
    const rtr_chunk *a = rtr_trace_chunk_at(logs[0].trace, logs[0].columns[RTR_CPULOG_PC], 0, row);
    const rtr_chunk *b = rtr_trace_chunk_at(logs[1].trace, logs[1].columns[RTR_CPULOG_PC], 0, row);
    bool shared = a && b && a->first == row && b->first == row && a->last == b->last && a->hash == b->hash;
    return shared ? a->last - row + 1 : 0;
}

bool rtr_cpulog_compare(rtr_cpulog logs[2], unsigned fields, int64_t shift, const rtr_cpulog_rules *rules,
                        rtr_cpulog_comparison *result, rtr_error *error)
{
    *result = (rtr_cpulog_comparison){.compared = logs[0].fields & logs[1].fields & fields & ~(1U << RTR_CPULOG_LINE),
                                      .cycle_offset = rules->cycle_offset};
    rtr_cpulog_row rows[2];
    if (!align(logs, shift, result, error) || !rtr_cpulog_pair_at(logs, result, 0, rows, error))
        return false;
    if (rules->finds_cycle_offset && rtr_cpulog_has(result->compared, RTR_CPULOG_CYCLE))
        result->cycle_offset =
            (int64_t)((uint64_t)rows[1].values[RTR_CPULOG_CYCLE] - (uint64_t)rows[0].values[RTR_CPULOG_CYCLE]);
    result->agreed = result->count;
    for (uint64_t place = 0; place < result->count && result->differing != result->compared;) {
        uint64_t shared = shared_chunk_at(logs, result, place);
        if (shared) {
            place += shared;
            continue;
        }
        if (!rtr_cpulog_pair_at(logs, result, place, rows, error))
            return false;
        unsigned fresh =
            differing_fields(rows, rules->ignored_flags, result->cycle_offset) & result->compared & ~result->differing;
        if (fresh && !result->differing)
            result->agreed = place;
        result->differing |= fresh;
        for (; fresh; fresh &= fresh - 1)
            result->first_places[__builtin_ctz(fresh)] = place;
        place++;
    }
    return true;
}
