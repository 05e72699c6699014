#include "tools/author/set_module.h"

#include "cheevos/bounds.h"
#include "cheevos/entries.h"
#include "tools/author/author.h"
#include "tools/author/source_text.h"
#include "tools/author/texts.h"
#include "trace/base/os/child.h"

#include <string.h>

enum { MOST_SECONDS = 20 };

bool author_names_set_module(const char *path)
{
    return rtr_path_has_extension(path, "js") || rtr_path_has_extension(path, "mjs");
}

static bool take_reply(const char *path, const rtr_child_result *node, rtr_buffer *text, rtr_error *error)
{
    const char *mark = node->reply.size ? memchr(node->reply.data, 0, node->reply.size) : NULL;
    const char *reply = mark ? mark + 1 : "";
    if (node->outcome == RTR_CHILD_SUCCEEDED && !*reply)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: its default export is not an AchievementSet", path);
    if (node->outcome == RTR_CHILD_SUCCEEDED) {
        rtr_buffer_printf(text, "%s", reply);
        return rtr_buffer_check(text, error);
    }
    if (*reply)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: %s", path, reply);
    if (node->error.code == RTR_ERROR_NOT_FOUND)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: a set in JavaScript needs Node.js on the PATH", path);
    return rtr_fail(error, RTR_ERROR_INVALID, "%s: node %s", path, node->error.message);
}

bool author_print_set_module(const char *path, rtr_buffer *text, rtr_error *error)
{
    rtr_buffer script = {0};
    author_put_lines(&script, (const char *const[]){PRINT_SET_LINES});
    const char *words[] = {"node", "--input-type=module", "-e", (const char *)script.data, "--", path, NULL};
    rtr_child_desc desc = {
        .arguments = words, .seconds = MOST_SECONDS, .reply_limit = RTR_MAX_SET_FILE, .output = RTR_CHILD_OUTPUT_SHOWN};
    rtr_child_result node = {0};
    bool ok = rtr_buffer_check(&script, error);
    if (ok) {
        rtr_child_run(&desc, &node);
        ok = take_reply(path, &node, text, error);
    }
    rtr_child_result_free(&node);
    rtr_buffer_free(&script);
    return ok;
}

bool author_add_set_file(rtr_set *set, const char *path, rtr_error *error)
{
    if (!author_names_set_module(path))
        return rtr_set_add_file(set, path, error);
    rtr_buffer text = {0};
    bool ok = author_print_set_module(path, &text, error) && rtr_set_read_local(set, path, &text, error);
    rtr_set_forget_lines(set, path);
    rtr_buffer_free(&text);
    return ok;
}
