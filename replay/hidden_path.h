/* An option may be a path that names the user's folders, as the PSP's `program` can. The run depends on it, so a
 * stripped trace keeps its hash, and a replay finds it again among the folders that the content lies in. */
#ifndef RTR_REPLAY_HIDDEN_PATH_H
#define RTR_REPLAY_HIDDEN_PATH_H

#include <stdbool.h>

enum { RTR_HIDDEN_PATH_TEXT = 32 };

bool rtr_hidden_path_is_needed(const char *value);
void rtr_hidden_path_make(const char *path, char hidden[RTR_HIDDEN_PATH_TEXT]);
bool rtr_hidden_path_is(const char *value);
/* The end of the content's full path that has this hash, or NULL. The caller frees it. */
char *rtr_hidden_path_recover(const char *hidden, const char *content);

#endif
