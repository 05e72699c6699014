#include "trace/base/os/environment.h"

#include "trace/base/file.h"
#include "trace/base/os/posix/posix.h"

#include <stdlib.h>
#include <string.h>

const char *rtr_environment(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static char *in_home(const char *path)
{
    const char *home = rtr_environment("HOME");
    return home ? rtr_format("%s/%s", home, path) : NULL;
}

static char *user_folder(const char *variable, const char *usual)
{
    const char *chosen = rtr_environment(variable);
    return chosen ? strdup(chosen) : in_home(usual);
}

char *rtr_cache_folder(void)
{
    return user_folder("XDG_CACHE_HOME", ".cache");
}

char *rtr_data_folder(void)
{
    return user_folder("XDG_DATA_HOME", ".local/share");
}

char *rtr_temporary_root(void)
{
    const char *chosen = rtr_environment("TMPDIR");
    return strdup(chosen ? chosen : "/tmp");
}

bool rtr_core_folders(rtr_words *folders, rtr_error *error)
{
    static const char *const prefixes[] = {"/usr/local/lib", ("/usr/lib/" RTR_MULTIARCH), "/usr/lib64", "/usr/lib"};
    for (size_t i = 0; i < RTR_COUNT(prefixes); i++)
        if (!rtr_words_add(folders, rtr_format("%s/libretro", prefixes[i]), error))
            return false;
    char *own = in_home(RTR_POSIX_RETROARCH_CORES);
    return !own || rtr_words_add(folders, own, error);
}
