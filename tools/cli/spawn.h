/* Starting another program that answers on a channel of its own. */
#ifndef RTR_TOOLS_CLI_SPAWN_H
#define RTR_TOOLS_CLI_SPAWN_H

#include "trace/base/error.h"

#include <sys/types.h>

enum { CLI_CHANNEL = 3 };

/* The child has `channel` as its descriptor CLI_CHANNEL, and beyond that only the three standard ones. What it
 * prints goes to standard error, apart from our results. */
bool cli_spawn(const char *const *words, int channel, pid_t *child, rtr_error *error);

#endif
