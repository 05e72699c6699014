#include "trace/base/file.h"

#include "trace/base/os/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <sha2.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 65536 };

bool rtr_file_read(const char *path, size_t limit, rtr_buffer *contents, rtr_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return rtr_fail_errno(error, "%s", path);
    struct stat status;
    bool too_large = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) && (uint64_t)status.st_size > limit;
    uint8_t *room;
    while (!too_large && !feof(file) && !ferror(file) && (room = rtr_buffer_room(contents, READ_STEP))) {
        contents->size += fread(room, 1, READ_STEP, file);
        contents->data[contents->size] = 0;
        too_large = contents->size > limit;
    }
    bool ok = too_large ? rtr_fail(error, RTR_ERROR_LIMIT, "%s: larger than the limit of %zu bytes", path, limit)
                        : rtr_buffer_check(contents, error) && (!ferror(file) || rtr_fail_errno(error, "%s", path));
    fclose(file);
    if (!ok)
        rtr_buffer_free(contents);
    return ok;
}

bool rtr_file_read_head(const char *path, void *head, size_t *size, rtr_error *error)
{
    FILE *file = fopen(path, "rbe");
    *size = file ? fread(head, 1, *size, file) : 0;
    bool ok = (file && !ferror(file)) || rtr_fail_errno(error, "%s", path);
    if (file)
        fclose(file);
    return ok;
}

bool rtr_file_sha256(const char *path, char digest[RTR_SHA256_TEXT], uint64_t *size, rtr_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return rtr_fail_errno(error, "%s", path);
    if (!S_ISREG(status.st_mode))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: not a regular file", path);
    *size = (uint64_t)status.st_size;
    return SHA256File(path, digest) || rtr_fail_errno(error, "%s", path);
}

bool rtr_file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool rtr_file_is_pipe(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

bool rtr_file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool rtr_folder_list(const char *folder, const char *pattern, rtr_words *paths, rtr_error *error)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return errno == ENOENT || errno == ENOTDIR || rtr_fail_errno(error, "%s", folder);
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    bool ok = true;
    for (int i = 0; i < count; i++) {
        if (ok && fnmatch(pattern, entries[i]->d_name, FNM_CASEFOLD | FNM_PERIOD | FNM_EXTMATCH) == 0)
            ok = rtr_words_add(paths, rtr_format("%s%s%s", folder, separator, entries[i]->d_name), error);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

bool rtr_folder_make(const char *path, rtr_error *error)
{
    if (rtr_file_is_folder(path))
        return true;
    char *parent = rtr_path_folder(path);
    if (!parent)
        return rtr_fail_memory(error);
    bool ok = rtr_file_exists(parent) || rtr_folder_make(parent, error);
    free(parent);
    if (!ok)
        return false;
    return mkdir(path, 0777) == 0 || (errno == EEXIST && rtr_file_is_folder(path)) || rtr_fail_errno(error, "%s", path);
}

bool rtr_fail_exists(rtr_error *error, const char *name)
{
    return rtr_fail(error, RTR_ERROR_EXISTS, "%s: already exists", name);
}

bool rtr_output_open(const char *path, bool replace, rtr_output *output, rtr_error *error)
{
    *output = (rtr_output){0};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        /* A device or pipe, such as /dev/stdout, is written in place and never renamed over. */
        output->path = strdup(path);
        output->stream = output->path ? fopen(path, "wbe") : NULL;
    } else if (exists && !replace) {
        return rtr_fail_exists(error, path);
    } else {
        output->path = exists ? realpath(path, NULL) : strdup(path);
        output->temporary_path = output->path ? rtr_temporary_beside(output->path, error) : NULL;
        output->stream = output->temporary_path ? fopen(output->temporary_path, "wbe") : NULL;
        if (output->stream && exists)
            fchmod(fileno(output->stream), status.st_mode & 0777);
    }
    if (output->stream)
        return true;
    rtr_fail_errno(error, "%s", path);
    rtr_output_abandon(output);
    return false;
}

void rtr_folder_sync_entry(const char *path)
{
    char *folder = rtr_path_folder(path);
    int descriptor = folder ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
    free(folder);
}

bool rtr_output_commit(rtr_output *output, rtr_error *error)
{
    bool ok = fflush(output->stream) == 0 && !ferror(output->stream);
    if (ok && output->temporary_path) {
        ok = fsync(fileno(output->stream)) == 0 && rename(output->temporary_path, output->path) == 0;
        if (ok)
            rtr_folder_sync_entry(output->path);
    }
    if (!ok)
        rtr_fail_errno(error, "%s", output->path);
    rtr_output_abandon(output);
    return ok;
}

void rtr_output_abandon(rtr_output *output)
{
    if (output->stream)
        fclose(output->stream);
    rtr_temporary_remove(output->temporary_path);
    free(output->path);
    *output = (rtr_output){0};
}

bool rtr_file_write(const char *path, bool replace, const void *bytes, size_t size, rtr_error *error)
{
    rtr_output output;
    if (!rtr_output_open(path, replace, &output, error))
        return false;
    if (size)
        fwrite(bytes, 1, size, output.stream);
    return rtr_output_commit(&output, error);
}

char *rtr_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

char *rtr_path_folder(const char *path)
{
    char *copy = strdup(path);
    char *folder = copy ? strdup(dirname(copy)) : NULL;
    free(copy);
    return folder;
}

const char *rtr_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool rtr_path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(rtr_path_name(path), '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}
