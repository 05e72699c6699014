#include "tools/author/source_text.h"

void author_put_lines(rtr_buffer *text, const char *const *lines)
{
    for (; **lines; lines++)
        rtr_buffer_printf(text, "%s", *lines);
}

void author_put_lua_text(rtr_buffer *out, const char *text)
{
    rtr_buffer_put_byte(out, '"');
    for (const unsigned char *next = (const unsigned char *)text; *next; next++)
        rtr_buffer_printf(out, *next < ' ' ? "\\%03d" : *next == '"' || *next == '\\' ? "\\%c" : "%c", *next);
    rtr_buffer_put_byte(out, '"');
}
