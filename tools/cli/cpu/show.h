/* A 6502's instructions for people. */
#ifndef RTR_TOOLS_CLI_CPU_SHOW_H
#define RTR_TOOLS_CLI_CPU_SHOW_H

#include "replay/debug/report/listed.h"
#include "tools/cli/cli.h"

/* One line, after the margin. */
void cli_print_listed(const char *margin, const rtr_listed *listed);
void cli_print_listed_with(const char *margin, const rtr_listed *listed, const char *comment);

#endif
