/* A trace of format version 1 has no address map. This gives it its console's, and marks as missing the bytes that the
 * release which wrote it is known to have taken from the wrong place. */
#include "trace/base/json.h"
#include "trace/model/memory_check.h"
#include "trace/model/names.h"
#include "trace/read/playhead.h"
#include "trace/read/source.h"

#include <stdlib.h>
#include <string.h>

typedef struct clue {
    const char *text;
    const char *console;
} clue;

static const clue extensions[] = {
    {".nes", "nes"},   {".unf", "nes"},
    {".unif", "nes"},  {".fds", "fds"},
    {".gb", "gb"},     {".sgb", "gb"},
    {".dmg", "gb"},    {".gbc", "gbc"},
    {".cgb", "gbc"},   {".gba", "gba"},
    {".agb", "gba"},   {".sfc", "snes"},
    {".smc", "snes"},  {".md", "md"},
    {".gen", "md"},    {".smd", "md"},
    {".sms", "sms"},   {".gg", "gg"},
    {".sg", "sg1000"}, {".pce", "pce"},
    {".a26", "2600"},  {0},
};

/* The beginnings of cores' names. */
static const clue cores[] = {
    {"6502", "6502"},
    {"psp", "psp"},
    {"nestopia", "nes"},
    {"fceumm", "nes"},
    {"quicknes", "nes"},
    {"gambatte", "gb"},
    {"bsnes", "snes"},
    {"snes9x", "snes"},
    {"mednafen_psx", "ps1"},
    {"pcsx_rearmed", "ps1"},
    {"swanstation", "ps1"},
    {"duckstation", "ps1"},
    {0},
};

/* Columns that the release wrote for one console alone. */
static const clue columns[] = {{"iwram", "gba"}, {"hram", "gb"}, {"scratchpad", "ps1"}, {0}};

static bool core_is(const rtr_trace *trace, const char *beginning)
{
    const char *core = rtr_trace_property(trace, RTR_KEY_CORE_NAME);
    return core && strncmp(core, beginning, strlen(beginning)) == 0;
}

static rtr_column_info *column_named(rtr_trace *trace, const char *name)
{
    rtr_column column;
    return rtr_trace_find_column(trace, name, &column) ? &trace->header.columns.items[column] : NULL;
}

/* An imported playtest scenario kept its meta.json. */
static const rtr_console_map *console_of_scenario(rtr_trace *trace)
{
    rtr_buffer text = {0};
    rtr_error ignored;
    uint64_t frame;
    json_t *meta = NULL;
    if (rtr_trace_read_event(trace, "playtest.meta", rtr_trace_last_frame(trace), &frame, &text, &ignored))
        rtr_json_parse(trace->name, text.data, text.size, &meta, &ignored);
    const char *name = json_string_value(json_object_get(meta, "console"));
    const rtr_console_map *console = name ? rtr_console_map_find(name) : NULL;
    json_decref(meta);
    rtr_buffer_free(&text);
    return console;
}

static bool has_column_of(rtr_trace *trace, const char *name, const rtr_console_map *console)
{
    const rtr_column_info *column = column_named(trace, name);
    for (const rtr_area *area = console->areas; column && area < console->areas + console->area_count; area++)
        if (strcmp(area->name, name) == 0)
            return column->size == area->size && rtr_column_address(column, 0) == area->address;
    return false;
}

static const rtr_console_map *find_console(rtr_trace *trace)
{
    const char *content = rtr_trace_property(trace, RTR_KEY_CONTENT_NAME);
    const char *extension = content ? strrchr(content, '.') : NULL;
    bool is_libretro = rtr_trace_property(trace, RTR_KEY_CORE_HASH) != NULL;
    for (const clue *known = extensions; is_libretro && extension && known->text; known++)
        if (strcasecmp(extension, known->text) == 0)
            return rtr_console_map_find(known->console);
    for (const clue *known = cores; known->text; known++)
        if (core_is(trace, known->text))
            return rtr_console_map_find(known->console);
    for (const clue *known = columns; known->text; known++)
        if (has_column_of(trace, known->text, rtr_console_map_find(known->console)))
            return rtr_console_map_find(known->console);
    return console_of_scenario(trace);
}

/* Replay and diff pass over the column, and over its check values in a stripped trace. */
static bool distrust(rtr_trace *trace, const char *name, const char *reason, rtr_error *error)
{
    char check_name[RTR_MAX_NAME + sizeof RTR_CHECK_SUFFIX];
    snprintf(check_name, sizeof check_name, "%s" RTR_CHECK_SUFFIX, name);
    rtr_column_info *check = column_named(trace, check_name);
    if (check)
        check->flags |= RTR_COLUMN_ASIDE;
    rtr_column_info *column = column_named(trace, name);
    if (!column || !column->size)
        return true;
    column->flags |= RTR_COLUMN_ASIDE;
    rtr_area area = {.kind = RTR_AREA_MISSING, .address = rtr_column_address(column, 0), .size = column->size};
    snprintf(area.name, sizeof area.name, "%s", reason);
    return rtr_map_add(&trace->header.map, &area, error);
}

