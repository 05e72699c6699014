/* Finding the symbols of the build that a trace was recorded with: the file that was named, else one beside the content
 * with its stem, else the content's own. */
#ifndef RTR_REPLAY_SYMBOLS_H
#define RTR_REPLAY_SYMBOLS_H

#include "replay/archives/unpack.h"
#include "trace/query/names.h"

/* Lets the trace's values and ranges be names. A `path` is read at once; without one, nothing is read until a name is
 * needed. `content` says where to look first for the trace's own content. Both may be NULL. */
bool rtr_trace_use_symbols(rtr_trace *trace, const char *path, const char *content, rtr_warnings warnings,
                           rtr_error *error);
/* The same for content that has no trace yet, such as another build. `path` and `console` may be NULL.
 * RTR_ERROR_NOT_FOUND when there are none. */
bool rtr_content_symbols(const char *content, const char *path, const char *console, rtr_symbols **symbols,
                         rtr_error *error);
bool rtr_unpacked_symbols(const rtr_unpacked *content, const char *path, const char *console, rtr_symbols **symbols,
                          rtr_error *error);

#endif
