/* A pad script, read from a file and played one frame at a time.
 *
 *     rtr_script_load("route.pad", warnings, &script, error);
 *     for (uint64_t frame = 0; frame < rtr_script_length(script); frame++) {
 *         rtr_script_frame next = rtr_script_next(script);
 *         run(&next.input);
 *     }
 *     rtr_script_free(script);
 */
#ifndef RTR_ENGINE_PAD_SCRIPT_H
#define RTR_ENGINE_PAD_SCRIPT_H

#include "engine/input.h"
#include "trace/base/error.h"

typedef struct rtr_script rtr_script;

typedef struct rtr_script_frame {
    rtr_input input;
    const char *shot; /* the label of this frame's shot, or NULL; it lasts until the next frame */
} rtr_script_frame;

bool rtr_script_load(const char *path, rtr_warnings warnings, rtr_script **script, rtr_error *error);
/* The name is for messages. The text is copied. */
bool rtr_script_parse(const char *name, const char *text, size_t size, rtr_warnings warnings, rtr_script **script,
                      rtr_error *error);
void rtr_script_free(rtr_script *script);

uint64_t rtr_script_length(const rtr_script *script);
/* Past the end, the pads are at rest. */
rtr_script_frame rtr_script_next(rtr_script *script);

#endif
