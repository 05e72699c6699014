#include "cheevos/format.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum style {
    SIGNED, /* `digits` zeros are appended */
    UNSIGNED,
    UNGROUPED,
    SCORE,
    FIXED, /* `digits` decimals */
    FLOAT,
    FRAMES,
    CENTISECONDS,
    SECONDS,
    MINUTES,
    SECONDS_AS_MINUTES,
} style;

struct rtr_value_format {
    const char *name;
    const char *macro;
    style style;
    int digits;
};

enum { LONGEST_TEXT = 64 };

static const rtr_value_format formats[] = {
    {"VALUE", "Number", SIGNED, 0},
    {"TENS", NULL, SIGNED, 1},
    {"HUNDREDS", NULL, SIGNED, 2},
    {"THOUSANDS", NULL, SIGNED, 3},
    {"UNSIGNED", "Unsigned", UNSIGNED, 0},
    {NULL, "Unformatted", UNGROUPED, 0},
    {"SCORE", "Score", SCORE, 0},
    {"POINTS", NULL, SCORE, 0},
    {"OTHER", NULL, SCORE, 0},
    {"FIXED1", "Fixed1", FIXED, 1},
    {"FIXED2", "Fixed2", FIXED, 2},
    {"FIXED3", "Fixed3", FIXED, 3},
    {"FLOAT1", "Float1", FLOAT, 1},
    {"FLOAT2", "Float2", FLOAT, 2},
    {"FLOAT3", "Float3", FLOAT, 3},
    {"FLOAT4", "Float4", FLOAT, 4},
    {"FLOAT5", "Float5", FLOAT, 5},
    {"FLOAT6", "Float6", FLOAT, 6},
    {"FRAMES", NULL, FRAMES, 0},
    {"TIME", NULL, FRAMES, 0},
    {"MILLISECS", "Centiseconds", CENTISECONDS, 0},
    {"SECS", "Seconds", SECONDS, 0},
    {"TIMESECS", NULL, SECONDS, 0},
    {"MINUTES", "Minutes", MINUTES, 0},
    {"SECS_AS_MINS", "SecondsAsMinutes", SECONDS_AS_MINUTES, 0},
};

const rtr_value_format *rtr_value_format_named(const char *name)
{
    for (size_t i = 0; i < RTR_COUNT(formats); i++)
        if (formats[i].name && strcmp(formats[i].name, name) == 0)
            return &formats[i];
    return &formats[0];
}

const rtr_value_format *rtr_value_format_of_macro(const char *macro)
{
    for (size_t i = 0; i < RTR_COUNT(formats); i++)
        if (formats[i].macro && strcmp(formats[i].macro, macro) == 0)
            return &formats[i];
    return NULL;
}

static void print_clock(char *text, uint32_t seconds, const char *suffix)
{
    if (seconds < 60 * 60)
        snprintf(text, LONGEST_TEXT, "%u:%02u%s", seconds / 60, seconds % 60, suffix);
    else
        snprintf(text, LONGEST_TEXT, "%uh%02u:%02u%s", seconds / (60 * 60), seconds / 60 % 60, seconds % 60, suffix);
}

static void print(const rtr_value_format *format, rtr_number number, char *text)
{
    static const int32_t powers[] = {1, 10, 100, 1000};
    uint32_t count = rtr_number_unsigned(number);
    bool overflows = number.is_float && !(fabsf(rtr_number_float(number)) < 0x1p31f);
    int32_t integer = overflows ? INT32_MIN : (int32_t)count;
    switch (format->style) {
    case SIGNED:
        snprintf(text, LONGEST_TEXT, "%lld", (long long)integer * powers[format->digits]);
        break;
    case UNSIGNED:
    case UNGROUPED:
        snprintf(text, LONGEST_TEXT, "%u", count);
        break;
    case SCORE:
        snprintf(text, LONGEST_TEXT, "%06d", integer);
        break;
    case FIXED: {
        /* The clients drop the sign between -1 and 0, and so does this. */
        div_t parts = div(integer, powers[format->digits]);
        snprintf(text, LONGEST_TEXT, "%d.%0*d", parts.quot, format->digits, abs(parts.rem));
        break;
    }
    case FLOAT:
        snprintf(text, LONGEST_TEXT, "%.*f", format->digits, rtr_number_float(number));
        break;
    case FRAMES:
    case CENTISECONDS: {
        char hundredths[LONGEST_TEXT];
        count = format->style == FRAMES ? count * 10 / 6 : count;
        snprintf(hundredths, sizeof hundredths, ".%02u", count % 100);
        print_clock(text, count / 100, hundredths);
        break;
    }
    case SECONDS:
        print_clock(text, count, "");
        break;
    case MINUTES:
    case SECONDS_AS_MINUTES:
        count = format->style == MINUTES ? count : count / 60;
        snprintf(text, LONGEST_TEXT, "%uh%02u", count / 60, count % 60);
        break;
    }
}

void rtr_value_format_put(const rtr_value_format *format, rtr_number number, rtr_buffer *text)
{
    char plain[LONGEST_TEXT];
    print(format, number, plain);
    const char *next = plain;
    if (*next == '-')
        rtr_buffer_put_byte(text, (uint8_t)*next++);
    size_t grouped = format->style == SCORE || format->style == UNGROUPED ? 0 : strspn(next, "0123456789");
    while (grouped--) {
        rtr_buffer_put_byte(text, (uint8_t)*next++);
        if (grouped && grouped % 3 == 0)
            rtr_buffer_put_byte(text, ',');
    }
    rtr_buffer_printf(text, "%s", next);
}

void rtr_value_format_put_signed(const rtr_value_format *format, int32_t value, rtr_buffer *text)
{
    rtr_number number = {.bits = (uint32_t)value};
    rtr_value_format_put(format, format->style == FLOAT ? rtr_number_of_float((float)value) : number, text);
}
