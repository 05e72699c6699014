/* A value's history as two arrays, for work that goes a column at a time. Only the chunks that hold it are decoded. */
#ifndef RTR_TRACE_MODEL_SERIES_H
#define RTR_TRACE_MODEL_SERIES_H

#include <retrace/trace.h>

/* Times rise, and neighbouring values differ. The zero value is empty, and a series can be loaded again and again. */
typedef struct rtr_series {
    uint64_t *times;
    int64_t *values;
    size_t count;
    size_t capacity;
} rtr_series;

/* Entry 0 is the value at `from`; the rest are its changes up to and including `to`. */
bool rtr_series_load_signal(rtr_trace *trace, rtr_column column, uint64_t from, uint64_t to, rtr_series *series,
                            rtr_error *error);
/* 1 to 8 bytes as one little-endian value. Fails with RTR_ERROR_UNRECORDED where the trace cannot tell. */
bool rtr_series_load_memory(rtr_trace *trace, uint32_t address, size_t size, uint64_t from, uint64_t to,
                            rtr_series *series, rtr_error *error);
/* The same in RTR_SPACE_ACHIEVEMENTS. Unknown bytes are 0 here; rtr_trace_locate says which they are. */
bool rtr_series_load_peek(rtr_trace *trace, uint32_t address, size_t size, uint64_t from, uint64_t to,
                          rtr_series *series, rtr_error *error);

bool rtr_series_reserve(rtr_series *series, size_t capacity);
void rtr_series_free(rtr_series *series);
/* The last entry at or before the time, or entry 0 when there is none. */
size_t rtr_series_find(const rtr_series *series, uint64_t time);

/* Adds a value from a time on, no earlier than the last entry's, and keeps the two rules above. */
static inline bool rtr_series_add(rtr_series *series, uint64_t time, int64_t value)
{
    if (series->count && series->times[series->count - 1] == time)
        series->count--;
    if (series->count && series->values[series->count - 1] == value)
        return true;
    if (series->count == series->capacity && !rtr_series_reserve(series, series->count + 1))
        return false;
    series->times[series->count] = time;
    series->values[series->count++] = value;
    return true;
}

#endif
