/* Whole files in and out, and path arithmetic. */
#ifndef RTR_TRACE_BASE_FILE_H
#define RTR_TRACE_BASE_FILE_H

#include "trace/base/guard.h"
#include "trace/base/os/files.h"

enum { RTR_SHA256_TEXT = 65 };

/* Fills an empty buffer, with a NUL after the contents. A file past the limit is refused. */
bool rtr_file_read(const char *path, size_t limit, rtr_buffer *contents, rtr_error *error);
/* Reads up to `*size` bytes, and sets it to how many there were. Such a look does not make it an input. */
bool rtr_file_read_head(const char *path, void *head, size_t *size, rtr_error *error);
bool rtr_file_sha256(const char *path, char digest[RTR_SHA256_TEXT], uint64_t *size, rtr_error *error);
/* The stream keeps any failure to write, for ferror. */
bool rtr_file_copy_to(const char *path, FILE *stream, rtr_error *error);
bool rtr_file_exists(const char *path);
bool rtr_file_is_folder(const char *path);
bool rtr_file_is_pipe(const char *path);
/* Adds, in order, the paths of a folder's entries whose names match a shell pattern in any case. A folder that is not
 * there has none. */
bool rtr_folder_list(const char *folder, const char *pattern, rtr_words *paths, rtr_error *error);
/* The same for the files under a folder at any depth and through links, but not in node_modules. */
bool rtr_folder_walk(const char *folder, const char *pattern, rtr_words *paths, rtr_error *error);
/* Makes the folder and any that it lies in. */
bool rtr_folder_make(const char *path, rtr_error *error);

/* A file that appears whole or not at all, and survives a power cut once it is committed. */
typedef struct rtr_output {
    FILE *stream;
    char *path;
    char *temporary_path;
    rtr_replace replace;
} rtr_output;

bool rtr_output_open(const char *path, rtr_replace replace, rtr_output *output, rtr_error *error);
/* Both release the output. Commit reports any earlier failed write to the stream. */
bool rtr_output_commit(rtr_output *output, rtr_error *error);
void rtr_output_abandon(rtr_output *output);
bool rtr_file_write(const char *path, rtr_replace replace, const void *bytes, size_t size, rtr_error *error);

/* The caller frees the result, which is NULL when memory runs out. */
RTR_PRINTF(1) char *rtr_format(const char *format, ...);

/* In any case: rtr_path_has_extension("GAME.NES", "nes") holds. */
bool rtr_path_has_extension(const char *path, const char *extension);

#endif
