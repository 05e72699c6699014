/* <id>.json: the server's patch data, in its older form with one set and its newer one with "Sets". */
#include "cheevos/entries.h"
#include "trace/base/file.h"
#include "trace/base/json.h"

#include <stdlib.h>
#include <string.h>

/* The server passes its own warnings off as achievements with these ids. */
enum { FIRST_WARNING_ID = 101000001 };

typedef struct reader {
    rtr_set *set;
    const char *path;
    const char *text;
    const char *end;
    /* The last logic that was found in the text. */
    const char *found;
    const char *line_start;
    size_t line;
    rtr_error *error;
} reader;

static const char *text_field(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* The JSON parser keeps no positions, so the logic is looked for in the text, up to its first possible escape. */
static void find_logic(reader *in, const char *logic)
{
    size_t length = strcspn(logic, "/\"\\\n<>&");
    const char *end = in->end;
    const char *found = NULL;
    const char *const starts[] = {in->found + 1, in->text + 1};
    for (size_t i = 0; !found && i < RTR_COUNT(starts); i++) {
        for (found = starts[i]; found < end && (found = memmem(found, (size_t)(end - found), logic, length)); found++)
            if (found[-1] == '"' && (logic[length] || found[length] == '"'))
                break;
        found = found == end ? NULL : found;
    }
    if (!found)
        return;
    if (found < in->found) {
        in->found = in->line_start = in->text;
        in->line = 1;
    }
    for (const char *next = in->found; (next = memchr(next, '\n', (size_t)(found - next))); in->line++)
        in->line_start = ++next;
    in->found = found;
}

static bool is_unofficial(const json_t *achievement)
{
    enum { CORE = 3 };
    const json_t *flags = json_object_get(achievement, "Flags");
    return json_is_integer(flags) && json_integer_value(flags) != CORE;
}

static bool read_asset(reader *in, const json_t *asset, bool is_board)
{
    const char *logic = text_field(asset, is_board ? "Mem" : "MemAddr");
    json_int_t id = json_integer_value(json_object_get(asset, "ID"));
    if (!logic) {
        rtr_fail(in->error, RTR_ERROR_INVALID, "%s: the entry with ID %lld has no text in %s", in->path, (long long)id,
                 is_board ? "Mem" : "MemAddr");
        return rtr_set_keep_problem(in->set, in->error);
    }
    if (!*logic || (!is_board && id >= FIRST_WARNING_ID && id < RTR_FIRST_LOCAL_ID))
        return true;
    find_logic(in, logic);
    rtr_source source = {logic, {in->path, in->line, (size_t)(in->found - in->line_start) + 1}};
    rtr_entry entry = {(uint32_t)id, text_field(asset, "Title"), text_field(asset, "Description"),
                       text_field(asset, "Format"), !is_board && is_unofficial(asset)};
    if (id <= 0 || id > UINT32_MAX) {
        rtr_fail(in->error, RTR_ERROR_INVALID, "%s:%zu:%zu: this entry has no ID that is a 32-bit number", in->path,
                 in->line, source.origin.column);
        return rtr_set_keep_problem(in->set, in->error);
    }
    return is_board ? rtr_set_add_leaderboard(in->set, &entry, &source, 1, in->error)
                    : rtr_set_add_achievement(in->set, &entry, source, in->error);
}

/* The whole script is on one line of the file. */
static bool place_script(reader *in)
{
    find_logic(in, "RichPresencePatch");
    rtr_origin origin = {in->path, in->line, 0};
    if (!rtr_set_keep_origin(in->set, &origin, in->error))
        return false;
    const rtr_presence *presence = &in->set->presence;
    for (rtr_display *display = presence->displays.items; display != RTR_ARRAY_END(presence->displays); display++) {
        display->condition.origin = origin;
        for (size_t part = 0; part < display->parts.count; part++)
            display->parts.items[part].value.origin = origin;
    }
    return true;
}

static bool read_assets(reader *in, const json_t *owner)
{
    const json_t *achievements = json_object_get(owner, "Achievements");
    const json_t *boards = json_object_get(owner, "Leaderboards");
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(achievements); i++)
        ok = read_asset(in, json_array_get(achievements, i), false);
    for (size_t i = 0; ok && i < json_array_size(boards); i++)
        ok = read_asset(in, json_array_get(boards, i), true);
    return ok;
}

static bool read_game(reader *in, const json_t *game)
{
    const json_t *sets = json_object_get(game, "Sets");
    const char *script = text_field(game, "RichPresencePatch");
    if (json_object_get(game, "CodeNotes"))
        return rtr_notes_load(&in->set->notes, in->path, (rtr_warnings){0}, in->error);
    if (!sets && !script && !json_object_get(game, "Achievements") && !json_object_get(game, "Leaderboards"))
        return rtr_fail(in->error, RTR_ERROR_FOREIGN, "%s: this JSON has neither \"Achievements\" nor \"Sets\"",
                        in->path);
    const json_t *console = json_object_get(game, sets ? "ConsoleId" : "ConsoleID");
    if (console)
        in->set->console_id = (uint32_t)json_integer_value(console);
    bool ok = read_assets(in, game);
    for (size_t i = 0; ok && i < json_array_size(sets); i++)
        ok = read_assets(in, json_array_get(sets, i));
    if (!ok || !script || !*script)
        return ok;
    char *name = rtr_format("%s: RichPresencePatch", in->path);
    ok = name ? rtr_set_add_presence(in->set, name, script, in->error) : rtr_fail_memory(in->error);
    free(name);
    return ok && place_script(in);
}

bool rtr_set_read_published(rtr_set *set, const char *path, const rtr_buffer *text, rtr_error *error)
{
    const char *start = (const char *)text->data;
    reader in = {set, path, start, start + text->size, start, start, 1, error};
    json_t *document;
    if (!rtr_json_parse(path, start, text->size, &document, error))
        return false;
    const json_t *wrapped = json_object_get(document, "PatchData");
    bool ok = read_game(&in, wrapped ? wrapped : document);
    json_decref(document);
    return ok;
}
