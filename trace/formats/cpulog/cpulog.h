/* The text logs in which emulators list a 6502's state before each instruction, as a stream of one row a line. */
#ifndef RTR_TRACE_FORMATS_CPULOG_CPULOG_H
#define RTR_TRACE_FORMATS_CPULOG_CPULOG_H

#include "trace/base/error.h"
#include "trace/read/clock.h"

#include <retrace/writer.h>

#define RTR_CPULOG_CLOCK "instruction"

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
    RTR_CPULOG_FIELD_COUNT,
} rtr_cpulog_field;

typedef struct rtr_cpulog_row {
    unsigned fields; /* a bit for each that is known */
    int64_t values[RTR_CPULOG_FIELD_COUNT];
    bool ppu_unsure; /* the scanline and dot came as an unlabelled pair, which some logs have the other way round */
} rtr_cpulog_row;

static inline bool rtr_cpulog_has(unsigned fields, size_t field)
{
    return fields >> field & 1;
}

/* Such as "cpu.a". */
const char *rtr_cpulog_column_name(size_t field);

typedef enum rtr_cpulog_line {
    RTR_CPULOG_OTHER, /* a heading, a label or a remark */
    RTR_CPULOG_INSTRUCTION,
    RTR_CPULOG_BAD,
} rtr_cpulog_line;

/* Finds the fields by their labels, in any order. */
rtr_cpulog_line rtr_cpulog_parse(const char *text, rtr_cpulog_row *row, rtr_error *error);

/* Whether an instruction is among the file's first lines. */
bool rtr_cpulog_accepts(const char *path);
/* Reads the file once, so it may be a pipe. Ends every frame, and leaves finishing to the caller. */
bool rtr_cpulog_import(const char *path, rtr_writer *writer, rtr_warnings warnings, rtr_error *error);

/* An imported log, read by row. */
typedef struct rtr_cpulog {
    rtr_trace *trace;
    rtr_clock clock;
    unsigned fields;
    rtr_column columns[RTR_CPULOG_FIELD_COUNT];
    uint64_t loaded_first;
    uint64_t loaded_count;
    rtr_series loaded[RTR_CPULOG_FIELD_COUNT];
    size_t entries[RTR_CPULOG_FIELD_COUNT]; /* of the row last read */
} rtr_cpulog;

enum { RTR_CPULOG_CHUNK_ROWS = 1 << 16 };

bool rtr_trace_has_cpulog(const rtr_trace *trace);
/* The trace is borrowed. Close the log even when this fails. */
bool rtr_cpulog_open(rtr_trace *trace, rtr_cpulog *log, rtr_error *error);
void rtr_cpulog_close(rtr_cpulog *log);
/* The index is within the clock's ticks. Rising indexes are cheapest. */
bool rtr_cpulog_row_at(rtr_cpulog *log, uint64_t index, rtr_cpulog_row *row, rtr_error *error);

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
