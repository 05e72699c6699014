/* Writing the Lua and JavaScript that an author is given. */
#ifndef RTR_TOOLS_CLI_AUTHOR_SOURCE_TEXT_H
#define RTR_TOOLS_CLI_AUTHOR_SOURCE_TEXT_H

#include "trace/base/buffer.h"

/* Appends a list of lines from texts.h. */
void cli_put_lines(rtr_buffer *text, const char *const *lines);
/* Appends a Lua string, with its quotes. */
void cli_put_lua_text(rtr_buffer *out, const char *text);

#endif
