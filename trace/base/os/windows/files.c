#include "trace/base/file.h"
#include "trace/base/os/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define PIPE_PREFIX L"\\\\.\\pipe\\"

enum { NANOSECONDS_A_TICK = 100, LONGEST_READ = 1 << 30, SECURITY_ROOM = 4096 };

static HANDLE open_wide(const wchar_t *path, DWORD access, DWORD creation, DWORD flags)
{
    DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE file = CreateFileW(path, access, sharing, NULL, creation, flags, NULL);
    if (file != INVALID_HANDLE_VALUE)
        return file;
    rtr_windows_fail();
    return NULL;
}

static bool is_folder(const wchar_t *path)
{
    DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
}

HANDLE rtr_windows_open(const char *path, DWORD access, DWORD creation, DWORD flags)
{
    wchar_t *wide = rtr_windows_path(path);
    if (!wide)
        return NULL;
    HANDLE file = open_wide(wide, access, rtr_windows_is_device(wide) ? OPEN_EXISTING : creation, flags);
    if (!file && GetLastError() == ERROR_FILE_NOT_FOUND) {
        rtr_windows_replacing_lock();
        file = open_wide(wide, access, creation, flags);
        rtr_windows_replacing_unlock();
    }
    if (!file && errno == EACCES && !(flags & FILE_FLAG_BACKUP_SEMANTICS) && is_folder(wide))
        errno = EISDIR;
    if (!file && errno == EILSEQ && creation == OPEN_EXISTING)
        errno = ENOENT;
    free(wide);
    return file;
}

HANDLE rtr_windows_stream_handle(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

static int64_t nanoseconds(LARGE_INTEGER ticks)
{
    return (int64_t)(((uint64_t)ticks.QuadPart - RTR_WINDOWS_TICKS_TO_1970) * NANOSECONDS_A_TICK);
}

rtr_file_status rtr_windows_status(HANDLE file)
{
    DWORD type = GetFileType(file);
    if (type != FILE_TYPE_DISK)
        return (rtr_file_status){.kind = type == FILE_TYPE_PIPE ? RTR_FILE_PIPE : RTR_FILE_OTHER};
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO times;
    if (!GetFileInformationByHandle(file, &about) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times)) {
        rtr_windows_fail();
        return (rtr_file_status){0};
    }
    return (rtr_file_status){
        .kind = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? RTR_FILE_FOLDER : RTR_FILE_REGULAR,
        .size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
        .modified = nanoseconds(times.LastWriteTime),
        .changed = nanoseconds(times.ChangeTime),
        .device = about.dwVolumeSerialNumber,
        .number = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow,
    };
}

/* To open a pipe, even for a look, is to be its one reader. */
static rtr_file_kind kind_of_device(const char *path)
{
    wchar_t *wide = rtr_windows_path(path);
    rtr_file_kind kind = RTR_FILE_MISSING;
    if (wide && rtr_windows_is_device(wide))
        kind = _wcsnicmp(wide, PIPE_PREFIX, wcslen(PIPE_PREFIX)) == 0 ? RTR_FILE_PIPE : RTR_FILE_OTHER;
    free(wide);
    return kind;
}

rtr_file_status rtr_file_status_of(const char *path)
{
    rtr_file_status status = {.kind = kind_of_device(path)};
    if (status.kind != RTR_FILE_MISSING)
        return status;
    HANDLE file = rtr_windows_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file)
        status = rtr_windows_status(file);
    rtr_windows_close(&file);
    return status;
}

rtr_file_status rtr_stream_status(FILE *stream)
{
    return rtr_windows_status(rtr_windows_stream_handle(stream));
}

/* A file that OneDrive has yet to fetch is a reparse point too, but does not stand for another name. */
bool rtr_file_is_link(const char *path)
{
    HANDLE file = rtr_windows_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                                   FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT);
    FILE_ATTRIBUTE_TAG_INFO tag;
    bool is_link = file && GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
                   tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT && IsReparseTagNameSurrogate(tag.ReparseTag);
    rtr_windows_close(&file);
    return is_link;
}

static bool may_open(const char *path, DWORD access)
{
    if (kind_of_device(path) != RTR_FILE_MISSING)
        return true;
    HANDLE file = rtr_windows_open(path, access, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    return file && CloseHandle(file);
}

bool rtr_file_may_read(const char *path)
{
    return may_open(path, FILE_READ_DATA);
}

/* For a folder, the same bit is the right to add a file. */
bool rtr_file_may_write(const char *path)
{
    return may_open(path, FILE_WRITE_DATA);
}

static FILE *make_stream(HANDLE file, char mode)
{
    if (!file)
        return NULL;
    int descriptor = _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT | (mode == 'a' ? _O_APPEND : 0));
    FILE *stream = descriptor >= 0 ? _fdopen(descriptor, (const char[]){mode, 'b', 0}) : NULL;
    if (descriptor < 0)
        CloseHandle(file);
    else if (!stream)
        _close(descriptor);
    return stream;
}

