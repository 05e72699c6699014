#include "cheevos/entries.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *tag;
    const char *name;
} board_parts[RTR_BOARD_PART_COUNT] = {
    {"STA:", "start"}, {"CAN:", "cancel"}, {"SUB:", "submit"}, {"VAL:", "value"}, {"PRO:", "progress"},
};

const char *rtr_board_part_name(rtr_board_part part)
{
    return board_parts[part].name;
}

static void free_asset(rtr_asset *asset)
{
    free(asset->title);
    free(asset->description);
}

static void free_achievement(rtr_achievement *achievement)
{
    free_asset(&achievement->asset);
    rtr_logic_free(&achievement->trigger);
}

static void free_leaderboard(rtr_leaderboard *board)
{
    free_asset(&board->asset);
    for (size_t i = 0; i < RTR_BOARD_PART_COUNT; i++)
        rtr_logic_free(&board->parts[i]);
}

void rtr_set_free(rtr_set *set)
{
    if (!set)
        return;
    for (size_t i = 0; i < set->achievements.count; i++)
        free_achievement(&set->achievements.items[i]);
    for (size_t i = 0; i < set->leaderboards.count; i++)
        free_leaderboard(&set->leaderboards.items[i]);
    for (size_t i = 0; i < set->broken.count; i++)
        free_asset(&set->broken.items[i].asset);
    free(set->broken.items);
    free(set->achievements.items);
    free(set->leaderboards.items);
    rtr_words_free(&set->problems);
    rtr_words_free(&set->files);
    rtr_presence_free(&set->presence);
    rtr_notes_free(&set->notes);
    free(set->name);
    free(set);
}

bool rtr_set_keep_problem(rtr_set *set, rtr_error *error)
{
    if (error->code == RTR_ERROR_SYSTEM)
        return false;
    if (set->problems.count == RTR_MAX_PROBLEMS) {
        error->code = RTR_ERROR_LIMIT;
        return rtr_fail_in(error, "more than %d entries cannot be read", RTR_MAX_PROBLEMS);
    }
    return rtr_words_add(&set->problems, strdup(error->message), error);
}

static bool copy_asset(const rtr_entry *entry, rtr_asset *asset, rtr_error *error)
{
    *asset = (rtr_asset){entry->id, strdup(entry->title ? entry->title : ""),
                         strdup(entry->description ? entry->description : ""), entry->is_unofficial};
    return (asset->title && asset->description) || rtr_fail_memory(error);
}

static void close_gap(void *item, const void *end, size_t size)
{
    char *next = (char *)item + size;
    memmove(item, next, (size_t)((const char *)end - next));
}

static void forget_broken(rtr_set *set, uint32_t id, bool is_leaderboard)
{
    for (rtr_broken_entry *each = set->broken.items; each != RTR_ARRAY_END(set->broken); each++) {
        if (each->asset.id != id || each->is_leaderboard != is_leaderboard)
            continue;
        free_asset(&each->asset);
        close_gap(each, RTR_ARRAY_END(set->broken), sizeof *each);
        set->broken.count--;
        return;
    }
}

static void remove_achievement(rtr_set *set, uint32_t id)
{
    rtr_achievement *achievement = (rtr_achievement *)rtr_set_find(set, id);
    if (!achievement)
        return;
    free_achievement(achievement);
    close_gap(achievement, RTR_ARRAY_END(set->achievements), sizeof *achievement);
    set->achievements.count--;
}

static void remove_leaderboard(rtr_set *set, uint32_t id)
{
    rtr_leaderboard *board = (rtr_leaderboard *)rtr_set_find_leaderboard(set, id);
    if (!board)
        return;
    free_leaderboard(board);
    close_gap(board, RTR_ARRAY_END(set->leaderboards), sizeof *board);
    set->leaderboards.count--;
}

