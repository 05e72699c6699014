#include "trace/base/os/files.h"

#include "trace/base/file.h"
#include "trace/base/guard.h"
#include "trace/base/os/posix/posix.h"
#include "trace/base/os/streams.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NANOSECONDS = 1000000000, PERMISSIONS = 0777 };

static rtr_file_kind kind_of(mode_t mode)
{
    if (S_ISREG(mode))
        return RTR_FILE_REGULAR;
    if (S_ISDIR(mode))
        return RTR_FILE_FOLDER;
    return S_ISFIFO(mode) ? RTR_FILE_PIPE : RTR_FILE_OTHER;
}

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * NANOSECONDS + (uint64_t)time.tv_nsec);
}

static rtr_file_status translate(const struct stat *status)
{
    return (rtr_file_status){.kind = kind_of(status->st_mode),
                             .size = (uint64_t)status->st_size,
                             .modified = nanoseconds(RTR_POSIX_TIME(status, m)),
                             .changed = nanoseconds(RTR_POSIX_TIME(status, c)),
                             .device = status->st_dev,
                             .number = status->st_ino};
}

rtr_file_status rtr_file_status_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? translate(&status) : (rtr_file_status){0};
}

rtr_file_status rtr_stream_status(FILE *stream)
{
    struct stat status;
    return fstat(fileno(stream), &status) == 0 ? translate(&status) : (rtr_file_status){0};
}

bool rtr_file_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool rtr_file_may_read(const char *path)
{
    return access(path, R_OK) == 0;
}

bool rtr_file_may_write(const char *path)
{
    return access(path, W_OK) == 0;
}

FILE *rtr_file_open(const char *path, const char *mode)
{
    rtr_streams_reserve();
    if (*mode == 'r')
        rtr_input_note(path, NULL);
    return fopen(path, (const char[]){*mode, 'e', 0});
}

FILE *rtr_file_peek(const char *path)
{
    return fopen(path, "re");
}

/* POSIX lets fmemopen refuse an empty stream. */
FILE *rtr_stream_of_bytes(const void *bytes, size_t size)
{
    return size ? fmemopen((void *)bytes, size, "r") : rtr_file_peek("/dev/null");
}

bool rtr_stream_read_at(FILE *stream, uint64_t offset, void *bytes, size_t *size)
{
    size_t wanted = *size;
    for (*size = 0; *size < wanted;) {
        ssize_t count = pread(fileno(stream), (uint8_t *)bytes + *size, wanted - *size, (off_t)(offset + *size));
        if (count == 0)
            break;
        if (count > 0)
            *size += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool rtr_stream_sync(FILE *stream)
{
    return fflush(stream) == 0 && rtr_posix_sync(fileno(stream));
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

void rtr_stream_copy_permissions(FILE *stream, const char *model)
{
    struct stat status;
    if (stat(model, &status) == 0)
        fchmod(fileno(stream), status.st_mode & PERMISSIONS);
}

bool rtr_file_rename(const char *path, const char *new_path)
{
    return rename(path, new_path) == 0;
}

bool rtr_file_remove(const char *path)
{
    return remove(path) == 0;
}

bool rtr_file_link(const char *path, const char *target)
{
    unlink(path);
    return symlink(target, path) == 0;
}

char *rtr_file_follow(const char *path)
{
    return rtr_path_real(path);
}

bool rtr_folder_has(const char *folder, const char *name)
{
    char *path = rtr_format("%s/%s", folder, name);
    bool has = path && rtr_file_exists(path);
    free(path);
    return has;
}

bool rtr_folder_make_private(const char *path)
{
    return mkdir(path, S_IRWXU) == 0;
}

bool rtr_folder_make_one(const char *path)
{
    return mkdir(path, PERMISSIONS) == 0;
}

static int is_own_entry(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int compare_entries(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool rtr_folder_names(const char *folder, rtr_words *names, rtr_error *error)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_own_entry, compare_entries);
    if (count < 0)
        return rtr_fail_errno(error, "%s", folder);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && rtr_words_add(names, strdup(entries[i]->d_name), error);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

char *rtr_path_real(const char *path)
{
    return realpath(path, NULL);
}

char *rtr_path_native(const char *path)
{
    return strdup(path);
}

size_t rtr_path_root_length(const char *path)
{
    return *path == '/';
}

bool rtr_random_number(uint64_t *number)
{
    return getentropy(number, sizeof *number) == 0;
}
