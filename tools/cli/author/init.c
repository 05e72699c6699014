#include "tools/author/author.h"
#include "tools/cli/cli.h"

extern const cli_command cli_init_command;

static void print_names(const char *verb, const char *folder, const json_t *names)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        printf("%-8s%s/%s\n", verb, folder, json_string_value(json_array_get(names, i)));
}

static int run(int argc, char **argv)
{
    cli_call call = cli_parse(&cli_init_command, argc, argv, NULL);
    author_scaffold game = {author_trim_folder(call.operands[0]), cli_warnings, json_array(), json_array()};
    bool ok = author_init(&game, &call.error);
    if (ok && call.json) {
        cli_print_json(json_pack("{s:O, s:O}", "created", game.created, "kept", game.kept));
    } else if (ok) {
        print_names("created", game.folder, game.created);
        print_names("kept", game.folder, game.kept);
        fputs("\nNext:\n"
              "  1. Copy <id>-Notes.json from RACache/Data into the folder, and run `retrace sync` on it.\n"
              "  2. Name a recording in recorder-config.lua, and open " AUTHOR_RECORDER " in BizHawk's Lua Console.\n"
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
