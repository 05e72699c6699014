/* What `retrace diff` says of a 6502's bus and of CPU logs. */
#ifndef RTR_TOOLS_CLI_CPU_DIFF_H
#define RTR_TOOLS_CLI_CPU_DIFF_H

#include "tools/cli/cli.h"
#include "trace/compare/diff.h"

/* Adds to the JSON report, or prints when that is NULL. `context` instructions precede the one that differs. */
bool cli_report_bus_diff(rtr_trace *const traces[2], const rtr_diff *diff, uint64_t context, json_t *report,
                         rtr_error *error);
void cli_print_log_diff(rtr_trace *const traces[2], const rtr_diff *diff);
void cli_add_log_diff(const rtr_diff *diff, json_t *report);

#endif
