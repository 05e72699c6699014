#include "trace/base/os/shell.h"

#include <string.h>

char *rtr_shell_quote(const char *word)
{
    rtr_buffer quoted = {0};
    rtr_buffer_printf(&quoted, "'");
    for (; *word; word++)
        rtr_buffer_printf(&quoted, *word == '\'' ? "'\\%c'" : "%c", *word);
    rtr_buffer_printf(&quoted, "'");
    if (quoted.failed)
        rtr_buffer_free(&quoted);
    return (char *)quoted.data;
}

bool rtr_shell_expand(const char *word, rtr_words *words, rtr_error *error)
{
    return rtr_words_add(words, strdup(word), error);
}
