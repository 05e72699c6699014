/* The letters are those of RetroAchievements' "Condition Syntax" page. */
#include "trace/query/notation.h"

#include "trace/query/bus.h"
#include "trace/query/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define HEX_DIGITS "0123456789abcdefABCDEF"

/* The last has no letter, so it is tried when no other fits. */
static const struct {
    const char *prefix;
    const char *size;
} operands[] = {
    {"0xM", "bit0"},    {"0xN", "bit1"},      {"0xO", "bit2"}, {"0xP", "bit3"},     {"0xQ", "bit4"},
    {"0xR", "bit5"},    {"0xS", "bit6"},      {"0xT", "bit7"}, {"0xL", "lower4"},   {"0xU", "upper4"},
    {"0xH", "u8"},      {"0x ", "u16"},       {"0xW", "u24"},  {"0xX", "u32"},      {"0xI", "u16be"},
    {"0xJ", "u24be"},   {"0xG", "u32be"},     {"fF", "f32"},   {"0xK", "bitcount"}, {"fB", "f32be"},
    {"fH", "double32"}, {"fI", "double32be"}, {"fM", "mbf32"}, {"fL", "mbf32le"},   {"0x", "u16"},
};

typedef struct parser {
    const char *text;
    const char *next;
    rtr_error *error;
} parser;

static bool take(parser *in, const char *word)
{
    if (strncasecmp(in->next, word, strlen(word)) != 0)
        return false;
    in->next += strlen(word);
    return true;
}

static bool expected(const parser *in, const char *what)
{
    if (!*in->next)
        return rtr_fail(in->error, RTR_ERROR_INVALID, "'%s': expected %s at its end", in->text, what);
    return rtr_fail(in->error, RTR_ERROR_INVALID, "'%s': expected %s, not '%s'", in->text, what, in->next);
}

static bool take_digits(parser *in, int base, const char *what, uint32_t *number)
{
    size_t length = strspn(in->next, base == 16 ? HEX_DIGITS : "0123456789");
    char *end;
    unsigned long long wide = strtoull(in->next, &end, base);
    if (!length || end != in->next + length || wide > UINT32_MAX)
        return expected(in, what);
    in->next = end;
    *number = (uint32_t)wide;
    return true;
}

static rtr_value_size size_of_row(size_t row)
{
    rtr_value_size size;
    rtr_value_size_parse(operands[row].size, &size, &(rtr_error){0});
    return size;
}

static bool take_size(parser *in, rtr_value_size *size)
{
    for (size_t row = 0; row < RTR_COUNT(operands); row++) {
        if (take(in, operands[row].prefix)) {
            *size = size_of_row(row);
            return true;
        }
    }
    return false;
}

bool rtr_notation_is_achievement(const char *text)
{
    parser in = {.next = text};
    if (take(&in, "I:"))
        return true;
    bool has_prefix = take(&in, "b") || take(&in, "~") || take(&in, "d") || take(&in, "p");
    if (!take_size(&in, &(rtr_value_size){0}))
        return false;
    bool has_letter = tolower((unsigned char)in.next[-1]) != 'x' || in.next[-2] != '0';
    return (has_prefix || has_letter) && isxdigit((unsigned char)*in.next);
}

static bool take_memory(parser *in, rtr_term *term)
{
    if (take(in, "d") || take(in, "p"))
        return rtr_fail(
            in->error, RTR_ERROR_INVALID,
            "'%s': a delta or prior is an earlier frame's value; leave out the '%c', and ask for that frame", in->text,
            in->next[-1]);
    bool is_bcd = take(in, "b");
    bool is_inverted = !is_bcd && take(in, "~");
    if (!take_size(in, &term->size))
        return expected(in, "an address such as 0xH1234");
    /* Neither prefix does anything to a float. */
    term->size.is_bcd = is_bcd && term->size.kind == 'u';
    term->size.is_inverted = is_inverted && term->size.kind != 'f';
    return take_digits(in, 16, "a hexadecimal address", &term->number);
}

static bool take_term(parser *in, rtr_term *term)
{
    *term = (rtr_term){0};
    if (take(in, "h"))
        return take_digits(in, 16, "a hexadecimal number", &term->number);
    if (isdigit((unsigned char)in->next[0]) && tolower((unsigned char)in->next[1]) != 'x')
        return take_digits(in, 10, "a number of up to 32 bits", &term->number);
    if (!take_memory(in, term))
        return false;
    return term->size.kind != 'f' || rtr_fail(in->error, RTR_ERROR_INVALID, "'%s': a float is no pointer", in->text);
}

static bool fail_too_deep(const parser *in)
{
    return rtr_fail(in->error, RTR_ERROR_LIMIT, "a value follows at most %d pointers, and '%s' has more",
                    RTR_MAX_POINTERS, in->text);
}

