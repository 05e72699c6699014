/* What a player changed from a frontend's menu during a run. */
#ifndef RTR_TRACE_READ_SETTINGS_H
#define RTR_TRACE_READ_SETTINGS_H

#include <jansson.h>
#include <retrace/trace.h>

/* The members of a `settings` event: each an object, of strings by key, strings by number and numbers by port. */
#define RTR_SETTINGS_OPTIONS "options"
#define RTR_SETTINGS_CHEATS "cheats"
#define RTR_SETTINGS_DEVICES "devices"

/* Whether one member differs between two settings. NULL is as at power-on. */
bool rtr_settings_differ(const json_t *before, const json_t *after, const char *member);

/* Appends the settings of each frame on which options or cheats change, with the member "frame" added. */
bool rtr_trace_list_settings(rtr_trace *trace, json_t *changes, rtr_error *error);
/* The first of those frames, or UINT64_MAX. */
bool rtr_trace_find_settings(rtr_trace *trace, uint64_t *frame, rtr_error *error);

#endif