bool rtr_set_keep_broken(rtr_set *set, const rtr_entry *entry, bool is_leaderboard, rtr_error *error)
{
    if (!rtr_set_keep_problem(set, error))
        return false;
    forget_broken(set, entry->id, is_leaderboard);
    (is_leaderboard ? remove_leaderboard : remove_achievement)(set, entry->id);
    if (!RTR_ARRAY_RESERVE(set->broken, set->broken.count + 1))
        return rtr_fail_memory(error);
    rtr_broken_entry *broken = &set->broken.items[set->broken.count++];
    *broken = (rtr_broken_entry){.is_leaderboard = is_leaderboard, .problem = set->problems.count - 1};
    return copy_asset(entry, &broken->asset, error);
}

bool rtr_set_keep_origin(rtr_set *set, rtr_origin *origin, rtr_error *error)
{
    size_t index = 0;
    while (index < set->files.count && strcmp(set->files.items[index], origin->file) != 0)
        index++;
    if (index == set->files.count && !rtr_words_add(&set->files, strdup(origin->file), error))
        return false;
    origin->file = set->files.items[index];
    return true;
}

static rtr_origin origin_within(rtr_source source, const char *part)
{
    source.origin.column += (size_t)(part - source.text);
    return source.origin;
}

static bool locate(rtr_source source, const char *mistake, const char *kind, uint32_t id, rtr_error *error)
{
    rtr_origin place = origin_within(source, mistake);
    return rtr_fail_in(error, "%s:%zu:%zu: %s %u", place.file, place.line, place.column, kind, id);
}

static bool check_size(const rtr_set *set, rtr_source source, rtr_error *error)
{
    return (set->achievements.count + set->leaderboards.count <= RTR_MAX_ASSETS &&
            set->logic_size <= RTR_MAX_SET_CONDITIONS) ||
           rtr_fail(error, RTR_ERROR_LIMIT,
                    "%s:%zu: a set holds at most %d achievements and leaderboards, with %d conditions in all",
                    source.origin.file, source.origin.line, RTR_MAX_ASSETS, RTR_MAX_SET_CONDITIONS);
}

bool rtr_set_add_achievement(rtr_set *set, const rtr_entry *entry, rtr_source trigger, rtr_error *error)
{
    rtr_achievement added = {.trigger.origin = trigger.origin};
    const char *next = trigger.text;
    bool ok = copy_asset(entry, &added.asset, error) && rtr_set_keep_origin(set, &added.trigger.origin, error) &&
              (RTR_ARRAY_RESERVE(set->achievements, set->achievements.count + 1) || rtr_fail_memory(error)) &&
              ((rtr_parse_trigger(&next, &added.trigger, error) && rtr_parse_end(next, error)) ||
               locate(trigger, next, "achievement", entry->id, error));
    if (!ok) {
        free_achievement(&added);
        return rtr_set_keep_broken(set, entry, false, error);
    }
    forget_broken(set, entry->id, false);
    rtr_achievement *place = (rtr_achievement *)rtr_set_find(set, entry->id);
    if (place)
        free_achievement(place);
    *(place ? place : &set->achievements.items[set->achievements.count++]) = added;
    set->logic_size += rtr_logic_size(&added.trigger);
    return check_size(set, trigger, error);
}

static bool parse_board_part(rtr_source source, const char **next, rtr_leaderboard *board, size_t part,
                             rtr_error *error)
{
    if (board->parts[part].group_count)
        return rtr_fail(error, RTR_ERROR_INVALID, "it has a second %s", board_parts[part].name);
    if (!**next || **next == ':')
        return true;
    board->parts[part].origin = origin_within(source, *next);
    return (part < RTR_BOARD_VALUE ? rtr_parse_trigger : rtr_parse_value)(next, &board->parts[part], error);
}

