#include "cheevos/module.h"

#include "cheevos/bounds.h"
#include "cheevos/entries.h"
#include "cheevos/module_script.h"
#include "trace/base/file.h"
#include "trace/base/os/child.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SECONDS = 20 };

bool rtr_names_module(const char *path)
{
    return rtr_path_has_extension(path, "js") || rtr_path_has_extension(path, "mjs");
}

static bool take_reply(const char *path, const rtr_child_result *node, rtr_buffer *exports, rtr_error *error)
{
    const char *mark = node->reply.size ? memchr(node->reply.data, 0, node->reply.size) : NULL;
    const char *reply = mark ? mark + 1 : "";
    if (node->outcome == RTR_CHILD_SUCCEEDED && !*reply)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: it ended the process before it had exported a set", path);
    if (node->outcome == RTR_CHILD_SUCCEEDED) {
        rtr_buffer_printf(exports, "%s", reply);
        return rtr_buffer_check(exports, error);
    }
    if (*reply)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s", reply);
    if (node->error.code == RTR_ERROR_NOT_FOUND)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: a set in JavaScript needs Node.js on the PATH", path);
    return rtr_fail(error, RTR_ERROR_INVALID, "%s: node %s", path, node->error.message);
}

bool rtr_module_run(const char *path, rtr_buffer *exports, rtr_error *error)
{
    static const char *const lines[] = {MODULE_SCRIPT_LINES};
    char first_byte;
    if (!rtr_file_read_head(path, &first_byte, &(size_t){1}, error))
        return false;
    rtr_buffer script = {0};
    for (size_t i = 0; i < RTR_COUNT(lines); i++)
        rtr_buffer_printf(&script, "%s", lines[i]);
    const char *words[] = {"node", "--input-type=module", "-e", (const char *)script.data, "--", path, NULL};
    rtr_child_desc desc = {
        .arguments = words, .seconds = MOST_SECONDS, .reply_limit = RTR_MAX_SET_FILE, .output = RTR_CHILD_OUTPUT_SHOWN};
    rtr_child_result node = {0};
    bool ok = rtr_buffer_check(&script, error);
    if (ok) {
        rtr_child_run(&desc, &node);
        ok = take_reply(path, &node, exports, error);
    }
    rtr_child_result_free(&node);
    rtr_buffer_free(&script);
    return ok;
}

/* Logic that was read from the export is placed on the line of the module that made it. */
static void place_in_module(rtr_logic *logic, const char *export_name, rtr_origin module, const json_t *lines,
                            uint32_t id)
{
    char key[sizeof "4294967295"];
    snprintf(key, sizeof key, "%u", id);
    if (!logic->origin.file || strcmp(logic->origin.file, export_name) != 0)
        return;
    module.line = (size_t)RTR_MAX(json_integer_value(json_object_get(lines, key)), 1);
    logic->origin = module;
}

static bool add_assets(rtr_set *set, const char *path, const json_t *exports, rtr_error *error)
{
    const char *text = json_string_value(json_object_get(exports, "set"));
    if (!text)
        return true;
    rtr_buffer local = {.data = (uint8_t *)text, .size = strlen(text)};
    rtr_origin module = {.file = path};
    char *name = rtr_format("%s (default export)", path);
    if (!name)
        return rtr_fail_memory(error);
    bool ok = rtr_set_keep_origin(set, &module, error) && rtr_set_read_local(set, name, &local, error);
    for (rtr_achievement *each = set->achievements.items; ok && each != RTR_ARRAY_END(set->achievements); each++)
        place_in_module(&each->trigger, name, module, json_object_get(exports, "achievements"), each->asset.id);
    for (rtr_leaderboard *each = set->leaderboards.items; ok && each != RTR_ARRAY_END(set->leaderboards); each++)
        for (size_t part = 0; part < RTR_COUNT(each->parts); part++)
            place_in_module(&each->parts[part], name, module, json_object_get(exports, "leaderboards"), each->asset.id);
    free(name);
    return ok;
}

static bool add_presence(rtr_set *set, const char *path, const json_t *exports, rtr_error *error)
{
    const char *script = json_string_value(json_object_get(exports, "rich"));
    if (!script)
        return true;
    char *name = rtr_format("%s (rich export)", path);
    bool ok = name ? rtr_set_add_presence(set, name, script, error) : rtr_fail_memory(error);
    free(name);
    return ok;
}

bool rtr_set_read_module(rtr_set *set, const char *path, const rtr_buffer *exports, rtr_error *error)
{
    json_error_t problem;
    json_t *json = json_loadb((const char *)exports->data, exports->size, 0, &problem);
    if (!json)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: what it exports is not text: %s", path, problem.text);
    if (strcmp(set->name, path) == 0)
        set->module_game = (uint32_t)json_integer_value(json_object_get(json, "gameId"));
    bool ok = add_assets(set, path, json, error) && add_presence(set, path, json, error);
    json_decref(json);
    return ok;
}
