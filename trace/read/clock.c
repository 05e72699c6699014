#include "trace/read/clock.h"

#include "trace/read/inspect.h"

bool rtr_clock_load(rtr_trace *trace, rtr_column column, rtr_clock *clock, rtr_error *error)
{
    *clock = (rtr_clock){.first_frame = rtr_trace_first_frame(trace), .last_frame = rtr_trace_last_frame(trace)};
    const rtr_column_info *columns = rtr_trace_header(trace)->columns.items;
    rtr_column signal;
    if (!columns[column].clock || !rtr_trace_find_column(trace, columns[column].clock, &signal) ||
        columns[signal].kind != RTR_COLUMN_SIGNAL || columns[signal].clock)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: nothing ties the column %s to frames", rtr_trace_name(trace),
                        columns[column].name);
    size_t count;
    const rtr_chunk *chunks = rtr_trace_chunks(trace, columns[column].stream, 0, &count);
    if (count) {
        clock->first_tick = chunks[0].first;
        clock->end_tick = chunks[count - 1].last + 1;
    }
    return rtr_series_load_signal(trace, signal, clock->first_frame, clock->last_frame, &clock->ticks, error);
}

void rtr_clock_free(rtr_clock *clock)
{
    rtr_series_free(&clock->ticks);
}

uint64_t rtr_clock_frame_of(const rtr_clock *clock, uint64_t tick)
{
    size_t low = 0;
    size_t high = clock->ticks.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((uint64_t)clock->ticks.values[middle] > tick)
            high = middle;
        else
            low = middle + 1;
    }
    return low < clock->ticks.count ? clock->ticks.times[low] : clock->last_frame;
}

uint64_t rtr_clock_frame_start(const rtr_clock *clock, uint64_t frame)
{
    return frame > clock->first_frame ? rtr_clock_frame_end(clock, frame - 1) : clock->first_tick;
}

uint64_t rtr_clock_frame_end(const rtr_clock *clock, uint64_t frame)
{
    /* An interrupted recording may have frames whose cycles were never saved. */
    uint64_t tick = (uint64_t)clock->ticks.values[rtr_series_find(&clock->ticks, frame)];
    return RTR_MAX(RTR_MIN(tick, clock->end_tick), clock->first_tick);
}
