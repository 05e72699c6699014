/* An instruction of any CPU with its registers and call stack, for people. */
#ifndef RTR_TOOLS_CLI_CPU_SPOT_H
#define RTR_TOOLS_CLI_CPU_SPOT_H

#include "replay/debug/report/spot.h"
#include "tools/cli/cli.h"

/* Ends a line with such as ", by the system call sceIoRead in load, level.c:40". The spot may be NULL. */
void cli_print_actor(rtr_source_map map, rtr_actor actor, const char *name, const rtr_spot *spot);

/* Each line begins with the margin. */
void cli_print_instruction(const char *margin, const rtr_spot *spot);
void cli_print_registers(const char *margin, const rtr_spot *spot);
void cli_print_stack(const char *margin, rtr_source_map map, rtr_cpu_kind cpu, const rtr_backtrace *backtrace);
void cli_print_spot(const char *margin, rtr_source_map map, const rtr_spot *spot);

#endif
