/* Fields of which nothing is known but their labels, and lines that have only such fields. */
#include "trace/base/hash.h"
#include "trace/formats/cpulog/dialects.h"
#include "trace/formats/cpulog/scan.h"

#include <stdio.h>
#include <string.h>

/* No label can be spelt so. It stands for the words of a line that have none, such as a disassembly. */
#define UNLABELLED "*"

enum { MOST_BYTES_IN_LIST = 8, WORD_BITS = 64 };

static const char *const UNKNOWN = "is not a field of the log's first instruction";

static bool is_punctuation(char c)
{
    return c == ',' || c == '|' || c == '[' || c == ']' || c == '(' || c == ')';
}

static bool ends_value(char c)
{
    return ends_word(c) || c == ';' || is_punctuation(c);
}

size_t rtr_cpulog_label_length(const char *text)
{
    if (!is_letter(*text))
        return 0;
    const char *end = text;
    while (is_letter(*end) || is_digit(*end) || *end == '_' || *end == '-' || *end == '\'' || *end == '.')
        end++;
    bool is_separated = (*end == ':' || *end == '=') && end[1] != ':';
    return is_separated && end - text < RTR_CPULOG_LABEL_SIZE ? (size_t)(end - text) : 0;
}

static const char *end_of_item(const char *text)
{
    while (!ends_value(*text))
        text++;
    return text;
}

/* A comma goes on to the next item of a list, unless a label comes next. */
static const char *end_of_value(const char *text)
{
    for (;;) {
        const char *end = end_of_item(text);
        if (*end != ',')
            return end;
        text = skip_blanks(end + 1);
        if (!isxdigit((unsigned char)*text) || rtr_cpulog_label_length(text))
            return end;
    }
}

static bool take_number(const char **text, uint64_t *number)
{
    const char *next = *text;
    bool negative = *next == '-';
    next += negative;
    if (*next == '$')
        next++;
    else if (*next == '0' && (next[1] | ' ') == 'x')
        next += 2;
    size_t digits = scan_hex(next, number);
    *number = negative ? -*number : *number;
    *text = next + digits;
    return digits && digits <= MOST_HEX_DIGITS;
}

/* One number, or a list of them side by side: two of 16 bits, as in a bank and an address, or up to eight bytes. A
 * list that does not fit has a count of 0. */
static bool read_numbers(const char *text, const char *end, uint64_t *value, size_t *count)
{
    uint64_t as_bytes = 0;
    uint64_t as_words = 0;
    uint64_t widest = 0;
    for (*count = 1;; ++*count) {
        if (!take_number(&text, value))
            return false;
        as_bytes = as_bytes << 8 | *value;
        as_words = as_words << 16 | *value;
        widest |= *value;
        if (text == end)
            break;
        if (*text != ',' && *text != ':')
            return false;
        text = skip_blanks(text + 1);
    }
    if (*count == 1)
        return true;
    *value = *count == 2 ? as_words : as_bytes;
    if (*count > MOST_BYTES_IN_LIST || widest > (*count == 2 ? UINT16_MAX : UINT8_MAX))
        *count = 0;
    return true;
}

static bool read_value(const rtr_cpulog_label *label, const char *text, const char *end, int64_t *value)
{
    if (label->kind == RTR_CPULOG_AS_DECIMAL)
        return take_decimal(&text, value) && text == end;
    uint64_t number = 0;
    size_t count = 0;
    if (label->kind == RTR_CPULOG_AS_HEX && !read_numbers(text, end, &number, &count))
        return false;
    /* Lists of two lengths could come to one number. */
    bool is_number = count && count == label->item_count;
    *value = is_number ? (int64_t)number : rtr_cpulog_pack_text(text, (size_t)(end - text));
    return true;
}

/* Counts of cycles and frames are decimal, unless they are padded as hexadecimal is. */
static rtr_cpulog_field counter_of(const char *name, const char *text, const char *end)
{
    static const struct {
        const char *name;
        rtr_cpulog_field field;
    } counters[] = {{"cy", RTR_CPULOG_CYCLE},     {"cyc", RTR_CPULOG_CYCLE}, {"cycle", RTR_CPULOG_CYCLE},
                    {"cycles", RTR_CPULOG_CYCLE}, {"fr", RTR_CPULOG_FRAME},  {"frame", RTR_CPULOG_FRAME}};
    bool is_padded = *text == '0' && end - text > 1;
    int64_t value;
    if (is_padded || !take_decimal(&text, &value) || text != end)
        return RTR_CPULOG_FIELD_COUNT;
    for (size_t i = 0; i < RTR_COUNT(counters); i++)
        if (spells(name, strlen(name), counters[i].name))
            return counters[i].field;
    return RTR_CPULOG_FIELD_COUNT;
}

