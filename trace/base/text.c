#include "trace/base/text.h"

#include "trace/base/file.h"

#include <errno.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define NOT_TEXT "this is not UTF-8 text (it has NUL bytes, as UTF-16 does); save it as UTF-8"

enum { START_SIZE = 4096 };

static bool check_mark(const char *name, const char *start, size_t size, rtr_error *error)
{
    if (size >= 2 && (memcmp(start, "\xff\xfe", 2) == 0 || memcmp(start, "\xfe\xff", 2) == 0))
        return rtr_fail(error, RTR_ERROR_FOREIGN, "%s: this is UTF-16 text; save it as UTF-8", name);
    return true;
}

static bool fail_line_ends(const char *name, rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_FOREIGN, "%s: its lines end in CR alone; save it with LF or CRLF", name);
}

bool rtr_text_check_start(const char *path, rtr_error *error)
{
    char start[START_SIZE];
    size_t size = sizeof start;
    if (!rtr_file_read_head(path, start, &size, error) || !check_mark(path, start, size, error))
        return false;
    if (!size)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "%s: the file is empty", path);
    if (memchr(start, '\r', size - 1) && !memchr(start, '\n', size) && !memchr(start, 0, size))
        return fail_line_ends(path, error);
    return true;
}

static size_t drop_byte_order_mark(char *text, size_t length)
{
    if (strncmp(text, "\xef\xbb\xbf", 3) != 0)
        return length;
    memmove(text, text + 3, length - 2);
    return length - 3;
}

bool rtr_lines_open(const char *path, rtr_lines *lines, rtr_error *error)
{
    *lines = (rtr_lines){.name = path, .file = rtr_file_open(path, "r")};
    return lines->file || rtr_fail_errno(error, "%s", path);
}

bool rtr_lines_open_bytes(const char *name, const void *bytes, size_t size, rtr_lines *lines, rtr_error *error)
{
    *lines = (rtr_lines){.name = name, .file = rtr_stream_of_bytes(bytes, size)};
    return lines->file || rtr_fail_errno(error, "%s", name);
}

bool rtr_lines_next(rtr_lines *lines)
{
    if (lines->failure.code)
        return false;
    ssize_t got = getline(&lines->text, &lines->capacity, lines->file);
    if (got < 0)
        return !feof(lines->file) && rtr_fail_errno(&lines->failure, "%s", lines->name);
    size_t length = (size_t)got;
    lines->number++;
    if (lines->number == 1 && !check_mark(lines->name, lines->text, length, &lines->failure))
        return false;
    if (memchr(lines->text, 0, length))
        return rtr_fail(&lines->failure, RTR_ERROR_FOREIGN, "%s:%zu: " NOT_TEXT, lines->name, lines->number);
    if (lines->number == 1)
        length = drop_byte_order_mark(lines->text, length);
    lines->terminated = length && lines->text[length - 1] == '\n';
    while (length && (lines->text[length - 1] == '\n' || lines->text[length - 1] == '\r'))
        length--;
    lines->text[length] = 0;
    lines->length = length;
    if (lines->number == 1 && strchr(lines->text, '\r'))
        return fail_line_ends(lines->name, &lines->failure);
    return true;
}

bool rtr_lines_fail(rtr_lines *lines, rtr_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->code = RTR_ERROR_INVALID;
    rtr_fail_in(error, "%s:%zu", lines->name, lines->number);
    lines->failure = *error;
    return false;
}

bool rtr_lines_close(rtr_lines *lines, rtr_error *error)
{
    fclose(lines->file);
    free(lines->text);
    lines->text = NULL;
    if (lines->failure.code)
        *error = lines->failure;
    return !lines->failure.code;
}

bool rtr_text_read(const char *path, size_t limit, rtr_buffer *text, rtr_error *error)
{
    bool ok = rtr_file_read(path, limit, text, error) && check_mark(path, (char *)text->data, text->size, error);
    if (ok && memchr(text->data, 0, text->size))
        ok = rtr_fail(error, RTR_ERROR_FOREIGN, "%s: " NOT_TEXT, path);
    if (ok)
        text->size = drop_byte_order_mark((char *)text->data, text->size);
    else
        rtr_buffer_free(text);
    return ok;
}

bool rtr_text_is_utf8(const char *text, size_t length)
{
    json_t *checked = json_stringn(text, length);
    bool valid = checked != NULL;
    json_decref(checked);
    return valid;
}

char *rtr_text_trim(char *text)
{
    text += strspn(text, " \t\r\n");
    size_t length = strlen(text);
    while (length && strchr(" \t\r\n", text[length - 1]))
        length--;
    text[length] = 0;
    return text;
}

bool rtr_text_to_u64(const char *text, uint64_t *value)
{
    size_t prefix = text[0] == '$' ? 1 : strncasecmp(text, "0x", 2) == 0 ? 2 : 0;
    const char *digits = text + prefix;
    if (!*digits || digits[strspn(digits, prefix ? "0123456789abcdefABCDEF" : "0123456789")])
        return false;
    errno = 0;
    *value = strtoull(digits, NULL, prefix ? 16 : 10);
    return errno == 0;
}
