/* The frames before which a run did not simply go on: a state was loaded, or the console was reset. */
#ifndef RTR_TRACE_READ_RESTARTS_H
#define RTR_TRACE_READ_RESTARTS_H

#include "trace/base/buffer.h"

#include <retrace/trace.h>

/* With both, the load came first. */
typedef struct rtr_restart {
    uint64_t frame;
    bool resets;
    bool loads;
    bool knows_state;     /* the loaded state was saved in this run, though maybe before a cut's first frame */
    uint64_t saved_frame; /* the last that had run by then */
} rtr_restart;

typedef RTR_ARRAY(rtr_restart) rtr_restarts;

enum { RTR_MAX_RESTARTS = 1 << 22 };

/* Replaces the list with those of these frames, in order. The console is reset on each frame that its button is held.
 */
bool rtr_trace_list_restarts(rtr_trace *trace, uint64_t from, uint64_t to, rtr_restarts *restarts, rtr_error *error);

#endif
