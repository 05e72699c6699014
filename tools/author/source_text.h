/* Writing the Lua and JavaScript that an author is given. */
#ifndef RTR_TOOLS_AUTHOR_SOURCE_TEXT_H
#define RTR_TOOLS_AUTHOR_SOURCE_TEXT_H

#include "trace/base/buffer.h"

/* Appends a list of lines from texts.h. */
void author_put_lines(rtr_buffer *text, const char *const *lines);
/* Appends a Lua string, with its quotes. */
void author_put_lua_text(rtr_buffer *out, const char *text);

#endif
