/* Reading recording.txt a row at a time, into the memory that it describes. */
#ifndef RTR_TRACE_FORMATS_PLAYTEST_ROWS_H
#define RTR_TRACE_FORMATS_PLAYTEST_ROWS_H

#include "trace/base/text.h"
#include "trace/formats/playtest/recording.h"

typedef struct rtr_playtest_cell {
    rtr_range range;
    uint32_t position; /* in the header */
    uint32_t offset;   /* in the memory */
    uint32_t value;
    uint32_t pending; /* in the row being parsed */
} rtr_playtest_cell;

typedef struct rtr_playtest_rows {
    rtr_lines lines;
    rtr_warnings warnings;
    char *header;
    bool plain_header; /* the ranges alone give the same header back */
    bool overlaps;
    RTR_ARRAY(rtr_playtest_cell) cells; /* by address */
    rtr_playtest_columns ranges;
    uint8_t *memory; /* the ranges end to end */

    /* The current row. */
    size_t count; /* of rows so far */
    const char *text;
    uint64_t frame; /* as recorded */
    bool is_plain;  /* an export of the memory writes it the same way */
    RTR_ARRAY(rtr_playtest_cell *) written;
} rtr_playtest_rows;

/* Close the rows only when this succeeds. */
bool rtr_playtest_rows_open(const char *path, rtr_warnings warnings, rtr_playtest_rows *rows, rtr_error *error);
/* The same from lines that are open, which become the rows'. */
bool rtr_playtest_rows_take(const rtr_lines *lines, rtr_warnings warnings, rtr_playtest_rows *rows, rtr_error *error);
/* False at the end and after a failure, which closing reports. A torn last line is dropped with a warning. */
bool rtr_playtest_rows_next(rtr_playtest_rows *rows);
/* Brings the memory up to the current row. */
void rtr_playtest_rows_apply(rtr_playtest_rows *rows);
bool rtr_playtest_rows_close(rtr_playtest_rows *rows, rtr_error *error);

#endif
