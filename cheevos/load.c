/* Telling the kinds of set file apart, and finding the ones that belong together. */
#include "cheevos/entries.h"
#include "cheevos/module.h"
#include "trace/base/file.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

bool rtr_set_create(const char *name, rtr_set **set, rtr_error *error)
{
    *set = calloc(1, sizeof **set);
    return (*set && ((*set)->name = strdup(name))) || rtr_fail_memory(error);
}

static bool finish(rtr_set **set, bool ok)
{
    if (!ok) {
        rtr_set_free(*set);
        *set = NULL;
    }
    return ok;
}

static bool add_lone_logic(rtr_set *set, rtr_source source, rtr_error *error)
{
    rtr_entry entry = {.id = RTR_LONE_ID};
    bool is_board = strstr(source.text, "::") || strncasecmp(source.text, "STA:", strlen("STA:")) == 0;
    return is_board ? rtr_set_add_leaderboard(set, &entry, &source, 1, error)
                    : rtr_set_add_achievement(set, &entry, source, error);
}

static bool has_line_starting(const char *text, const char *start)
{
    for (const char *found = text; (found = strstr(found, start)); found++)
        if (found == text || found[-1] == '\n')
            return true;
    return false;
}

static bool add_text(rtr_set *set, const char *path, const rtr_buffer *contents, rtr_error *error)
{
    char *text = (char *)contents->data;
    const char *start = text + strspn(text, BLANKS);
    const char *after_version = start + strspn(start, "0123456789.");
    if (after_version > start && strchr("\r\n", after_version[strspn(after_version, " \t")]))
        return rtr_set_read_local(set, path, contents, error);
    if (*start == '[')
        return rtr_notes_load(&set->notes, path, (rtr_warnings){0}, error);
    if (*start == '{' && strncmp(start, "{recall}", strlen("{recall}")) != 0)
        return rtr_set_read_published(set, path, contents, error);
    if (strcasestr(rtr_path_name(path), "-Rich.") || has_line_starting(text, "Display:") ||
        has_line_starting(text, "Lookup:") || has_line_starting(text, "Format:"))
        return rtr_set_add_presence(set, path, text, error);
    const char *logic = rtr_text_trim(text);
    if (!*logic || strchr(logic, '\n'))
        return rtr_fail(error, RTR_ERROR_FOREIGN,
                        "%s:1: this is not an achievement set: expected a version such as 1.0 (<id>-User.txt), JSON "
                        "(<id>.json), a rich presence script or one trigger",
                        path);
    return add_lone_logic(set, (rtr_source){logic, {path, 1, 1}}, error);
}

bool rtr_set_add_file(rtr_set *set, const char *path, rtr_error *error)
{
    rtr_buffer contents = {0};
    bool ok = rtr_names_module(path)
                  ? rtr_module_run(path, &contents, error) && rtr_set_read_module(set, path, &contents, error)
                  : rtr_text_read(path, RTR_MAX_SET_FILE, &contents, error) && add_text(set, path, &contents, error);
    rtr_buffer_free(&contents);
    return ok;
}

bool rtr_set_load(const char *path, rtr_set **set, rtr_error *error)
{
    return finish(set, rtr_set_create(path, set, error) && rtr_set_add_file(*set, path, error));
}

static bool has_no_problem(const rtr_set *set, const char *opening, rtr_error *error)
{
    return !set->problems.count || rtr_fail(error, RTR_ERROR_INVALID, "%s%s", opening, set->problems.items[0]);
}

bool rtr_set_from_trigger(const char *trigger, rtr_set **set, rtr_error *error)
{
    rtr_entry entry = {.id = RTR_LONE_ID};
    return finish(set, rtr_set_create("the trigger", set, error) &&
                           rtr_set_add_achievement(*set, &entry, (rtr_source){trigger, {"trigger", 1, 1}}, error) &&
                           has_no_problem(*set, "", error));
}

bool rtr_set_from_leaderboard(const char *logic, const char *format, rtr_set **set, rtr_error *error)
{
    rtr_entry entry = {.id = RTR_LONE_ID, .format = format};
    rtr_source source = {logic, {"leaderboard", 1, 1}};
    return finish(set, rtr_set_create("the leaderboard", set, error) &&
                           rtr_set_add_leaderboard(*set, &entry, &source, 1, error) && has_no_problem(*set, "", error));
}

bool rtr_set_from_presence(const char *script, rtr_set **set, rtr_error *error)
{
    return finish(set, rtr_set_create("the script", set, error) &&
                           rtr_set_add_presence(*set, "presence", script, error) && has_no_problem(*set, "", error));
}

static bool open_logic(const char *logic, const char *opening, rtr_set **set, rtr_error *error)
{
    return finish(set, rtr_set_create("the trigger", set, error) &&
                           add_lone_logic(*set, (rtr_source){logic, {"logic", 1, 1}}, error) &&
                           has_no_problem(*set, opening, error));
}

bool rtr_set_from_logic(const char *logic, rtr_set **set, rtr_error *error)
{
    return open_logic(logic, "", set, error);
}

bool rtr_set_open(const char *path_or_logic, rtr_set **set, rtr_error *error)
{
    const char *text = path_or_logic;
    if (rtr_file_exists(text) || rtr_path_has_extension(text, "txt") || rtr_path_has_extension(text, "json") ||
        rtr_names_module(text))
        return rtr_set_load(text, set, error);
    return open_logic(text, "SET is no file; as ", set, error);
}

/* `*path` is NULL when there is no such file. */
static bool find_beside(const rtr_set *set, const char *ending, char **path, rtr_error *error)
{
    const char *name = rtr_path_name(set->name);
    if (set->module_game)
        *path = rtr_format("%.*s%u%s", (int)(name - set->name), set->name, set->module_game, ending);
    else
        *path = rtr_format("%.*s%s", (int)(name - set->name + (ptrdiff_t)strcspn(name, "-.")), set->name, ending);
    if (!*path)
        return rtr_fail_memory(error);
    if (!rtr_file_exists(*path) || strcmp(*path, set->name) == 0) {
        free(*path);
        *path = NULL;
    }
    return true;
}

bool rtr_set_add_presence_beside(rtr_set *set, rtr_error *error)
{
    char *path = NULL;
    bool ok = set->presence.displays.count ||
              (find_beside(set, "-Rich.txt", &path, error) && (!path || rtr_set_add_file(set, path, error)));
    free(path);
    return ok;
}

bool rtr_set_add_notes_beside(rtr_set *set, rtr_warnings warnings, rtr_error *error)
{
    char *path;
    rtr_notes own = set->notes;
    set->notes = (rtr_notes){0};
    bool ok = find_beside(set, "-Notes.json", &path, error);
    /* Notes only label what is shown, so no result waits on them. */
    if (ok && path && !rtr_notes_load(&set->notes, path, warnings, error))
        rtr_warn(warnings, "%s; going on without these code notes", error->message);
    for (size_t i = 0; i < own.count; i++)
        ok = rtr_notes_set(&set->notes, own.items[i].address, own.items[i].text, error) && ok;
    rtr_notes_free(&own);
    free(path);
    return ok;
}
