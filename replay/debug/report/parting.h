/* Where within a frame two runs part, in the JSON that commands and the viewer share. */
#ifndef RTR_REPLAY_DEBUG_REPORT_PARTING_H
#define RTR_REPLAY_DEBUG_REPORT_PARTING_H

#include "replay/debug/parting.h"
#include "trace/base/json.h"

const char *rtr_change_actor_name(const rtr_watched_change *change);
/* Adds `first_instruction` and `first_write`. */
void rtr_json_add_parting(json_t *object, const rtr_parting_desc *desc, const rtr_parting *parting);

#endif
