#include "tools/cli/author/game_folder.h"
#include "tools/cli/author/source_text.h"
#include "tools/cli/author/texts.h"

#include <string.h>
#include <sys/stat.h>

extern const cli_command cli_init_command;

#define RECORDER "record-scenario.lua"
#define GAME_LINE "    game = \"\",\n"

enum { LARGEST_RECORDER = 1 << 20 };

typedef struct scaffold {
    const char *folder;
    json_t *created;
    json_t *kept;
    rtr_error *error;
} scaffold;

/* A folder when there is no text. A link that leads nowhere is the user's too. */
static bool add(scaffold *game, const char *name, const rtr_buffer *text)
{
    char *path = rtr_format("%s/%s", game->folder, name);
    if (!path)
        return rtr_fail_memory(game->error);
    struct stat status;
    bool exists = text ? lstat(path, &status) == 0 : rtr_file_is_folder(path);
    bool ok = exists || (text ? rtr_buffer_check(text, game->error) &&
                                    rtr_file_write(path, false, text->data, text->size, game->error)
                              : rtr_folder_make(path, game->error));
    json_array_append_new(exists ? game->kept : game->created, json_string(name));
    free(path);
    return ok;
}

static bool add_config(scaffold *game)
{
    static const char *const lines[] = {CONFIG_LINES};
    char *whole_path = realpath(game->folder, NULL);
    rtr_buffer text = {0};
    for (size_t i = 0; i < RTR_COUNT(lines); i++) {
        if (whole_path && strcmp(lines[i], GAME_LINE) == 0) {
            rtr_buffer_printf(&text, "    game = ");
            cli_put_lua_text(&text, rtr_path_name(whole_path));
            rtr_buffer_printf(&text, ",\n");
        } else {
            rtr_buffer_printf(&text, "%s", lines[i]);
        }
    }
    bool ok = add(game, "recorder-config.lua", &text);
    rtr_buffer_free(&text);
    free(whole_path);
    return ok;
}

static bool add_recorder(scaffold *game)
{
    rtr_buffer ours = {0};
    rtr_buffer found = {0};
    rtr_error unreadable;
    cli_put_lines(&ours, (const char *const[]){RECORDER_LINES});
    char *path = rtr_format("%s/" RECORDER, game->folder);
    bool ok = add(game, RECORDER, &ours);
    if (ok && path && !ours.failed && rtr_file_read(path, LARGEST_RECORDER, &found, &unreadable) &&
        strcmp((const char *)found.data, (const char *)ours.data) != 0)
        rtr_warn(cli_warnings, "%s is not this version's recorder; to get that, delete it and run init again", path);
    free(path);
    rtr_buffer_free(&ours);
    rtr_buffer_free(&found);
    return ok;
}

/* An author who has tests needs no example among them. */
static bool add_example(scaffold *game)
{
    static const char *const test_names = "*.@(test|spec).?(m)[jt]s";
    rtr_words tests = {0};
    rtr_buffer text = {0};
    cli_put_lines(&text, (const char *const[]){EXAMPLE_LINES});
    char *folder = rtr_format("%s/tests", game->folder);
    bool ok = folder ? rtr_folder_list(game->folder, test_names, &tests, game->error) &&
                           rtr_folder_list(folder, test_names, &tests, game->error)
                     : rtr_fail_memory(game->error);
    ok = ok && (tests.count || (add(game, "tests/", NULL) && add(game, "tests/example.test.js", &text)));
    free(folder);
    rtr_buffer_free(&text);
    rtr_words_free(&tests);
    return ok;
}

static void print_names(const char *verb, const char *folder, const json_t *names)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        printf("%-8s%s/%s\n", verb, folder, json_string_value(json_array_get(names, i)));
}

static int run(int argc, char **argv)
{
    cli_call call = cli_parse(&cli_init_command, argc, argv, NULL);
    scaffold game = {cli_trim_folder(call.operands[0]), json_array(), json_array(), &call.error};
    bool ok = rtr_folder_make(game.folder, &call.error) && add_config(&game) && add_recorder(&game) &&
              add(&game, "scenarios/", NULL) && add_example(&game);
    if (ok && call.json) {
        cli_print_json(json_pack("{s:O, s:O}", "created", game.created, "kept", game.kept));
    } else if (ok) {
        print_names("created", game.folder, game.created);
        print_names("kept", game.folder, game.kept);
        fputs("\nNext:\n"
              "  1. Copy <id>-Notes.json from RACache/Data into the folder, and run `retrace sync` on it.\n"
              "  2. Name a recording in recorder-config.lua, and open " RECORDER " in BizHawk's Lua Console.\n"
              "  3. Set markers with `retrace view`, and write tests.\n",
              stdout);
    }
    json_decref(game.created);
    json_decref(game.kept);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_init_command = {
    .name = "init",
    .summary = "Set up a game folder for recording and testing achievements",
    .operands = "DIR",
    .help =
        "Adds the BizHawk recorder, its settings, scenarios/ and an example test, in cruncheevos-playtest's layout. "
        "What is there already is kept as it is.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON,
    .run = run,
};
