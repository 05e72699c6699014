/* Between a stream's ticks and the trace's frames, by the frame signal that has the clock's name. */
#ifndef RTR_TRACE_READ_CLOCK_H
#define RTR_TRACE_READ_CLOCK_H

#include "trace/model/series.h"

typedef struct rtr_clock {
    uint64_t first_tick;
    uint64_t end_tick; /* after the last one */
    uint64_t first_frame;
    uint64_t last_frame;
    rtr_series ticks;
} rtr_clock;

/* For any column of the stream. Free the clock even when this fails. */
bool rtr_clock_load(rtr_trace *trace, rtr_column column, rtr_clock *clock, rtr_error *error);
void rtr_clock_free(rtr_clock *clock);

uint64_t rtr_clock_frame_of(const rtr_clock *clock, uint64_t tick);
/* The frame's first tick, and the one after its last. */
uint64_t rtr_clock_frame_start(const rtr_clock *clock, uint64_t frame);
uint64_t rtr_clock_frame_end(const rtr_clock *clock, uint64_t frame);

#endif
