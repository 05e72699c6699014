/* Why an achievement has not triggered. */
#ifndef RTR_TOOLS_CLI_ACHIEVEMENTS_EXPLAIN_H
#define RTR_TOOLS_CLI_ACHIEVEMENTS_EXPLAIN_H

#include "cheevos/run.h"
#include "tools/cli/cli.h"

/* Appends an indented line for each condition that holds it back at the frame, with its values and code note. */
bool cli_put_obstacles(const rtr_set *set, rtr_run *run, uint64_t frame, rtr_buffer *text, rtr_error *error);
/* Prints every condition as it stands at --at, or else on the triggering frame, or else on the last. */
bool cli_explain(cli_call *call, const rtr_set *set, const char *achievement, rtr_trace *trace);
void cli_warn_of_misses(const rtr_misses *misses, const rtr_trace *trace, rtr_warnings warnings);

#endif
