#include "tools/viewer/set_files.h"

#include "cheevos/module.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
/* Where cruncheevos-playtest keeps them, within a game's folder. */
#define SCENARIOS "scenarios"

/* Later ones win, so that what an author edits goes over the server's. A companion holds no achievements. */
static const struct {
    const char *text;
    bool is_companion;
} endings[] = {{"-Notes.json", true}, {".json", false}, {"-Rich.txt", true}, {"-User.txt", false}};

typedef struct game_name {
    char text[RTR_PATH_ROOM];
    bool is_companion; /* of the file that it was taken from */
} game_name;

typedef struct search {
    const view_library *library;
    char *trace;     /* the real path of its file, folder or store */
    rtr_words named; /* the files that the user gave or chose, as far as they are for this trace */
    rtr_words real;  /* the real path of each file that is used */
    view_set_files *found;
    rtr_error *error;
} search;

bool view_names_set_file(const char *path)
{
    const char *ending = strrchr(path, '-');
    return rtr_path_has_extension(path, "json") || rtr_names_module(path) ||
           (ending && (strcasecmp(ending, "-User.txt") == 0 || strcasecmp(ending, "-Rich.txt") == 0));
}

/* The modules beside it count too, since it may import them. */
uint64_t view_module_stamp(const view_library *library, const char *path)
{
    uint64_t stamp = library->set_choices;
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

/* What comes before the ending in the name of a set file, such as its game's id; empty for any other file. */
static game_name game_of(const char *name)
{
    game_name game;
    *game.text = 0;
    game.is_companion = false;
    for (size_t i = 0; i < RTR_COUNT(endings); i++) {
        const char *ending = endings[i].text;
        /* Other files end in .json too, so that one counts only after a number. */
        size_t length = *ending == '.' ? strspn(name, DIGITS) : strlen(name) - strlen(ending);
        if (length >= strlen(name) || strcmp(name + length, ending) != 0)
            continue;
        snprintf(game.text, sizeof game.text, "%.*s", (int)length, name);
        game.is_companion = endings[i].is_companion;
    }
    return game;
}

/* Empty when there is none, or more than one. */
static game_name only_game_among(const rtr_words *names, bool ids_only)
{
    game_name game = {0};
    for (size_t i = 0; i < names->count; i++) {
        game_name found = game_of(names->items[i]);
        if (!*found.text || (ids_only && found.text[strspn(found.text, DIGITS)]))
            continue;
        if (*game.text && strcmp(found.text, game.text) != 0)
            return (game_name){0};
        game = found;
    }
    return game;
}

/* A file that is named after an id goes before a copy such as old-5260-User.txt. */
static game_name game_among(const rtr_words *names)
{
    game_name game = only_game_among(names, true);
    return *game.text ? game : only_game_among(names, false);
}

static bool use(search *job, const char *path)
{
    char *real = rtr_path_real(path);
    if (real && rtr_words_have(&job->real, real)) {
        free(real);
        return true;
    }
    return (!real || rtr_words_add(&job->real, real, job->error)) &&
           rtr_words_add(&job->found->used, strdup(path), job->error);
}

/* A folder from a stranger may hold links to anywhere. */
static bool may_read(const search *job, const char *path)
{
    return rtr_file_status_of(path).kind == RTR_FILE_REGULAR &&
           (!rtr_file_is_link(path) || view_library_contains(job->library, path));
}

static bool use_if_there(search *job, const char *folder, const char *game, const char *ending, bool trusts_links)
{
    char *path = rtr_format("%s%s%s%s", folder, rtr_path_joint(folder), game, ending);
    if (!path)
        return rtr_fail_memory(job->error);
    bool is_there = trusts_links ? rtr_file_exists(path) : may_read(job, path);
    bool ok = !is_there || use(job, path);
    free(path);
    return ok;
}

/* A set that the user named takes the place of the game's own, but not of its companions. */
static bool use_game(search *job, const char *folder, const char *game, bool trusts_links)
{
    for (size_t i = 0; *game && i < RTR_COUNT(endings); i++) {
        bool is_wanted = endings[i].is_companion || !job->named.count;
        if (is_wanted && !use_if_there(job, folder, game, endings[i].text, trusts_links))
            return false;
    }
    return true;
}

static bool use_companions(search *job, const char *path)
{
    char *folder = rtr_path_folder(path);
    if (!folder)
        return rtr_fail_memory(job->error);
    rtr_words names = {0};
    if (rtr_names_module(path))
        rtr_folder_names(folder, &names, &(rtr_error){0});
    game_name game = rtr_names_module(path) ? game_among(&names) : game_of(rtr_path_name(path));
    bool ok = use_game(job, folder, game.text, rtr_words_have(&job->library->set_files, path));
    rtr_words_free(&names);
    free(folder);
    return ok;
}

static bool add_others(search *job, const char *folder, const rtr_words *names)
{
    for (size_t i = 0; i < names->count; i++) {
        game_name game = game_of(names->items[i]);
        if (!rtr_names_module(names->items[i]) && (!*game.text || game.is_companion))
            continue;
        char *path = rtr_format("%s%s%s", folder, rtr_path_joint(folder), names->items[i]);
        if (path && (!may_read(job, path) || rtr_words_have(&job->real, path)))
            free(path);
        else if (!rtr_words_add(&job->found->others, path, job->error))
            return false;
    }
    return true;
}

/* The length of the highest folder that is the trace's own: the one that it lies in, or a scenario's game folder. */
static size_t home_length(const char *trace)
{
    size_t length = (size_t)(rtr_path_name(trace) - trace);
    for (const char *found = trace; (found = strstr(found, "/" SCENARIOS "/")); found++)
        length = (size_t)(found - trace) + 1;
    return length - 1;
}

/* Goes up from the trace to the nearest game, through its own folders and as far as the given paths reach. */
static bool search_upwards(search *job)
{
    char *folder = strdup(job->trace);
    size_t home = home_length(job->trace);
    bool ok = folder || rtr_fail_memory(job->error);
    while (ok && *folder && (strlen(folder) >= home || view_library_contains(job->library, folder))) {
        rtr_words names = {0};
        rtr_folder_names(folder, &names, &(rtr_error){0});
        game_name game = game_among(&names);
        ok = use_if_there(job, folder, "notes", ".json", false) && use_game(job, folder, game.text, false) &&
             add_others(job, folder, &names);
        rtr_words_free(&names);
        size_t above = (size_t)(rtr_path_name(folder) - folder);
        if (*game.text || !folder[above])
            break;
        folder[above] = 0;
        folder[rtr_path_trimmed_length(folder)] = 0;
    }
    free(folder);
    return ok;
}

static bool is_above(const char *path, const char *trace)
{
    char *folder = rtr_path_folder(path);
    char *top = folder ? rtr_path_real(folder) : NULL;
    bool holds = top && rtr_path_is_within(trace, top);
    free(top);
    free(folder);
    return holds;
}

/* A trace in the folder of one module has no use for those of other games. */
static bool applies(const rtr_words *given, const char *path, const char *trace)
{
    if (!rtr_names_module(path) || is_above(path, trace))
        return true;
    for (size_t i = 0; i < given->count; i++)
        if (rtr_names_module(given->items[i]) && is_above(given->items[i], trace))
            return false;
    return true;
}

static bool list_named(search *job)
{
    const rtr_words *given = &job->library->set_files;
    const rtr_words *chosen = &job->library->chosen_sets;
    bool ok = true;
    for (size_t i = 0; ok && i < given->count; i++)
        if (applies(given, given->items[i], job->trace))
            ok = rtr_words_add(&job->named, strdup(given->items[i]), job->error);
    for (size_t i = 0; ok && i < chosen->count; i++)
        if (is_above(chosen->items[i], job->trace))
            ok = rtr_words_add(&job->named, strdup(chosen->items[i]), job->error);
    return ok;
}

static bool gather(search *job)
{
    bool ok = list_named(job);
    /* They come last, whatever else would bring them in before. */
    for (size_t i = 0; ok && i < job->named.count; i++) {
        char *real = rtr_path_real(job->named.items[i]);
        ok = !real || rtr_words_add(&job->real, real, job->error);
    }
    for (size_t i = 0; ok && i < job->named.count; i++)
        ok = use_companions(job, job->named.items[i]);
    ok = ok && search_upwards(job);
    for (size_t i = 0; ok && i < job->named.count; i++)
        ok = rtr_words_add(&job->found->used, strdup(job->named.items[i]), job->error);
    return ok;
}

static uint64_t stamp_of(const view_library *library, const view_set_files *found)
{
    uint64_t stamp = view_mix(found->used.count, found->others.count);
    for (size_t i = 0; i < found->used.count; i++) {
        const char *path = found->used.items[i];
        if (rtr_names_module(path))
            stamp = view_mix(stamp, view_module_stamp(library, path));
        stamp = view_mix_file(stamp, path, "");
    }
    for (size_t i = 0; i < found->others.count; i++)
        stamp = view_mix_file(stamp, found->others.items[i], "");
    return stamp;
}

bool view_find_set_files(const view_library *library, const view_entry *entry, view_set_files *found, rtr_error *error)
{
    const char *place = view_stored_name(entry->name) ? library->store : entry->name;
    search job = {.library = library, .trace = rtr_path_real(place), .found = found, .error = error};
    bool ok = job.trace ? gather(&job) : rtr_fail_errno(error, "%s", place);
    found->stamp = stamp_of(library, found);
    rtr_words_free(&job.named);
    rtr_words_free(&job.real);
    free(job.trace);
    return ok;
}

void view_set_files_free(view_set_files *found)
{
    rtr_words_free(&found->used);
    rtr_words_free(&found->others);
}
