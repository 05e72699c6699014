/* Loading a trace's set, and the files that the user may choose for it.
 *
 * A module is a program. It runs only once it has been named on the command line, or chosen by view_post_set. */
#ifndef RTR_TOOLS_VIEWER_SETS_H
#define RTR_TOOLS_VIEWER_SETS_H

#include "cheevos/set.h"
#include "tools/viewer/set_files.h"

/* Fails unless each of the given set files loads. */
bool view_check_set_files(view_library *library, rtr_error *error);
/* A file that does not load becomes one of the set's problems, and its name is added to `unread`. */
bool view_load_set(view_library *library, const rtr_words *files, rtr_set **set, rtr_words *unread, rtr_error *error);
/* The files that the user has chosen, or may. */
json_t *view_offers_json(const view_library *library, const view_set_files *found);

#endif
