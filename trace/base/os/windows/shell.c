#include "trace/base/os/shell.h"

#include "trace/base/file.h"
#include "trace/base/os/windows/win32.h"
#include "trace/base/patterns.h"

#include <stdlib.h>
#include <string.h>

/* As the C library takes it apart: backslashes count double only before a quote. */
static void put_quoted(rtr_buffer *line, const char *word)
{
    rtr_buffer_printf(line, "\"");
    while (*word) {
        int backslashes = (int)strspn(word, "\\");
        char next = word[backslashes];
        rtr_buffer_printf(line, "%.*s%.*s", backslashes, word, next && next != '"' ? 0 : backslashes, word);
        if (next)
            rtr_buffer_printf(line, next == '"' ? "\\%c" : "%c", next);
        word += backslashes + (next != 0);
    }
    rtr_buffer_printf(line, "\"");
}

static char *take_text(rtr_buffer *text)
{
    if (text->failed)
        rtr_buffer_free(text);
    return (char *)text->data;
}

char *rtr_shell_quote(const char *word)
{
    rtr_buffer quoted = {0};
    put_quoted(&quoted, word);
    return take_text(&quoted);
}

char *rtr_windows_command_line(const char *const *words)
{
    rtr_buffer line = {0};
    for (; *words; words++) {
        put_quoted(&line, *words);
        rtr_buffer_printf(&line, "%s", words[1] ? " " : "");
    }
    return take_text(&line);
}

/* Brackets are no wildcards here, and many games have them in their names. */
static char *make_pattern(const char *part, size_t length)
{
    rtr_buffer pattern = {0};
    for (size_t i = 0; i < length; i++)
        rtr_buffer_printf(&pattern, part[i] == '[' ? "\\%c" : "%c", part[i]);
    return take_text(&pattern);
}

/* The path's first bytes are settled, and the rest may have wildcards. */
static bool add_matches(const char *path, size_t settled, rtr_words *words, rtr_error *error)
{
    const char *part = strpbrk(path + settled, "*?");
    if (!part)
        return !rtr_file_exists(path) || rtr_words_add(words, strdup(path), error);
    while (part > path + settled && !strchr(RTR_PATH_SEPARATORS, part[-1]))
        part--;
    const char *rest = part + strcspn(part, RTR_PATH_SEPARATORS);
    char *folder = rtr_format("%.*s", (int)(part - path), path);
    char *pattern = make_pattern(part, (size_t)(rest - part));
    bool ok = (folder && pattern) || rtr_fail_memory(error);
    rtr_words names = {0};
    if (ok)
        rtr_folder_names(*folder ? folder : ".", &names, &(rtr_error){0});
    for (size_t i = 0; ok && i < names.count; i++) {
        if (!rtr_matches(pattern, names.items[i], RTR_MATCH_ANY_CASE | RTR_MATCH_NO_HIDDEN))
            continue;
        char *found = rtr_format("%s%s%s", folder, names.items[i], rest);
        ok = found ? add_matches(found, strlen(found) - strlen(rest), words, error) : rtr_fail_memory(error);
        free(found);
    }
    rtr_words_free(&names);
    free(pattern);
    free(folder);
    return ok;
}

bool rtr_shell_expand(const char *word, rtr_words *words, rtr_error *error)
{
    size_t root = rtr_path_root_length(word);
    size_t before = words->count;
    if (strpbrk(word + root, "*?") && !add_matches(word, root, words, error))
        return false;
    return words->count > before || rtr_words_add(words, strdup(word), error);
}
