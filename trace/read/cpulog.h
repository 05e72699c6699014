/* A CPU log in a trace: a stream with one row for each instruction, which holds the CPU's state before it. */
#ifndef RTR_TRACE_READ_CPULOG_H
#define RTR_TRACE_READ_CPULOG_H

#include "trace/model/header.h"
#include "trace/read/clock.h"

#define RTR_CPULOG_CLOCK "instruction"
/* A property: the number of the last line, when that was cut short and has no row. */
#define RTR_CPULOG_KEY_CUT_LINE "log.cut_line"
/* A column with this ending holds text: up to eight characters of ASCII, the first in the low byte, or else a hash. */
#define RTR_CPULOG_TEXT_SUFFIX ".text"
#define RTR_CPULOG_UNLABELLED_COLUMN "log" RTR_CPULOG_TEXT_SUFFIX
#define RTR_CPULOG_HASHED ((uint64_t)1 << 63)

typedef enum rtr_cpulog_field {
    RTR_CPULOG_PC,
    RTR_CPULOG_OPCODE,
    RTR_CPULOG_OPERAND, /* the bytes after the opcode, low byte first */
    RTR_CPULOG_A,
    RTR_CPULOG_X,
    RTR_CPULOG_Y,
    RTR_CPULOG_P,
    RTR_CPULOG_S,
    RTR_CPULOG_CYCLE,
    RTR_CPULOG_SCANLINE,
    RTR_CPULOG_DOT,
    RTR_CPULOG_LINE, /* in the log, from 1 */
    RTR_CPULOG_FRAME,
    RTR_CPULOG_COUNT, /* of instructions */
    RTR_CPULOG_BANK,
    RTR_CPULOG_FIELD_COUNT,
} rtr_cpulog_field;

/* Extras are the fields that are known only by their labels. They are numbered from RTR_CPULOG_FIELD_COUNT. */
enum { RTR_CPULOG_MOST_EXTRAS = 96, RTR_CPULOG_MOST_VALUES = RTR_CPULOG_FIELD_COUNT + RTR_CPULOG_MOST_EXTRAS };
enum { RTR_CPULOG_NO_BANK = -1, RTR_CPULOG_VALUE_TEXT = 24 };

typedef struct rtr_cpulog_row {
    unsigned fields; /* a bit for each that is known */
    int64_t values[RTR_CPULOG_MOST_VALUES];
    const rtr_column_info *extras; /* the trace's own */
    size_t extra_count;
} rtr_cpulog_row;

static inline bool rtr_cpulog_has(unsigned fields, size_t field)
{
    return fields >> field & 1;
}

/* Such as "cpu.a". */
const char *rtr_cpulog_column_name(size_t field);
int64_t rtr_cpulog_pack_text(const char *text, size_t length);
/* A value as a log would spell it, without a label. */
void rtr_cpulog_spell_extra(const char *column, int64_t value, char text[RTR_CPULOG_VALUE_TEXT]);

/* An imported log, read by row. */
typedef struct rtr_cpulog {
    rtr_trace *trace;
    rtr_clock clock;
    unsigned fields;
    const rtr_column_info *extras;
    size_t extra_count;
    rtr_column stream;
    rtr_column columns[RTR_CPULOG_MOST_VALUES];
    uint64_t loaded_first;
    uint64_t loaded_count;
    rtr_series loaded[RTR_CPULOG_MOST_VALUES];
    size_t entries[RTR_CPULOG_MOST_VALUES]; /* of the row last read */
} rtr_cpulog;

enum { RTR_CPULOG_CHUNK_ROWS = 1 << 16 };

bool rtr_trace_has_cpulog(const rtr_trace *trace);
/* The trace is borrowed. Close the log even when this fails. */
bool rtr_cpulog_open(rtr_trace *trace, rtr_cpulog *log, rtr_error *error);
void rtr_cpulog_close(rtr_cpulog *log);
/* The index is within the clock's ticks. Rising indexes are cheapest. */
bool rtr_cpulog_row_at(rtr_cpulog *log, uint64_t index, rtr_cpulog_row *row, rtr_error *error);

#endif
