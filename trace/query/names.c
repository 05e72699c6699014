#include "trace/query/names.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)RTR_MAX_PATH_POINTERS <= (int)RTR_MAX_POINTERS, "a value holds all of a path's pointers");

typedef struct lazy_symbols {
    rtr_attachment attachment;
    rtr_symbols_finder *find;
    char *path;
    char *content;
    rtr_warnings warnings;
    bool has_looked;
    rtr_symbols *symbols;
    rtr_error failure;
} lazy_symbols;

static void release(rtr_attachment *attachment)
{
    lazy_symbols *lazy = (lazy_symbols *)attachment;
    rtr_symbols_free(lazy->symbols);
    free(lazy->path);
    free(lazy->content);
    free(lazy);
}

bool rtr_trace_set_symbols_finder(rtr_trace *trace, rtr_symbols_finder *find, const char *path, const char *content,
                                  rtr_warnings warnings, rtr_error *error)
{
    lazy_symbols *lazy = malloc(sizeof *lazy);
    if (!lazy)
        return rtr_fail_memory(error);
    *lazy = (lazy_symbols){.attachment = {release},
                           .find = find,
                           .path = path ? strdup(path) : NULL,
                           .content = content ? strdup(content) : NULL,
                           .warnings = warnings};
    if ((path && !lazy->path) || (content && !lazy->content)) {
        release(&lazy->attachment);
        return rtr_fail_memory(error);
    }
    rtr_trace_attach_symbols(trace, &lazy->attachment);
    return true;
}

bool rtr_trace_require_symbols(const rtr_trace *trace, const rtr_symbols **symbols, rtr_error *error)
{
    lazy_symbols *lazy = (lazy_symbols *)rtr_trace_attached_symbols(trace);
    *symbols = NULL;
    if (!lazy)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "it has no symbols");
    if (!lazy->has_looked)
        lazy->find(trace, lazy->path, lazy->content, &lazy->symbols, &lazy->failure);
    lazy->has_looked = true;
    *symbols = lazy->symbols;
    if (!lazy->symbols)
        *error = lazy->failure;
    return lazy->symbols;
}

const rtr_symbols *rtr_trace_symbols(const rtr_trace *trace)
{
    const rtr_symbols *symbols;
    rtr_error error;
    if (rtr_trace_require_symbols(trace, &symbols, &error) || error.code == RTR_ERROR_NOT_FOUND)
        return symbols;
    lazy_symbols *lazy = (lazy_symbols *)rtr_trace_attached_symbols(trace);
    rtr_warn(lazy->warnings, "no names are shown: %s", error.message);
    lazy->warnings = (rtr_warnings){0};
    return NULL;
}

bool rtr_trace_has_variable(const rtr_trace *trace, const char *name)
{
    const rtr_symbols *symbols;
    const rtr_symbol *symbol;
    rtr_error unused;
    if (!rtr_trace_require_symbols(trace, &symbols, &unused) || !rtr_symbols_have(symbols, name))
        return false;
    if (!rtr_symbols_find(symbols, name, &symbol, &unused))
        return true;
    return symbol->kind != RTR_SYMBOL_FUNCTION &&
           rtr_trace_locate(trace, RTR_SPACE_ALL, symbol->address).kind == RTR_PLACE_RECORDED;
}

/* Of the addresses that lead to these bytes, the one that the program's symbols use. */
static bool find_named_address(const rtr_trace *trace, uint32_t *address, uint32_t size)
{
    const rtr_symbols *symbols = rtr_trace_symbols(trace);
    if (!symbols)
        return false;
    uint32_t listed = rtr_trace_locate(trace, RTR_SPACE_ALL, *address).address;
    const rtr_map *map = &rtr_trace_header(trace)->map;
    for (const rtr_area *area = map->areas.items; area != RTR_ARRAY_END(map->areas); area++) {
        if (!rtr_area_is_alias(area) || listed - area->source >= area->size)
            continue;
        *address = area->address + (listed - area->source);
        if (area->kind == RTR_AREA_BUS_SWAPPED && size == 1)
            *address ^= 1;
        if (rtr_symbols_at(symbols, *address, RTR_NO_ROM_OFFSET))
            return true;
    }
    *address = listed;
    return rtr_symbols_at(symbols, listed, RTR_NO_ROM_OFFSET);
}

const char *rtr_trace_name_at(const rtr_trace *trace, uint32_t address, uint32_t size, char text[RTR_NAME_TEXT])
{
    *text = 0;
    if (find_named_address(trace, &address, size))
        rtr_symbols_name_address(rtr_trace_symbols(trace), address, size, text);
    return text;
}

const rtr_symbol *rtr_trace_symbol_at(const rtr_trace *trace, uint32_t address)
{
    if (!find_named_address(trace, &address, 1))
        return NULL;
    return rtr_symbols_at(rtr_trace_symbols(trace), address, RTR_NO_ROM_OFFSET);
}

const char *rtr_trace_name_range(const rtr_trace *trace, rtr_range range, char text[RTR_NAME_TEXT])
{
    uint32_t last = range.address + range.size - 1;
    if (rtr_trace_symbol_at(trace, range.address) == rtr_trace_symbol_at(trace, last))
        return rtr_trace_name_at(trace, range.address, range.size, text);
    char names[2][RTR_NAME_TEXT];
    snprintf(text, RTR_NAME_TEXT, "%s..%s", rtr_trace_name_at(trace, range.address, 1, names[0]),
             rtr_trace_name_at(trace, last, 1, names[1]));
    return text;
}

