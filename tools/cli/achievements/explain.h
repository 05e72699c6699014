/* `cheevos --explain`. */
#ifndef RTR_TOOLS_CLI_ACHIEVEMENTS_EXPLAIN_H
#define RTR_TOOLS_CLI_ACHIEVEMENTS_EXPLAIN_H

#include "cheevos/set.h"
#include "tools/cli/cli.h"

#define CLI_EXPLAIN_PRESENCE "presence"

/* The entry is an id or title, which may follow "leaderboard:", or else presence. The trace is the second operand. */
bool cli_explain(cli_call *call, const rtr_set *set, const char *entry);

#endif
