#include "cheevos/presence.h"

#include "cheevos/terms.h"
#include "trace/base/file.h"

#include <stdlib.h>
#include <string.h>

typedef struct script_line {
    char *text; /* without its comment */
    bool is_comment;
} script_line;

typedef struct parser {
    const char *name;
    rtr_presence *presence;
    RTR_ARRAY(script_line) lines; /* the last is an added empty one */
    size_t line;
    const char *mistake; /* in that line */
    rtr_error *error;
} parser;

static bool refuse_at(parser *in, const char *place, const char *cause)
{
    in->mistake = place;
    return rtr_fail(in->error, RTR_ERROR_INVALID, "%s", cause);
}

static rtr_origin origin_of(const parser *in, const char *text)
{
    return (rtr_origin){in->name, in->line + 1, (size_t)(text - in->lines.items[in->line].text) + 1};
}

static char *after(char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static char *find_unescaped(char *text, const char *part)
{
    char *found = strstr(text, part);
    while (found && found > text && found[-1] == '\\')
        found = strstr(found + 1, part);
    return found;
}

/* Blanks at the end of a line are part of its text, unless a comment follows them. */
static bool split_lines(parser *in, char *rest)
{
    char *end_of_script = rest + strlen(rest);
    if (!strchr(rest, '\n') && strchr(rest, '\r'))
        return rtr_fail(in->error, RTR_ERROR_FOREIGN, "its lines end in CR alone; save it with LF or CRLF");
    for (char *text; (text = strsep(&rest, "\n"));) {
        char *comment = find_unescaped(text, "//");
        char *end = comment ? comment : text + strlen(text);
        while (end > text && strchr(comment ? " \t\r" : "\r", end[-1]))
            end--;
        *end = 0;
        if (!RTR_ARRAY_PUSH(in->lines, (script_line){text, comment == text}))
            return rtr_fail_memory(in->error);
    }
    return RTR_ARRAY_PUSH(in->lines, (script_line){end_of_script, false}) || rtr_fail_memory(in->error);
}

static uint32_t take_key(char **text)
{
    char *digits = after(*text, "0x");
    return (uint32_t)strtoull(digits ? digits : *text, text, digits ? 16 : 10);
}

/* The index of the first entry that ends at or after the key. */
static size_t find_entry(const rtr_lookup *lookup, uint32_t key)
{
    size_t low = 0;
    for (size_t high = lookup->entries.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (lookup->entries.items[middle].last < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool add_entry(parser *in, rtr_lookup *lookup, rtr_lookup_entry entry, const char *key)
{
    size_t index = find_entry(lookup, entry.first);
    if (index < lookup->entries.count && lookup->entries.items[index].first <= entry.last)
        return refuse_at(in, key, "the lookup already has this value");
    if (!RTR_ARRAY_RESERVE(lookup->entries, lookup->entries.count + 1))
        return rtr_fail_memory(in->error);
    rtr_lookup_entry *place = &lookup->entries.items[index];
    memmove(place + 1, place, (lookup->entries.count++ - index) * sizeof entry);
    *place = entry;
    return true;
}

static bool add_entries(parser *in, rtr_lookup *lookup, char *text)
{
    char *equals = strchr(text, '=');
    if (!equals)
        return refuse_at(in, text, "expected VALUE=TEXT, or a blank line to end the lookup");
    do {
        const char *key = text;
        rtr_lookup_entry entry = {.first = take_key(&text), .label = equals + 1};
        entry.last = entry.first;
        if (*text == '-') {
            text++;
            entry.last = take_key(&text);
        }
        text += strspn(text, " ");
        if (*text != ',' && *text != '=')
            return refuse_at(in, text, "expected a number, a range or '*' before '='");
        /* A range that runs backwards holds nothing. */
        if (entry.first <= entry.last && !add_entry(in, lookup, entry, key))
            return false;
    } while (*text++ == ',');
    return true;
}

/* Stops on the line that ends the section. */
static bool take_lookup(parser *in, rtr_lookup *lookup)
{
    for (;;) {
        script_line line = in->lines.items[++in->line];
        if (line.is_comment)
            continue;
        if (strlen(line.text) < strlen("0="))
            return true;
        if (after(line.text, "*="))
            lookup->fallback = after(line.text, "*=");
        else if (!add_entries(in, lookup, line.text))
            return false;
    }
}

static bool is_conditional(script_line line)
{
    return line.is_comment || line.text[0] == '?';
}

/* Displays may use lookups that come after them, so this pass only finds where they begin. */
static bool take_definitions(parser *in, size_t *first_display)
{
    rtr_presence *presence = in->presence;
    for (; in->line + 1 < in->lines.count; in->line++) {
        char *text = in->lines.items[in->line].text;
        rtr_lookup lookup = {.name = after(text, "Lookup:"), .fallback = ""};
        if (after(text, "Format:")) {
            const char *type = after(in->lines.items[++in->line].text, "FormatType=");
            lookup.name = after(text, "Format:");
            /* Scripts define Unformatted for older clients, and the built-in macro overrides them. */
            lookup.format = strcmp(lookup.name, "Unformatted") == 0 ? rtr_value_format_of_macro(lookup.name)
                                                                    : rtr_value_format_named(type ? type : "");
        } else if (after(text, "Display:")) {
            *first_display = ++in->line;
            while (is_conditional(in->lines.items[in->line]))
                in->line++;
        }
        if (!lookup.name)
            continue;
        if (!RTR_ARRAY_PUSH(presence->lookups, lookup))
            return rtr_fail_memory(in->error);
        if (!lookup.format && !take_lookup(in, &presence->lookups.items[presence->lookups.count - 1]))
            return false;
    }
    return true;
}

/* Takes over the text, which is NULL when memory ran out. */
static bool add_text(parser *in, rtr_display *display, char *text)
{
    if (text && RTR_ARRAY_PUSH(display->parts, (rtr_display_part){.text = text}))
        return true;
    free(text);
    return rtr_fail_memory(in->error);
}

static char *unescaped(const char *text, const char *end)
{
    char *copy = calloc((size_t)(end - text) + 1, 1);
    for (char *out = copy; out && text < end; text++) {
        text += *text == '\\';
        if (text < end)
            *out++ = *text;
    }
    return copy;
}

/* A part of kind text when the name is unknown. */
static rtr_display_part macro_named(const rtr_presence *presence, const char *name)
{
    for (size_t i = 0; i < presence->lookups.count; i++) {
        const rtr_lookup *lookup = &presence->lookups.items[i];
        if (strcmp(lookup->name, name) == 0)
            return (rtr_display_part){
                .kind = lookup->format ? RTR_PART_NUMBER : RTR_PART_LOOKUP, .lookup = lookup, .format = lookup->format};
    }
    if (strcmp(name, "ASCIIChar") == 0)
        return (rtr_display_part){.kind = RTR_PART_ASCII};
    if (strcmp(name, "UnicodeChar") == 0)
        return (rtr_display_part){.kind = RTR_PART_UNICODE};
    const rtr_value_format *format = rtr_value_format_of_macro(name);
    return (rtr_display_part){.kind = format ? RTR_PART_NUMBER : RTR_PART_TEXT, .format = format};
}

static bool take_macro(parser *in, rtr_display *display, char **text)
{
    char *start = *text;
    char *open = strchr(start, '(');
    if (!open)
        return refuse_at(in, start, "expected @Macro(value); write \\@ for a plain @");
    char *close = strchr(open, ')');
    *text = close ? close + 1 : open + strlen(open);
    if (!close)
        return add_text(in, display, strdup(start));
    *open = 0;
    rtr_display_part part = macro_named(in->presence, start + 1);
    *open = '(';
    if (part.kind == RTR_PART_TEXT)
        return add_text(in, display, rtr_format("[Unknown macro]%.*s", (int)(close - start), start + 1));
    part.value.origin = origin_of(in, open + 1);
    if (!RTR_ARRAY_PUSH(display->parts, part))
        return rtr_fail_memory(in->error);
    in->mistake = open + 1;
    rtr_logic *value = &display->parts.items[display->parts.count - 1].value;
    bool is_refused;
    if (!rtr_parse_value(&in->mistake, value, in->error) ||
        !rtr_value_computes_on_bare_recall(value, &is_refused, in->error))
        return false;
    if (is_refused)
        return refuse_at(in, open + 1, "arithmetic on {recall} in a macro needs an earlier Remember that reads memory");
    return in->mistake >= close || refuse_at(in, in->mistake, "expected ')' after the value");
}

static bool take_display(parser *in, char *text)
{
    rtr_presence *presence = in->presence;
    if (!RTR_ARRAY_PUSH(presence->displays, (rtr_display){0}))
        return rtr_fail_memory(in->error);
    rtr_display *display = &presence->displays.items[presence->displays.count - 1];
    bool conditional = text[0] == '?';
    display->condition.origin = origin_of(in, text + conditional);
    in->mistake = conditional ? text + 1 : "";
    if (!rtr_parse_trigger(&in->mistake, &display->condition, in->error))
        return false;
    if (conditional) {
        if (*in->mistake != '?')
            return refuse_at(in, in->mistake, "expected '?' after the condition");
        text += in->mistake - text + 1;
    }
    if (!*text)
        return refuse_at(in, text,
                         conditional ? "expected text to display" : "expected a last display line, with no condition");
    while (*text) {
        char *macro = find_unescaped(text, "@");
        char *end = macro ? macro : text + strlen(text);
        if (end > text && !add_text(in, display, unescaped(text, end)))
            return false;
        text = end;
        if (macro && !take_macro(in, display, &text))
            return false;
    }
    return true;
}

static bool take_script(parser *in)
{
    size_t first_display = 0;
    if (!take_definitions(in, &first_display))
        return false;
    in->line = first_display;
    if (!first_display)
        return refuse_at(in, in->lines.items[0].text, "the script has no Display: section");
    for (; is_conditional(in->lines.items[in->line]); in->line++) {
        script_line line = in->lines.items[in->line];
        if (!line.is_comment && strchr(line.text + 1, '?') && !take_display(in, line.text))
            return false;
    }
    return take_display(in, in->lines.items[in->line].text);
}

bool rtr_presence_parse(const char *name, const char *script, rtr_presence *presence, rtr_error *error)
{
    if (strlen(script) > RTR_MAX_SCRIPT) {
        *presence = (rtr_presence){0};
        return rtr_fail(error, RTR_ERROR_LIMIT, "%s: a rich presence script has at most %d KiB", name,
                        RTR_MAX_SCRIPT >> 10);
    }
    *presence = (rtr_presence){.script = strdup(script)};
    parser in = {.name = name, .presence = presence, .error = error};
    bool ok = (presence->script || rtr_fail_memory(error)) && split_lines(&in, presence->script) && take_script(&in);
    if (!ok && error->code == RTR_ERROR_INVALID)
        rtr_fail_in(error, "%s:%zu:%td", name, in.line + 1, in.mistake - in.lines.items[in.line].text + 1);
    else if (!ok && error->code == RTR_ERROR_FOREIGN)
        rtr_fail_in(error, "%s", name);
    if (!ok)
        rtr_presence_free(presence);
    free(in.lines.items);
    return ok;
}

void rtr_presence_free(rtr_presence *presence)
{
    for (size_t i = 0; i < presence->lookups.count; i++)
        free(presence->lookups.items[i].entries.items);
    for (size_t i = 0; i < presence->displays.count; i++) {
        rtr_display *display = &presence->displays.items[i];
        for (size_t part = 0; part < display->parts.count; part++) {
            free(display->parts.items[part].text);
            rtr_logic_free(&display->parts.items[part].value);
        }
        rtr_logic_free(&display->condition);
        free(display->parts.items);
    }
    free(presence->lookups.items);
    free(presence->displays.items);
    free(presence->script);
    *presence = (rtr_presence){0};
}

static const char *look_up(const rtr_lookup *lookup, uint32_t key)
{
    size_t index = find_entry(lookup, key);
    bool found = index < lookup->entries.count && lookup->entries.items[index].first <= key;
    return found ? lookup->entries.items[index].label : lookup->fallback;
}

static void put_character(rtr_part_kind kind, uint32_t code, rtr_buffer *text)
{
    enum { REPLACEMENT = 0xfffd, SURROGATES = 0xd800, AFTER_SURROGATES = 0xe000 };
    if (kind == RTR_PART_ASCII && (code < ' ' || code > '~'))
        code = '?';
    if (code < ' ' || code > UINT16_MAX || (code >= SURROGATES && code < AFTER_SURROGATES))
        code = REPLACEMENT;
    /* UTF-8 */
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0};
    unsigned following = (code >= 0x80) + (code >= 0x800);
    rtr_buffer_put_byte(text, (uint8_t)(leads[following] | code >> 6 * following));
    while (following--)
        rtr_buffer_put_byte(text, (uint8_t)(0x80 | (code >> 6 * following & 0x3f)));
}

size_t rtr_display_end_of_string(const rtr_display *display, size_t part)
{
    const rtr_display_part *parts = display->parts.items;
    bool is_character = parts[part].kind == RTR_PART_ASCII || parts[part].kind == RTR_PART_UNICODE;
    while (is_character && part + 1 < display->parts.count && parts[part + 1].kind == parts[part].kind)
        part++;
    return part;
}

void rtr_display_put(const rtr_display *display, const rtr_number *values, rtr_buffer *text)
{
    const rtr_display_part *parts = display->parts.items;
    size_t end = text->size + RTR_MAX_PRESENCE;
    for (size_t i = 0; i < display->parts.count && text->size <= end; i++) {
        const rtr_display_part *part = &parts[i];
        if (part->kind == RTR_PART_NUMBER) {
            rtr_value_format_put(part->format, values[i], text);
        } else if (part->kind == RTR_PART_TEXT || part->kind == RTR_PART_LOOKUP) {
            const char *label = part->lookup ? look_up(part->lookup, rtr_number_unsigned(values[i])) : part->text;
            rtr_buffer_put(text, label, strnlen(label, RTR_MAX_PRESENCE + 1));
        } else if (values[i].bits) {
            put_character(part->kind, values[i].bits, text);
        } else {
            i = rtr_display_end_of_string(display, i);
        }
    }
    /* A character is kept whole or not at all. */
    while (text->size > end && (text->data[end] & 0xc0) == 0x80)
        end--;
    text->size = RTR_MIN(text->size, end);
}
