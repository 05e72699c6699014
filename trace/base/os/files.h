/* The file system, one step at a time; trace/base/file.h builds on it. Paths are UTF-8. A call that takes no rtr_error
 * leaves the cause of a failure in errno, for rtr_fail_errno. */
#ifndef RTR_TRACE_BASE_OS_FILES_H
#define RTR_TRACE_BASE_OS_FILES_H

#include "trace/base/words.h"

#include <stdio.h>

/* Between the folders of a variable such as PATH, and between the parts of one path. A slash serves everywhere. */
#ifdef _WIN32
#define RTR_PATH_LIST_SEPARATOR ";"
#define RTR_PATH_SEPARATORS "/\\"
#else
#define RTR_PATH_LIST_SEPARATOR ":"
#define RTR_PATH_SEPARATORS "/"
#endif

/* For a path that must have a fixed size. FILENAME_MAX is only 260 on Windows. */
enum { RTR_PATH_ROOM = 4096 };

typedef enum rtr_file_kind {
    RTR_FILE_MISSING,
    RTR_FILE_REGULAR,
    RTR_FILE_FOLDER,
    RTR_FILE_PIPE,
    RTR_FILE_OTHER,
} rtr_file_kind;

typedef struct rtr_file_status {
    rtr_file_kind kind;
    uint64_t size;
    int64_t modified; /* nanoseconds since 1970 */
    int64_t changed;  /* the same, but no program can set it, as a copy does the other */
    /* The same for all the names of one file. */
    uint64_t device;
    uint64_t number;
} rtr_file_status;

/* Follows links. All is 0 for a file that is missing or out of reach. */
rtr_file_status rtr_file_status_of(const char *path);
bool rtr_file_is_link(const char *path);
bool rtr_file_may_read(const char *path);
bool rtr_file_may_write(const char *path);

/* As fopen with "r", "w" or "a", but always binary, and closed to child processes. A file that is read
 * becomes an input (trace/base/guard.h), unless it is only peeked at. */
FILE *rtr_file_open(const char *path, const char *mode);
FILE *rtr_file_peek(const char *path);
/* A stream that reads these bytes, which it borrows. */
FILE *rtr_stream_of_bytes(const void *bytes, size_t size);
/* Reads up to `*size` bytes and sets it to how many there were. It leaves the stream's position alone, so several
 * threads may do it at once. */
bool rtr_stream_read_at(FILE *stream, uint64_t offset, void *bytes, size_t *size);
rtr_file_status rtr_stream_status(FILE *stream);
/* Returns when what was written would survive a power cut. */
bool rtr_stream_sync(FILE *stream);
/* Makes the path's own entry in its folder survive one. */
void rtr_folder_sync_entry(const char *path);
void rtr_stream_copy_permissions(FILE *stream, const char *model);

/* In one step, replacing any file that has the new name. */
bool rtr_file_rename(const char *path, const char *new_path);
/* A file, a link or an empty folder. */
bool rtr_file_remove(const char *path);
/* Makes `path` point at something else, in place of any such pointer that was there. Following one gives the real path
 * of what it points at, for the caller to free, or NULL. */
bool rtr_file_link(const char *path, const char *target);
char *rtr_file_follow(const char *path);
/* By that very name: Windows also answers to other cases, short names, and names with a dot after them. */
bool rtr_folder_has(const char *folder, const char *name);
bool rtr_folder_make_one(const char *path);
/* Adds the names in a folder, in the order of their bytes, without "." and "..". */
bool rtr_folder_names(const char *folder, rtr_words *names, rtr_error *error);

/* The absolute path of something that exists, with links resolved and only slashes between its parts, for the caller
 * to free. Or NULL. */
char *rtr_path_real(const char *path);
/* Of two real paths. A folder is within itself. */
bool rtr_path_is_within(const char *path, const char *folder);
/* The form to give a library or a core that opens the file itself, for the caller to free. Or NULL. */
char *rtr_path_native(const char *path);
/* Whether putting a folder in front of it would be wrong. */
bool rtr_path_is_absolute(const char *path);
/* False for a bare name. */
bool rtr_path_has_folder(const char *path);
/* Without the separators at its end, unless they are its root. */
size_t rtr_path_trimmed_length(const char *path);
/* What goes between a folder and a name in it: a slash, or nothing after one. */
const char *rtr_path_joint(const char *folder);
/* The last part of a path; and the rest, which the caller frees, and which is NULL when memory runs out. */
const char *rtr_path_name(const char *path);
char *rtr_path_folder(const char *path);

#endif
