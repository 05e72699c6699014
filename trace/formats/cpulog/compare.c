#include "trace/formats/cpulog/cpulog.h"

static unsigned differing_fields(const rtr_cpulog_row *a, const rtr_cpulog_row *b, uint8_t p_mask, int64_t cycle_offset)
{
    unsigned differing = 0;
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++) {
        uint64_t expected = (uint64_t)a->values[field] + (field == RTR_CPULOG_CYCLE ? (uint64_t)cycle_offset : 0);
        uint64_t mask = field == RTR_CPULOG_P ? p_mask : UINT64_MAX;
        differing |= (unsigned)(((expected ^ (uint64_t)b->values[field]) & mask) != 0) << field;
    }
    return differing;
}

bool rtr_cpulog_compare(rtr_cpulog *a, rtr_cpulog *b, const rtr_cpulog_rules *rules, rtr_cpulog_comparison *result,
                        rtr_error *error)
{
    uint64_t count = RTR_MIN(a->clock.end_tick - a->clock.first_tick, b->clock.end_tick - b->clock.first_tick);
    *result = (rtr_cpulog_comparison){.compared = a->fields & b->fields & ~rules->ignored & ~(1U << RTR_CPULOG_LINE),
                                      .cycle_offset = rules->cycle_offset,
                                      .agreed = count};
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++)
        result->first_rows[field] = UINT64_MAX;
    unsigned still_equal = result->compared;
    for (uint64_t index = 0; index < count && still_equal; index++) {
        rtr_cpulog_row rows[2];
        if (!rtr_cpulog_row_at(a, a->clock.first_tick + index, &rows[0], error) ||
            !rtr_cpulog_row_at(b, b->clock.first_tick + index, &rows[1], error))
            return false;
        if (!index && rules->finds_cycle_offset && rtr_cpulog_has(result->compared, RTR_CPULOG_CYCLE))
            result->cycle_offset =
                (int64_t)((uint64_t)rows[1].values[RTR_CPULOG_CYCLE] - (uint64_t)rows[0].values[RTR_CPULOG_CYCLE]);
        unsigned differing = differing_fields(&rows[0], &rows[1], rules->p_mask, result->cycle_offset) & still_equal;
        if (differing && !result->differing) {
            result->differing = differing;
            result->agreed = index;
        }
        still_equal &= ~differing;
        for (; differing; differing &= differing - 1)
            result->first_rows[__builtin_ctz(differing)] = index;
    }
    return true;
}
