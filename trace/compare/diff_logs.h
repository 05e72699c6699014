/* What diff finds in two CPU logs, which it holds row against row. */
#ifndef RTR_TRACE_COMPARE_DIFF_LOGS_H
#define RTR_TRACE_COMPARE_DIFF_LOGS_H

#include "trace/base/buffer.h"
#include "trace/read/cpulog.h"

/* The zero value allows for nothing. */
typedef struct rtr_cpulog_rules {
    uint8_t ignored_flags;   /* bits of P */
    bool finds_cycle_offset; /* from the first rows, in place of the next */
    int64_t cycle_offset;    /* the second log's cycles are expected to be this many ahead */
    uint64_t context;        /* how many rows to keep from before the first difference */
} rtr_cpulog_rules;

typedef struct rtr_field_divergence {
    const char *column;
    size_t field;   /* in the first log's rows */
    uint64_t place; /* how many pairs come before the first in which it differs */
    int64_t values[2];
    uint64_t lines[2]; /* 0 for a bus, which has none */
} rtr_field_divergence;

typedef struct rtr_cpulog_comparison {
    uint64_t agreed; /* the pairs before the first that differs */
    int64_t cycle_offset;
    rtr_cpulog_row parting[2]; /* the first pair that differs. Where a log has ended instead, its row has no fields. */
    RTR_ARRAY(rtr_cpulog_row) before;
    rtr_field_divergence differing[RTR_CPULOG_MOST_VALUES]; /* earliest first */
    size_t differing_count;
} rtr_cpulog_comparison;

#endif