static bool parse_tagged_parts(rtr_source source, const char **next, rtr_leaderboard *board, rtr_error *error)
{
    for (;; *next += strlen("::")) {
        size_t part = 0;
        while (part < RTR_BOARD_PART_COUNT && strncasecmp(*next, board_parts[part].tag, strlen("STA:")) != 0)
            part++;
        if (part == RTR_BOARD_PART_COUNT)
            return !**next || rtr_fail(error, RTR_ERROR_INVALID, "expected STA:, CAN:, SUB:, VAL: or PRO:");
        *next += strlen("STA:");
        if (!parse_board_part(source, next, board, part, error))
            return false;
        if (strncmp(*next, "::", 2) != 0)
            return **next == ':' ? rtr_fail(error, RTR_ERROR_INVALID, "expected '::' between the parts") : true;
    }
}

static bool parse_board(rtr_set *set, rtr_leaderboard *board, const rtr_source *sources, size_t count, rtr_error *error)
{
    for (size_t i = 0; i < count; i++) {
        rtr_source source = sources[i];
        if (!rtr_set_keep_origin(set, &source.origin, error))
            return false;
        const char *next = source.text;
        bool ok = count == 1 ? parse_tagged_parts(source, &next, board, error)
                             : parse_board_part(source, &next, board, i, error);
        if (!ok || !rtr_parse_end(next, error))
            return locate(sources[i], next, "leaderboard", board->asset.id, error);
    }
    for (size_t part = 0; part < RTR_BOARD_PROGRESS; part++) {
        if (!board->parts[part].group_count) {
            rtr_source source = sources[count == 1 ? 0 : part];
            rtr_fail(error, RTR_ERROR_INVALID, "it has no %s", board_parts[part].name);
            return locate(source, source.text, "leaderboard", board->asset.id, error);
        }
    }
    return true;
}

bool rtr_set_add_leaderboard(rtr_set *set, const rtr_entry *entry, const rtr_source *sources, size_t count,
                             rtr_error *error)
{
    rtr_leaderboard added = {.format = rtr_value_format_named(entry->format ? entry->format : "")};
    if (!copy_asset(entry, &added.asset, error) || !parse_board(set, &added, sources, count, error) ||
        !(RTR_ARRAY_RESERVE(set->leaderboards, set->leaderboards.count + 1) || rtr_fail_memory(error))) {
        free_leaderboard(&added);
        return rtr_set_keep_broken(set, entry, true, error);
    }
    forget_broken(set, entry->id, true);
    rtr_leaderboard *place = (rtr_leaderboard *)rtr_set_find_leaderboard(set, entry->id);
    if (place)
        free_leaderboard(place);
    *(place ? place : &set->leaderboards.items[set->leaderboards.count++]) = added;
    for (size_t part = 0; part < RTR_BOARD_PART_COUNT; part++)
        set->logic_size += rtr_logic_size(&added.parts[part]);
    return check_size(set, sources[0], error);
}

bool rtr_set_add_presence(rtr_set *set, const char *name, const char *script, rtr_error *error)
{
    rtr_presence_free(&set->presence);
    rtr_origin origin = {.file = name};
    if (!rtr_set_keep_origin(set, &origin, error))
        return false;
    return rtr_presence_parse(origin.file, script, &set->presence, error) || rtr_set_keep_problem(set, error);
}

const char *rtr_set_problem_at(const rtr_set *set, size_t index)
{
    return index < set->problems.count ? set->problems.items[index] : NULL;
}

bool rtr_set_require(const rtr_set *set, uint32_t id, const rtr_achievement **achievement, rtr_error *error)
{
    *achievement = rtr_set_find(set, id);
    return *achievement || rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s has no achievement %u", set->name, id);
}

const char *rtr_set_leaderboard_at(const rtr_set *set, size_t index, uint32_t *id)
{
    if (index >= set->leaderboards.count)
        return NULL;
    *id = set->leaderboards.items[index].asset.id;
    return set->leaderboards.items[index].asset.title;
}

const char *rtr_set_achievement_at(const rtr_set *set, size_t index, uint32_t *id)
{
    if (index >= set->achievements.count)
        return NULL;
    *id = set->achievements.items[index].asset.id;
    return set->achievements.items[index].asset.title;
}

const rtr_achievement *rtr_set_find(const rtr_set *set, uint32_t id)
{
    for (size_t i = 0; i < set->achievements.count; i++)
        if (set->achievements.items[i].asset.id == id)
            return &set->achievements.items[i];
    return NULL;
}

