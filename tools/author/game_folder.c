/* Finding the notes and the set. */
#include "tools/author/author.h"
#include "trace/base/patterns.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_MODULE = 64 << 20 };

static bool is_tooling(const char *module)
{
    return rtr_matches("*.@(test|spec|config).*", rtr_path_name(module), RTR_MATCH_ANY_CASE | RTR_MATCH_GROUPS);
}

const char *author_trim_folder(char *folder)
{
    folder[rtr_path_trimmed_length(folder)] = 0;
    return folder;
}

bool author_find_notes(author_job *job, rtr_error *error)
{
    const char *folder = job->folder;
    static const char *const by_preference[] = {"notes.json", "*-Notes.json", "*-User.txt"};
    rtr_words found = {0};
    bool ok = true;
    for (size_t i = 0; ok && !found.count && i < RTR_COUNT(by_preference); i++)
        ok = rtr_folder_list(folder, by_preference[i], &found, error);
    if (ok && found.count == 1)
        ok = (job->notes_path = strdup(found.items[0])) || rtr_fail_memory(error);
    else if (ok && found.count)
        ok = rtr_fail(error, RTR_ERROR_EXISTS, "%s: both %s and %s hold code notes", folder,
                      rtr_path_name(found.items[0]), rtr_path_name(found.items[1]));
    else if (ok)
        ok = rtr_fail(error, RTR_ERROR_NOT_FOUND,
                      "%s: there are no code notes; copy <id>-Notes.json here from your emulator's RACache/Data",
                      folder);
    rtr_words_free(&found);
    return ok;
}

/* The folder may be a link, or be typed as ".", so both of its names count. */
static bool is_named_after(const char *module, const char *folder)
{
    const char *name = rtr_path_name(module);
    size_t length = (size_t)(strrchr(name, '.') - name);
    char *real = rtr_path_real(folder);
    const char *names[] = {rtr_path_name(folder), rtr_path_name(real ? real : folder)};
    bool found = false;
    for (size_t i = 0; i < RTR_COUNT(names); i++)
        found |= strlen(names[i]) == length && strncmp(names[i], name, length) == 0;
    free(real);
    return found;
}

bool author_looks_like_set(const char *module)
{
    rtr_buffer source = {0};
    rtr_error unreadable;
    bool found = !is_tooling(module) && rtr_file_read(module, LARGEST_MODULE, &source, &unreadable) &&
                 strstr((const char *)source.data, "AchievementSet");
    rtr_buffer_free(&source);
    return found;
}

static size_t find_named(const rtr_words *modules, const char *folder)
{
    for (size_t i = 0; i < modules->count; i++)
        if (is_named_after(modules->items[i], folder))
            return i;
    for (size_t i = 0; i < modules->count; i++)
        if (rtr_matches("set.?(m)js", rtr_path_name(modules->items[i]), RTR_MATCH_GROUPS) &&
            author_looks_like_set(modules->items[i]))
            return i;
    return modules->count;
}

/* A script can do anything, so one is run unasked only if its name says that it is the set: the folder's, or set.js. */
static bool add_set_module(author_job *job, rtr_error *error)
{
    rtr_words modules = {0};
    bool ok = rtr_folder_list(job->folder, "*.?(m)js", &modules, error);
    size_t named = find_named(&modules, job->folder);
    if (ok && named < modules.count)
        ok = rtr_words_add(&job->set_paths, strdup(modules.items[named]), error);
    for (size_t i = 0; ok && named == modules.count && i < modules.count; i++)
        if (author_looks_like_set(modules.items[i]))
            ok = rtr_words_add(&job->modules_not_run, strdup(modules.items[i]), error);
    rtr_words_free(&modules);
    return ok;
}

bool author_find_set_files(author_job *job, rtr_error *error)
{
    static const char *const endings[] = {".json", "-Rich.txt", "-User.txt"};
    const char *name = rtr_path_name(job->notes_path);
    int digits = (int)strspn(name, "0123456789");
    bool ok = true;
    for (size_t i = 0; ok && i < RTR_COUNT(endings); i++) {
        char *pattern = digits ? rtr_format("%.*s%s", digits, name, endings[i]) : rtr_format("+([0-9])%s", endings[i]);
        ok = pattern ? rtr_folder_list(job->folder, pattern, &job->set_paths, error) : rtr_fail_memory(error);
        free(pattern);
    }
    return ok && add_set_module(job, error);
}
