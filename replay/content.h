/* Finding the game or program that a trace was recorded with. A trace holds no path, so the search goes by hash: where
 * this user last recorded it, beside the trace, in the current folder, and in $RETRACE_CONTENT_PATH.
 * It looks into archives too, so what it finds is a name for rtr_content_unpack. */
#ifndef RTR_REPLAY_CONTENT_H
#define RTR_REPLAY_CONTENT_H

#include "engine/machine.h"

/* The caller frees the path. RTR_ERROR_NO_CONTENT when it is in none of those places. */
bool rtr_content_find(const rtr_trace *trace, char **path, rtr_error *error);
/* The same in one file or archive. NULL when it is not there. */
char *rtr_content_find_in(const rtr_trace *trace, const char *path);
/* The firmware folder that content with this hash was last recorded with, or NULL. The caller frees it. */
char *rtr_content_system_dir(const char *hash);
/* Notes in the user's cache where the content and its firmware are. */
void rtr_content_remember(const char *content, const char *system_dir, const char *hash);

#endif
