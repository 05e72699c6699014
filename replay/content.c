#include "replay/content.h"

#include "replay/archives/unpack.h"
#include "trace/base/file.h"
#include "trace/base/os/environment.h"
#include "trace/base/text.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <stdlib.h>
#include <string.h>

#define SYSTEM_DIR_SUFFIX ".system"

enum { LAST_TURN = 2 };

typedef struct wanted {
    const char *hash;
    const char *name;
    uint64_t size;
} wanted;

static char *cache_path(const char *hash, const char *suffix)
{
    if (strspn(hash, "0123456789abcdef") != strlen(hash))
        return NULL;
    char *cache = rtr_cache_folder();
    char *path = cache ? rtr_format("%s/retrace/content/%s%s", cache, hash, suffix) : NULL;
    free(cache);
    return path;
}

/* The cache is only a convenience, so failing to write it is no error. */
static void remember(const char *hash, const char *suffix, const char *path)
{
    char *link = cache_path(hash, suffix);
    char *folder = link ? rtr_path_folder(link) : NULL;
    char *target = rtr_path_real(path);
    rtr_error error;
    if (folder && target && rtr_folder_make(folder, &error))
        rtr_file_link(link, target);
    free(link);
    free(folder);
    free(target);
}

static char *recall(const char *hash, const char *suffix)
{
    char *link = cache_path(hash, suffix);
    char *target = link ? rtr_file_follow(link) : NULL;
    free(link);
    return target;
}

void rtr_content_remember(const char *content, const char *system_dir, const char *hash)
{
    char *file = rtr_content_file(content);
    if (file)
        remember(hash, "", file);
    free(file);
    if (system_dir)
        remember(hash, SYSTEM_DIR_SUFFIX, system_dir);
}

char *rtr_content_system_dir(const char *hash)
{
    return recall(hash, SYSTEM_DIR_SUFFIX);
}

/* Takes the path, and gives it back if it is the content; or the content's name within it. */
static char *keep_if_wanted(const wanted *content, char *path)
{
    char hash[RTR_SHA256_TEXT];
    uint64_t size;
    rtr_error error;
    if (path && rtr_file_status_of(path).size == content->size && rtr_file_sha256(path, hash, &size, &error) &&
        strcmp(hash, content->hash) == 0)
        return path;
    char *member = path ? rtr_content_member(path, content->size, content->hash) : NULL;
    free(path);
    return member;
}

/* Bare files come first, being quicker to use. Then come archives named after the content, and then the others. */
static unsigned turn_of(const wanted *content, const char *name)
{
    if (!rtr_is_archive(name))
        return 0;
    size_t stem = (size_t)(strrchr(name, '.') - name);
    return strncmp(name, content->name, stem) == 0 ? 1 : LAST_TURN;
}

static char *search_folder(const wanted *content, const char *folder)
{
    char *found = keep_if_wanted(content, rtr_format("%s/%s", folder, rtr_path_name(content->name)));
    rtr_words names = {0};
    if (!found)
        rtr_folder_names(folder, &names, &(rtr_error){0});
    for (unsigned turn = 0; turn <= LAST_TURN; turn++)
        for (size_t i = 0; !found && i < names.count; i++)
            if (turn_of(content, names.items[i]) == turn)
                found = keep_if_wanted(content, rtr_format("%s/%s", folder, names.items[i]));
    rtr_words_free(&names);
    return found;
}

static wanted wanted_by(const rtr_trace *trace)
{
    const char *name = rtr_trace_property(trace, RTR_KEY_CONTENT_NAME);
    const char *size = rtr_trace_property(trace, RTR_KEY_CONTENT_SIZE);
    wanted content = {.hash = rtr_trace_property(trace, RTR_KEY_CONTENT_HASH), .name = name ? name : "its content"};
    if (size)
        rtr_text_to_u64(size, &content.size);
    return content;
}

char *rtr_content_find_in(const rtr_trace *trace, const char *path)
{
    wanted content = wanted_by(trace);
    return content.hash ? keep_if_wanted(&content, strdup(path)) : NULL;
}

bool rtr_content_find(const rtr_trace *trace, char **path, rtr_error *error)
{
    wanted content = wanted_by(trace);
    if (!content.hash)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: it names no content", rtr_trace_name(trace));
    const char *own = rtr_environment("RETRACE_CONTENT_PATH");
    char *beside = rtr_path_folder(rtr_trace_name(trace));
    char *folders = rtr_format("." RTR_PATH_LIST_SEPARATOR "%s", own ? own : "");
    char *found = keep_if_wanted(&content, recall(content.hash, ""));
    if (!found && beside)
        found = search_folder(&content, beside);
    for (char *rest = folders; !found && rest;)
        found = search_folder(&content, strsep(&rest, RTR_PATH_LIST_SEPARATOR));
    free(beside);
    free(folders);
    *path = found;
    return found || rtr_fail(error, RTR_ERROR_NO_CONTENT,
                             "%s: cannot find %s (SHA-256 hash %s) beside it, here, or in $RETRACE_CONTENT_PATH",
                             rtr_trace_name(trace), content.name, content.hash);
}
