#include "trace/base/file.h"
#include "trace/base/os/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool rtr_folder_make_one(const char *path)
{
    wchar_t *wide = rtr_windows_path(path);
    bool ok = wide && (CreateDirectoryW(wide, NULL) || rtr_windows_fail());
    free(wide);
    return ok;
}

/* The temporary folder is the user's own, and what is made there inherits that. */
bool rtr_folder_make_private(const char *path)
{
    return rtr_folder_make_one(path);
}

/* NULL with the cause in errno. */
static HANDLE find_first(const char *folder, const char *pattern, WIN32_FIND_DATAW *entry)
{
    char *path = rtr_format("%s%s%s", folder, rtr_path_joint(folder), pattern);
    wchar_t *wide = path ? rtr_windows_path(path) : NULL;
    HANDLE search = wide ? FindFirstFileExW(wide, FindExInfoBasic, entry, FindExSearchNameMatch, NULL, 0) : NULL;
    if (search == INVALID_HANDLE_VALUE) {
        rtr_windows_fail();
        search = NULL;
    }
    free(wide);
    free(path);
    return search;
}

bool rtr_folder_has(const char *folder, const char *name)
{
    WIN32_FIND_DATAW entry;
    HANDLE search = find_first(folder, name, &entry);
    if (!search)
        return false;
    FindClose(search);
    char *found = rtr_windows_narrow(entry.cFileName);
    bool has = found && strcmp(found, name) == 0;
    free(found);
    return has;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool rtr_folder_names(const char *folder, rtr_words *names, rtr_error *error)
{
    rtr_file_kind kind = rtr_file_status_of(folder).kind;
    if (kind != RTR_FILE_FOLDER) {
        errno = kind == RTR_FILE_MISSING ? errno : ENOTDIR;
        return rtr_fail_errno(error, "%s", folder);
    }
    WIN32_FIND_DATAW entry;
    HANDLE search = find_first(folder, "*", &entry);
    /* An empty drive has not even "." in it. */
    if (!search)
        return errno == ENOENT || rtr_fail_errno(error, "%s", folder);
    size_t first = names->count;
    bool ok = true;
    do {
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            ok = rtr_words_add(names, rtr_windows_narrow(entry.cFileName), error);
    } while (ok && FindNextFileW(search, &entry));
    if (ok && GetLastError() != ERROR_NO_MORE_FILES)
        ok = rtr_windows_fail() || rtr_fail_errno(error, "%s", folder);
    FindClose(search);
    if (names->count > first)
        qsort(names->items + first, names->count - first, sizeof *names->items, compare_names);
    return ok;
}
