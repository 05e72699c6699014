/* Why an entry is as it is after a frame: its conditions, with their values and code notes. */
#ifndef RTR_CHEEVOS_REPORT_EXPLAIN_H
#define RTR_CHEEVOS_REPORT_EXPLAIN_H

#include "cheevos/inspection.h"
#include "cheevos/run.h"
#include "trace/base/json.h"

/* Appends an indented line for each condition that holds an achievement back, or may. */
bool rtr_explain_obstacles(const rtr_set *set, rtr_run *run, uint64_t frame, rtr_buffer *text, rtr_error *error);
/* These give every condition. */
bool rtr_explain_text(const rtr_set *set, rtr_run *run, uint64_t frame, rtr_buffer *text, rtr_error *error);
bool rtr_explain_json(const rtr_set *set, rtr_run *run, uint64_t frame, json_t **json, rtr_error *error);

/* The same for a leaderboard or presence. */
bool rtr_explain_inspection_text(const rtr_set *set, rtr_inspection *inspection, uint64_t frame, rtr_buffer *text,
                                 rtr_error *error);
bool rtr_explain_inspection_json(const rtr_set *set, rtr_inspection *inspection, uint64_t frame, json_t **json,
                                 rtr_error *error);
/* The frame that tells most: a leaderboard's first submission, else the end of its last attempt, else the last frame.
 */
uint64_t rtr_explain_inspection_frame(const rtr_inspection *inspection);

#endif
