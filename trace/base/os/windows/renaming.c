/* Renaming and removing files that somebody has open. NTFS does both as POSIX does, when it is asked. On other drives
 * and under Wine an open file keeps its name until it is closed, but can be moved out of the way. */
#include "trace/base/file.h"
#include "trace/base/os/clock.h"
#include "trace/base/os/windows/win32.h"

#include <bcrypt.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* A virus scanner or an indexer opens each new file for a moment, and shares it with nobody. */
enum { PATIENT_TRIES = 20, LOCK_MILLISECONDS = 2000 };
static const double PAUSE_SECONDS = 0.05;

/* FileDispositionInfoEx and FileRenameInfoEx, which MinGW's headers hide. */
enum { POSIX_DISPOSITION = 21, POSIX_RENAME = 22 };

static const DWORD ANY_ENTRY = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;

static HANDLE replacing_mutex(void)
{
    static _Atomic(HANDLE) mutex;
    if (!mutex)
        mutex = CreateMutexW(NULL, FALSE, L"Local\\retrace-replacing");
    return mutex;
}

void rtr_windows_replacing_lock(void)
{
    WaitForSingleObject(replacing_mutex(), LOCK_MILLISECONDS);
}

void rtr_windows_replacing_unlock(void)
{
    ReleaseMutex(replacing_mutex());
}

bool rtr_random_number(uint64_t *number)
{
    return BCryptGenRandom(NULL, (UCHAR *)number, sizeof *number, BCRYPT_USE_SYSTEM_PREFERRED_RNG) >= 0;
}

static char *spare_path(const char *start, const char *middle)
{
    uint64_t random;
    return rtr_random_number(&random) ? rtr_format("%s%s-%016" PRIx64, start, middle, random) : NULL;
}

char *rtr_windows_spare_path(const char *folder)
{
    return spare_path(folder, *rtr_path_joint(folder) ? "/.retrace-tmp" : ".retrace-tmp");
}

static HANDLE open_entry(const char *path, DWORD flags)
{
    HANDLE file = rtr_windows_open(path, DELETE, OPEN_EXISTING, ANY_ENTRY | flags);
    for (int tries = 0; !file && errno == EBUSY && tries < PATIENT_TRIES; tries++) {
        rtr_sleep(PAUSE_SECONDS);
        file = rtr_windows_open(path, DELETE, OPEN_EXISTING, ANY_ENTRY | flags);
    }
    return file;
}

static bool set_name(HANDLE file, const char *path, DWORD flags)
{
    wchar_t *wide = path ? rtr_windows_path(path) : NULL;
    size_t size = wide ? wcslen(wide) * sizeof *wide : 0;
    FILE_RENAME_INFO *order = wide ? calloc(1, sizeof *order + size) : NULL;
    bool ok = order != NULL;
    if (ok) {
        order->Flags = flags;
        order->FileNameLength = (DWORD)size;
        memcpy((char *)order + offsetof(FILE_RENAME_INFO, FileName), wide, size + sizeof *wide);
        int kind = flags & FILE_RENAME_FLAG_POSIX_SEMANTICS ? POSIX_RENAME : FileRenameInfo;
        ok = SetFileInformationByHandle(file, kind, order, (DWORD)(sizeof *order + size)) || rtr_windows_fail();
    }
    free(order);
    free(wide);
    return ok;
}

static bool move_into(HANDLE file, const char *folder)
{
    char *path = folder ? rtr_windows_spare_path(folder) : NULL;
    bool ok = set_name(file, path, 0);
    free(path);
    return ok;
}

/* It leaves its folder if it can, since that may be the next thing to be removed. */
static bool remove_when_closed(const char *path)
{
    HANDLE file = open_entry(path, FILE_FLAG_DELETE_ON_CLOSE);
    if (!file)
        return false;
    char *temporary = rtr_temporary_root();
    char *folder = rtr_path_folder(path);
    char *above = folder ? rtr_format("%s/..", folder) : NULL;
    if (!move_into(file, temporary) && !move_into(file, above))
        move_into(file, folder);
    CloseHandle(file);
    free(above);
    free(folder);
    free(temporary);
    return true;
}

static bool remove_if_unused(const wchar_t *path)
{
    HANDLE file = CreateFileW(path, DELETE, 0, NULL, OPEN_EXISTING, ANY_ENTRY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    return file != INVALID_HANDLE_VALUE ? CloseHandle(file) : rtr_windows_fail();
}

static bool unlink_now(const char *path)
{
    HANDLE file = rtr_windows_open(path, DELETE, OPEN_EXISTING, ANY_ENTRY);
    DWORD flags = FILE_DISPOSITION_FLAG_DELETE | FILE_DISPOSITION_FLAG_POSIX_SEMANTICS;
    bool ok =
        file && SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)POSIX_DISPOSITION, &flags, sizeof flags);
    rtr_windows_close(&file);
    return ok;
}

bool rtr_file_remove(const char *path)
{
    wchar_t *wide = rtr_windows_path(path);
    if (!wide)
        return false;
    DWORD attributes = GetFileAttributesW(wide);
    bool ok;
    if (attributes == INVALID_FILE_ATTRIBUTES)
        ok = rtr_windows_fail();
    else if (attributes & FILE_ATTRIBUTE_DIRECTORY)
        ok = RemoveDirectoryW(wide) || rtr_windows_fail();
    else
        ok = remove_if_unused(wide) || unlink_now(path) || remove_when_closed(path);
    free(wide);
    return ok;
}

/* Should we be killed between the steps, the old file is still there, as NAME.old-NUMBER. */
static bool replace_in_two_steps(HANDLE file, const char *path)
{
    HANDLE old = open_entry(path, 0);
    if (!old)
        return false;
    char *aside = spare_path(path, ".old");
    rtr_windows_replacing_lock();
    bool is_aside = set_name(old, aside, 0);
    bool ok = is_aside && set_name(file, path, 0);
    int cause = errno;
    if (is_aside && !ok)
        set_name(old, path, 0);
    rtr_windows_replacing_unlock();
    CloseHandle(old);
    if (ok)
        rtr_file_remove(aside);
    free(aside);
    errno = cause;
    return ok;
}

/* A file that is marked read-only is to stay as it is. */
static bool may_move_aside(const char *path)
{
    wchar_t *wide = rtr_windows_path(path);
    bool may = wide && !(GetFileAttributesW(wide) & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY));
    free(wide);
    return may;
}

bool rtr_file_rename(const char *path, const char *new_path)
{
    HANDLE file = open_entry(path, 0);
    if (!file)
        return false;
    bool ok = set_name(file, new_path, FILE_RENAME_FLAG_REPLACE_IF_EXISTS | FILE_RENAME_FLAG_POSIX_SEMANTICS) ||
              set_name(file, new_path, FILE_RENAME_FLAG_REPLACE_IF_EXISTS);
    if (!ok && (errno == EACCES || errno == EBUSY) && may_move_aside(new_path))
        ok = replace_in_two_steps(file, new_path);
    CloseHandle(file);
    return ok;
}
