#include "trace/read/bus_history.h"

#include "trace/read/inspect.h"

#include <inttypes.h>

static bool find_stream(const rtr_trace *trace, rtr_column *stream)
{
    return rtr_trace_find_column(trace, RTR_BUS_FIRST_COLUMN, stream) &&
           rtr_trace_header(trace)->columns.items[*stream].clock &&
           rtr_trace_header(trace)->columns.items[*stream].stream == *stream &&
           rtr_header_stream_width(rtr_trace_header(trace), *stream) == RTR_BUS_FIELD_COUNT;
}

bool rtr_trace_has_bus(const rtr_trace *trace)
{
    rtr_column stream;
    return find_stream(trace, &stream);
}

bool rtr_bus_history_open(rtr_trace *trace, rtr_bus_history *history, rtr_error *error)
{
    *history = (rtr_bus_history){.trace = trace};
    if (!find_stream(trace, &history->stream))
        return rtr_fail(error, RTR_ERROR_NO_BUS, "%s: has no bus cycles", rtr_trace_name(trace));
    return rtr_clock_load(trace, history->stream, &history->clock, error);
}

void rtr_bus_history_close(rtr_bus_history *history)
{
    rtr_clock_free(&history->clock);
    rtr_bus_span_free(&history->spans[0]);
    rtr_bus_span_free(&history->spans[1]);
    rtr_buffer_free(&history->contents);
}

static bool holds(const rtr_bus_span *span, uint64_t tick)
{
    return tick - span->first < span->cycles.count;
}

const rtr_bus_span *rtr_bus_span_at(rtr_bus_history *history, uint64_t tick, rtr_error *error)
{
    rtr_bus_span *span = &history->spans[0];
    if (holds(span, tick))
        return span;
    rtr_bus_span other = history->spans[1];
    history->spans[1] = *span;
    *span = other;
    if (holds(span, tick))
        return span;
    const rtr_chunk *chunk = rtr_trace_chunk_at(history->trace, history->stream, 0, tick);
    if (!chunk || tick > chunk->last) {
        rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: has no cycle %" PRIu64, rtr_trace_name(history->trace), tick);
        return NULL;
    }
    if (!rtr_trace_load_chunk(history->trace, chunk, &history->contents, error))
        return NULL;
    if (rtr_bus_decode(history->contents.data, history->contents.size, chunk->first, chunk->last, span, error))
        return span;
    rtr_trace_fail_in_chunk(history->trace, chunk, error);
    return NULL;
}

bool rtr_bus_cycle_at(rtr_bus_history *history, uint64_t tick, rtr_bus_cycle *cycle, rtr_error *error)
{
    const rtr_bus_span *span = rtr_bus_span_at(history, tick, error);
    if (span)
        *cycle = span->cycles.items[tick - span->first];
    return span != NULL;
}

rtr_step rtr_bus_find_before(rtr_bus_history *history, rtr_bus_cycle mask, rtr_bus_cycle wanted, uint64_t *tick,
                             rtr_error *error)
{
    for (uint64_t end = RTR_MIN(*tick, history->clock.end_tick); end > history->clock.first_tick;) {
        const rtr_bus_span *span = rtr_bus_span_at(history, end - 1, error);
        if (!span)
            return RTR_STEP_FAILED;
        for (size_t i = end - span->first; i-- > 0;) {
            if ((span->cycles.items[i] & mask) == wanted) {
                *tick = span->first + i;
                return RTR_STEP_MOVED;
            }
        }
        end = span->first;
    }
    return RTR_STEP_END;
}
