/* What import and export share: the columns and rows of recording.txt, and its timelines. */
#ifndef RTR_TRACE_FORMATS_PLAYTEST_RECORDING_H
#define RTR_TRACE_FORMATS_PLAYTEST_RECORDING_H

#include "trace/formats/playtest/playtest.h"

#define RTR_PLAYTEST_LOAD_MARKER "load-%zu"

/* What a trace keeps beside its memory, each only when the export could not work it out. */
#define RTR_PLAYTEST_KEY_HEADER "playtest.header"
#define RTR_PLAYTEST_KEY_OPEN_END "playtest.open_end" /* no bare frame number ends the recording */
#define RTR_PLAYTEST_KEY_LOADS "playtest.loads"       /* "FRAME=RECORDED " for each */
#define RTR_PLAYTEST_NAME_ROWS "playtest.rows"        /* events: rows as they were written */
#define RTR_PLAYTEST_NAME_META "playtest.meta"        /* an event: meta.json */

typedef RTR_ARRAY(rtr_range) rtr_playtest_columns;

/* The error names neither file nor line. */
bool rtr_playtest_parse_header(const char *line, rtr_playtest_columns *columns, rtr_error *error);
/* These append as the recorder writes. */
void rtr_playtest_put_header(rtr_watchlist watchlist, rtr_buffer *line);
void rtr_playtest_put_cell(uint32_t address, uint32_t value, rtr_buffer *line);

/* A stretch of frames between loads. */
typedef struct rtr_playtest_timeline {
    uint64_t first_frame; /* in the trace */
    uint64_t recorded_first;
    uint64_t length;
    size_t load; /* the number of the load that began it, or 0 */
} rtr_playtest_timeline;

typedef RTR_ARRAY(rtr_playtest_timeline) rtr_playtest_timelines;

/* Those that the trace was imported with; just one for any other trace. */
bool rtr_playtest_list_timelines(const rtr_trace *trace, rtr_playtest_timelines *timelines, rtr_error *error);
/* Those to export any trace with. Fails if a recording cannot hold one of its resets or loads. */
bool rtr_playtest_number_frames(rtr_trace *trace, rtr_playtest_timelines *timelines, rtr_error *error);
/* In the last timeline that has the recorded number; false when none has. */
bool rtr_playtest_find_frame(const rtr_playtest_timelines *timelines, uint64_t recorded, uint64_t *frame);
uint64_t rtr_playtest_recorded_frame(const rtr_playtest_timelines *timelines, uint64_t frame);

#endif
