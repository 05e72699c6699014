/* An instruction of any CPU, with its registers and call stack, in the JSON that commands and the viewer share. */
#ifndef RTR_REPLAY_DEBUG_REPORT_SPOT_H
#define RTR_REPLAY_DEBUG_REPORT_SPOT_H

#include "replay/debug/assembly/assembly.h"
#include "replay/debug/probe.h"
#include "replay/debug/source.h"
#include "trace/base/json.h"

int rtr_cpu_address_digits(rtr_cpu_kind cpu);
/* Empty where there is no memory. */
void rtr_spot_disassemble(const rtr_spot *spot, char text[RTR_ASSEMBLY_TEXT]);

/* Adds `by`, and `name` unless that is NULL. */
void rtr_json_add_actor(json_t *object, rtr_actor actor, const char *name);
/* Adds `stack` and `source`. */
void rtr_json_add_stack(json_t *object, rtr_source_map map, const rtr_backtrace *backtrace);
/* Adds those, `instruction`, `registers` and `thread`. Without a spot, `instruction` and `source` are null. */
void rtr_json_add_spot(json_t *object, rtr_source_map map, const rtr_spot *spot);

#endif
