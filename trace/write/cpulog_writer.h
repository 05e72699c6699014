/* Sending the rows of a CPU log to a writer. The columns are added with the first chunk. */
#ifndef RTR_TRACE_WRITE_CPULOG_WRITER_H
#define RTR_TRACE_WRITE_CPULOG_WRITER_H

#include "trace/read/cpulog.h"
#include "trace/write/emit.h"

typedef struct rtr_cpulog_writer {
    /* The caller sets these before the first row. */
    rtr_writer *writer;
    unsigned fields;       /* a bank that no row of the first chunk has is dropped from them */
    unsigned aside_fields; /* that diff need not compare */
    const char *extra_names[RTR_CPULOG_MOST_EXTRAS];
    size_t extra_count;
    bool ppu_unsure; /* the scanline and the dot may be the other way round */

    bool dot_first;
    rtr_column stream;
    rtr_column clock;
    uint64_t sent;
    size_t held;
    RTR_ARRAY(int64_t) values;
} rtr_cpulog_writer;

bool rtr_cpulog_writer_add(rtr_cpulog_writer *log, const rtr_cpulog_row *row, rtr_error *error);
/* Call it once, after the last row. */
bool rtr_cpulog_writer_flush(rtr_cpulog_writer *log, rtr_error *error);
void rtr_cpulog_writer_free(rtr_cpulog_writer *log);

#endif