/* Whether a signal was ever other than 0, or there was an event. What cannot be read may have been. */
static bool ever_happens(rtr_trace *trace, const char *name)
{
    rtr_column column;
    rtr_cursor *cursor;
    rtr_error ignored;
    if (!rtr_trace_find_column(trace, name, &column) || !rtr_cursor_open(trace, column, &cursor, &ignored))
        return false;
    bool is_signal = rtr_trace_column_kind(trace, column) == RTR_COLUMN_SIGNAL;
    rtr_step step = rtr_cursor_next(cursor, &ignored);
    if (step == RTR_STEP_MOVED && is_signal && !rtr_cursor_value(cursor))
        step = rtr_cursor_next(cursor, &ignored);
    rtr_cursor_close(cursor);
    return step != RTR_STEP_END;
}

static bool ever_changes(rtr_trace *trace, const char *memory)
{
    rtr_column column;
    rtr_playhead *playhead;
    rtr_error ignored;
    if (!rtr_trace_find_column(trace, memory, &column) || rtr_trace_column_kind(trace, column) != RTR_COLUMN_MEMORY ||
        !rtr_playhead_open(trace, column, rtr_trace_first_frame(trace), &playhead, &ignored))
        return false;
    uint64_t frame;
    bool changes = rtr_playhead_next_frame(playhead, &frame, &ignored) && frame != UINT64_MAX;
    rtr_playhead_close(playhead);
    return changes;
}

/* Once mGBA had loaded a state, its cartridge RAM was read from a copy that no longer changed. A trace that begins at
 * a state may be such a run, or a cut of a sound one; only a change in that RAM shows the second. */
static bool saves_are_stale(rtr_trace *trace)
{
    if (ever_happens(trace, RTR_NAME_LOAD))
        return true;
    return rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME) && !ever_changes(trace, "cart_ram") &&
           !ever_changes(trace, "cart_ram.banks");
}

/* mGBA and Gambatte map all of a cartridge's RAM from 0xa000, so a large one lay over the addresses of both kinds of
 * bank. */
static bool mend_game_boy_banks(rtr_trace *trace, rtr_error *error)
{
    enum { BANKS_OF_32_KIB = 0x6000 };
    const char *reason = "format 1 has the wrong bank here";
    const rtr_column_info *banks = column_named(trace, "cart_ram.banks");
    if (!banks && !column_named(trace, "cart_ram.banks" RTR_CHECK_SUFFIX))
        return true;
    if (!distrust(trace, "ram.banks", reason, error))
        return false;
    return (banks && banks->size == BANKS_OF_32_KIB) || distrust(trace, "cart_ram.banks", reason, error);
}

static bool mend_game_boy(rtr_trace *trace, rtr_error *error)
{
    /* An unfamiliar extension made it a Game Boy Advance. */
    const rtr_column_info *saves = column_named(trace, "cart_ram");
    if (saves && saves->size && rtr_column_address(saves, 0) > UINT16_MAX)
        return distrust(trace, "cart_ram", "format 1 took it for another console", error);
    if (!mend_game_boy_banks(trace, error))
        return false;
    if (!ever_happens(trace, RTR_NAME_RESET))
        return true;
    const char *reason = "format 1 lost track of this RAM at a reset";
    return distrust(trace, "ram", reason, error) && distrust(trace, "ram.bank1", reason, error) &&
           distrust(trace, "ram.banks", reason, error);
}

/* Debian's build shows nothing from 0xfe00 on, so whatever was recorded there is also a bank of the cartridge's. */
static bool mend_gambatte(rtr_trace *trace, rtr_error *error)
{
    static const char *const hidden[] = {"oam", "io", "hram", "interrupt_enable"};
    for (size_t i = 0; i < RTR_COUNT(hidden); i++)
        if (!distrust(trace, hidden[i], "format 1 has the cartridge's RAM here", error))
            return false;
    return mend_game_boy_banks(trace, error);
}

static bool mend_mgba(rtr_trace *trace, bool is_game_boy, rtr_error *error)
{
    if (is_game_boy && !mend_game_boy(trace, error))
        return false;
    if (!saves_are_stale(trace))
        return true;
    const char *reason = "format 1 lost track of this RAM when a state was loaded";
    return distrust(trace, "cart_ram", reason, error) && distrust(trace, "cart_ram.banks", reason, error);
}

bool rtr_trace_map_version1(rtr_trace *trace, rtr_error *error)
{
    rtr_map *map = &trace->header.map;
    free(map->areas.items);
    *map = (rtr_map){0};
    const rtr_console_map *console = find_console(trace);
    if (console && !rtr_map_of_console(map, console, error))
        return false;
    bool is_game_boy = strcmp(map->console, "gb") == 0 || strcmp(map->console, "gbc") == 0;
    for (rtr_area *area = map->areas.items; area != RTR_ARRAY_END(map->areas); area++) {
        /* A file named .gb may be a Color game, so its banks are not known to be absent. */
        if (is_game_boy && strcmp(area->name, "ram.banks") == 0)
            area->kind = RTR_AREA_RAM;
        if (core_is(trace, "psp") && strcmp(area->name, "ram.extra") == 0 && !column_named(trace, "ram.extra"))
            area->kind = RTR_AREA_NOTHING;
    }
    if (strcmp(map->console, "fds") == 0)
        return distrust(trace, "cart_ram", "format 1 has the disk's image here", error);
    if (core_is(trace, "gambatte") && rtr_trace_property_is(trace, RTR_KEY_CORE_VERSION, "v0.5.0"))
        return mend_gambatte(trace, error);
    return !core_is(trace, "mgba") || mend_mgba(trace, is_game_boy, error);
}
