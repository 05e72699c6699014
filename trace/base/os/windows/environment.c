#include "trace/base/os/environment.h"

#include "trace/base/file.h"
#include "trace/base/os/program.h"
#include "trace/base/os/threads.h"
#include "trace/base/os/windows/win32.h"

#include <stdlib.h>
#include <string.h>

#define INSTALLED L"SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\Uninstall\\"
#define INSTALLED_32 L"SOFTWARE\\WOW6432Node\\Microsoft\\Windows\\CurrentVersion\\Uninstall\\"

/* Takes the value, and gives one like it that lasts. */
static const char *keep(char *value)
{
    static rtr_mutex mutex;
    static rtr_words kept;
    rtr_mutex_lock(&mutex);
    size_t index = 0;
    while (index < kept.count && strcmp(kept.items[index], value) != 0)
        index++;
    if (index < kept.count || !RTR_ARRAY_PUSH(kept, value))
        free(value);
    const char *lasting = index < kept.count ? kept.items[index] : NULL;
    rtr_mutex_unlock(&mutex);
    return lasting;
}

/* getenv has a copy from the program's start, and in a host's own code page. */
const char *rtr_environment(const char *name)
{
    wchar_t *wide_name = rtr_windows_wide(name);
    DWORD count = wide_name ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
    wchar_t *wide = count > 1 ? calloc(count, sizeof *wide) : NULL;
    char *value = wide && GetEnvironmentVariableW(wide_name, wide, count) ? rtr_windows_narrow(wide) : NULL;
    free(wide);
    free(wide_name);
    return value ? keep(value) : NULL;
}

static char *user_folder(const char *variable, const char *usual_variable)
{
    const char *chosen = rtr_environment(variable);
    const char *folder = chosen ? chosen : rtr_environment(usual_variable);
    return folder ? strdup(folder) : NULL;
}

char *rtr_cache_folder(void)
{
    return user_folder("XDG_CACHE_HOME", "LOCALAPPDATA");
}

char *rtr_data_folder(void)
{
    return user_folder("XDG_DATA_HOME", "APPDATA");
}

char *rtr_temporary_root(void)
{
    wchar_t folder[RTR_PATH_ROOM];
    DWORD length = GetTempPathW(RTR_COUNT(folder), folder);
    return length && length < RTR_COUNT(folder) ? rtr_windows_plain_path(folder) : NULL;
}

static char *read_machine_setting(const wchar_t *key, const wchar_t *name)
{
    wchar_t value[RTR_PATH_ROOM];
    LSTATUS status = RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, NULL, value, &(DWORD){sizeof value});
    return status == ERROR_SUCCESS ? rtr_windows_plain_path(value) : NULL;
}

/* Both take a path, which may be NULL. */
static char *folder_of(char *path)
{
    char *folder = path ? rtr_path_folder(path + (*path == '"')) : NULL;
    free(path);
    return folder;
}

static bool add_cores_in(char *folder, rtr_words *folders, rtr_error *error)
{
    char *cores = folder ? rtr_format("%s%scores", folder, rtr_path_joint(folder)) : NULL;
    free(folder);
    if (cores && !rtr_words_have(folders, cores))
        return rtr_words_add(folders, cores, error);
    free(cores);
    return true;
}

/* Those that exist only for some users are named only for them, since a message lists all. */
static char *if_there(char *folder)
{
    char *real = folder ? rtr_path_real(folder) : NULL;
    free(folder);
    return real;
}

static char *under(const char *variable, const char *path)
{
    const char *folder = rtr_environment(variable);
    return folder ? if_there(rtr_format("%s/%s", folder, path)) : NULL;
}

/* A portable RetroArch can be anywhere, but retrace may have been unpacked into it. */
static char *retroarch_around_us(void)
{
    char *above = folder_of(rtr_program_folder());
    if (above && rtr_folder_has(above, "retroarch.exe"))
        return above;
    free(above);
    return NULL;
}

bool rtr_core_folders(rtr_words *folders, rtr_error *error)
{
    char *homes[] = {
        rtr_program_folder(),
        retroarch_around_us(),
        folder_of(rtr_windows_find_program("retroarch")),
        folder_of(read_machine_setting(INSTALLED_32 L"RetroArch", L"DisplayIcon")),
        strdup("C:/RetroArch-Win64"),
        if_there(strdup("C:/RetroArch")),
        under("APPDATA", "RetroArch"),
        read_machine_setting(INSTALLED L"Steam App 1118310", L"InstallLocation"),
        under("ProgramFiles(x86)", "Steam/steamapps/common/RetroArch"),
        under("USERPROFILE", "scoop/apps/retroarch/current"),
    };
    bool ok = true;
    for (size_t i = 0; i < RTR_COUNT(homes); i++)
        ok &= add_cores_in(homes[i], folders, error);
    return ok;
}
