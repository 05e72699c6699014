/* An instruction of any CPU with its registers and call stack, for people and as JSON. */
#ifndef RTR_TOOLS_CLI_CPU_SPOT_H
#define RTR_TOOLS_CLI_CPU_SPOT_H

#include "replay/debug/probe.h"
#include "replay/debug/source.h"
#include "tools/cli/cli.h"

/* With the symbols of the trace's own build. */
rtr_source_map cli_source_map(const rtr_trace *trace);

/* Ends a line with such as ", by the system call sceIoRead in load, level.c:40". The spot may be NULL. */
void cli_print_actor(rtr_source_map map, rtr_actor actor, const char *name, const rtr_spot *spot);
void cli_add_actor(json_t *object, rtr_actor actor, const char *name);

/* Each line begins with the margin. */
void cli_print_instruction(const char *margin, const rtr_spot *spot);
void cli_print_registers(const char *margin, const rtr_spot *spot);
void cli_print_stack(const char *margin, rtr_source_map map, rtr_cpu_kind cpu, const rtr_backtrace *backtrace);
void cli_print_spot(const char *margin, rtr_source_map map, const rtr_spot *spot);

/* Adds `stack` and `source`. */
void cli_add_stack(json_t *object, rtr_source_map map, const rtr_backtrace *backtrace);
/* Adds those, `instruction`, `registers` and `thread`. Without a spot, `instruction` and `source` are null. */
void cli_add_spot(json_t *object, rtr_source_map map, const rtr_spot *spot);

#endif
