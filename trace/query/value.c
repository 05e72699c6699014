#include "trace/query/value.h"

#include "trace/read/lookahead.h"

#include <stdlib.h>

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

bool rtr_value_read_raw(rtr_trace *trace, const rtr_value *value, uint64_t frame, rtr_reading *reading,
                        rtr_error *error)
{
    if (!value->pointer_count) {
        int64_t raw = 0;
        bool ok = read_raw(trace, value, frame, &raw, error);
        *reading = (rtr_reading){frame, RTR_READING_VALUE, value->address, (uint64_t)raw};
        return ok;
    }
    rtr_readings readings;
    bool ok = rtr_value_follow(trace, value, frame, frame, &readings, error);
    *reading = ok ? readings.items[0] : (rtr_reading){0};
    free(readings.items);
    return ok && rtr_reading_require(trace, value, *reading, error);
}

bool rtr_value_read(rtr_trace *trace, const rtr_value *value, uint64_t frame, rtr_scalar *number, rtr_error *error)
{
    rtr_reading reading;
    bool ok = rtr_value_read_raw(trace, value, frame, &reading, error);
    *number = rtr_scalar_of(value->size, reading.raw);
    return ok;
}

static bool load_followed(rtr_trace *trace, const rtr_value *value, uint64_t from, uint64_t to, rtr_series *series,
                          rtr_error *error)
{
    rtr_readings readings;
    bool ok = rtr_value_follow(trace, value, from, to, &readings, error);
    series->count = 0;
    for (size_t i = 0; ok && i < readings.count; i++) {
        rtr_reading reading = readings.items[i];
        ok = rtr_reading_require(trace, value, reading, error) &&
             (rtr_series_add(series, reading.frame, (int64_t)reading.raw) || rtr_fail_memory(error));
    }
    free(readings.items);
    return ok;
}

bool rtr_value_load(rtr_trace *trace, const rtr_value *value, uint64_t from, uint64_t to, rtr_series *series,
                    rtr_error *error)
{
    if (value->kind == RTR_COLUMN_EVENT || value->clock)
        return rtr_fail(error, RTR_ERROR_INVALID, "the column '%s' does not hold one number a frame", value->name);
    if (value->kind == RTR_COLUMN_SIGNAL)
        return rtr_series_load_signal(trace, value->column, from, to, series, error);
    if (value->pointer_count)
        return load_followed(trace, value, from, to, series, error);
    if (!rtr_series_load_memory(trace, value->address, value->size.bytes, from, to, series, error))
        return false;
    size_t count = series->count;
    series->count = 0;
    for (size_t i = 0; i < count; i++)
        rtr_series_add(series, series->times[i],
                       (int64_t)rtr_scalar_significant(value->size, (uint64_t)series->values[i]));
    return true;
}

bool rtr_value_open_cursor(rtr_trace *trace, const rtr_value *value, rtr_cursor **cursor, rtr_error *error)
{
    if (value->pointer_count)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "'%s' follows a pointer; `retrace changes` gives its history",
                        value->name);
    if (value->kind == RTR_COLUMN_MEMORY)
        return rtr_cursor_open_memory(trace, value->address, value->size.bytes, cursor, error);
    return rtr_cursor_open(trace, value->column, cursor, error);
}
