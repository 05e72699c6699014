/* `disasm` for the PSP and the GBA. */
#ifndef RTR_TOOLS_CLI_CPU_DISASM_STEPS_H
#define RTR_TOOLS_CLI_CPU_DISASM_STEPS_H

#include "replay/debug/steps.h"
#include "tools/cli/cli.h"

/* Prints the listing. The description needs no visitor. */
bool cli_list_steps(cli_call *call, rtr_trace *trace, rtr_steps_desc desc);

#endif
