/* The achievement set and code notes that go with a trace. */
#ifndef RTR_TOOLS_VIEWER_SETS_H
#define RTR_TOOLS_VIEWER_SETS_H

#include "cheevos/set.h"
#include "tools/viewer/library.h"

/* Whether an operand is a set, notes or a presence script, going by its name. */
bool view_names_set_file(const char *path);
/* Fails unless each of the given set files loads. */
bool view_check_set_files(view_library *library, rtr_error *error);

/* Lists the files in the order they are laid over each other. The stamp changes when any of them does. */
bool view_find_set_files(const view_library *library, const view_entry *entry, rtr_words *files, uint64_t *stamp,
                         rtr_error *error);
/* A file that does not load becomes one of the set's problems. */
bool view_load_set(view_library *library, const rtr_words *files, rtr_set **set, rtr_error *error);

#endif
