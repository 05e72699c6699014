/* A frontend writes straight into a core's memory: for its own kind of cheat, from a memory editor, or to keep the
 * battery across a state load. Nothing announces it, so memory is compared before each frame. */
#ifndef RTR_TOOLS_RETROARCH_WATCH_H
#define RTR_TOOLS_RETROARCH_WATCH_H

#include "replay/session.h"
#include "trace/query/poke.h"

typedef struct wrapper_watch {
    /* The regions end to end, as the core left them. It is empty after a frame, when the writer has the same. */
    rtr_buffer expected;
    rtr_pokes pokes;
} wrapper_watch;

/* When the machine has been powered on, or has changed its own memory between two frames. */
bool wrapper_watch_remember(wrapper_watch *watch, const rtr_machine *machine, rtr_error *error);
/* Before a frame: replaces the pokes with what has been written. False when that is more than pokes can say. */
bool wrapper_watch_find_pokes(wrapper_watch *watch, rtr_session *session);
void wrapper_watch_after_frame(wrapper_watch *watch);
void wrapper_watch_free(wrapper_watch *watch);

#endif
