/* Finding a trace's content. A trace holds no path, so the search goes by hash: where this user last recorded
 * it, beside the trace, in the current folder, and in $RETRACE_CONTENT_PATH. */
#include "tools/cli/machines.h"
#include "trace/base/text.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SYSTEM_DIR_SUFFIX ".system"

typedef struct wanted {
    const char *hash;
    const char *name;
    uint64_t size;
} wanted;

rtr_machine_desc cli_machine_desc(const cli_call *call, const char *content)
{
    return (rtr_machine_desc){.content = content,
                              .core = call->core,
                              .system_dir = call->system_dir,
                              .options = call->options.items,
                              .option_count = call->options.count,
                              .bus = call->bus,
                              .warnings = cli_warnings};
}

static char *cache_path(const char *hash, const char *suffix)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (strspn(hash, "0123456789abcdef") != strlen(hash))
        return NULL;
    if (cache && *cache)
        return rtr_format("%s/retrace/content/%s%s", cache, hash, suffix);
    return home ? rtr_format("%s/.cache/retrace/content/%s%s", home, hash, suffix) : NULL;
}

/* The cache is only a convenience, so failing to write it is no error. */
static void remember(const char *hash, const char *suffix, const char *path)
{
    char *link = cache_path(hash, suffix);
    char *folder = link ? rtr_path_folder(link) : NULL;
    char *target = realpath(path, NULL);
    rtr_error error;
    if (folder && target && rtr_folder_make(folder, &error)) {
        unlink(link);
        if (symlink(target, link) != 0)
            errno = 0;
    }
    free(link);
    free(folder);
    free(target);
}

static char *recall(const char *hash, const char *suffix)
{
    char *link = cache_path(hash, suffix);
    char *target = link ? realpath(link, NULL) : NULL;
    free(link);
    return target;
}

void cli_remember_content(const cli_call *call, const char *content, const rtr_session *session)
{
    const char *hash = rtr_session_content_hash(session);
    remember(hash, "", content);
    if (call->system_dir)
        remember(hash, SYSTEM_DIR_SUFFIX, call->system_dir);
}

/* Takes the path, and gives it back if it is the content. */
static char *keep_if_wanted(const wanted *content, char *path)
{
    struct stat status;
    char hash[RTR_SHA256_TEXT];
    uint64_t size;
    rtr_error error;
    if (path && stat(path, &status) == 0 && (uint64_t)status.st_size == content->size &&
        rtr_file_sha256(path, hash, &size, &error) && strcmp(hash, content->hash) == 0)
        return path;
    free(path);
    return NULL;
}

static char *search_folder(const wanted *content, const char *folder)
{
    char *found = keep_if_wanted(content, rtr_format("%s/%s", folder, rtr_path_name(content->name)));
    DIR *listing = found ? NULL : opendir(folder);
    for (const struct dirent *entry; listing && !found && (entry = readdir(listing));)
        found = keep_if_wanted(content, rtr_format("%s/%s", folder, entry->d_name));
    if (listing)
        closedir(listing);
    return found;
}

static bool find_content(cli_call *call, const rtr_trace *trace)
{
    const char *name = rtr_trace_property(trace, RTR_KEY_CONTENT_NAME);
    const char *size = rtr_trace_property(trace, RTR_KEY_CONTENT_SIZE);
    wanted content = {.hash = rtr_trace_property(trace, RTR_KEY_CONTENT_HASH), .name = name ? name : "its content"};
    if (size)
        rtr_text_to_u64(size, &content.size);
    const char *own = getenv("RETRACE_CONTENT_PATH");
    char *beside = rtr_path_folder(rtr_trace_name(trace));
    char *folders = rtr_format(".:%s", own ? own : "");
    char *found = keep_if_wanted(&content, recall(content.hash, ""));
    if (!found && beside)
        found = search_folder(&content, beside);
    for (char *rest = folders; !found && rest;)
        found = search_folder(&content, strsep(&rest, ":"));
    free(beside);
    free(folders);
    free(call->found_content);
    call->found_content = found;
    return found ||
           rtr_fail(&call->error, RTR_ERROR_NOT_FOUND,
                    "%s: cannot find %s (SHA-256 hash %s) beside it, here, or in $RETRACE_CONTENT_PATH; name it "
                    "with --content",
                    rtr_trace_name(trace), content.name, content.hash);
}

bool cli_find_content(cli_call *call, const rtr_trace *trace)
{
    return rtr_replay_check_trace(trace, &call->error) && (call->content || find_content(call, trace));
}

bool cli_open_replay(cli_call *call, rtr_trace *trace, rtr_replay **replay)
{
    if (!cli_find_content(call, trace))
        return false;
    rtr_replay_desc desc = {.machine = cli_machine_desc(call, call->content ? call->content : call->found_content),
                            .other_content = call->other_content};
    if (!call->system_dir) {
        free(call->found_system_dir);
        desc.machine.system_dir = call->found_system_dir =
            recall(rtr_trace_property(trace, RTR_KEY_CONTENT_HASH), SYSTEM_DIR_SUFFIX);
    }
    return rtr_replay_open(trace, &desc, replay, &call->error);
}