bool rtr_trace_has_pointer_at(const rtr_trace *trace, uint32_t address)
{
    return find_named_address(trace, &address, 1) &&
           rtr_symbols_kind_at(rtr_trace_symbols(trace), address) == RTR_TYPE_POINTER;
}

/* Past an offset, the bytes have no type. */
static bool take_offset(const char **next, const char *text, rtr_variable *variable, rtr_error *error)
{
    if (**next != '+' && **next != '-')
        return true;
    size_t length = strcspn(*next, ":");
    uint32_t offset;
    if (!rtr_address_parse(*next + 1, length - 1, &offset))
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s': expected a number of bytes after '%c'", text, **next);
    variable->address += **next == '+' ? offset : 0 - offset;
    variable->size = 1;
    variable->kind = RTR_TYPE_UNKNOWN;
    variable->bit_count = 0;
    *next += length;
    return true;
}

static bool size_of_bit_field(const rtr_variable *variable, const char *text, rtr_value_size *size, rtr_error *error)
{
    bool is_nibble = variable->bit_count == 4 && variable->bit % 4 == 0;
    *size = (rtr_value_size){.bytes = 1, .kind = is_nibble ? 'n' : 'b', .bit = variable->bit};
    if (variable->kind != RTR_TYPE_SIGNED && (is_nibble || variable->bit_count == 1))
        return true;
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                    "'%s' is a bit-field of %u bits from bit %u, which no size reads; add one, such as :u8", text,
                    variable->bit_count, variable->bit);
}

static bool size_of_variable(const rtr_variable *variable, const char *text, rtr_value_size *size, rtr_error *error)
{
    if (variable->bit || variable->bit_count % 8)
        return size_of_bit_field(variable, text, size, error);
    uint32_t bytes = variable->size;
    bool is_whole = variable->kind == RTR_TYPE_ARRAY || variable->kind == RTR_TYPE_RECORD;
    /* A label that says nothing of its size is read as a bare address is. */
    if (variable->is_size_guessed && bytes != 2 && bytes != 4)
        bytes = 1;
    bool is_number = (bytes >= 1 && bytes <= 4) || (bytes == 8 && variable->kind != RTR_TYPE_UNKNOWN);
    if (is_whole || !is_number)
        return rtr_fail(error, RTR_ERROR_INVALID,
                        "'%s' is %u bytes, and not one number; name %s, or add a size, as in %s:u8", text,
                        variable->size, is_whole ? "a member or an element" : "an offset in it", text);
    *size = (rtr_value_size){.bytes = bytes, .kind = 'u', .big_endian = variable->is_big_endian && bytes > 1};
    if (variable->kind == RTR_TYPE_SIGNED)
        size->kind = 's';
    if (variable->kind == RTR_TYPE_FLOAT && bytes >= 4)
        size->kind = 'f';
    return true;
}

static bool fail_after_name(const char *text, const char *rest, rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_INVALID, "'%s': did not expect '%s' after the name", text, rest);
}

bool rtr_name_parse_value(const rtr_symbols *symbols, const char *text, rtr_value *value, rtr_error *error)
{
    rtr_variable variable;
    const char *next = text;
    if (!rtr_symbols_follow(symbols, &next, &variable, error) || !take_offset(&next, text, &variable, error))
        return false;
    rtr_value_size pointer = {.bytes = variable.pointer_size, .kind = 'u', .big_endian = variable.is_big_endian};
    if (variable.pointer_count && !rtr_value_size_is_pointer(pointer))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "'%s': its pointers have %u bytes", text, pointer.bytes);
    value->address = variable.address;
    value->pointer_count = variable.pointer_count;
    for (size_t i = 0; i < variable.pointer_count; i++)
        value->pointers[i] = (rtr_pointer){.left = {variable.pointers[i], pointer}};
    if (*next == ':')
        return rtr_value_size_parse(next + 1, &value->size, error);
    return *next ? fail_after_name(text, next, error) : size_of_variable(&variable, text, &value->size, error);
}

bool rtr_place_parse(const rtr_trace *trace, const char *text, size_t length, rtr_range *place, rtr_error *error)
{
    place->size = 1;
    if (rtr_address_parse(text, length, &place->address))
        return true;
    char word[2 * RTR_NAME_TEXT];
    snprintf(word, sizeof word, "%.*s", (int)length, text);
    if (length >= sizeof word || !rtr_is_name(word))
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s' is neither an address, such as 0x359c, nor a name", word);
    const rtr_symbols *symbols;
    if (!rtr_trace_require_symbols(trace, &symbols, error))
        return rtr_fail_in(error, "%s: '%s' is no address, and cannot be looked up", rtr_trace_name(trace), word);
    rtr_variable variable;
    const char *next = word;
    if (!rtr_symbols_follow(symbols, &next, &variable, error) || !take_offset(&next, word, &variable, error))
        return false;
    if (*next)
        return fail_after_name(word, next, error);
    if (variable.pointer_count)
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s' lies behind a pointer, so it has no fixed address", word);
    *place = (rtr_range){.address = variable.address, .size = RTR_MAX(variable.size, 1)};
    return true;
}