const rtr_leaderboard *rtr_set_find_leaderboard(const rtr_set *set, uint32_t id)
{
    for (size_t i = 0; i < set->leaderboards.count; i++)
        if (set->leaderboards.items[i].asset.id == id)
            return &set->leaderboards.items[i];
    return NULL;
}

static bool resolve(const rtr_set *set, bool is_board, const char *name, size_t *index, rtr_error *error)
{
    const char *kind = is_board ? "leaderboard" : "achievement";
    uint64_t id;
    bool is_number = rtr_text_to_u64(name, &id);
    size_t titled = 0;
    for (size_t i = 0; i < (is_board ? set->leaderboards.count : set->achievements.count); i++) {
        const rtr_asset *asset = is_board ? &set->leaderboards.items[i].asset : &set->achievements.items[i].asset;
        bool has_id = is_number && asset->id == id;
        if (has_id || strcmp(asset->title, name) == 0) {
            *index = i;
            titled++;
        }
        if (has_id)
            return true;
    }
    if (titled > 1)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s has %zu %ss called '%s'; use the id", set->name, titled, kind,
                        name);
    return titled || rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s has no %s '%s'%s", set->name, kind, name,
                              set->problems.count ? " among the entries that could be read" : "");
}

bool rtr_set_resolve_achievement(const rtr_set *set, const char *name, size_t *index, rtr_error *error)
{
    return resolve(set, false, name, index, error);
}

bool rtr_set_resolve_leaderboard(const rtr_set *set, const char *name, size_t *index, rtr_error *error)
{
    return resolve(set, true, name, index, error);
}

static bool add_read(rtr_reads *reads, const rtr_operand *operand, rtr_error *error)
{
    if (!rtr_operand_reads(operand))
        return true;
    rtr_read read = {operand->value, rtr_size_bytes(operand->size)};
    size_t index = reads->count;
    for (; index && reads->items[index - 1].address >= read.address; index--) {
        if (reads->items[index - 1].address == read.address) {
            reads->items[index - 1].bytes = RTR_MAX(reads->items[index - 1].bytes, read.bytes);
            return true;
        }
    }
    if (!RTR_ARRAY_RESERVE(*reads, reads->count + 1))
        return rtr_fail_memory(error);
    memmove(&reads->items[index + 1], &reads->items[index], (reads->count++ - index) * sizeof read);
    reads->items[index] = read;
    return true;
}

bool rtr_logic_list_reads(const rtr_logic *logic, rtr_reads *reads, rtr_error *error)
{
    for (size_t i = 0; i < logic->conditions.count; i++) {
        const rtr_condition *condition = &logic->conditions.items[i];
        bool is_offset = i && condition[-1].flag == RTR_FLAG_ADD_ADDRESS && condition[-1].group == condition->group;
        if (!is_offset && !(add_read(reads, &condition->left, error) && add_read(reads, &condition->right, error)))
            return false;
    }
    return true;
}

bool rtr_set_list_reads(const rtr_set *set, rtr_reads *reads, rtr_error *error)
{
    bool ok = true;
    for (size_t i = 0; i < set->achievements.count; i++)
        ok = ok && rtr_logic_list_reads(&set->achievements.items[i].trigger, reads, error);
    for (size_t i = 0; i < set->leaderboards.count; i++)
        for (size_t part = 0; part < RTR_BOARD_PART_COUNT; part++)
            ok = ok && rtr_logic_list_reads(&set->leaderboards.items[i].parts[part], reads, error);
    for (size_t i = 0; i < set->presence.displays.count; i++) {
        const rtr_display *display = &set->presence.displays.items[i];
        ok = ok && rtr_logic_list_reads(&display->condition, reads, error);
        for (size_t part = 0; part < display->parts.count; part++)
            ok = ok && rtr_logic_list_reads(&display->parts.items[part].value, reads, error);
    }
    return ok;
}
