/* What a PSP trace says about a run, as the document that `diagnose --json` prints. */
#ifndef RTR_TOOLS_CLI_PSP_DIAGNOSE_FINDINGS_H
#define RTR_TOOLS_CLI_PSP_DIAGNOSE_FINDINGS_H

#include "tools/cli/cli.h"

/* From the first frame up to this one. Lists of calls and addresses keep their `top` most frequent. */
bool cli_gather_findings(rtr_trace *trace, uint64_t frame, size_t top, json_t **findings, rtr_error *error);

#endif
