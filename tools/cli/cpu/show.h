/* Instructions and bus cycles for people and as JSON. A printed listing is itself a log that `import` reads. */
#ifndef RTR_TOOLS_CLI_CPU_SHOW_H
#define RTR_TOOLS_CLI_CPU_SHOW_H

#include "replay/debug/instructions.h"
#include "tools/cli/cli.h"

enum { CLI_CYCLE_TEXT = sizeof "fetch $0000 = $00" };

void cli_cycle_text(rtr_bus_cycle cycle, char text[CLI_CYCLE_TEXT]);
json_t *cli_cycle_json(uint64_t tick, rtr_bus_cycle cycle);

/* One line, after the margin. */
void cli_print_listed(const char *margin, const rtr_listed *listed);
void cli_print_listed_with(const char *margin, const rtr_listed *listed, const char *comment);
json_t *cli_listed_json(const rtr_listed *listed);
json_t *cli_row_json(const rtr_cpulog_row *row);

#endif
