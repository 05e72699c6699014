#include "tools/viewer/sets.h"

#include "cheevos/entries.h"
#include "cheevos/module.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* Later ones win. The first two hold no achievements. */
static const char *const endings[] = {"-Notes.json", "-Rich.txt", ".json", "-User.txt"};
enum { COMPANION_COUNT = 2 };

typedef struct game_name {
    char text[RTR_PATH_ROOM];
} game_name;

bool view_names_set_file(const char *path)
{
    const char *ending = strrchr(path, '-');
    return rtr_path_has_extension(path, "json") || rtr_names_module(path) ||
           (ending && (strcasecmp(ending, "-User.txt") == 0 || strcasecmp(ending, "-Rich.txt") == 0));
}

/* The modules beside it count too, since it may import them. */
static uint64_t mix_module(uint64_t stamp, const char *path)
{
    char *folder = rtr_path_folder(path);
    rtr_words modules = {0};
    if (folder)
        rtr_folder_list(folder, "*.?(m)js", &modules, &(rtr_error){0});
    for (size_t i = 0; i < modules.count; i++)
        stamp = view_mix_file(stamp, modules.items[i], "");
    rtr_words_free(&modules);
    free(folder);
    return view_mix_file(stamp, path, "");
}

static bool add_module(view_library *library, rtr_set *set, const char *path, rtr_error *error)
{
    uint64_t stamp = mix_module(0, path);
    if (stamp != library->module_stamp || !stamp) {
        library->module_stamp = 0;
        rtr_buffer_free(&library->module_text);
        if (!rtr_module_run(path, &library->module_text, error))
            return false;
        library->module_stamp = stamp;
    }
    return rtr_set_read_module(set, path, &library->module_text, error);
}

static bool add_file(view_library *library, rtr_set *set, const char *path, rtr_error *error)
{
    return rtr_names_module(path) ? add_module(library, set, path, error) : rtr_set_add_file(set, path, error);
}

bool view_check_set_files(view_library *library, rtr_error *error)
{
    rtr_set *set;
    bool ok = rtr_set_create("the set", &set, error);
    for (size_t i = 0; ok && i < library->set_files.count; i++)
        ok = add_file(library, set, library->set_files.items[i], error);
    rtr_set_free(set);
    return ok;
}

bool view_load_set(view_library *library, const rtr_words *files, rtr_set **set, rtr_error *error)
{
    if (!rtr_set_create("the set", set, error))
        return false;
    for (size_t i = 0; i < files->count; i++) {
        rtr_error problem;
        if (!add_file(library, *set, files->items[i], &problem))
            rtr_words_add(&(*set)->problems, strdup(problem.message), &problem);
    }
    return true;
}

/* What comes before the ending in the name of a set file, such as its game's id; empty for any other file. */
static game_name game_of(const char *name)
{
    game_name game = {""};
    for (size_t i = 0; i < RTR_COUNT(endings); i++) {
        /* Other files end in .json too, so that one counts only after a number. */
        size_t length = endings[i][0] == '.' ? strspn(name, DIGITS) : strlen(name) - strlen(endings[i]);
        if (length < strlen(name) && strcmp(name + length, endings[i]) == 0)
            snprintf(game.text, sizeof game.text, "%.*s", (int)length, name);
    }
    return game;
}

/* Empty when the folder has no set files, or those of several games. */
static game_name only_game_in(const char *folder)
{
    game_name game = {""};
    bool several = false;
    rtr_words names = {0};
    rtr_folder_names(folder, &names, &(rtr_error){0});
    for (size_t i = 0; i < names.count; i++) {
        game_name found = game_of(names.items[i]);
        several |= *found.text && *game.text && strcmp(found.text, game.text) != 0;
        if (*found.text)
            game = found;
    }
    rtr_words_free(&names);
    return several ? (game_name){""} : game;
}

/* Takes the path. Without a library, it may lie anywhere. */
static bool add_if_there(const view_library *library, char *path, rtr_words *files, rtr_error *error)
{
    if (!path || (library ? view_library_contains(library, path) : rtr_file_exists(path)))
        return rtr_words_add(files, path, error);
    free(path);
    return true;
}

static bool add_game(const view_library *library, const char *folder, const char *game, size_t ending_count,
                     rtr_words *files, rtr_error *error)
{
    for (size_t i = 0; *game && i < ending_count; i++)
        if (!add_if_there(library, rtr_format("%s/%s%s", folder, game, endings[i]), files, error))
            return false;
    return true;
}

/* Goes up from the trace, as far as the given paths reach. */
static bool add_nearest_game(const view_library *library, const view_entry *entry, rtr_words *files, rtr_error *error)
{
    char *folder = rtr_path_real(view_stored_name(entry->name) ? library->store : entry->name);
    game_name game = {""};
    bool ok = true;
    while (ok && folder && view_library_contains(library, folder)) {
        ok = add_if_there(library, rtr_format("%s/notes.json", folder), files, error);
        if (*(game = only_game_in(folder)).text)
            break;
        /* Above a root there is nothing. */
        size_t above = (size_t)(rtr_path_name(folder) - folder);
        folder[folder[above] ? above : 0] = 0;
        folder[rtr_path_trimmed_length(folder)] = 0;
    }
    ok = ok && add_game(library, folder, game.text, library->set_files.count ? COMPANION_COUNT : RTR_COUNT(endings),
                        files, error);
    free(folder);
    return ok;
}

static bool add_companions(const char *path, rtr_words *files, rtr_error *error)
{
    char *folder = rtr_path_folder(path);
    if (!folder)
        return rtr_fail_memory(error);
    game_name game = rtr_names_module(path) ? only_game_in(folder) : game_of(rtr_path_name(path));
    bool ok = add_game(NULL, folder, game.text, COMPANION_COUNT, files, error);
    free(folder);
    return ok;
}

static bool is_module_above(const char *path, const view_entry *entry)
{
    char *folder = rtr_names_module(path) ? rtr_path_folder(path) : NULL;
    char *top = folder ? rtr_path_real(folder) : NULL;
    char *trace = top ? rtr_path_real(entry->name) : NULL;
    bool is_above = trace && rtr_path_is_within(trace, top) && strcmp(trace, top) != 0;
    free(trace);
    free(top);
    free(folder);
    return is_above;
}

/* A trace in the folder of one module has no use for those of other games. */
static bool applies(const rtr_words *given, const char *path, const view_entry *entry)
{
    if (!rtr_names_module(path) || is_module_above(path, entry))
        return true;
    for (size_t i = 0; i < given->count; i++)
        if (is_module_above(given->items[i], entry))
            return false;
    return true;
}

bool view_find_set_files(const view_library *library, const view_entry *entry, rtr_words *files, uint64_t *stamp,
                         rtr_error *error)
{
    const rtr_words *given = &library->set_files;
    bool ok = true;
    for (size_t i = 0; ok && i < given->count; i++)
        ok = !applies(given, given->items[i], entry) || add_companions(given->items[i], files, error);
    ok = ok && add_nearest_game(library, entry, files, error);
    for (size_t i = 0; ok && i < given->count; i++)
        ok = !applies(given, given->items[i], entry) || rtr_words_add(files, strdup(given->items[i]), error);
    *stamp = files->count;
    for (size_t i = 0; ok && i < files->count; i++)
        *stamp = rtr_names_module(files->items[i]) ? mix_module(*stamp, files->items[i])
                                                   : view_mix_file(*stamp, files->items[i], "");
    return ok;
}
