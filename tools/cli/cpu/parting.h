/* The first differing instruction, at the end of the report of a diff or a desync. */
#ifndef RTR_TOOLS_CLI_CPU_PARTING_H
#define RTR_TOOLS_CLI_CPU_PARTING_H

#include "replay/debug/parting.h"
#include "tools/cli/cli.h"

/* Adds to the JSON report, or prints when that is NULL. The verdict stands without it, so it cannot fail: it says why
 * it found nothing. */
void cli_report_parting(const rtr_parting_desc *desc, const char *const labels[2], json_t *report);

#endif
