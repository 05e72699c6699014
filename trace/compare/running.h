/* Reading and comparing the running hashes that a trace keeps beside a check signal. */
#ifndef RTR_TRACE_COMPARE_RUNNING_H
#define RTR_TRACE_COMPARE_RUNNING_H

#include "trace/read/lookahead.h"
#include "trace/write/running_hash.h"

/* Gives them in the order of their last frames. The zero value has none, as has a trace of format version 1. */
typedef struct rtr_running_reader {
    bool more;
    rtr_running_hash next;

    const rtr_trace *trace;
    rtr_lookahead events;
    rtr_running_hash edges[RTR_RUNNING_EDGES];
    bool has_edge[RTR_RUNNING_EDGES];
} rtr_running_reader;

/* `next` is then the first that ends at or after the frame. Close it even after a failure. */
bool rtr_running_reader_open(rtr_running_reader *reader, rtr_trace *trace, const char *signal, uint64_t frame,
                             rtr_error *error);
bool rtr_running_reader_pass(rtr_running_reader *reader, rtr_error *error);
void rtr_running_reader_close(rtr_running_reader *reader);

typedef struct rtr_running_difference {
    bool differs;
    uint64_t first; /* the frames among which it lies, which are usually one */
    uint64_t last;
} rtr_running_difference;

/* The first difference between the hashes that both traces have for the same span, within these frames. */
bool rtr_running_compare(rtr_trace *a, rtr_trace *b, const char *signal, uint64_t from, uint64_t to,
                         rtr_running_difference *found, rtr_error *error);

#endif
