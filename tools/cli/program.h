/* For the main functions of `retrace` and the programs beside it. */
#ifndef RTR_TOOLS_CLI_PROGRAM_H
#define RTR_TOOLS_CLI_PROGRAM_H

#include "tools/cli/cli.h"
#include "trace/base/os/child.h"

/* A program whose commands call cli_guard_against_crash lists this among its workers. */
extern const rtr_worker cli_guard_worker;

/* All that main does. The table of workers ends with NULL. */
int cli_main(int argc, char **argv, int (*run)(int argc, char **argv), const rtr_worker *const *workers);

#endif
