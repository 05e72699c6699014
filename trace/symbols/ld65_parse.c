/* A line is a kind and its fields:    sym  id=14,name="_health",scope=0,ref=1+6,val=0x6000,seg=3,type=lab */
#include "trace/symbols/ld65.h"

#include <stdlib.h>
#include <string.h>

enum { KNOWN_VERSION = 2 };

static const char *const kinds[LD65_KIND_COUNT] = {"csym", "file", "line", "mod", "scope", "seg", "span", "sym"};

static const struct {
    const char *key;
    size_t field;
} numbers[] = {
#define FIELD(name) offsetof(ld65_record, name)
    {"file", FIELD(file)},     {"line", FIELD(line)},   {"mod", FIELD(module)}, {"scope", FIELD(scope)},
    {"parent", FIELD(parent)}, {"seg", FIELD(segment)}, {"sym", FIELD(symbol)}, {"exp", FIELD(exported)},
    {"start", FIELD(start)},   {"size", FIELD(size)},   {"val", FIELD(value)},  {"ooffs", FIELD(output_offset)},
    {"type", FIELD(type)},
#undef FIELD
};

typedef struct parser {
    rtr_lines *lines;
    rtr_symbols *symbols;
    ld65_file *file;
    uint64_t promised[LD65_KIND_COUNT]; /* by the `info` line */
    rtr_error *error;
} parser;

static ld65_kind kind_named(const char *name)
{
    ld65_kind kind = 0;
    while (kind < LD65_KIND_COUNT && strcmp(name, kinds[kind]) != 0)
        kind++;
    return kind;
}

static bool take_field(parser *in, char **text, char **key, char **value)
{
    *key = strsep(text, "=");
    *value = *text;
    if (*value && **value == '"') {
        (*text)++;
        *value = strsep(text, "\"");
    }
    if (!*text)
        return rtr_lines_fail(in->lines, in->error, "'%s' has no whole value", *key);
    strsep(text, ",");
    return true;
}

static bool parse_number(parser *in, const char *key, const char *text, uint32_t *number)
{
    uint64_t wide;
    if (!rtr_text_to_u64(text, &wide))
        return rtr_lines_fail(in->lines, in->error, "'%s' should be a number, not '%s'", key, text);
    *number = (uint32_t)wide;
    return true;
}

static bool parse_ids(parser *in, const char *key, char *text, ld65_ids *ids)
{
    *ids = (ld65_ids){.first = (uint32_t)in->file->ids.count};
    for (uint32_t id = 0; text; ids->count++) {
        if (!parse_number(in, key, strsep(&text, "+"), &id))
            return false;
        if (!RTR_ARRAY_PUSH(in->file->ids, id))
            return rtr_fail_memory(in->error);
    }
    return true;
}

static uint32_t *number_field(ld65_record *record, size_t row)
{
    return (uint32_t *)(void *)((char *)record + numbers[row].field);
}

static bool set_field(parser *in, ld65_kind kind, ld65_record *record, const char *key, char *value)
{
    if (strcmp(key, "name") == 0 || strcmp(key, "oname") == 0) {
        const char **text = *key == 'o' ? &record->output : &record->name;
        *text = rtr_symbols_keep(in->symbols, value, in->error);
        return *text;
    }
    if (strcmp(key, "span") == 0 || strcmp(key, "ref") == 0)
        return parse_ids(in, key, value, *key == 's' ? &record->spans : &record->references);
    if (strcmp(key, "type") == 0 && kind != LD65_LINE && kind != LD65_SPAN) {
        record->is_label = strcmp(value, "lab") == 0;
        return true;
    }
    if (strcmp(key, "id") == 0) {
        uint32_t id = 0;
        size_t expected = in->file->records[kind].count;
        if (!parse_number(in, key, value, &id))
            return false;
        return id == expected || rtr_lines_fail(in->lines, in->error, "expected %s %zu", kinds[kind], expected);
    }
    for (size_t row = 0; kind != LD65_FILE && row < RTR_COUNT(numbers); row++)
        if (strcmp(key, numbers[row].key) == 0)
            return parse_number(in, key, value, number_field(record, row));
    return true;
}

static bool parse_record(parser *in, ld65_kind kind, char *text)
{
    ld65_record record = {.name = ""};
    for (size_t row = 0; row < RTR_COUNT(numbers); row++)
        *number_field(&record, row) = LD65_ABSENT;
    for (char *key, *value; text;)
        if (!take_field(in, &text, &key, &value) || !set_field(in, kind, &record, key, value))
            return false;
    return RTR_ARRAY_PUSH(in->file->records[kind], record) || rtr_fail_memory(in->error);
}

static bool parse_heading(parser *in, char *text)
{
    for (char *key, *value; text;) {
        uint32_t number = 0;
        if (!take_field(in, &text, &key, &value) || !parse_number(in, key, value, &number))
            return false;
        if (strcmp(key, "major") == 0 && number != KNOWN_VERSION)
            return rtr_lines_fail(in->lines, in->error, "it is of version %u, and only %d is known", number,
                                  KNOWN_VERSION);
        if (kind_named(key) < LD65_KIND_COUNT)
            in->promised[kind_named(key)] = number;
    }
    return true;
}

bool ld65_parse(rtr_lines *lines, rtr_symbols *symbols, ld65_file *file, rtr_error *error)
{
    parser in = {lines, symbols, file, {0}, error};
    do {
        char *text = rtr_text_trim(lines->text);
        const char *word = strsep(&text, " \t");
        text = text ? rtr_text_trim(text) : NULL;
        if (kind_named(word) < LD65_KIND_COUNT && !parse_record(&in, kind_named(word), text))
            return false;
        if ((strcmp(word, "version") == 0 || strcmp(word, "info") == 0) && !parse_heading(&in, text))
            return false;
    } while (rtr_lines_next(lines));
    /* Symbols come last. The counts of files and lines include those of modules that were not linked. */
    if (file->records[LD65_SYMBOL].count < in.promised[LD65_SYMBOL])
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s is cut short: it has %zu of its %u symbols", lines->name,
                        file->records[LD65_SYMBOL].count, (unsigned)in.promised[LD65_SYMBOL]);
    return true;
}

void ld65_free(ld65_file *file)
{
    for (ld65_kind kind = 0; kind < LD65_KIND_COUNT; kind++)
        free(file->records[kind].items);
    free(file->ids.items);
}
