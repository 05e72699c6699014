/* Following C's notation for members, elements and pointers. */
#include "trace/symbols/table.h"
#include "trace/symbols/types.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct walk {
    const rtr_symbols *symbols;
    const char *start;
    const char *next;
    int walked; /* the length of the text that leads to the variable as it stands */
    rtr_variable *variable;
    rtr_error *error;
} walk;

bool rtr_is_name(const char *text)
{
    text += strspn(text, "*");
    return isalpha((unsigned char)*text) || *text == '_' || strncmp(text, "::", 2) == 0;
}

static size_t word_length(const char *text, const char *also)
{
    size_t length = 0;
    while (text[length] && (isalnum((unsigned char)text[length]) || strchr(also, text[length])))
        length++;
    return length;
}

static void become(walk *path, rtr_type_id id)
{
    rtr_type type = rtr_symbols_type(path->symbols, id);
    path->variable->type = id;
    path->variable->kind = type.kind;
    path->variable->size = type.size;
    path->variable->is_size_guessed = false;
}

/* A dot may belong to the name, as in RGBDS's Main.loop, so the longest name that exists is taken. */
static bool take_symbol(walk *path)
{
    const char *in_names = "_.@$#";
    size_t qualifier = 0;
    size_t length = word_length(path->next, in_names);
    while (strncmp(path->next + length, "::", 2) == 0) {
        qualifier = length + 2;
        length = qualifier + word_length(path->next + qualifier, in_names);
    }
    char name[RTR_NAME_TEXT];
    if (length >= sizeof name)
        return rtr_fail(path->error, RTR_ERROR_LIMIT, "a name has at most %zu letters", sizeof name - 1);
    snprintf(name, sizeof name, "%.*s", (int)length, path->next);
    for (char *dot; !rtr_symbols_have(path->symbols, name) && (dot = strrchr(name + qualifier, '.'));)
        *dot = 0;
    const rtr_symbol *symbol;
    if (!rtr_symbols_find(path->symbols, name, &symbol, path->error))
        return false;
    path->next += strlen(name);
    *path->variable = (rtr_variable){.symbol = symbol,
                                     .address = symbol->address,
                                     .size = symbol->size,
                                     .is_size_guessed = symbol->is_size_guessed,
                                     .is_big_endian = path->symbols->is_big_endian,
                                     .type = symbol->type,
                                     .kind = rtr_symbols_type(path->symbols, symbol->type).kind};
    return true;
}

static bool fail_not(const walk *path, const char *what)
{
    if (path->variable->type.entry)
        return rtr_fail(path->error, RTR_ERROR_INVALID, "'%.*s' is not %s", path->walked, path->start, what);
    return rtr_fail(path->error, RTR_ERROR_INVALID,
                    "%s gives no type for '%.*s'; name a part by its offset in bytes, as in %.*s+2:u16",
                    path->symbols->file, path->walked, path->start, path->walked, path->start);
}

static bool dereference(walk *path)
{
    rtr_variable *variable = path->variable;
    if (variable->kind != RTR_TYPE_POINTER)
        return fail_not(path, "a pointer");
    if (variable->pointer_count == RTR_MAX_PATH_POINTERS)
        return rtr_fail(path->error, RTR_ERROR_LIMIT, "a value follows at most %d pointers", RTR_MAX_PATH_POINTERS);
    variable->pointers[variable->pointer_count++] = variable->address;
    variable->pointer_size = variable->size;
    variable->address = 0;
    become(path, rtr_symbols_type(path->symbols, variable->type).target);
    return true;
}