static size_t field_named(const char *column)
{
    size_t field = 0;
    while (field < RTR_CPULOG_FIELD_COUNT && strcmp(column, rtr_cpulog_column_name(field)) != 0)
        field++;
    return field;
}

/* A label may come twice, as C does for a register and a flag. The second is then cpu.c.2. */
static void name_column(const rtr_cpulog_labelled *line, rtr_cpulog_label *label)
{
    char name[RTR_CPULOG_LABEL_SIZE];
    size_t length = strlen(label->text);
    for (size_t i = 0; i <= length; i++)
        name[i] = (char)tolower((unsigned char)label->text[i]);
    size_t turn = 1;
    for (const rtr_cpulog_label *earlier = line->form->labels; earlier < label; earlier++)
        turn += spells(name, length, earlier->text);
    const char *suffix = label->kind == RTR_CPULOG_AS_TEXT ? RTR_CPULOG_TEXT_SUFFIX : "";
    snprintf(label->column, sizeof label->column, "cpu.%s%s", name, suffix);
    label->field = field_named(label->column);
    bool is_taken = label->field < RTR_CPULOG_FIELD_COUNT && rtr_cpulog_has(line->row->fields, label->field);
    if (turn > 1 || is_taken) {
        snprintf(label->column, sizeof label->column, "cpu.%s.%u%s", name, (uint8_t)RTR_MAX(turn, 2U), suffix);
        label->field = RTR_CPULOG_FIELD_COUNT;
    }
}

static rtr_cpulog_label *learn(rtr_cpulog_labelled *line, const char *name, size_t length, const char *text,
                               const char *end)
{
    rtr_cpulog_form *form = line->form;
    if (form->label_count == RTR_COUNT(form->labels))
        return NULL;
    rtr_cpulog_label *label = &form->labels[form->label_count++];
    *label = (rtr_cpulog_label){.kind = RTR_CPULOG_AS_DECIMAL};
    memcpy(label->text, name, length);
    label->field = counter_of(label->text, text, end);
    if (label->field < RTR_CPULOG_FIELD_COUNT && !rtr_cpulog_has(line->row->fields, label->field)) {
        snprintf(label->column, sizeof label->column, "%s", rtr_cpulog_column_name(label->field));
        return label;
    }
    uint64_t number;
    bool is_number = read_numbers(text, end, &number, &label->item_count) && label->item_count;
    label->kind = is_number ? RTR_CPULOG_AS_HEX : RTR_CPULOG_AS_TEXT;
    name_column(line, label);
    if (label->field == RTR_CPULOG_FIELD_COUNT)
        label->field += form->extra_count++;
    return label;
}

static bool has_seen(const rtr_cpulog_labelled *line, size_t index)
{
    return line->seen[index / WORD_BITS] >> index % WORD_BITS & 1;
}

/* Fields nearly always come in the order of the first line, so the search begins at the next of those. */
static const rtr_cpulog_label *find(const rtr_cpulog_labelled *line, const char *name, size_t length)
{
    const rtr_cpulog_form *form = line->form;
    for (size_t tried = 0, index = line->count; tried < form->label_count; tried++, index++) {
        index = index < form->label_count ? index : 0;
        if (!has_seen(line, index) && spells(name, length, form->labels[index].text))
            return &form->labels[index];
    }
    return NULL;
}

static void put(rtr_cpulog_labelled *line, const rtr_cpulog_label *label, int64_t value)
{
    size_t index = (size_t)(label - line->form->labels);
    line->seen[index / WORD_BITS] |= (uint64_t)1 << index % WORD_BITS;
    line->count++;
    line->row->values[label->field] = value;
    if (label->field < RTR_CPULOG_FIELD_COUNT)
        line->row->fields |= 1U << label->field;
}

