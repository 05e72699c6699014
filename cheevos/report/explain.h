/* Why an achievement has not triggered: its conditions after a frame, with their values and code notes. */
#ifndef RTR_CHEEVOS_REPORT_EXPLAIN_H
#define RTR_CHEEVOS_REPORT_EXPLAIN_H

#include "cheevos/run.h"
#include "trace/base/json.h"

/* Appends an indented line for each condition that holds it back, or may. */
bool rtr_explain_obstacles(const rtr_set *set, rtr_run *run, uint64_t frame, rtr_buffer *text, rtr_error *error);
/* These give every condition. */
bool rtr_explain_text(const rtr_set *set, rtr_run *run, uint64_t frame, rtr_buffer *text, rtr_error *error);
bool rtr_explain_json(const rtr_set *set, rtr_run *run, uint64_t frame, json_t **json, rtr_error *error);

#endif
