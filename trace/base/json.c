#include "trace/base/json.h"

#include "trace/base/text.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_DOCUMENT = 32 << 20, ESCAPE_LENGTH = 6 };

static bool is_surrogate(const char *escape, const char *third_digits)
{
    return strncasecmp(escape, "\\ud", 3) == 0 && escape[3] && strchr(third_digits, escape[3]) &&
           strnlen(escape, ESCAPE_LENGTH) == ESCAPE_LENGTH;
}

/* JSON allows \u0000 and half an emoji, for either of which Jansson would refuse the whole file. */
static void replace_odd_escapes(char *text)
{
    for (char *escape = text; (escape = strchr(escape, '\\')) && escape[1]; escape += 2) {
        if (is_surrogate(escape, "89abAB") && is_surrogate(escape + ESCAPE_LENGTH, "cdefCDEF"))
            escape += ESCAPE_LENGTH;
        else if (is_surrogate(escape, "89abcdefABCDEF") || strncmp(escape, "\\u0000", ESCAPE_LENGTH) == 0)
            memcpy(escape, (const char[ESCAPE_LENGTH]){'\\', 'u', 'f', 'f', 'f', 'd'}, ESCAPE_LENGTH);
    }
}

bool rtr_json_parse(const char *name, const void *text, size_t size, json_t **document, rtr_error *error)
{
    char *copy = strndup(text, size);
    if (!copy)
        return rtr_fail_memory(error);
    json_error_t cause;
    replace_odd_escapes(copy);
    *document = json_loads(copy, 0, &cause);
    free(copy);
    if (*document)
        return true;
    if (json_error_code(&cause) == json_error_invalid_utf8)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s:%d:%d: this is not UTF-8 text; save it as UTF-8", name,
                        cause.line, cause.column);
    return rtr_fail(error, RTR_ERROR_INVALID, "%s:%d:%d: %s", name, cause.line, cause.column, cause.text);
}

bool rtr_json_read(const char *path, json_t **document, rtr_error *error)
{
    rtr_buffer text = {0};
    bool ok = rtr_text_read(path, LARGEST_DOCUMENT, &text, error) &&
              rtr_json_parse(path, text.data, text.size, document, error);
    rtr_buffer_free(&text);
    return ok;
}

static void put_real(double value, rtr_buffer *text)
{
    char digits[32];
    int precision = DBL_DIG;
    do
        snprintf(digits, sizeof digits, "%.*g", precision++, value);
    while (precision <= DBL_DECIMAL_DIG && strtod(digits, NULL) != value);
    rtr_buffer_printf(text, strpbrk(digits, ".e") ? "%s" : "%s.0", digits);
}

/* Of a string, a number, or else one byte. */
static size_t token_length(const char *token)
{
    if (*token != '"')
        return strchr("-0123456789", *token) ? strspn(token, "+-.0123456789e") : 1;
    size_t length = 1;
    while (token[length] != '"')
        length += token[length] == '\\' ? 2 : 1;
    return length + 1;
}

/* Jansson gives every real the same number of digits, which makes 0.10000000000000001 of 0.1. */
bool rtr_json_put(const json_t *document, rtr_buffer *text, rtr_error *error)
{
    char *dumped = json_dumps(document, JSON_INDENT(2));
    if (!dumped)
        return rtr_fail_memory(error);
    for (const char *token = dumped; *token;) {
        size_t length = token_length(token);
        bool is_real = *token != '"' && length > 1 && strspn(token, "-0123456789") < length;
        if (is_real)
            put_real(strtod(token, NULL), text);
        else
            rtr_buffer_put(text, token, length);
        token += length;
    }
    rtr_buffer_put_byte(text, '\n');
    free(dumped);
    return rtr_buffer_check(text, error);
}

json_t *rtr_json_text(const char *text, size_t size)
{
    json_t *string = json_stringn(size ? text : "", size);
    if (string)
        return string;
    rtr_buffer escaped = {0};
    for (size_t i = 0; i < size; i++)
        rtr_buffer_printf(&escaped, text[i] && !(text[i] & 0x80) ? "%c" : "\\x%02x", (uint8_t)text[i]);
    string = json_stringn((const char *)escaped.data, escaped.size);
    rtr_buffer_free(&escaped);
    return string;
}

json_t *rtr_json_string(const char *text)
{
    return text ? rtr_json_text(text, strlen(text)) : json_null();
}
