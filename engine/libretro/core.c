#include "engine/libretro/core.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#define SYSTEM_FOLDERS \
    "/usr/local/lib/libretro:/usr/lib/" RTR_MULTIARCH "/libretro:/usr/lib64/libretro:/usr/lib/libretro:" \
    "~/.config/retroarch/cores"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+."

bool rtr_core_is_path(const char *name_or_path)
{
    return strchr(name_or_path, '/') || rtr_path_has_extension(name_or_path, "so");
}

static char *match_in_folders(const char *folders, const char *name, const char *ending)
{
    char *path = NULL;
    for (size_t length; !path && *folders; folders += length + (folders[length] == ':')) {
        length = strcspn(folders, ":");
        char *pattern = length ? rtr_format("%.*s/%s%s", (int)length, folders, name, ending) : NULL;
        /* Packages spell with hyphens what files spell with underscores. */
        for (char *hyphen = pattern ? pattern + length : NULL; hyphen && (hyphen = strchr(hyphen, '-'));)
            *hyphen = '?';
        glob_t matches = {0};
        if (pattern && glob(pattern, GLOB_TILDE, NULL, &matches) == 0)
            path = strdup(matches.gl_pathv[0]);
        globfree(&matches);
        free(pattern);
    }
    return path;
}

static char *find_core(const char *name, rtr_error *error)
{
    const char *own = getenv("RETRACE_CORE_PATH");
    char *folders = rtr_format("%s%s" SYSTEM_FOLDERS, own ? own : "", own ? ":" : "");
    char *path = NULL;
    if (folders && *name && !name[strspn(name, NAME_CHARACTERS)]) {
        path = match_in_folders(folders, name, "_libretro.so");
        if (!path)
            path = match_in_folders(folders, name, "_*_libretro.so");
    }
    if (!path)
        rtr_fail(error, RTR_ERROR_NOT_FOUND, "there is no core '%s' in %s; install it, or give its path with --core",
                 name, folders ? folders : SYSTEM_FOLDERS);
    free(folders);
    return path;
}

static bool find_function(const rtr_core *core, const char *path, const char *name, void *pointer, rtr_error *error)
{
    void *function = dlsym(core->library, name);
    memcpy(pointer, &function, sizeof function);
    return function || rtr_fail(error, RTR_ERROR_FOREIGN, "%s: not a libretro core: it has no %s", path, name);
}

static bool load(const char *path, rtr_core *core, rtr_error *error)
{
    uint64_t size;
    if (!rtr_file_sha256(path, core->sha256, &size, error))
        return false;
    const char *file = rtr_path_name(path);
    const char *ending = strstr(file, "_libretro");
    core->name = strndup(file, ending ? (size_t)(ending - file) : strcspn(file, "."));
    core->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!core->library)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "cannot load the core: %s", dlerror());
#define FIND(function) &&find_function(core, path, "retro_" #function, &core->function, error)
    if (!((core->name || rtr_fail_memory(error)) RTR_CORE_FUNCTIONS(FIND)))
        return false;
    if (core->api_version() != RETRO_API_VERSION)
        return rtr_fail(error, RTR_ERROR_VERSION, "%s: it is for version %u of the libretro API, not %d", path,
                        core->api_version(), RETRO_API_VERSION);
    core->get_system_info(&core->info);
    return true;
}

bool rtr_core_open(const char *name_or_path, rtr_core *core, rtr_error *error)
{
    *core = (rtr_core){0};
    bool given = rtr_core_is_path(name_or_path);
    char *path = given ? rtr_format("%s%s", strchr(name_or_path, '/') ? "" : "./", name_or_path)
                       : find_core(name_or_path, error);
    bool ok = path ? load(path, core, error) : given && rtr_fail_memory(error);
    free(path);
    if (!ok)
        rtr_core_close(core);
    return ok;
}

void rtr_core_close(rtr_core *core)
{
    if (core->library)
        dlclose(core->library);
    free(core->name);
    *core = (rtr_core){0};
}
