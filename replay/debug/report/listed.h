/* The instructions and cycles of a bus or a CPU log, in the words and JSON that commands and the viewer share. */
#ifndef RTR_REPLAY_DEBUG_REPORT_LISTED_H
#define RTR_REPLAY_DEBUG_REPORT_LISTED_H

#include "replay/debug/listed_names.h"
#include "trace/base/json.h"

enum { RTR_CYCLE_TEXT = sizeof "fetch $0000 = $00" };

void rtr_cycle_text(rtr_bus_cycle cycle, char text[RTR_CYCLE_TEXT]);
json_t *rtr_cycle_json(uint64_t tick, rtr_bus_cycle cycle);

/* Appends a line of a listing, without its end. A listing is itself a log that can be imported. */
void rtr_put_listed(rtr_buffer *line, const rtr_listed *listed);
/* Only what follows the instruction, such as " A:00 X:07". */
void rtr_put_row_fields(rtr_buffer *line, const rtr_cpulog_row *row);

json_t *rtr_row_json(const rtr_cpulog_row *row);
json_t *rtr_listed_json(const rtr_listed *listed);
/* Adds those of `label`, `operand_name` and `source` that it has. */
void rtr_json_add_listed_names(json_t *element, const rtr_listed_names *names);

#endif
