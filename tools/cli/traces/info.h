#ifndef RTR_TOOLS_CLI_TRACES_INFO_H
#define RTR_TOOLS_CLI_TRACES_INFO_H

#include "tools/cli/cli.h"
#include "trace/read/inspect.h"

/* What `info --json` prints. */
json_t *cli_info_json(const rtr_trace *trace);
json_t *cli_markers_json(const rtr_trace *trace);
const char *cli_state_name(rtr_trace_state state);

#endif
