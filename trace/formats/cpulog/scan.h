/* The words and numbers of a log's line. These are inline because a log has billions of characters. */
#ifndef RTR_TRACE_FORMATS_CPULOG_SCAN_H
#define RTR_TRACE_FORMATS_CPULOG_SCAN_H

#include <ctype.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ADDRESS_DIGITS = 4, BYTE_DIGITS = 2, MOST_HEX_DIGITS = 16, MOST_DECIMAL_DIGITS = 18, SHOWN_LENGTH = 24 };

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c | ' ') >= 'a' && (c | ' ') <= 'z';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool ends_word(char c)
{
    return !c || is_blank(c);
}

static inline const char *skip_blanks(const char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

static inline const char *end_of_word(const char *text)
{
    while (!ends_word(*text))
        text++;
    return text;
}

/* Gives the number of digits. */
static inline size_t scan_hex(const char *text, uint64_t *number)
{
    const char *next = text;
    uint64_t sum = 0;
    /* A digit's value is in its low four bits, and nine more for a letter. */
    for (; isxdigit((unsigned char)*next); next++)
        sum = sum << 4 | ((*next & 0x0fU) + (*next > '9' ? 9 : 0));
    *number = sum;
    return (size_t)(next - text);
}

/* Exactly that many digits. */
static inline bool take_hex(const char **text, size_t digits, int64_t *value)
{
    uint64_t number;
    if (scan_hex(*text, &number) != digits)
        return false;
    *value = (int64_t)number;
    *text += digits;
    return true;
}

static inline bool take_decimal(const char **text, int64_t *value)
{
    const char *next = skip_blanks(*text);
    bool negative = *next == '-';
    const char *digits = next += negative;
    for (*value = 0; is_digit(*next) && next - digits < MOST_DECIMAL_DIGITS; next++)
        *value = *value * 10 + (*next - '0');
    *value = negative ? -*value : *value;
    *text = next;
    return next > digits;
}

/* In either case. */
static inline bool spells(const char *text, size_t length, const char *name)
{
    size_t same = 0;
    while (same < length && name[same] && (text[same] | ' ') == (name[same] | ' '))
        same++;
    return same == length && !name[same];
}

#endif
