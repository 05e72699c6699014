/* A set written as a cruncheevos module, which Node runs. rtr_set_add_file takes one like any other file. */
#ifndef RTR_CHEEVOS_MODULE_H
#define RTR_CHEEVOS_MODULE_H

#include "cheevos/set.h"

bool rtr_names_module(const char *path);
/* Appends what it exports, in a form that only rtr_set_read_module takes. */
bool rtr_module_run(const char *path, rtr_buffer *exports, rtr_error *error);
bool rtr_set_read_module(rtr_set *set, const char *path, const rtr_buffer *exports, rtr_error *error);

#endif
