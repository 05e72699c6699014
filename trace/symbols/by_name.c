/* From a name to its symbol. */
#include "trace/symbols/table.h"

#include <ctype.h>
#include <string.h>

enum { MOST_LISTED = 6, MOST_EDITS = 2 };

typedef struct matches {
    const rtr_symbol *some[MOST_LISTED];
    size_t count;
} matches;

size_t rtr_symbols_named(const rtr_symbols *symbols, const char *name, size_t *first)
{
    size_t low = 0;
    for (size_t high = symbols->list.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(symbols->by_name[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *first = low;
    while (low < symbols->list.count && strcmp(symbols->by_name[low]->name, name) == 0)
        low++;
    return low - *first;
}

static void add_match(matches *found, const rtr_symbol *symbol)
{
    if (found->count < MOST_LISTED)
        found->some[found->count] = symbol;
    found->count++;
}

/* An empty qualifier asks for what is global. */
static bool is_qualified_by(const rtr_symbol *symbol, const char *qualifier)
{
    if (!*qualifier)
        return !*symbol->scope && !symbol->is_static;
    if (strcmp(symbol->scope, qualifier) == 0 || (*symbol->scope == '_' && strcmp(symbol->scope + 1, qualifier) == 0))
        return true;
    return !*symbol->scope && strcmp(symbol->file, qualifier) == 0;
}

static matches match_exactly(const rtr_symbols *symbols, const char *qualifier, const char *name)
{
    matches found = {0};
    size_t first;
    size_t count = rtr_symbols_named(symbols, name, &first);
    for (size_t i = first; i < first + count; i++)
        if (!qualifier || is_qualified_by(symbols->by_name[i], qualifier))
            add_match(&found, symbols->by_name[i]);
    return found;
}

static const char *unqualified(const char *name)
{
    for (const char *mark; (mark = strstr(name, "::"));)
        name = mark + 2;
    return name;
}

static matches match(const rtr_symbols *symbols, const char *text)
{
    const char *name = unqualified(text);
    char qualifier[RTR_NAME_TEXT];
    snprintf(qualifier, sizeof qualifier, "%.*s", name == text ? 0 : (int)(name - text - 2), text);
    const char *asked = name == text ? NULL : qualifier;
    matches found = match_exactly(symbols, asked, name);
    if (found.count)
        return found;
    char underscored[RTR_NAME_TEXT + 1];
    snprintf(underscored, sizeof underscored, "_%s", name);
    found = match_exactly(symbols, asked, underscored);
    if (found.count || !asked || *asked)
        return found;
    /* With no global of that name, :: only says that it is a name. */
    found = match_exactly(symbols, NULL, name);
    return found.count ? found : match_exactly(symbols, NULL, underscored);
}

bool rtr_symbols_have(const rtr_symbols *symbols, const char *name)
{
    return match(symbols, name).count;
}

const char *rtr_symbols_unique_name(const rtr_symbols *symbols, const rtr_symbol *symbol, char text[RTR_NAME_TEXT])
{
    const char *qualifier = *symbol->scope ? symbol->scope : symbol->file;
    if (!*symbol->scope && !symbol->is_static)
        qualifier = "";
    if (match(symbols, symbol->shown).count == 1)
        snprintf(text, RTR_NAME_TEXT, "%s", symbol->shown);
    else
        snprintf(text, RTR_NAME_TEXT, "%s::%s", qualifier, symbol->shown);
    return text;
}

/* Levenshtein's distance, ignoring case. Any number past MOST_EDITS stands for all of them. */
static size_t edits_between(const char *a, const char *b)
{
    size_t length = strlen(b);
    size_t row[RTR_NAME_TEXT];
    if (length >= RTR_COUNT(row) || strlen(a) > length + MOST_EDITS || length > strlen(a) + MOST_EDITS)
        return MOST_EDITS + 1;
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]));
            size_t shifted = RTR_MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = RTR_MIN(replaced, shifted);
        }
    }
    return row[length];
}

/* The closest spellings first, and then the longer names that contain it. */
static matches match_nearly(const rtr_symbols *symbols, const char *name)
{
    matches found = {0};
    for (size_t edits = 0; edits <= MOST_EDITS + 1; edits++) {
        for (size_t i = 0; i < symbols->list.count && found.count <= MOST_LISTED; i++) {
            const char *other = symbols->by_name[i]->shown;
            if (RTR_MIN(edits_between(name, other), MOST_EDITS + 1) != edits)
                continue;
            if ((edits <= MOST_EDITS && 2 * edits < strlen(name)) || (strlen(name) > 2 && strcasestr(other, name)))
                add_match(&found, symbols->by_name[i]);
        }
    }
    return found;
}

bool rtr_symbols_find(const rtr_symbols *symbols, const char *name, const rtr_symbol **symbol, rtr_error *error)
{
    matches found = match(symbols, name);
    *symbol = found.some[0];
    if (found.count == 1)
        return true;
    bool is_ambiguous = found.count;
    if (!is_ambiguous)
        found = match_nearly(symbols, unqualified(name));
    rtr_buffer list = {0};
    for (size_t i = 0; i < RTR_MIN(found.count, MOST_LISTED); i++) {
        const char *other = rtr_symbols_unique_name(symbols, found.some[i], (char[RTR_NAME_TEXT]){0});
        rtr_buffer_printf(&list, "%s%s", i ? ", " : "", other);
        if (is_ambiguous)
            rtr_buffer_printf(&list, " at 0x%04x", found.some[i]->address);
    }
    rtr_buffer_printf(&list, "%s", found.count > MOST_LISTED ? " and more" : "");
    const char *names = list.data ? (const char *)list.data : "";
    if (is_ambiguous)
        rtr_fail(error, RTR_ERROR_INVALID, "'%s' is ambiguous in %s: there are %s", name, symbols->file, names);
    else
        rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s has no symbol '%s'%s%s", symbols->file, name,
                 found.count ? "; near it: " : "", names);
    rtr_buffer_free(&list);
    return false;
}
