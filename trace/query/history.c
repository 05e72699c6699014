#include "trace/query/value.h"

#include <stdlib.h>

static bool list_changes(const rtr_series *series, rtr_value_size size, rtr_change **changes, rtr_error *error)
{
    *changes = calloc(series->count, sizeof **changes);
    if (!*changes)
        return rtr_fail_memory(error);
    for (size_t i = 0; i < series->count; i++) {
        rtr_scalar number = rtr_scalar_of(size, (uint64_t)series->values[i]);
        (*changes)[i] = (rtr_change){series->times[i], (int64_t)rtr_scalar_bits(number), number.real};
    }
    return true;
}

bool rtr_trace_read_history(rtr_trace *trace, const char *value, uint64_t from, uint64_t to, rtr_change **changes,
                            size_t *count, rtr_error *error)
{
    rtr_value parsed;
    if (!rtr_value_parse(trace, value, &parsed, error) || !rtr_trace_has_frame(trace, from, error) ||
        !rtr_trace_has_frame(trace, to, error))
        return false;
    if (from > to)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: the history ends before it begins", rtr_trace_name(trace));
    rtr_series series = {0};
    bool ok =
        rtr_value_load(trace, &parsed, from, to, &series, error) && list_changes(&series, parsed.size, changes, error);
    *count = ok ? series.count : 0;
    rtr_series_free(&series);
    return ok;
}
