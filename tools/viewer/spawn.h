/* Starting another program from the server. */
#ifndef RTR_TOOLS_VIEWER_SPAWN_H
#define RTR_TOOLS_VIEWER_SPAWN_H

#include "trace/base/error.h"

#include <sys/types.h>

enum { VIEW_CHANNEL = 3 };

/* The child has `channel` as its descriptor VIEW_CHANNEL, and beyond that only the three standard ones. */
bool view_spawn(const char *const *words, int channel, pid_t *child, rtr_error *error);

#endif
