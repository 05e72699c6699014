/* CSV in two shapes: a table of chosen values, or every change of everything in long form. */
#ifndef RTR_TRACE_FORMATS_CSV_H
#define RTR_TRACE_FORMATS_CSV_H

#include <retrace/trace.h>
#include <stdio.h>

typedef struct rtr_csv_desc {
    uint64_t from;
    uint64_t to;
    char *const *values; /* each ADDR[:SIZE] or a column; with none, the long form */
    size_t value_count;
} rtr_csv_desc;

/* Writes nothing if a value is refused. The caller checks the stream for a failed write. */
bool rtr_csv_write(rtr_trace *trace, const rtr_csv_desc *desc, FILE *out, rtr_error *error);

#endif
