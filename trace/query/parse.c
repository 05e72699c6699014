#include "trace/base/text.h"
#include "trace/query/names.h"
#include "trace/query/notation.h"

#include <string.h>

#define COLUMN_MARK "column:"

enum { MAX_WORD = 64 };

bool rtr_address_parse(const char *text, size_t length, uint32_t *address)
{
    char word[MAX_WORD];
    uint64_t number;
    snprintf(word, sizeof word, "%.*s", (int)length, text);
    if (length >= sizeof word || !rtr_text_to_u64(word, &number) || number > UINT32_MAX)
        return false;
    *address = (uint32_t)number;
    return true;
}

static uint32_t listed_address(const rtr_trace *trace, uint32_t address, uint32_t size)
{
    rtr_place place = rtr_trace_locate(trace, RTR_SPACE_ALL, address);
    return place.size >= size ? place.address : address;
}

static bool fail_unknown(const rtr_trace *trace, const char *text, rtr_error *error)
{
    rtr_buffer names = {0};
    for (rtr_column i = 0; i < rtr_trace_column_count(trace); i++)
        rtr_buffer_printf(&names, "%s%s", i ? ", " : "", rtr_trace_column_name(trace, i));
    rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: '%s' is neither an address, such as 0x359c:u16, nor a column: %s",
             rtr_trace_name(trace), text, names.size ? (char *)names.data : "it has none");
    rtr_buffer_free(&names);
    return false;
}

static bool parse_plain(const rtr_trace *trace, const char *text, rtr_value *value, rtr_error *error)
{
    size_t length = strcspn(text, ":");
    if (!rtr_address_parse(text, length, &value->address))
        return fail_unknown(trace, text, error);
    return rtr_value_size_parse(text[length] ? text + length + 1 : "u8", &value->size, error);
}

/* Where no pointer is involved, an address with nothing behind it is most likely a slip. */
static bool require_fixed(const rtr_trace *trace, const rtr_value *value, rtr_term term, rtr_error *error)
{
    if (!term.size.bytes)
        return true;
    if (!rtr_trace_require_memory(trace, term.number, term.size.bytes, error))
        return false;
    const rtr_area *area = rtr_map_area_at(&rtr_trace_header(trace)->map, term.number, &(uint64_t){0});
    if (value->space == RTR_SPACE_ALL || !area || !rtr_area_is_on_bus(area))
        return true;
    return rtr_fail(
        error, RTR_ERROR_INVALID,
        "'%s': 0x%04x is a bus address, where an achievement reads 0; achievements have that byte at 0x%04x",
        value->name, term.number, listed_address(trace, term.number, 1));
}

/* Some names, such as `flags`, begin as RetroAchievements' notation does. */
static bool is_meant_as_name(const char *text)
{
    if (!rtr_is_name(text))
        return false;
    if (!rtr_notation_is_achievement(text))
        return true;
    bool could_be_name = strncasecmp(text, "I:", 2) != 0 && text[1] != '0';
    return could_be_name && !rtr_notation_parse_achievement(text, &(rtr_value){0}, &(rtr_error){0});
}

static bool parse_name(const rtr_trace *trace, const char *text, rtr_value *value, rtr_error *error)
{
    const rtr_symbols *symbols;
    if (rtr_trace_require_symbols(trace, &symbols, error))
        return rtr_name_parse_value(symbols, text, value, error);
    if (error->code != RTR_ERROR_NOT_FOUND)
        return false;
    rtr_error why = *error;
    fail_unknown(trace, text, error);
    rtr_error unknown = *error;
    return rtr_fail(error, unknown.code, "%s; nor a name: %s", unknown.message, why.message);
}

static bool parse_memory(const rtr_trace *trace, const char *text, rtr_value *value, rtr_error *error)
{
    if (*text == '[')
        return rtr_notation_parse_brackets(trace, text, value, error);
    if (is_meant_as_name(text))
        return parse_name(trace, text, value, error);
    if (rtr_notation_is_achievement(text))
        return rtr_notation_parse_achievement(text, value, error);
    return parse_plain(trace, text, value, error);
}

/* For a word that could not be parsed, which may be the name of a column that was dropped. */
static bool explain_if_checked(const rtr_trace *trace, const char *text, rtr_error *error)
{
    if (!rtr_trace_find_check(trace, text, &(rtr_column){0}))
        return false;
    return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s has only check values of '%s'; a replay can record it",
                    rtr_trace_name(trace), text);
}

bool rtr_value_parse_column_first(const rtr_trace *trace, const char *text, rtr_value *value, rtr_error *error)
{
    *value = (rtr_value){.name = text, .kind = RTR_COLUMN_MEMORY, .size = RTR_SIZE_OF_SIGNAL};
    if (rtr_trace_find_column(trace, text, &value->column)) {
        value->kind = rtr_trace_column_kind(trace, value->column);
        value->clock = rtr_trace_header(trace)->columns.items[value->column].clock;
        return value->kind != RTR_COLUMN_MEMORY ||
               rtr_fail(error, RTR_ERROR_INVALID, "%s: '%s' is a whole region of memory; name an address in it",
                        rtr_trace_name(trace), text);
    }
    if (!parse_memory(trace, text, value, error))
        return explain_if_checked(trace, text, error);
    if (value->pointer_count)
        return require_fixed(trace, value, value->pointers->left, error) &&
               require_fixed(trace, value, value->pointers->right, error);
    if (!require_fixed(trace, value, (rtr_term){value->address, value->size}, error))
        return false;
    value->address = listed_address(trace, value->address, value->size.bytes);
    return true;
}

