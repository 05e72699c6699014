/* A PSP's or a GBA's instructions, in the words and JSON that `disasm` and the viewer share. */
#ifndef RTR_REPLAY_DEBUG_REPORT_STEPS_H
#define RTR_REPLAY_DEBUG_REPORT_STEPS_H

#include "replay/debug/report/spot.h"
#include "replay/debug/steps.h"

void rtr_step_text(const rtr_debugger *debugger, const rtr_listed_step *listed, char text[RTR_ASSEMBLY_TEXT]);
/* All zero when it is not known. */
rtr_source_line rtr_step_source(rtr_source_map map, const rtr_listed_step *listed);
/* Appends such as " a0=00000001" for each register that it changed. */
void rtr_put_step_changes(rtr_buffer *text, const rtr_debugger *debugger, const rtr_listed_step *listed);
json_t *rtr_step_json(rtr_source_map map, const rtr_debugger *debugger, const rtr_listed_step *listed);

#endif
