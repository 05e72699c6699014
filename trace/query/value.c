#include "trace/query/value.h"

#include "trace/read/lookahead.h"

bool rtr_value_times(rtr_trace *trace, const rtr_value *value, uint64_t *from, uint64_t *to, rtr_error *error)
{
    if (!value->clock)
        return true;
    uint64_t first = 1;
    uint64_t last = 0;
    int64_t before = 0;
    int64_t gone_by = INT64_MAX;
    rtr_column ticks;
    if (rtr_trace_column_span(trace, value->column, &first, &last) &&
        rtr_trace_find_column(trace, value->clock, &ticks)) {
        if (*from > rtr_trace_first_frame(trace) && !rtr_trace_read_signal(trace, *from - 1, ticks, &before, error))
            return false;
        if (!rtr_trace_read_signal(trace, *to, ticks, &gone_by, error))
            return false;
    }
    *from = gone_by > 0 ? RTR_MAX(first, (uint64_t)before) : 1;
    *to = gone_by > 0 ? RTR_MIN(last, (uint64_t)gone_by - 1) : 0;
    return true;
}

static bool count_events(rtr_trace *trace, rtr_column column, uint64_t frame, int64_t *count, rtr_error *error)
{
    rtr_lookahead ahead;
    bool ok = rtr_lookahead_open(&ahead, trace, column, frame, error);
    for (*count = 0; ok && rtr_lookahead_time(&ahead) == frame; ++*count)
        ok = rtr_lookahead_pass(&ahead, error);
    rtr_cursor_close(ahead.cursor);
    return ok;
}

static bool read_raw(rtr_trace *trace, const rtr_value *value, uint64_t frame, int64_t *raw, rtr_error *error)
{
    if (value->kind == RTR_COLUMN_EVENT)
        return count_events(trace, value->column, frame, raw, error);
    uint64_t time = frame;
    if (value->kind == RTR_COLUMN_SIGNAL)
        return rtr_value_times(trace, value, &frame, &time, error) &&
               rtr_trace_read_signal(trace, time, value->column, raw, error);
    uint8_t bytes[RTR_SCALAR_BYTES] = {0};
    bool ok = rtr_trace_read_memory(trace, frame, value->address, bytes, value->size.bytes, error);
    *raw = (int64_t)rtr_load_le(bytes, sizeof bytes);
    return ok;
}

bool rtr_value_read(rtr_trace *trace, const rtr_value *value, uint64_t frame, rtr_scalar *number, rtr_error *error)
{
    int64_t raw = 0;
    bool ok = read_raw(trace, value, frame, &raw, error);
    *number = rtr_scalar_of(value->size, (uint64_t)raw);
    return ok;
}

bool rtr_value_load(rtr_trace *trace, const rtr_value *value, uint64_t from, uint64_t to, rtr_series *series,
                    rtr_error *error)
{
    if (value->kind == RTR_COLUMN_EVENT || value->clock)
        return rtr_fail(error, RTR_ERROR_INVALID, "the column '%s' does not hold one number a frame", value->name);
    if (value->kind == RTR_COLUMN_SIGNAL)
        return rtr_series_load_signal(trace, value->column, from, to, series, error);
    if (!rtr_series_load_memory(trace, value->address, value->size.bytes, from, to, series, error))
        return false;
    if (value->size.kind != 'b')
        return true;
    /* One bit can stay as it is while its byte changes. */
    size_t count = series->count;
    series->count = 0;
    for (size_t i = 0; i < count; i++)
        rtr_series_add(series, series->times[i], series->values[i] & 1 << value->size.bit);
    return true;
}

bool rtr_value_open_cursor(rtr_trace *trace, const rtr_value *value, rtr_cursor **cursor, rtr_error *error)
{
    if (value->kind == RTR_COLUMN_MEMORY)
        return rtr_cursor_open_memory(trace, value->address, value->size.bytes, cursor, error);
    return rtr_cursor_open(trace, value->column, cursor, error);
}
