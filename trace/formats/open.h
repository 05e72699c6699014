/* A trace by the name that a user typed: a .rtr file, anything that an importer reads, or a name in the store.
 * `store` is the store's folder, or NULL for the default one. Any thread may call these. */
#ifndef RTR_TRACE_FORMATS_OPEN_H
#define RTR_TRACE_FORMATS_OPEN_H

#include "trace/store/store.h"

/* The warnings are an importer's. */
bool rtr_named_open(const char *store, const char *name, rtr_warnings warnings, rtr_trace **trace, rtr_error *error);
bool rtr_named_edit_marker(const char *store, const char *name, const rtr_marker_edit *edit, rtr_error *error);

/* Whether a new trace of this name is a file, rather than a name in the store. */
bool rtr_name_is_file(const char *name);
bool rtr_named_create_writer(const char *store, const char *name, bool replace, rtr_writer **writer, rtr_error *error);
bool rtr_named_save(const char *store, const char *name, bool replace, rtr_trace *trace, rtr_error *error);

#endif
