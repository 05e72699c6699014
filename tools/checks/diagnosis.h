/* What a PSP trace says about a run, as the document that `diagnose --json` prints. */
#ifndef RTR_TOOLS_CHECKS_DIAGNOSIS_H
#define RTR_TOOLS_CHECKS_DIAGNOSIS_H

#include "trace/base/json.h"

#include <retrace/trace.h>

/* From the first frame up to this one. Lists of calls and addresses keep their `top` most frequent, or latest. */
bool diagnosis_make(rtr_trace *trace, uint64_t frame, size_t top, json_t **findings, rtr_error *error);

#endif
