#include "trace/model/series.h"

#include "trace/base/buffer.h"

#include <stdlib.h>

bool rtr_series_reserve(rtr_series *series, size_t capacity)
{
    size_t times_capacity = series->capacity;
    return capacity <= series->capacity ||
           (rtr_array_grow(&series->times, &times_capacity, capacity, sizeof *series->times) &&
            rtr_array_grow(&series->values, &series->capacity, capacity, sizeof *series->values));
}

void rtr_series_free(rtr_series *series)
{
    free(series->times);
    free(series->values);
    *series = (rtr_series){0};
}

size_t rtr_series_find(const rtr_series *series, uint64_t time)
{
    size_t low = 0;
    for (size_t high = series->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (series->times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}
