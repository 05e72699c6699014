/* Text as people save it: UTF-8, with or without a byte-order mark, LF or CRLF, and with or without a last newline.
 * Every reader of a user's text goes through here. UTF-16 is refused with that cause, and no encoding is guessed.
 *
 *     rtr_lines lines;
 *     if (!rtr_lines_open(path, &lines, error))
 *         return false;
 *     while (rtr_lines_next(&lines))
 *         if (!parse(lines.text))
 *             rtr_lines_fail(&lines, error, "expected a number, not '%s'", lines.text);
 *     return rtr_lines_close(&lines, error);
 */
#ifndef RTR_TRACE_BASE_TEXT_H
#define RTR_TRACE_BASE_TEXT_H

#include "trace/base/buffer.h"

#include <stdio.h>

/* Reads one line at a time, so a file of any length costs the memory of its longest line. */
typedef struct rtr_lines {
    const char *name; /* borrowed */
    char *text;       /* without its line end; the caller may edit it */
    size_t length;
    size_t number;   /* from 1 */
    bool terminated; /* false for a last line with no newline */
    FILE *file;
    size_t capacity;
    rtr_error failure;
} rtr_lines;

bool rtr_lines_open(const char *path, rtr_lines *lines, rtr_error *error);
/* The bytes are borrowed until the lines are closed. */
bool rtr_lines_open_bytes(const char *name, const void *bytes, size_t size, rtr_lines *lines, rtr_error *error);
/* False at the end, and after a failure. */
bool rtr_lines_next(rtr_lines *lines);
/* Sets the error to "NAME:LINE: cause", stops the reading, and makes rtr_lines_close fail the same way. */
RTR_PRINTF(3) bool rtr_lines_fail(rtr_lines *lines, rtr_error *error, const char *format, ...);
/* False when the file could not be read, was not text, or rtr_lines_fail was called. */
bool rtr_lines_close(rtr_lines *lines, rtr_error *error);

/* A whole text file without its byte-order mark, NUL-terminated, for parsers that do not go by lines. */
bool rtr_text_read(const char *path, size_t limit, rtr_buffer *text, rtr_error *error);
/* For a file that no reader recognised: fails with the cause if it is empty, UTF-16, or has CR line ends. */
bool rtr_text_check_start(const char *path, rtr_error *error);
bool rtr_text_is_utf8(const char *text, size_t length);
/* Cuts blanks from both ends, in place. */
char *rtr_text_trim(char *text);
/* The whole text as a number: decimal, or hexadecimal after 0x or $. */
bool rtr_text_to_u64(const char *text, uint64_t *value);

#endif