FILE *rtr_file_peek(const char *path)
{
    return make_stream(rtr_windows_open(path, GENERIC_READ, OPEN_EXISTING, 0), 'r');
}

FILE *rtr_file_open(const char *path, const char *mode)
{
    if (*mode == 'r') {
        rtr_input_note(path, NULL);
        return rtr_file_peek(path);
    }
    DWORD creation = *mode == 'a' ? OPEN_ALWAYS : CREATE_ALWAYS;
    return make_stream(rtr_windows_open(path, GENERIC_WRITE | FILE_READ_ATTRIBUTES, creation, 0), *mode);
}

/* The C library has no stream in memory, but Windows keeps a file with these flags there. */
FILE *rtr_stream_of_bytes(const void *bytes, size_t size)
{
    char *folder = rtr_temporary_root();
    char *path = folder ? rtr_windows_spare_path(folder) : NULL;
    DWORD flags = FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE;
    HANDLE file = path ? rtr_windows_open(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, flags) : NULL;
    free(path);
    free(folder);
    for (size_t done = 0; file && done < size;) {
        DWORD count;
        if (!WriteFile(file, (const char *)bytes + done, (DWORD)RTR_MIN(size - done, LONGEST_READ), &count, NULL)) {
            rtr_windows_fail();
            rtr_windows_close(&file);
        }
        done += count;
    }
    if (file)
        SetFilePointer(file, 0, NULL, FILE_BEGIN);
    return make_stream(file, 'r');
}

static bool read_at(HANDLE file, uint64_t offset, uint8_t *bytes, size_t *size)
{
    size_t wanted = *size;
    DWORD count = 1;
    for (*size = 0; count && *size < wanted; *size += count) {
        uint64_t place = offset + *size;
        OVERLAPPED at = {.Offset = (DWORD)place, .OffsetHigh = (DWORD)(place >> 32)};
        if (!ReadFile(file, bytes + *size, (DWORD)RTR_MIN(wanted - *size, LONGEST_READ), &count, &at))
            return GetLastError() == ERROR_HANDLE_EOF || rtr_windows_fail();
    }
    return true;
}

/* Windows moves the position even for a read that names its place. */
bool rtr_stream_read_at(FILE *stream, uint64_t offset, void *bytes, size_t *size)
{
    HANDLE file = rtr_windows_stream_handle(stream);
    LARGE_INTEGER position = {0};
    _lock_file(stream);
    SetFilePointerEx(file, position, &position, FILE_CURRENT);
    bool ok = read_at(file, offset, bytes, size);
    SetFilePointerEx(file, position, NULL, FILE_BEGIN);
    _unlock_file(stream);
    return ok;
}

bool rtr_stream_sync(FILE *stream)
{
    return fflush(stream) == 0 && (FlushFileBuffers(rtr_windows_stream_handle(stream)) || rtr_windows_fail());
}

void rtr_folder_sync_entry(const char *path)
{
    char *folder = rtr_path_folder(path);
    HANDLE opened = folder ? rtr_windows_open(folder, FILE_ADD_FILE, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS) : NULL;
    if (opened)
        FlushFileBuffers(opened);
    rtr_windows_close(&opened);
    free(folder);
}

void rtr_stream_copy_permissions(FILE *stream, const char *model)
{
    uint64_t security[SECURITY_ROOM / sizeof(uint64_t)];
    HANDLE source = rtr_windows_open(model, READ_CONTROL, OPEN_EXISTING, 0);
    bool known =
        source && GetKernelObjectSecurity(source, DACL_SECURITY_INFORMATION, security, sizeof security, &(DWORD){0});
    rtr_windows_close(&source);
    if (!known)
        return;
    DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE file = ReOpenFile(rtr_windows_stream_handle(stream), WRITE_DAC, sharing, 0);
    if (file == INVALID_HANDLE_VALUE)
        return;
    SetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, security);
    CloseHandle(file);
}

/* Only administrators may make real links, so ours is a file that holds a path. It has a name of its own, since Linux
 * may share the folder, and writing to one of its links would overwrite the target. */
#define LINK_FORMAT "%s.path"

bool rtr_file_link(const char *path, const char *target)
{
    char *link = rtr_format(LINK_FORMAT, path);
    if (link)
        rtr_file_remove(link);
    FILE *file = link ? make_stream(rtr_windows_open(link, GENERIC_WRITE, CREATE_NEW, 0), 'w') : NULL;
    free(link);
    if (!file)
        return false;
    fputs(target, file);
    return fclose(file) == 0;
}

char *rtr_file_follow(const char *path)
{
    char target[RTR_PATH_ROOM] = {0};
    size_t size = sizeof target - 1;
    char *link = rtr_format(LINK_FORMAT, path);
    bool ok = link && rtr_file_read_head(link, target, &size, &(rtr_error){0});
    free(link);
    return ok ? rtr_path_real(target) : NULL;
}