static bool take_add_address(parser *in, rtr_pointer *pointer)
{
    if (!take_term(in, &pointer->left))
        return false;
    if (*in->next && strchr("&^*/%+-", *in->next)) {
        pointer->operation = *in->next++;
        if (!take_term(in, &pointer->right))
            return false;
    }
    return take(in, "_") || expected(in, "'_' and what the pointer leads to");
}

bool rtr_notation_parse_achievement(const char *text, rtr_value *value, rtr_error *error)
{
    parser in = {text, text, error};
    value->space = RTR_SPACE_ACHIEVEMENTS;
    while (take(&in, "I:")) {
        if (value->pointer_count == RTR_MAX_POINTERS)
            return fail_too_deep(&in);
        if (!take_add_address(&in, &value->pointers[value->pointer_count++]))
            return false;
    }
    rtr_term last = {0};
    if (!take_memory(&in, &last))
        return false;
    value->address = last.number;
    value->size = last.size;
    return !*in.next || expected(&in, "nothing more");
}

static bool take_address(parser *in, uint32_t *address)
{
    size_t length = strcspn(in->next, ":]");
    if (!rtr_address_parse(in->next, length, address))
        return expected(in, "a number");
    in->next += length;
    return true;
}

/* A name has brackets and colons of its own, as in [main::list[2]:u16]. */
static bool take_place(const rtr_trace *trace, parser *in, uint32_t *address)
{
    if (!rtr_is_name(in->next))
        return take_address(in, address);
    const char *end = in->next;
    for (int depth = 0; *end && (depth || *end != ']') && (*end != ':' || end[1] == ':'); end += 1 + (*end == ':'))
        depth += (*end == '[') - (*end == ']');
    rtr_range place;
    if (!rtr_place_parse(trace, in->next, (size_t)(end - in->next), &place, in->error))
        return false;
    *address = place.address;
    in->next = end;
    return true;
}

static bool take_offset(parser *in, uint32_t *offset)
{
    *offset = 0;
    bool is_negative = take(in, "-");
    if ((is_negative || take(in, "+")) && !take_address(in, offset))
        return false;
    if (is_negative)
        *offset = 0 - *offset;
    return true;
}

/* Without a colon, the size stays as it is. */
static bool take_size_name(parser *in, rtr_value_size *size)
{
    if (!take(in, ":"))
        return true;
    char name[RTR_SCALAR_TEXT];
    size_t length = strcspn(in->next, "]");
    snprintf(name, sizeof name, "%.*s", (int)length, in->next);
    in->next += length;
    return rtr_value_size_parse(name, size, in->error);
}

static bool take_pointer_size(parser *in, rtr_value_size *size)
{
    if (!take_size_name(in, size))
        return false;
    if (!rtr_value_size_is_pointer(*size))
        return rtr_fail(in->error, RTR_ERROR_INVALID, "'%s': " RTR_POINTER_SIZES_HELP, in->text);
    return take(in, "]") || expected(in, "']'");
}

bool rtr_notation_parse_brackets(const rtr_trace *trace, const char *text, rtr_value *value, rtr_error *error)
{
    parser in = {text, text + strspn(text, "["), error};
    if (in.next - text > RTR_MAX_POINTERS)
        return fail_too_deep(&in);
    value->pointer_count = (size_t)(in.next - text);
    uint32_t number;
    if (!take_place(trace, &in, &number))
        return false;
    /* A pointer is read as the game sees it, by whichever address it is named. */
    const rtr_area *swapped = rtr_bus_swapped_area(trace, number);
    if (swapped)
        number += swapped->address - swapped->source;
    for (size_t i = 0; i < value->pointer_count; i++) {
        value->pointers[i].left = (rtr_term){number, rtr_bus_pointer_size(trace)};
        if (!take_pointer_size(&in, &value->pointers[i].left.size) || !take_offset(&in, &number))
            return false;
    }
    value->address = number;
    value->size = RTR_SIZE_OF_BYTE;
    return take_size_name(&in, &value->size) && (!*in.next || expected(&in, "an offset such as +8, or a size"));
}

bool rtr_notation_put_operand(rtr_buffer *text, rtr_value_size size, uint32_t address)
{
    /* Achievements have no signed sizes, and authors read the same bytes unsigned. */
    rtr_value_size plain = size;
    plain.is_bcd = false;
    if (plain.kind == 's')
        plain.kind = 'u';
    if (plain.bytes == 1)
        plain.big_endian = false;
    const char *name = rtr_value_size_name(plain, (char[RTR_SCALAR_TEXT]){0});
    for (size_t row = 0; row < RTR_COUNT(operands); row++) {
        if (strcmp(name, operands[row].size) == 0) {
            rtr_buffer_printf(text, "%s%s%04x", size.is_bcd ? "b" : "", operands[row].prefix, address);
            return true;
        }
    }
    return false;
}
