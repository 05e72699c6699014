/* A run of a set over one trace, as text, tables and JSON. docs/achievements.md shows each. */
#ifndef RTR_CHEEVOS_REPORT_REPORT_H
#define RTR_CHEEVOS_REPORT_REPORT_H

#include "cheevos/evaluator.h"
#include "trace/base/json.h"

typedef enum rtr_table { RTR_TABLE_NONE, RTR_TABLE_ACHIEVEMENTS, RTR_TABLE_LEADERBOARDS, RTR_TABLE_PRESENCE } rtr_table;

typedef struct rtr_report {
    const char *name;               /* of the scenario */
    const rtr_evaluator *evaluator; /* after its run */
    bool with_hits;
    const rtr_trace *trace; /* that it ran on */
} rtr_report;

/* A trace's folder, or its file name without .rtr. The caller frees it. */
char *rtr_scenario_name(const char *trace_name);

const char *rtr_table_header(rtr_table table, bool with_hits);
void rtr_report_put_table(const rtr_report *report, rtr_table table, rtr_buffer *text);
void rtr_report_put_summary(const rtr_report *report, rtr_buffer *text);
json_t *rtr_report_json(const rtr_report *report, const rtr_misses *misses);
/* Appends " 0x0099 (read by 7, presence)" for each address of a reader that has an unknown result. Of achievements,
 * `triggers_only` leaves out those whose trigger is known. */
void rtr_report_put_misses(const rtr_report *report, const rtr_misses *misses, bool triggers_only, rtr_buffer *text);

/* How the trigger frames differ from an older set's. Each goes into the text, and into one of the two JSON arrays. */
void rtr_report_put_moves(const rtr_report *report, const rtr_results *old, rtr_buffer *text, json_t *moved,
                          json_t *unknown);

/* "0x8000 was never recorded", and why if the trace's map tells. */
void rtr_put_unrecorded(const rtr_trace *trace, uint32_t address, rtr_buffer *text);

/* A format, for the address. */
#define RTR_DISABLED_CAUSE "it reads 0x%04x, past the console's memory"

/* Appends " achievement 7 (0x10000), leaderboard 9 (0x10000)". */
void rtr_report_put_disabled(const rtr_report *report, rtr_buffer *text);
/* " (unofficial)" or "". */
const char *rtr_unofficial_mark(const rtr_asset *asset);
/* These two give NULL for an entry that is not. */
json_t *rtr_unofficial_json(const rtr_asset *asset);
json_t *rtr_disabled_json(const rtr_disabled *disabled);
json_t *rtr_events_json(const rtr_results *results);
/* A value of a series of results: a number, or "unknown". */
json_t *rtr_result_json(int64_t value);
/* The frame, or null for a timeline that is NULL or does not certainly trigger. */
json_t *rtr_trigger_frame_json(const rtr_timeline *timeline);
/* NULL unless its trigger is unknown. */
json_t *rtr_unknown_trigger_json(const rtr_timeline *timeline);

#endif
