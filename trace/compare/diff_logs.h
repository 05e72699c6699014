/* Two CPU logs, row against row. */
#ifndef RTR_TRACE_COMPARE_DIFF_LOGS_H
#define RTR_TRACE_COMPARE_DIFF_LOGS_H

#include "trace/read/cpulog.h"

/* The zero value allows for nothing. */
typedef struct rtr_cpulog_rules {
    uint8_t ignored_flags;   /* bits of P */
    bool finds_cycle_offset; /* from the first rows, in place of the next */
    int64_t cycle_offset;    /* the second log's cycles are expected to be this many ahead */
} rtr_cpulog_rules;

/* Rows are paired by place, which is their distance from each log's start. */
typedef struct rtr_cpulog_comparison {
    uint64_t starts[2];
    uint64_t count;  /* of pairs */
    uint64_t agreed; /* of pairs before the first that differs */
    int64_t cycle_offset;
    unsigned compared;  /* a bit for each field that was asked for and that both logs have */
    unsigned differing; /* those that ever differ */
    uint64_t first_places[RTR_CPULOG_FIELD_COUNT];
} rtr_cpulog_comparison;

/* Holds each row of the first log against the row `shift` later in the second. */
bool rtr_cpulog_compare(rtr_cpulog logs[2], unsigned fields, int64_t shift, const rtr_cpulog_rules *rules,
                        rtr_cpulog_comparison *result, rtr_error *error);
bool rtr_cpulog_pair_at(rtr_cpulog logs[2], const rtr_cpulog_comparison *comparison, uint64_t place,
                        rtr_cpulog_row rows[2], rtr_error *error);

#endif
