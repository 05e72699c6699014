#include "trace/codec/signals.h"
#include "trace/read/source.h"

#include <inttypes.h>

/* Leaves the column's history over the chunk in trace->signal. */
static bool decode(rtr_trace *trace, const rtr_chunk *chunk, rtr_column column, rtr_error *error)
{
    bool loaded = trace->signal_chunk == chunk;
    if (loaded && trace->signal_column == column)
        return true;
    trace->signal_chunk = NULL;
    if (!loaded && !rtr_trace_load_chunk(trace, chunk, &trace->signal_contents, error))
        return false;
    if (!rtr_signal_decode(chunk, &trace->signal_contents, column - chunk->column, &trace->signal, error))
        return rtr_trace_fail_in_chunk(trace, chunk, error);
    trace->signal_chunk = chunk;
    trace->signal_column = column;
    return true;
}

static bool check_signal(const rtr_trace *trace, rtr_column column, rtr_error *error)
{
    return rtr_trace_column_kind(trace, column) == RTR_COLUMN_SIGNAL ||
           rtr_fail(error, RTR_ERROR_INVALID, "%s: column %u is not a signal", trace->name, column);
}

static bool value_at(rtr_trace *trace, rtr_column column, uint64_t time, int64_t *value, rtr_error *error)
{
    const rtr_chunk *chunk = rtr_trace_chunk_at(trace, trace->header.columns.items[column].stream, 0, time);
    if (chunk && !decode(trace, chunk, column, error))
        return false;
    *value = chunk ? trace->signal.values[rtr_series_find(&trace->signal, time)] : 0;
    return true;
}

bool rtr_trace_read_signal(rtr_trace *trace, uint64_t time, rtr_column column, int64_t *value, rtr_error *error)
{
    if (!check_signal(trace, column, error))
        return false;
    const rtr_column_info *info = &trace->header.columns.items[column];
    uint64_t first;
    uint64_t last;
    if (info->clock && (!rtr_trace_column_span(trace, column, &first, &last) || time < first || time > last))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: '%s' has no %s %" PRIu64, trace->name, info->name, info->clock,
                        time);
    return (info->clock || rtr_trace_has_frame(trace, time, error)) && value_at(trace, column, time, value, error);
}

bool rtr_series_load_signal(rtr_trace *trace, rtr_column column, uint64_t from, uint64_t to, rtr_series *series,
                            rtr_error *error)
{
    int64_t start;
    series->count = 0;
    if (!check_signal(trace, column, error) || !value_at(trace, column, from, &start, error))
        return false;
    bool ok = rtr_series_add(series, from, start);
    rtr_column stream = trace->header.columns.items[column].stream;
    const rtr_chunk *chunk = rtr_trace_chunk_at(trace, stream, 0, from);
    if (!chunk)
        chunk = rtr_trace_chunk_after(trace, stream, 0, from);
    for (; ok && chunk && chunk->first <= to; chunk = rtr_trace_chunk_after(trace, stream, 0, chunk->last)) {
        if (!decode(trace, chunk, column, error))
            return false;
        const rtr_series *part = &trace->signal;
        for (size_t i = rtr_series_find(part, from); ok && i < part->count && part->times[i] <= to; i++)
            ok = rtr_series_add(series, RTR_MAX(part->times[i], from), part->values[i]);
    }
    return ok || rtr_fail_memory(error);
}
