/* cruncheevos-playtest scenarios: a folder of recording.txt, meta.json and screenshots/FRAME.png.
 *
 * A recording's frame numbers go back where a state was loaded. The trace's go on instead: the row after a load is the
 * next frame, and has a "load" event and a marker load-N. An export gives the recorded numbers back. */
#ifndef RTR_TRACE_FORMATS_PLAYTEST_PLAYTEST_H
#define RTR_TRACE_FORMATS_PLAYTEST_PLAYTEST_H

#include "trace/base/os/shared_file.h"
#include "trace/write/emit.h"

#include <jansson.h>
#include <stdio.h>

#define RTR_PLAYTEST_RECORDING "recording.txt"
#define RTR_PLAYTEST_META "meta.json"
#define RTR_PLAYTEST_SHOTS "screenshots"

/* A scenario folder, or a file that begins like a recording. */
bool rtr_playtest_accepts(const char *path);
/* Ends every frame. A folder is taken whole; a recording.txt takes only the markers of the meta.json beside it. */
bool rtr_playtest_import(const char *path, rtr_writer *writer, rtr_warnings warnings, rtr_error *error);

/* Columns of 1, 2 or 4 bytes. With none, they are those of the imported recording, or else all of memory. */
typedef struct rtr_watchlist {
    const rtr_range *columns;
    size_t count;
} rtr_watchlist;

/* The caller checks the stream for failed writes. */
bool rtr_playtest_write_recording(rtr_trace *trace, rtr_watchlist watchlist, FILE *out, rtr_error *error);
bool rtr_playtest_write_scenario(rtr_trace *trace, rtr_watchlist watchlist, const char *folder, bool replace,
                                 rtr_error *error);

/* The meta.json that the trace was imported with, which has the labels; NULL without one. The caller releases it. */
bool rtr_playtest_read_meta(rtr_trace *trace, json_t **meta, rtr_error *error);
/* Emits it in the writer's frame, for a copy that begins after the trace's first. */
bool rtr_playtest_carry_meta(rtr_trace *trace, rtr_writer *writer, rtr_error *error);
/* Whoever changes meta.json holds the scenario, by its folder or recording, from before reading it. */
bool rtr_playtest_hold(const char *path, rtr_shared_file **held, rtr_error *error);
/* Saves the trace's markers to a scenario's meta.json, and keeps the rest of that file. */
bool rtr_playtest_save_markers(const rtr_trace *trace, const char *folder, rtr_error *error);
/* The names of those that stand for loads. A scenario's cannot be renamed or removed. */
json_t *rtr_playtest_load_markers(const rtr_trace *trace);

#endif
