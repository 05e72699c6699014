/* Finding the files of the achievement set and code notes that go with a trace. */
#ifndef RTR_TOOLS_VIEWER_SET_FILES_H
#define RTR_TOOLS_VIEWER_SET_FILES_H

#include "tools/viewer/library.h"

/* The zero value is empty. */
typedef struct view_set_files {
    rtr_words used;   /* in the order they are laid over each other */
    rtr_words others; /* near the trace, and used only if the user chooses one: JavaScript, and other games' sets */
    uint64_t stamp;   /* it changes when any of them does */
} view_set_files;

/* Whether an operand is a set, notes or a presence script, going by its name. */
bool view_names_set_file(const char *path);
/* They need freeing even after a failure. */
bool view_find_set_files(const view_library *library, const view_entry *entry, view_set_files *found, rtr_error *error);
void view_set_files_free(view_set_files *found);
/* It changes when the module should be run again. */
uint64_t view_module_stamp(const view_library *library, const char *path);

#endif
