/* A failed SingleStepTests case, as expected beside actual. */
#ifndef RTR_TOOLS_CLI_CPU_STEP_REPORT_H
#define RTR_TOOLS_CLI_CPU_STEP_REPORT_H

#include "tools/cli/cpu/step_cases.h"

#include <jansson.h>

void step_print_failure(const char *path, const step_case *item);
json_t *step_failure_json(const char *path, const step_case *item);

#endif