/* Lists the names that it passes, for a message. */
static bool find_member(const rtr_symbols *symbols, rtr_type_id record, const char *name, rtr_member *found,
                        rtr_buffer *passed)
{
    struct {
        uint64_t cursor;
        uint32_t offset;
    } records[RTR_MAX_TYPE_DEPTH] = {{rtr_symbols_type(symbols, record).first_member, 0}};
    for (size_t i = 0, count = 1; i < count; i++) {
        while (rtr_symbols_next_member(symbols, &records[i].cursor, found)) {
            found->offset += records[i].offset;
            if (found->name && strcmp(found->name, name) == 0)
                return true;
            if (found->name) {
                rtr_buffer_printf(passed, "%s%s", passed->size ? ", " : "", found->name);
            } else if (count < RTR_COUNT(records)) {
                records[count].cursor = rtr_symbols_type(symbols, found->type).first_member;
                records[count++].offset = found->offset;
            }
        }
    }
    return false;
}

static bool take_member(walk *path)
{
    rtr_variable *variable = path->variable;
    if (variable->kind != RTR_TYPE_RECORD)
        return fail_not(path, variable->kind == RTR_TYPE_POINTER ? "a struct, but a pointer: write ->" : "a struct");
    char name[RTR_NAME_TEXT];
    size_t length = word_length(path->next, "_$");
    snprintf(name, sizeof name, "%.*s", (int)length, path->next);
    path->next += length;
    rtr_member member;
    rtr_buffer passed = {0};
    bool ok = find_member(path->symbols, variable->type, name, &member, &passed);
    if (ok) {
        become(path, member.type);
        variable->address += member.offset;
        variable->bit = member.bit;
        variable->bit_count = member.bit_count;
        if (member.bit_count)
            variable->size = (member.bit + member.bit_count + 7) / 8;
    } else {
        rtr_fail(path->error, RTR_ERROR_NOT_FOUND, "'%.*s' has no member '%s'; it has %s", path->walked, path->start,
                 name, passed.size ? (char *)passed.data : "none");
    }
    rtr_buffer_free(&passed);
    return ok;
}

static bool take_element(walk *path)
{
    rtr_variable *variable = path->variable;
    char digits[RTR_NAME_TEXT];
    size_t length = word_length(path->next, "$");
    snprintf(digits, sizeof digits, "%.*s", (int)length, path->next);
    uint64_t index;
    if (path->next[length] != ']' || !rtr_text_to_u64(digits, &index) || index > UINT32_MAX)
        return rtr_fail(path->error, RTR_ERROR_INVALID, "'%s': expected a number and ']'", path->start);
    path->next += length + 1;
    rtr_type type = rtr_symbols_type(path->symbols, variable->type);
    if (type.kind == RTR_TYPE_ARRAY)
        become(path, type.target);
    else if (type.kind != RTR_TYPE_POINTER)
        return fail_not(path, "an array");
    else if (!dereference(path))
        return false;
    if (type.count && index >= type.count)
        return rtr_fail(path->error, RTR_ERROR_INVALID, "'%.*s' has %u elements, so there is no [%" PRIu64 "]",
                        path->walked, path->start, type.count, index);
    uint64_t address = variable->address + index * variable->size;
    if (!variable->size || address > UINT32_MAX)
        return rtr_fail(path->error, RTR_ERROR_INVALID, "'%s': cannot tell where that element is", path->start);
    variable->address = (uint32_t)address;
    return true;
}

static bool take(walk *path, const char *mark)
{
    if (strncmp(path->next, mark, strlen(mark)) != 0)
        return false;
    path->next += strlen(mark);
    return true;
}

bool rtr_symbols_follow(const rtr_symbols *symbols, const char **text, rtr_variable *variable, rtr_error *error)
{
    size_t stars = strspn(*text, "*");
    walk path = {symbols, *text + stars, *text + stars, 0, variable, error};
    bool ok = take_symbol(&path);
    while (ok) {
        path.walked = (int)(path.next - path.start);
        if (take(&path, "."))
            ok = take_member(&path);
        else if (take(&path, "->"))
            ok = dereference(&path) && take_member(&path);
        else if (take(&path, "["))
            ok = take_element(&path);
        else
            break;
    }
    for (size_t i = 0; ok && i < stars; i++)
        ok = dereference(&path);
    *text = path.next;
    return ok;
}
