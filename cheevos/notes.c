#include "cheevos/notes.h"

#include "cheevos/bounds.h"
#include "trace/base/json.h"
#include "trace/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* What the words of a note say about its size. */
typedef struct size_words {
    uint32_t bytes_from_bits; /* the first of each */
    uint32_t byte_count;
    rtr_size float_size; /* 0 for none */
    uint32_t float_bytes;
    bool big_endian;
    bool little_endian;
    bool pointer;
} size_words;

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]))
        length++;
    return length;
}

static bool is_word(const char *text, const char *word)
{
    return strncasecmp(text, word, strlen(word)) == 0 && !isalnum((unsigned char)text[strlen(word)]);
}

static void note_amount(size_words *words, const char *text)
{
    char *unit;
    unsigned long long amount = strtoull(text, &unit, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    unit += *unit == ' ' || *unit == '-';
    if (!amount || amount > INT32_MAX)
        return;
    if (!words->bytes_from_bits && (is_word(unit, "bit") || is_word(unit, "bits")))
        words->bytes_from_bits = (uint32_t)(amount + 7) / 8;
    if (!words->byte_count && (is_word(unit, "byte") || is_word(unit, "bytes")))
        words->byte_count = (uint32_t)amount;
}

static void note_word(size_words *words, const char *text)
{
    static const struct {
        const char *word;
        rtr_size size;
        uint32_t bytes;
    } floats[] = {{"float", RTR_SIZE_FLOAT, 4},   {"double", RTR_SIZE_DOUBLE32, 8},  {"double32", RTR_SIZE_DOUBLE32, 4},
                  {"float32", RTR_SIZE_FLOAT, 4}, {"float64", RTR_SIZE_DOUBLE32, 8}, {"double64", RTR_SIZE_DOUBLE32, 8},
                  {"mbf-32", RTR_SIZE_MBF32, 4},  {"mbf-40", RTR_SIZE_MBF32, 5},     {"mbf32", RTR_SIZE_MBF32, 4},
                  {"mbf40", RTR_SIZE_MBF32, 5}};
    /* "double" and "be" are also plain English, so they count only when no word follows or in capitals. */
    const char *next = text + word_length(text);
    next += strspn(next, " -");
    bool is_prose = is_word(text, "double") && isalpha((unsigned char)*next) && !is_word(next, "BE");
    for (size_t i = 0; i < RTR_COUNT(floats); i++) {
        if (!words->float_bytes && !is_prose && is_word(text, floats[i].word)) {
            words->float_size = floats[i].size;
            words->float_bytes = floats[i].bytes;
        }
    }
    bool ends_tag = *next == ']' || *next == ')';
    words->big_endian |= (is_word(text, "BE") && (text[1] == 'E' || ends_tag)) || is_word(text, "BigEndian");
    words->little_endian |= is_word(text, "LE");
    words->pointer |= is_word(text, "pointer");
}

static void note_words(size_words *words, const char *text, const char *end)
{
    while (text < end) {
        size_t length = word_length(text);
        if (length)
            (isdigit((unsigned char)*text) ? note_amount : note_word)(words, text);
        text += length ? length : 1;
    }
}

static size_words read_size_words(const char *text, const char *end)
{
    size_words words = {0};
    note_words(&words, text, end);
    return words;
}

/* A tag is in brackets, or else in parentheses that hold no more than a size, as "(32-bit BE float)" does. */
static size_words read_tags(const char *text, const char *end)
{
    enum { LONGEST_IN_PARENTHESES = 17 };
    size_words words = {0};
    while ((text += strcspn(text, "[(")) < end) {
        size_t length = strcspn(text, "])\n");
        if (*text == '[' || length <= LONGEST_IN_PARENTHESES)
            note_words(&words, text, text + length);
        text += length;
    }
    return words;
}

static uint32_t bytes_in(size_words words)
{
    uint32_t scalar = words.bytes_from_bits ? words.bytes_from_bits : words.float_bytes;
    bool counted = words.byte_count && !(words.pointer && scalar);
    return counted ? words.byte_count : RTR_MAX(scalar, 1);
}

static void find_size(rtr_note *note)
{
    /* The sizes on a pointer's member lines are the members' own. */
    const char *members = strstr(note->text, "\n+");
    const char *end = members ? members : note->text + strlen(note->text);
    size_words words = read_size_words(note->text, end);
    note->value_bytes = words.bytes_from_bits;
    note->bytes = bytes_in(words);
    note->is_guessed = note->bytes != bytes_in(read_tags(note->text, end));
    if (words.float_bytes && note->bytes >= 4 && note->bytes <= words.float_bytes) {
        bool is_other_order = words.float_size == RTR_SIZE_MBF32 ? words.little_endian : words.big_endian;
        note->size = (rtr_size)(words.float_size + is_other_order);
    } else if (note->bytes >= 2 && note->bytes <= 4) {
        note->size = (rtr_size)((words.big_endian ? RTR_SIZE_16_BE : RTR_SIZE_16) + note->bytes - 2);
    } else {
        note->size = RTR_SIZE_8;
    }
}

static char *label_of(const char *text)
{
    const char *tag_end = text + strcspn(text, "])\n");
    if ((*text == '[' || *text == '(') && *tag_end && *tag_end != '\n') {
        size_words words = read_size_words(text, tag_end);
        if (words.bytes_from_bits || words.byte_count || words.float_bytes)
            text = tag_end + 1;
    }
    text += strspn(text, " \t\n");
    size_t length = strcspn(text, "\n");
    while (length && isblank((unsigned char)text[length - 1]))
        length--;
    return strndup(text, length);
}

static char *without_returns(const char *text)
{
    char *copy = calloc(strlen(text) + 1, 1);
    for (char *out = copy; out && *text; text++)
        if (*text != '\r')
            *out++ = *text;
    return copy;
}

static size_t count_before(const rtr_notes *notes, uint64_t address)
{
    size_t low = 0;
    for (size_t high = notes->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (notes->items[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void free_note(rtr_note *note)
{
    free(note->text);
    free(note->label);
}

bool rtr_notes_set(rtr_notes *notes, uint32_t address, const char *text, rtr_error *error)
{
    if (!RTR_ARRAY_RESERVE(*notes, notes->count + 1))
        return rtr_fail_memory(error);
    size_t index = count_before(notes, address);
    rtr_note *place = &notes->items[index];
    if (index < notes->count && place->address == address) {
        free_note(place);
        memmove(place, place + 1, (--notes->count - index) * sizeof *place);
    }
    text += strspn(text, " \t\r\n");
    if (!*text || strcmp(text, "''") == 0)
        return true;
    if (notes->count == RTR_MAX_NOTES)
        return rtr_fail(error, RTR_ERROR_LIMIT, "there are more than %d code notes", RTR_MAX_NOTES);
    rtr_note note = {.address = address, .text = without_returns(text)};
    note.label = note.text ? label_of(note.text) : NULL;
    if (!note.label) {
        free_note(&note);
        return rtr_fail_memory(error);
    }
    find_size(&note);
    memmove(place + 1, place, (notes->count++ - index) * sizeof *place);
    *place = note;
    return true;
}

bool rtr_notes_load(rtr_notes *notes, const char *path, rtr_warnings warnings, rtr_error *error)
{
    json_t *document;
    if (!rtr_json_read(path, &document, error))
        return false;
    const json_t *list = json_is_array(document) ? document : json_object_get(document, "CodeNotes");
    bool ok = json_is_array(list) || rtr_fail(error, RTR_ERROR_FOREIGN, "%s: expected a list of code notes", path);
    for (size_t i = 0; ok && i < json_array_size(list); i++) {
        const json_t *place = json_object_get(json_array_get(list, i), "Address");
        const char *text = json_string_value(json_object_get(json_array_get(list, i), "Note"));
        uint64_t address = (uint64_t)json_integer_value(place);
        bool has_address =
            json_is_string(place) ? rtr_text_to_u64(json_string_value(place), &address) : json_is_integer(place);
        if (has_address && address <= UINT32_MAX)
            ok = rtr_notes_set(notes, (uint32_t)address, text ? text : "", error) ||
                 rtr_fail_in(error, "%s: note %zu", path, i + 1);
        else
            rtr_warn(warnings, "%s: note %zu has no 32-bit Address, and is skipped", path, i + 1);
    }
    json_decref(document);
    return ok;
}

void rtr_notes_free(rtr_notes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        free_note(&notes->items[i]);
    free(notes->items);
    *notes = (rtr_notes){0};
}

const rtr_note *rtr_notes_find(const rtr_notes *notes, uint32_t address)
{
    for (size_t i = count_before(notes, (uint64_t)address + 1); i--;)
        if (address - notes->items[i].address < notes->items[i].bytes)
            return &notes->items[i];
    return NULL;
}
