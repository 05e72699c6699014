/* Windows refuses to read a locked byte, so locks that are not the caller's own lie far past any file's end. */
#include "trace/base/os/shared_file.h"

#include "trace/base/os/threads.h"
#include "trace/base/os/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define HOLDING_LOCK (((uint64_t)1 << 62) - 1)
/* The only way to ask about a lock is to try it. This is held meanwhile, so that no such try makes another fail. */
#define TRYING_LOCK (HOLDING_LOCK - 1)

enum { ROOM_PROBE_SIZE = 64 << 10, AT_ONCE = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY };

struct rtr_shared_file {
    HANDLE handle;
    char path[];
};

bool rtr_shared_file_open(const char *path, rtr_file_access access, rtr_shared_file **file, rtr_error *error)
{
    size_t size = strlen(path) + 1;
    rtr_shared_file *made = malloc(sizeof *made + size);
    if (!made)
        return rtr_fail_memory(error);
    memcpy(made->path, path, size);
    made->handle = rtr_windows_open(path, GENERIC_READ | (access == RTR_ACCESS_READ ? 0 : GENERIC_WRITE),
                                    access == RTR_ACCESS_CREATE ? OPEN_ALWAYS : OPEN_EXISTING, 0);
    if (!made->handle) {
        rtr_fail_errno(error, "%s", path);
        free(made);
        return false;
    }
    *file = made;
    return true;
}

void rtr_shared_file_close(rtr_shared_file *file)
{
    if (file)
        CloseHandle(file->handle);
    free(file);
}

static bool lock(HANDLE file, uint64_t first, uint64_t count, DWORD flags)
{
    OVERLAPPED at = {.Offset = (DWORD)first, .OffsetHigh = (DWORD)(first >> 32)};
    return LockFileEx(file, flags, 0, (DWORD)count, (DWORD)(count >> 32), &at) || rtr_windows_fail();
}

static void unlock(HANDLE file, uint64_t first, uint64_t count)
{
    UnlockFile(file, (DWORD)first, (DWORD)(first >> 32), (DWORD)count, (DWORD)(count >> 32));
}

bool rtr_shared_file_lock(rtr_shared_file *file, uint64_t byte, bool exclusive, rtr_error *error)
{
    return lock(file->handle, byte, 1, exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0) ||
           rtr_fail_errno(error, "%s: cannot lock it", file->path);
}

void rtr_shared_file_unlock(rtr_shared_file *file, uint64_t byte)
{
    unlock(file->handle, byte, 1);
}

static bool is_still_at_its_path(const rtr_shared_file *file)
{
    rtr_file_status held = rtr_windows_status(file->handle);
    rtr_file_status named = rtr_file_status_of(file->path);
    return held.device == named.device && held.number == named.number;
}

bool rtr_shared_file_hold(const char *path, rtr_shared_file **file, rtr_error *error)
{
    for (;;) {
        rtr_shared_file *opened = NULL;
        if (!rtr_shared_file_open(path, RTR_ACCESS_READ, &opened, error))
            return false;
        if (!rtr_shared_file_lock(opened, HOLDING_LOCK, true, error)) {
            rtr_shared_file_close(opened);
            return false;
        }
        if (is_still_at_its_path(opened)) {
            *file = opened;
            return true;
        }
        rtr_shared_file_close(opened);
    }
}

bool rtr_shared_file_try_lock(rtr_shared_file *file, uint64_t byte, rtr_error *error)
{
    if (!rtr_shared_file_lock(file, TRYING_LOCK, true, error))
        return false;
    bool ok = lock(file->handle, byte, 1, AT_ONCE);
    unlock(file->handle, TRYING_LOCK, 1);
    if (!ok && errno == EBUSY)
        return rtr_fail(error, RTR_ERROR_EXISTS, "%s: another process has locked it", file->path);
    return ok || rtr_fail_errno(error, "%s: cannot lock it", file->path);
}

bool rtr_shared_file_is_locked(const char *path, uint64_t first, uint64_t count)
{
    HANDLE file = rtr_windows_open(path, GENERIC_READ, OPEN_EXISTING, 0);
    if (!file)
        return false;
    if (!count)
        count = TRYING_LOCK - first;
    lock(file, TRYING_LOCK, 1, LOCKFILE_EXCLUSIVE_LOCK);
    bool locked = !lock(file, first, count, AT_ONCE) && errno == EBUSY;
    unlock(file, first, count);
    unlock(file, TRYING_LOCK, 1);
    CloseHandle(file);
    return locked;
}

static bool fail_on(const rtr_shared_file *file, rtr_error *error)
{
    rtr_windows_fail();
    return rtr_fail_errno(error, "%s", file->path);
}

bool rtr_shared_file_size(rtr_shared_file *file, uint64_t *size, rtr_error *error)
{
    LARGE_INTEGER found;
    if (!GetFileSizeEx(file->handle, &found))
        return fail_on(file, error);
    *size = (uint64_t)found.QuadPart;
    return true;
}

bool rtr_shared_file_resize(rtr_shared_file *file, uint64_t size, rtr_error *error)
{
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (int64_t)size};
    return SetFileInformationByHandle(file->handle, FileEndOfFileInfo, &end, sizeof end) || fail_on(file, error);
}

/* A mapped file cannot be made shorter again, so this asks the drive. */
bool rtr_shared_file_check_room(rtr_shared_file *file, rtr_error *error)
{
    char *folder = rtr_path_folder(file->path);
    wchar_t *wide = folder ? rtr_windows_path(folder) : NULL;
    ULARGE_INTEGER room;
    bool is_full = wide && GetDiskFreeSpaceExW(wide, &room, NULL, NULL) && room.QuadPart < ROOM_PROBE_SIZE;
    free(wide);
    free(folder);
    errno = ENOSPC;
    return !is_full || rtr_fail_errno(error, "%s", file->path);
}

static rtr_mutex reading;
static DWORD reading_thread;
static CONTEXT way_out;
static volatile bool has_faulted;

static LONG CALLBACK leave_mapped_read(EXCEPTION_POINTERS *exception)
{
    DWORD code = exception->ExceptionRecord->ExceptionCode;
    if (GetCurrentThreadId() != reading_thread ||
        (code != EXCEPTION_ACCESS_VIOLATION && code != EXCEPTION_IN_PAGE_ERROR))
        return EXCEPTION_CONTINUE_SEARCH;
    has_faulted = true;
    *exception->ContextRecord = way_out;
    return EXCEPTION_CONTINUE_EXECUTION;
}

/* After a fault, RtlCaptureContext returns for a second time. */
__attribute__((noinline)) static void run_until_fault(void (*read)(void *user), void *user)
{
    has_faulted = false;
    RtlCaptureContext(&way_out);
    if (!has_faulted)
        read(user);
    /* Keeps this frame in place, where a tail call would give it up. */
    reading_thread = 0;
}

bool rtr_try_mapped_read(void (*read)(void *user), void *user)
{
    rtr_mutex_lock(&reading);
    reading_thread = GetCurrentThreadId();
    void *handler = AddVectoredExceptionHandler(TRUE, leave_mapped_read);
    run_until_fault(read, user);
    RemoveVectoredExceptionHandler(handler);
    bool finished = !has_faulted;
    rtr_mutex_unlock(&reading);
    return finished;
}
