#include "tools/viewer/sets.h"

#include "cheevos/entries.h"
#include "tools/viewer/spawn.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define DIGITS "0123456789"

enum { LARGEST_MODULE_TEXT = 64 << 20, TIMED_OUT = 124, NO_SUCH_PROGRAM = 127 };

/* Later ones win. The first two hold no achievements. */
static const char *const endings[] = {"-Notes.json", "-Rich.txt", ".json", "-User.txt"};
enum { COMPANION_COUNT = 2 };

/* A cruncheevos AchievementSet prints itself as <id>-User.txt. */
static const char print_module[] = "import { writeFileSync } from 'node:fs';"
                                   "import { pathToFileURL } from 'node:url';"
                                   "try {"
                                   "  const made = (await import(pathToFileURL(process.argv[1]))).default;"
                                   "  const set = await (typeof made === 'function' ? made() : made);"
                                   "  if (!set?.achievements) throw 'its default export is not an AchievementSet';"
                                   "  writeFileSync(3, String(set));"
                                   "  process.exit(0);"
                                   "} catch (error) {"
                                   "  writeFileSync(3, String(error));"
                                   "  process.exit(1);"
                                   "}";

static bool is_module(const char *path)
{
    return rtr_path_has_extension(path, "js") || rtr_path_has_extension(path, "mjs");
}

bool view_names_set_file(const char *path)
{
    const char *ending = strrchr(path, '-');
    return rtr_path_has_extension(path, "json") || is_module(path) ||
           (ending && (strcasecmp(ending, "-User.txt") == 0 || strcasecmp(ending, "-Rich.txt") == 0));
}

/* The modules beside it count too, since it may import them. */
static uint64_t mix_module(uint64_t stamp, const char *path)
{
    char *folder = rtr_path_folder(path);
    char *prefix = folder ? rtr_format("%s/", folder) : NULL;
    DIR *listing = prefix ? opendir(prefix) : NULL;
    for (const struct dirent *item; listing && (item = readdir(listing));)
        if (is_module(item->d_name))
            stamp = view_mix_file(stamp, prefix, item->d_name);
    if (listing)
        closedir(listing);
    free(folder);
    free(prefix);
    return view_mix_file(stamp, path, "");
}

static bool run_module(const char *path, rtr_buffer *text, rtr_error *error)
{
    const char *words[] = {"timeout", "20", "node", "--input-type=module", "-e", print_module, "--", path, NULL};
    int output = memfd_create("set", MFD_CLOEXEC);
    if (output < 0)
        return rtr_fail_errno(error, "%s", path);
    char output_path[32];
    snprintf(output_path, sizeof output_path, "/proc/self/fd/%d", output);
    pid_t child;
    int status = 0;
    bool ok = view_spawn(words, output, &child, error) && waitpid(child, &status, 0) == child &&
              rtr_file_read(output_path, LARGEST_MODULE_TEXT, text, error);
    close(output);
    if (!ok || !status)
        return ok;
    return rtr_fail(error, RTR_ERROR_INVALID, "%s: %s", path,
                    WEXITSTATUS(status) == NO_SUCH_PROGRAM ? "a set in JavaScript needs Node.js on the PATH"
                    : WEXITSTATUS(status) == TIMED_OUT     ? "it was still running after 20 seconds"
                                                           : (const char *)text->data);
}

static bool add_module(view_library *library, rtr_set *set, const char *path, rtr_error *error)
{
    uint64_t stamp = mix_module(0, path);
    if (stamp != library->module_stamp || !stamp) {
        library->module_stamp = 0;
        rtr_buffer_free(&library->module_text);
        if (!run_module(path, &library->module_text, error))
            return false;
        library->module_stamp = stamp;
    }
    return rtr_set_read_local(set, path, &library->module_text, error);
}

static bool add_file(view_library *library, rtr_set *set, const char *path, rtr_error *error)
{
    return is_module(path) ? add_module(library, set, path, error) : rtr_set_add_file(set, path, error);
}

