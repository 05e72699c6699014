#include "trace/base/file.h"
#include "trace/base/os/windows/win32.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE_PREFIX LONG_PREFIX L"UNC\\"
#define DEVICE_PREFIX L"\\\\.\\"

/* Without the prefix, a folder's path must leave room for a name of 12 characters. */
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13, LONGEST_PATH = 32768 };

wchar_t *rtr_windows_wide(const char *text)
{
    int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    if (!count) {
        rtr_windows_fail();
        return NULL;
    }
    wchar_t *wide = calloc((size_t)count, sizeof *wide);
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *rtr_windows_narrow(const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = calloc((size_t)size + 1, 1);
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

static bool begins(const wchar_t *text, const wchar_t *prefix)
{
    return wcsncmp(text, prefix, wcslen(prefix)) == 0;
}

bool rtr_windows_is_device(const wchar_t *path)
{
    return begins(path, DEVICE_PREFIX);
}

size_t rtr_path_root_length(const char *path)
{
    size_t length = strspn(path, RTR_PATH_SEPARATORS);
    if (isalpha((unsigned char)path[0]) && path[1] == ':')
        return path[2] && strchr(RTR_PATH_SEPARATORS, path[2]) ? 3 : 2;
    if (length != 2)
        return length != 0;
    /* \\SERVER\SHARE\, or \\?\C:\ */
    for (int part = 0; part < 2; part++) {
        length += strcspn(path + length, RTR_PATH_SEPARATORS);
        length += path[length] != 0;
    }
    return length;
}

/* There is room in front of the result for a prefix, which begins at the buffer's start. */
static wchar_t *make_absolute(const char *path, size_t room)
{
    wchar_t *wide = rtr_windows_wide(path);
    DWORD count = wide ? GetFullPathNameW(wide, 0, NULL, NULL) : 0;
    wchar_t *buffer = count ? calloc(room + count, sizeof *buffer) : NULL;
    if (buffer)
        GetFullPathNameW(wide, count, buffer + room, NULL);
    else if (wide)
        errno = ENOENT;
    free(wide);
    return buffer;
}

/* Windows takes out\aux.png for a device, and a:b.png for a hidden part of the file a. Nobody means either. */
static bool is_meant(const char *path, const wchar_t *absolute)
{
    if (!rtr_windows_is_device(absolute))
        return !strchr(path + rtr_path_root_length(path), ':');
    return strspn(path, RTR_PATH_SEPARATORS) == 2 || !strpbrk(path, "." RTR_PATH_SEPARATORS);
}

wchar_t *rtr_windows_path(const char *path)
{
    size_t room = wcslen(LONG_SHARE_PREFIX);
    wchar_t *buffer = make_absolute(path, room);
    if (!buffer)
        return NULL;
    const wchar_t *rest = buffer + room;
    if (!is_meant(path, rest)) {
        free(buffer);
        errno = EILSEQ;
        return NULL;
    }
    const wchar_t *prefix = LONG_PREFIX;
    if (begins(rest, LONG_PREFIX) || rtr_windows_is_device(rest)) {
        prefix = L"";
    } else if (begins(rest, L"\\\\")) {
        prefix = LONG_SHARE_PREFIX;
        rest += 2;
    }
    wmemmove(buffer + wcslen(prefix), rest, wcslen(rest) + 1);
    wmemcpy(buffer, prefix, wcslen(prefix));
    return buffer;
}

static char *replace_all(char *text, char old, char replacement)
{
    for (char *found = text; found && (found = strchr(found, old));)
        *found = replacement;
    return text;
}

char *rtr_windows_plain_path(const wchar_t *path)
{
    bool is_share = begins(path, LONG_SHARE_PREFIX);
    if (is_share)
        path += wcslen(LONG_SHARE_PREFIX);
    else if (begins(path, LONG_PREFIX))
        path += wcslen(LONG_PREFIX);
    char *rest = rtr_windows_narrow(path);
    char *plain = rest ? rtr_format("%s%s", is_share ? "//" : "", rest) : NULL;
    free(rest);
    return replace_all(plain, '\\', '/');
}

/* Not every library knows the prefix, so only a path that needs it has it. */
char *rtr_path_native(const char *path)
{
    wchar_t *wide = rtr_windows_path(path);
    if (!wide)
        return NULL;
    char *native = wcslen(wide) > LONGEST_PLAIN_PATH ? rtr_windows_narrow(wide) : rtr_windows_plain_path(wide);
    free(wide);
    return replace_all(native, '/', '\\');
}

char *rtr_path_real(const char *path)
{
    HANDLE file = rtr_windows_open(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!file)
        return NULL;
    DWORD count = GetFinalPathNameByHandleW(file, NULL, 0, VOLUME_NAME_DOS);
    /* Some drives, such as RAM disks, cannot say. */
    wchar_t *wide = count ? calloc(count + 1, sizeof *wide) : rtr_windows_path(path);
    if (wide && count)
        GetFinalPathNameByHandleW(file, wide, count + 1, VOLUME_NAME_DOS);
    CloseHandle(file);
    char *real = wide ? rtr_windows_plain_path(wide) : NULL;
    free(wide);
    if (real)
        real[rtr_path_trimmed_length(real)] = 0;
    return real;
}

char *rtr_windows_module_path(HMODULE module)
{
    wchar_t *wide = calloc(LONGEST_PATH, sizeof *wide);
    char *path = wide && GetModuleFileNameW(module, wide, LONGEST_PATH) ? rtr_windows_plain_path(wide) : NULL;
    free(wide);
    return path;
}
