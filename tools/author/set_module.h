/* An achievement set written as a cruncheevos module, which Node runs. */
#ifndef RTR_TOOLS_AUTHOR_SET_MODULE_H
#define RTR_TOOLS_AUTHOR_SET_MODULE_H

#include "cheevos/set.h"

bool author_names_set_module(const char *path);
/* Gives the set as the text of an <id>-User.txt. */
bool author_print_set_module(const char *path, rtr_buffer *text, rtr_error *error);
/* Like rtr_set_add_file, for modules too. */
bool author_add_set_file(rtr_set *set, const char *path, rtr_error *error);

#endif
