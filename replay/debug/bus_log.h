/* A bus as a CPU log, so that diff can hold it against another emulator's. */
#ifndef RTR_REPLAY_DEBUG_BUS_LOG_H
#define RTR_REPLAY_DEBUG_BUS_LOG_H

#include "trace/compare/diff.h"

typedef struct rtr_bus_log {
    rtr_trace *trace; /* the caller closes it; NULL unless one trace is a log and the other is not */
    int side;         /* whose place it takes */
    uint64_t first_cycle;
    int64_t shift; /* what was passed over on the bus, as a shift between the two */
} rtr_bus_log;

/* Lists as much of the bus as the log needs. The description's frames, which are the bus's, and any shift into the bus
 * are used up by that, and taken out of it. */
bool rtr_bus_log_make(rtr_trace *const traces[2], rtr_diff_desc *desc, rtr_bus_log *made, rtr_error *error);

#endif
