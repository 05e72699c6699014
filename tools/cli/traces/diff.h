/* The two reports of `retrace diff`. */
#ifndef RTR_TOOLS_CLI_TRACES_DIFF_H
#define RTR_TOOLS_CLI_TRACES_DIFF_H

#include "tools/cli/cli.h"
#include "trace/compare/diff.h"

void cli_print_diff(rtr_trace *const traces[2], const rtr_diff_desc *desc, const rtr_diff *diff);
json_t *cli_diff_json(rtr_trace *const traces[2], const rtr_diff *diff);

#endif