bool rtr_value_parse(const rtr_trace *trace, const char *text, rtr_value *value, rtr_error *error)
{
    const char *column = strncmp(text, COLUMN_MARK, strlen(COLUMN_MARK)) == 0 ? text + strlen(COLUMN_MARK) : NULL;
    if (column && rtr_trace_find_column(trace, column, &(rtr_column){0}))
        return rtr_value_parse_column_first(trace, column, value, error);
    if (rtr_trace_find_column(trace, text, &(rtr_column){0}) && !strchr(text, '.') &&
        rtr_trace_has_variable(trace, text))
        return rtr_fail(error, RTR_ERROR_INVALID,
                        "%s: '%s' is ambiguous: write ::%s for the variable, or " COLUMN_MARK "%s for the column",
                        rtr_trace_name(trace), text, text, text);
    return rtr_value_parse_column_first(trace, text, value, error);
}

static bool fail_range(const rtr_trace *trace, const char *text, rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_INVALID,
                    "'%s' is not a range of addresses, such as 0x200+256 or 0x200-0x2ff, nor a memory column of %s",
                    text, rtr_trace_name(trace));
}

static bool parse_range_end(const rtr_trace *trace, const char *range, const char *text, size_t length,
                            rtr_range *place, rtr_error *error)
{
    if (rtr_place_parse(trace, text, length, place, error))
        return true;
    const rtr_symbols *symbols;
    rtr_error why = {0};
    bool has_names =
        rtr_is_name(text) && (rtr_trace_require_symbols(trace, &symbols, &why) || why.code != RTR_ERROR_NOT_FOUND);
    return !has_names && fail_range(trace, range, error);
}

/* A column that lacks some of its memory stands for all of it, as far as the map tells. */
static rtr_range range_of_column(const rtr_trace *trace, const rtr_column_info *info)
{
    const rtr_map *map = &rtr_trace_header(trace)->map;
    uint32_t first = rtr_column_address(info, 0);
    uint32_t last = rtr_column_address(info, info->size - 1);
    bool is_partial = rtr_trace_find_check(trace, info->name, &(rtr_column){0});
    for (const rtr_area *area = map->areas.items; is_partial && area != RTR_ARRAY_END(map->areas); area++) {
        if (!rtr_area_is_recordable(area) || strcmp(area->name, info->name) != 0)
            continue;
        first = RTR_MIN(first, area->address);
        last = RTR_MAX(last, area->address + area->size - 1);
    }
    return (rtr_range){first, last - first + 1};
}

static bool parse_ends(const rtr_trace *trace, const char *text, rtr_range *range, rtr_error *error)
{
    size_t length = strcspn(text, "+-");
    if (text[length] == '-' && text[length + 1] == '>')
        length = strlen(text);
    const char *rest = text + length + (text[length] != 0);
    rtr_range first;
    if (!parse_range_end(trace, text, text, length, &first, error))
        return false;
    rtr_range last = first;
    if (text[length] == '-' && !parse_range_end(trace, text, rest, strlen(rest), &last, error))
        return false;
    if (text[length] == '+' && !rtr_address_parse(rest, strlen(rest), &last.size))
        return fail_range(trace, text, error);
    uint64_t end = (uint64_t)last.address + last.size;
    if (end <= first.address || end - 1 > UINT32_MAX)
        return fail_range(trace, text, error);
    range->size = (uint32_t)RTR_MIN(end - first.address, UINT32_MAX);
    range->address = first.address;
    return true;
}

/* Such as 0x359c:u16 or 0xH359c. */
static bool parse_fixed_value(const rtr_trace *trace, const char *text, rtr_range *range)
{
    rtr_value value = {.name = text, .kind = RTR_COLUMN_MEMORY};
    if (!parse_memory(trace, text, &value, &(rtr_error){0}) || value.pointer_count || !value.size.bytes)
        return false;
    *range = (rtr_range){value.address, value.size.bytes};
    return true;
}

bool rtr_range_parse(const rtr_trace *trace, const char *text, rtr_range *range, rtr_error *error)
{
    rtr_column column;
    if (rtr_trace_find_column(trace, text, &column) && rtr_trace_header(trace)->columns.items[column].size) {
        *range = range_of_column(trace, &rtr_trace_header(trace)->columns.items[column]);
        return true;
    }
    if (!parse_ends(trace, text, range, error) && !parse_fixed_value(trace, text, range))
        return explain_if_checked(trace, text, error);
    range->address = listed_address(trace, range->address, range->size);
    return true;
}

bool rtr_trace_resolve(const rtr_trace *trace, const char *when, uint64_t *frame, rtr_error *error)
{
    bool digits = !when[strspn(when, "0123456789")];
    if ((digits && rtr_text_to_u64(when, frame)) || rtr_trace_find_marker(trace, when, frame))
        return rtr_trace_has_frame(trace, *frame, error);
    rtr_buffer known = {0};
    for (size_t i = 0; i < rtr_trace_marker_count(trace) && known.size < sizeof error->message; i++)
        rtr_buffer_printf(&known, "%s%s", i ? ", " : "", rtr_trace_marker_at(trace, i, &(uint64_t){0}));
    rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: '%s' is neither a frame number nor a marker; its markers are: %s",
             rtr_trace_name(trace), when, known.size ? (char *)known.data : "(none)");
    rtr_buffer_free(&known);
    return false;
}
