/* The part of files.h that only looks at a path's text. */
#include "trace/base/file.h"
#include "trace/base/os/system.h"

#include <string.h>

static bool is_separator(char character)
{
    return character && strchr(RTR_PATH_SEPARATORS, character);
}

bool rtr_path_is_absolute(const char *path)
{
    return rtr_path_root_length(path) != 0;
}

bool rtr_path_has_folder(const char *path)
{
    return strpbrk(path, RTR_PATH_SEPARATORS) != NULL;
}

size_t rtr_path_trimmed_length(const char *path)
{
    size_t root = rtr_path_root_length(path);
    size_t length = strlen(path);
    while (length > root && is_separator(path[length - 1]))
        length--;
    return length;
}

static size_t start_of_name(const char *path, size_t end)
{
    size_t root = rtr_path_root_length(path);
    while (end > root && !is_separator(path[end - 1]))
        end--;
    return end;
}

const char *rtr_path_name(const char *path)
{
    return path + start_of_name(path, strlen(path));
}

char *rtr_path_folder(const char *path)
{
    size_t length = start_of_name(path, rtr_path_trimmed_length(path));
    char *folder = length ? rtr_format("%.*s", (int)length, path) : strdup(".");
    if (folder)
        folder[rtr_path_trimmed_length(folder)] = 0;
    return folder;
}

const char *rtr_path_joint(const char *folder)
{
    return *folder && !is_separator(folder[strlen(folder) - 1]) ? "/" : "";
}

bool rtr_path_is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0)
        return false;
    return !path[length] || path[length] == '/' || (length && folder[length - 1] == '/');
}
