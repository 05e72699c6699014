#include "engine/libretro/core.h"
#include "trace/base/os/environment.h"

#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+."

bool rtr_core_is_path(const char *name_or_path)
{
    return rtr_path_has_folder(name_or_path) || rtr_path_has_extension(name_or_path, RTR_LIBRARY_EXTENSION);
}

static char *match_in_folders(const rtr_words *folders, const char *name, const char *ending)
{
    char *pattern = rtr_format("%s%s_libretro." RTR_LIBRARY_EXTENSION, name, ending);
    /* Packages spell with hyphens what files spell with underscores. */
    for (char *hyphen = pattern; hyphen && (hyphen = strchr(hyphen, '-'));)
        *hyphen = '?';
    rtr_words matches = {0};
    for (size_t i = 0; pattern && !matches.count && i < folders->count; i++)
        rtr_folder_list(folders->items[i], pattern, &matches, &(rtr_error){0});
    char *path = matches.count ? strdup(matches.items[0]) : NULL;
    rtr_words_free(&matches);
    free(pattern);
    return path;
}

static bool list_folders(rtr_words *folders, rtr_error *error)
{
    const char *own = rtr_environment("RETRACE_CORE_PATH");
    for (size_t length; own && *own; own += length + (own[length] != 0)) {
        length = strcspn(own, RTR_PATH_LIST_SEPARATOR);
        if (!rtr_words_add(folders, rtr_format("%.*s", (int)length, own), error))
            return false;
    }
    return rtr_core_folders(folders, error);
}

static void fail_not_found(const char *name, const rtr_words *folders, rtr_error *error)
{
    rtr_buffer list = {0};
    for (size_t i = 0; i < folders->count; i++)
        rtr_buffer_printf(&list, "%s%s", i ? RTR_PATH_LIST_SEPARATOR : "", folders->items[i]);
    rtr_fail(error, RTR_ERROR_NO_CORE, "there is no core '%s' in %s", name, list.data ? (char *)list.data : "");
    rtr_buffer_free(&list);
}

static char *find_core(const char *name, bool exact, rtr_error *error)
{
    rtr_words folders = {0};
    char *path = NULL;
    if (list_folders(&folders, error) && *name && !name[strspn(name, NAME_CHARACTERS)]) {
        path = match_in_folders(&folders, name, "");
        if (!path && !exact)
            path = match_in_folders(&folders, name, "_*");
    }
    if (!path)
        fail_not_found(name, &folders, error);
    rtr_words_free(&folders);
    return path;
}

static bool find_function(const rtr_core *core, const char *path, const char *name, void *pointer, rtr_error *error)
{
    return rtr_library_find(core->library, name, pointer) ||
           rtr_fail(error, RTR_ERROR_FOREIGN, "%s: not a libretro core: it has no %s", path, name);
}

static bool load(const char *path, rtr_core *core, rtr_error *error)
{
    if (!rtr_file_may_read(path))
        return rtr_fail_errno(error, "%s", path);
    const char *file = rtr_path_name(path);
    const char *ending = strstr(file, "_libretro");
    core->name = strndup(file, ending ? (size_t)(ending - file) : strcspn(file, "."));
    if (!core->name)
        return rtr_fail_memory(error);
    if (!rtr_library_open(path, &core->library, error))
        return rtr_fail_in(error, "cannot load the core");
#define FIND(function) &&find_function(core, path, "retro_" #function, &core->function, error)
    if (!(true RTR_CORE_FUNCTIONS(FIND)))
        return false;
#define LOOK_FOR(function) rtr_library_find(core->library, "retro_" #function, &core->function);
    RTR_CORE_OPTIONAL_FUNCTIONS(LOOK_FOR)
    if (core->api_version() != RETRO_API_VERSION)
        return rtr_fail(error, RTR_ERROR_VERSION, "%s: it is for version %u of the libretro API, not %d", path,
                        core->api_version(), RETRO_API_VERSION);
    core->get_system_info(&core->info);
    if (!core->info.library_name)
        core->info.library_name = core->name;
    return true;
}

static bool open_core(const char *name_or_path, bool exact, rtr_core *core, rtr_error *error)
{
    *core = (rtr_core){0};
    bool is_path = rtr_core_is_path(name_or_path);
    /* The loader would look for a bare file name among the system's libraries. */
    const char *here = rtr_path_has_folder(name_or_path) ? "" : "./";
    char *path = is_path ? rtr_format("%s%s", here, name_or_path) : find_core(name_or_path, exact, error);
    if (!path)
        return is_path && rtr_fail_memory(error);
    core->path = path;
    bool ok = load(path, core, error);
    if (!ok)
        rtr_core_close(core);
    return ok;
}

static bool hash_or_close(rtr_core *core, rtr_error *error)
{
    uint64_t size;
    if (rtr_file_sha256(core->path, core->sha256, &size, error))
        return true;
    rtr_core_close(core);
    return false;
}

bool rtr_core_open_unhashed(const char *name_or_path, rtr_core *core, rtr_error *error)
{
    return open_core(name_or_path, false, core, error);
}

bool rtr_core_open(const char *name_or_path, rtr_core *core, rtr_error *error)
{
    return open_core(name_or_path, false, core, error) && hash_or_close(core, error);
}

bool rtr_core_open_exact(const char *name, rtr_core *core, rtr_error *error)
{
    return open_core(name, true, core, error) && hash_or_close(core, error);
}

void rtr_core_close(rtr_core *core)
{
    rtr_library_close(core->library);
    free(core->path);
    free(core->name);
    *core = (rtr_core){0};
}
