#include "tools/author/author.h"
#include "tools/author/source_text.h"
#include "tools/author/texts.h"

#include <stdlib.h>
#include <string.h>

#define GAME_LINE "    game = \"\",\n"

enum { LARGEST_RECORDER = 1 << 20 };

/* A folder when there is no text. A link that leads nowhere is the user's too. */
static bool add(author_scaffold *game, const char *name, const rtr_buffer *text, rtr_error *error)
{
    char *path = rtr_format("%s/%s", game->folder, name);
    if (!path)
        return rtr_fail_memory(error);
    bool exists = text ? rtr_file_exists(path) || rtr_file_is_link(path) : rtr_file_is_folder(path);
    bool ok = true;
    if (!exists && text)
        ok = rtr_buffer_check(text, error) && rtr_file_write(path, RTR_REPLACE_NOTHING, text->data, text->size, error);
    else if (!exists)
        ok = rtr_folder_make(path, error);
    json_array_append_new(exists ? game->kept : game->created, json_string(name));
    free(path);
    return ok;
}

static bool add_config(author_scaffold *game, rtr_error *error)
{
    static const char *const lines[] = {CONFIG_LINES};
    char *whole_path = rtr_path_real(game->folder);
    rtr_buffer text = {0};
    for (size_t i = 0; i < RTR_COUNT(lines); i++) {
        if (whole_path && strcmp(lines[i], GAME_LINE) == 0) {
            rtr_buffer_printf(&text, "    game = ");
            author_put_lua_text(&text, rtr_path_name(whole_path));
            rtr_buffer_printf(&text, ",\n");
        } else {
            rtr_buffer_printf(&text, "%s", lines[i]);
        }
    }
    bool ok = add(game, "recorder-config.lua", &text, error);
    rtr_buffer_free(&text);
    free(whole_path);
    return ok;
}

static bool add_recorder(author_scaffold *game, rtr_error *error)
{
    rtr_buffer ours = {0};
    rtr_buffer found = {0};
    rtr_error unreadable;
    author_put_lines(&ours, (const char *const[]){RECORDER_LINES});
    char *path = rtr_format("%s/" AUTHOR_RECORDER, game->folder);
    bool ok = add(game, AUTHOR_RECORDER, &ours, error);
    if (ok && path && !ours.failed && rtr_file_read(path, LARGEST_RECORDER, &found, &unreadable) &&
        strcmp((const char *)found.data, (const char *)ours.data) != 0)
        rtr_warn(game->warnings, "%s is not this version's recorder; to get that, delete it and run init again", path);
    free(path);
    rtr_buffer_free(&ours);
    rtr_buffer_free(&found);
    return ok;
}

/* An author who has tests needs no example among them. */
static bool add_example(author_scaffold *game, rtr_error *error)
{
    static const char *const test_names = "*.@(test|spec).?(m)[jt]s";
    rtr_words tests = {0};
    rtr_buffer text = {0};
    author_put_lines(&text, (const char *const[]){EXAMPLE_LINES});
    char *folder = rtr_format("%s/tests", game->folder);
    bool ok = folder ? rtr_folder_list(game->folder, test_names, &tests, error) &&
                           rtr_folder_list(folder, test_names, &tests, error)
                     : rtr_fail_memory(error);
    ok = ok && (tests.count || (add(game, "tests/", NULL, error) && add(game, "tests/example.test.js", &text, error)));
    free(folder);
    rtr_buffer_free(&text);
    rtr_words_free(&tests);
    return ok;
}

bool author_init(author_scaffold *game, rtr_error *error)
{
    return rtr_folder_make(game->folder, error) && add_config(game, error) && add_recorder(game, error) &&
           add(game, "scenarios/", NULL, error) && add_example(game, error);
}
