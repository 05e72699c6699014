/* Reading the bus of a trace, at any cycle.
 *
 *     rtr_bus_history_open(trace, &history, error);
 *     rtr_bus_cycle_at(&history, 5000, &cycle, error);
 *     rtr_bus_history_close(&history);
 */
#ifndef RTR_TRACE_READ_BUS_HISTORY_H
#define RTR_TRACE_READ_BUS_HISTORY_H

#include "trace/codec/bus.h"
#include "trace/read/clock.h"

typedef struct rtr_bus_history {
    rtr_trace *trace;
    rtr_column stream;
    rtr_clock clock;
    rtr_bus_span spans[2]; /* the latest first; an instruction can lie across two chunks */
    rtr_buffer contents;
} rtr_bus_history;

bool rtr_trace_has_bus(const rtr_trace *trace);
/* The trace is borrowed. Close the history even when this fails. */
bool rtr_bus_history_open(rtr_trace *trace, rtr_bus_history *history, rtr_error *error);
void rtr_bus_history_close(rtr_bus_history *history);

/* The chunk that holds the cycle, which lasts until the next call; NULL on failure. */
const rtr_bus_span *rtr_bus_span_at(rtr_bus_history *history, uint64_t tick, rtr_error *error);
bool rtr_bus_cycle_at(rtr_bus_history *history, uint64_t tick, rtr_bus_cycle *cycle, rtr_error *error);
/* Moves the tick back to the last cycle before it whose bits under the mask are as wanted. */
rtr_step rtr_bus_find_before(rtr_bus_history *history, rtr_bus_cycle mask, rtr_bus_cycle wanted, uint64_t *tick,
                             rtr_error *error);

#endif
