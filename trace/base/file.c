#include "trace/base/file.h"

#include "trace/base/os/temporary.h"
#include "trace/base/patterns.h"

#include <errno.h>
#include <sha2.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { READ_STEP = 65536 };

bool rtr_file_read(const char *path, size_t limit, rtr_buffer *contents, rtr_error *error)
{
    FILE *file = rtr_file_open(path, "r");
    if (!file)
        return rtr_fail_errno(error, "%s", path);
    rtr_file_status status = rtr_stream_status(file);
    bool too_large = status.kind == RTR_FILE_REGULAR && status.size > limit;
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
    FILE *file = rtr_file_peek(path);
    *size = file ? fread(head, 1, *size, file) : 0;
    bool ok = (file && !ferror(file)) || rtr_fail_errno(error, "%s", path);
    if (file)
        fclose(file);
    return ok;
}

bool rtr_file_sha256(const char *path, char digest[RTR_SHA256_TEXT], uint64_t *size, rtr_error *error)
{
    rtr_file_status status = rtr_file_status_of(path);
    if (status.kind == RTR_FILE_MISSING)
        return rtr_fail_errno(error, "%s", path);
    if (status.kind != RTR_FILE_REGULAR)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: not a regular file", path);
    *size = status.size;
    FILE *file = rtr_file_open(path, "r");
    if (!file)
        return rtr_fail_errno(error, "%s", path);
    SHA2_CTX hash;
    SHA256Init(&hash);
    uint8_t block[READ_STEP];
    for (size_t count; (count = fread(block, 1, sizeof block, file));)
        SHA256Update(&hash, block, count);
    SHA256End(&hash, digest);
    bool ok = !ferror(file) || rtr_fail_errno(error, "%s", path);
    fclose(file);
    return ok;
}

bool rtr_file_copy_to(const char *path, FILE *stream, rtr_error *error)
{
    FILE *file = rtr_file_open(path, "r");
    if (!file)
        return rtr_fail_errno(error, "%s", path);
    uint8_t block[1 << 16];
    for (size_t size; !ferror(stream) && (size = fread(block, 1, sizeof block, file));)
        fwrite(block, 1, size, stream);
    bool ok = !ferror(file) || rtr_fail_errno(error, "%s", path);
    fclose(file);
    return ok;
}

bool rtr_file_exists(const char *path)
{
    return rtr_file_status_of(path).kind != RTR_FILE_MISSING;
}

bool rtr_file_is_pipe(const char *path)
{
    return rtr_file_status_of(path).kind == RTR_FILE_PIPE;
}

bool rtr_file_is_folder(const char *path)
{
    return rtr_file_status_of(path).kind == RTR_FILE_FOLDER;
}

bool rtr_folder_list(const char *folder, const char *pattern, rtr_words *paths, rtr_error *error)
{
    rtr_words names = {0};
    bool ok = rtr_folder_names(folder, &names, error) || errno == ENOENT || errno == ENOTDIR;
    const char *separator = rtr_path_joint(folder);
    for (size_t i = 0; ok && i < names.count; i++)
        if (rtr_matches(pattern, names.items[i], RTR_MATCH_ANY_CASE | RTR_MATCH_GROUPS | RTR_MATCH_NO_HIDDEN))
            ok = rtr_words_add(paths, rtr_format("%s%s%s", folder, separator, names.items[i]), error);
    rtr_words_free(&names);
    return ok;
}

typedef struct walked_folder {
    rtr_file_status status;
    const struct walked_folder *outer;
} walked_folder;

static bool walk(const char *folder, const walked_folder *outer, const char *pattern, rtr_words *paths,
                 rtr_error *error)
{
    walked_folder here = {rtr_file_status_of(folder), outer};
    /* A link may lead in a circle. */
    for (; outer; outer = outer->outer)
        if (outer->status.device == here.status.device && outer->status.number == here.status.number)
            return true;
    rtr_words entries = {0};
    bool ok = rtr_folder_list(folder, "!(node_modules)", &entries, error);
    for (size_t i = 0; ok && i < entries.count; i++) {
        const char *path = entries.items[i];
        if (rtr_file_is_folder(path))
            ok = walk(path, &here, pattern, paths, error);
        else if (rtr_matches(pattern, rtr_path_name(path), RTR_MATCH_ANY_CASE))
            ok = rtr_words_add(paths, strdup(path), error);
    }
    rtr_words_free(&entries);
    return ok;
}

bool rtr_folder_walk(const char *folder, const char *pattern, rtr_words *paths, rtr_error *error)
{
    return walk(folder, NULL, pattern, paths, error);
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
    return rtr_folder_make_one(path) || (errno == EEXIST && rtr_file_is_folder(path)) ||
           rtr_fail_errno(error, "%s", path);
}

bool rtr_output_open(const char *path, rtr_replace replace, rtr_output *output, rtr_error *error)
{
    *output = (rtr_output){.replace = replace};
    if (!rtr_output_check(path, replace, error))
        return false;
    rtr_file_kind kind = rtr_file_status_of(path).kind;
    bool exists = kind != RTR_FILE_MISSING;
    if (exists && kind != RTR_FILE_REGULAR) {
        /* A device or pipe, such as /dev/stdout, is written in place and never renamed over. */
        output->path = strdup(path);
        output->stream = output->path ? rtr_file_open(path, "w") : NULL;
    } else {
        output->path = exists ? rtr_path_real(path) : strdup(path);
        output->temporary_path = output->path ? rtr_temporary_beside(output->path, error) : NULL;
        output->stream = output->temporary_path ? rtr_file_open(output->temporary_path, "w") : NULL;
        if (output->stream && exists)
            rtr_stream_copy_permissions(output->stream, path);
    }
    if (output->stream)
        return true;
    rtr_fail_errno(error, "%s", path);
    rtr_output_abandon(output);
    return false;
}

bool rtr_output_commit(rtr_output *output, rtr_error *error)
{
    /* The file may have appeared since, or have been read. */
    if (!rtr_output_check(output->path, output->replace, error)) {
        rtr_output_abandon(output);
        return false;
    }
    bool ok = fflush(output->stream) == 0 && !ferror(output->stream);
    if (ok && output->temporary_path) {
        ok = rtr_stream_sync(output->stream) && rtr_file_rename(output->temporary_path, output->path);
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

bool rtr_file_write(const char *path, rtr_replace replace, const void *bytes, size_t size, rtr_error *error)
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

bool rtr_path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(rtr_path_name(path), '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}
