/* What `retrace diff` says of a 6502's bus and of CPU logs. Each adds to the JSON report, or prints when that is NULL.
 * `context` is the number of instructions to list before the one that differs. */
#ifndef RTR_TOOLS_CLI_CPU_DIFF_H
#define RTR_TOOLS_CLI_CPU_DIFF_H

#include "tools/cli/cli.h"
#include "trace/compare/diff.h"

bool cli_report_bus_diff(rtr_trace *const traces[2], const rtr_diff *diff, uint64_t context, json_t *report,
                         rtr_error *error);
bool cli_report_log_diff(rtr_trace *const traces[2], const rtr_diff *diff, uint64_t context, json_t *report,
                         rtr_error *error);

#endif
