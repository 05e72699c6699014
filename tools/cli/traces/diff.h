/* The reports of `retrace diff`, for people and as JSON. */
#ifndef RTR_TOOLS_CLI_TRACES_DIFF_H
#define RTR_TOOLS_CLI_TRACES_DIFF_H

#include "replay/debug/bus_log.h"
#include "tools/cli/cli.h"
#include "trace/compare/diff_hints.h"

#define CLI_DIFF_UNSURE "cannot tell: not all was compared; the rest is equal in"

/* What was not compared, and the flags that leave it out. */
void cli_print_gaps(const rtr_diff *diff, size_t limit);
void cli_add_gaps(const rtr_diff *diff, json_t *report);

/* Each adds to the JSON report, or prints when that is NULL. */
void cli_report_allowances(const rtr_diff *diff, const rtr_diff_desc *asked, const rtr_bus_log *bus, json_t *report);
void cli_report_hints(const rtr_diff *diff, const rtr_diff_hints *found, json_t *report);

void cli_print_diff(const rtr_diff *diff);
json_t *cli_diff_json(const rtr_diff *diff);
void cli_print_log_diff(const rtr_diff *diff);
void cli_add_log_diff(const rtr_diff *diff, json_t *report);
/* Adds to the JSON report, or prints when that is NULL. `context` instructions precede the one that differs. */
bool cli_report_bus_diff(rtr_trace *const traces[2], const rtr_diff *diff, uint64_t context, json_t *report,
                         rtr_error *error);

#endif