const char *rtr_cpulog_take_labelled(rtr_cpulog_labelled *line, const char *label, size_t length, const char **value)
{
    const char *text = skip_blanks(*value);
    bool is_empty = text > *value && rtr_cpulog_label_length(text);
    const char *end = is_empty ? text : end_of_value(text);
    const rtr_cpulog_label *known =
        line->form->is_settled ? find(line, label, length) : learn(line, label, length, text, end);
    if (!known)
        return line->form->is_settled ? UNKNOWN : "is past the limit of 96 fields on a line";
    int64_t number;
    if (!read_value(known, text, end, &number))
        return known->kind == RTR_CPULOG_AS_HEX ? "is not hexadecimal, as it is in the log's first instruction"
                                                : "is not decimal, as it is in the log's first instruction";
    put(line, known, number);
    *value = is_empty ? *value : end;
    return NULL;
}

bool rtr_cpulog_end_labelled(const rtr_cpulog_labelled *line, rtr_error *error)
{
    const rtr_cpulog_form *form = line->form;
    for (size_t i = 0; line->count < form->label_count; i++)
        if (!has_seen(line, i))
            return rtr_fail(error, RTR_ERROR_INVALID, "the line lacks %s, unlike line %zu", form->labels[i].column,
                            form->first_line);
    return true;
}

static void take_bare_address(rtr_cpulog_labelled *line, const char **text)
{
    const char *start = skip_blanks(*text);
    const char *end = start;
    uint64_t address;
    if (!take_number(&end, &address) || end - start < ADDRESS_DIGITS || !ends_word(end[*end == ':']))
        return;
    line->row->values[RTR_CPULOG_PC] = (int64_t)address;
    line->row->fields |= 1U << RTR_CPULOG_PC;
    *text = end + (*end == ':');
}

typedef struct loose_words {
    const char *first;
    uint64_t hash;
} loose_words;

static const char *add_loose_word(loose_words *loose, const char *word, const char *end)
{
    loose->first = loose->first ? loose->first : word;
    loose->hash = rtr_hash_more(loose->hash, word, (size_t)(end - word));
    return end;
}

/* Words without a label are compared too, by one hash for them all. */
static bool put_loose_words(rtr_cpulog_labelled *line, const loose_words *loose)
{
    rtr_cpulog_form *form = line->form;
    if (!form->is_settled && loose->first && form->label_count < RTR_COUNT(form->labels))
        form->labels[form->label_count++] =
            (rtr_cpulog_label){UNLABELLED, RTR_CPULOG_UNLABELLED_COLUMN, RTR_CPULOG_AS_TEXT,
                               .field = RTR_CPULOG_FIELD_COUNT + form->extra_count++};
    const rtr_cpulog_label *label = find(line, UNLABELLED, strlen(UNLABELLED));
    if (label)
        put(line, label, (int64_t)(loose->hash | RTR_CPULOG_HASHED));
    return label || !loose->first;
}

rtr_cpulog_line rtr_cpulog_parse_any(const char *text, rtr_cpulog_form *form, rtr_cpulog_row *row, rtr_error *error)
{
    rtr_cpulog_labelled line = {form, row, 0, {0}};
    loose_words loose = {0};
    if (form->habits.address_is_bare)
        take_bare_address(&line, &text);
    for (bool in_comment = false; *(text = skip_blanks(text));) {
        const char *word = text;
        while (is_punctuation(*text))
            text++;
        if (ends_word(*text))
            continue;
        in_comment |= *text == ';';
        size_t length = in_comment ? 0 : rtr_cpulog_label_length(text);
        const char *value = text + length + 1;
        const char *cause = length ? rtr_cpulog_take_labelled(&line, text, length, &value) : UNKNOWN;
        if (cause && cause != UNKNOWN)
            return rtr_cpulog_reject(text, cause, error);
        text = cause ? add_loose_word(&loose, word, end_of_word(word)) : value;
    }
    if (!line.count && !row->fields)
        return RTR_CPULOG_OTHER;
    if (!put_loose_words(&line, &loose))
        return rtr_cpulog_reject(loose.first, UNKNOWN, error);
    return rtr_cpulog_end_labelled(&line, error) ? RTR_CPULOG_INSTRUCTION : RTR_CPULOG_CUT_SHORT;
}
