/* The text logs in which emulators list a 6502's state before each instruction, as a stream of one row a line. */
#ifndef RTR_TRACE_FORMATS_CPULOG_CPULOG_H
#define RTR_TRACE_FORMATS_CPULOG_CPULOG_H

#include "trace/base/error.h"
#include "trace/read/cpulog.h"

#include <retrace/writer.h>

typedef enum rtr_cpulog_line {
    RTR_CPULOG_OTHER, /* a heading, a label or a remark */
    RTR_CPULOG_INSTRUCTION,
    RTR_CPULOG_BAD,
    RTR_CPULOG_CUT_SHORT, /* bad too, but only as a line would be that lost its end */
} rtr_cpulog_line;

/* Finds the fields by their labels, in any order. Every word must be a known field or part of the disassembly.
 * `first` is the log's first instruction, or NULL for that one itself. */
rtr_cpulog_line rtr_cpulog_parse(const char *text, const rtr_cpulog_row *first, rtr_cpulog_row *row, rtr_error *error);

/* Whether an instruction is among the file's first lines. */
bool rtr_cpulog_accepts(const char *path);
/* Reads the file once, so it may be a pipe. Ends every frame, and leaves finishing to the caller. */
bool rtr_cpulog_import(const char *path, rtr_writer *writer, rtr_warnings warnings, rtr_error *error);

#endif