static rtr_set *empty_set(rtr_error *error)
{
    rtr_set *set = calloc(1, sizeof *set);
    if (set && (set->name = strdup("the set")))
        return set;
    free(set);
    rtr_fail_memory(error);
    return NULL;
}

bool view_check_set_files(view_library *library, rtr_error *error)
{
    rtr_set *set = empty_set(error);
    bool ok = set != NULL;
    for (size_t i = 0; ok && i < library->set_files.count; i++)
        ok = add_file(library, set, library->set_files.items[i], error);
    rtr_set_free(set);
    return ok;
}

bool view_load_set(view_library *library, const cli_words *files, rtr_set **set, rtr_error *error)
{
    if (!(*set = empty_set(error)))
        return false;
    for (size_t i = 0; i < files->count; i++) {
        rtr_error problem;
        char *text = add_file(library, *set, files->items[i], &problem) ? NULL : strdup(problem.message);
        if (text && !RTR_ARRAY_PUSH((*set)->problems, text))
            free(text);
    }
    return true;
}

/* The id in the names of the folder's set files; 0 when there are none, or those of several games. */
static unsigned long only_game_in(const char *folder)
{
    unsigned long game = 0;
    bool several = false;
    DIR *listing = opendir(folder);
    for (const struct dirent *item; listing && (item = readdir(listing));) {
        size_t digits = strspn(item->d_name, DIGITS);
        for (size_t i = 0; digits && i < RTR_COUNT(endings); i++) {
            if (strcmp(item->d_name + digits, endings[i]) != 0)
                continue;
            unsigned long id = strtoul(item->d_name, NULL, 10);
            several |= game && game != id;
            game = id;
        }
    }
    if (listing)
        closedir(listing);
    return several ? 0 : game;
}

/* Without a library, the files may lie anywhere. */
static bool add_game(const view_library *library, const char *folder, unsigned long game, size_t ending_count,
                     cli_words *files, rtr_error *error)
{
    for (size_t i = 0; game && i < ending_count; i++) {
        char *path = rtr_format("%s/%lu%s", folder, game, endings[i]);
        if (path && !(library ? view_library_contains(library, path) : rtr_file_exists(path)))
            free(path);
        else if (!view_add_word(files, path, error))
            return false;
    }
    return true;
}

/* Goes up from the trace, as far as the given paths reach. */
static bool add_nearest_game(const view_library *library, const view_entry *entry, cli_words *files, rtr_error *error)
{
    char *folder = realpath(view_stored_name(entry->name) ? library->call->store_path : entry->name, NULL);
    unsigned long game = 0;
    while (folder && view_library_contains(library, folder) && !(game = only_game_in(folder)))
        *strrchr(folder, '/') = 0;
    bool ok =
        add_game(library, folder, game, library->set_files.count ? COMPANION_COUNT : RTR_COUNT(endings), files, error);
    free(folder);
    return ok;
}

static bool add_companions(const char *path, cli_words *files, rtr_error *error)
{
    char *folder = rtr_path_folder(path);
    if (!folder)
        return rtr_fail_memory(error);
    unsigned long game = is_module(path) ? only_game_in(folder) : strtoul(rtr_path_name(path), NULL, 10);
    bool ok = add_game(NULL, folder, game, COMPANION_COUNT, files, error);
    free(folder);
    return ok;
}

bool view_find_set_files(const view_library *library, const view_entry *entry, cli_words *files, uint64_t *stamp,
                         rtr_error *error)
{
    const cli_words *given = &library->set_files;
    bool ok = true;
    for (size_t i = 0; ok && i < given->count; i++)
        ok = add_companions(given->items[i], files, error);
    ok = ok && add_nearest_game(library, entry, files, error);
    for (size_t i = 0; ok && i < given->count; i++)
        ok = view_add_word(files, strdup(given->items[i]), error);
    *stamp = files->count;
    for (size_t i = 0; ok && i < files->count; i++)
        *stamp = is_module(files->items[i]) ? mix_module(*stamp, files->items[i])
                                            : view_mix_file(*stamp, files->items[i], "");
    return ok;
}
