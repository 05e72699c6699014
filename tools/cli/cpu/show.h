/* Instructions and bus cycles for people and as JSON. A printed listing is itself a log that `import` reads. */
#ifndef RTR_TOOLS_CLI_CPU_SHOW_H
#define RTR_TOOLS_CLI_CPU_SHOW_H

#include "engine/m6502/listing.h"
#include "tools/cli/cli.h"
#include "trace/read/cpulog.h"

enum { CLI_CYCLE_TEXT = sizeof "fetch $0000 = $00" };

void cli_cycle_text(rtr_bus_cycle cycle, char text[CLI_CYCLE_TEXT]);
json_t *cli_cycle_json(uint64_t tick, rtr_bus_cycle cycle);

/* One line, after the margin. */
void cli_print_instruction(const char *margin, const rtr_m6502_instruction *instruction, const rtr_clock *clock);
void cli_print_cycles(const rtr_m6502_instruction *instruction);
json_t *cli_instruction_json(const rtr_m6502_instruction *instruction, const rtr_clock *clock);

void cli_print_row(const char *margin, const rtr_cpulog_row *row);
json_t *cli_row_json(const rtr_cpulog_row *row);

#endif
