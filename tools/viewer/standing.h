/* What a person must know of a trace before trusting it, each thing with the next step.
 *
 * A *notice* has a `level` (info, warning or bad), a `title` and a `text`, and may have a `frame` and a `command`. */
#ifndef RTR_TOOLS_VIEWER_STANDING_H
#define RTR_TOOLS_VIEWER_STANDING_H

#include "tools/viewer/library.h"

/* Those that the open trace gives without being read through. */
json_t *view_notices_json(const view_library *library, const view_entry *entry);
json_t *view_damage_notice(const view_library *library, const view_entry *entry, const char *text);
/* From a scenario's meta.json; empty without one. */
json_t *view_description_json(rtr_trace *trace);

#endif
