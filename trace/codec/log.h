/* The contents of a log's chunk. A log is an event column whose events are lines of text with numbers in them, such as
 * system calls. Each line is split into a pattern, which is stored once, and its numbers, which go in columns.
 *
 * Readers get the lines back as text, so they cannot tell a log from any other events. */
#ifndef RTR_TRACE_CODEC_LOG_H
#define RTR_TRACE_CODEC_LOG_H

#include "trace/codec/events.h"

enum {
    RTR_LOG_NUMBER = 0, /* in a pattern, this byte stands for a number in lower-case hexadecimal */
    RTR_LOG_MAX_NUMBERS = 16,
    RTR_LOG_MAX_PATTERN = 1024,
    RTR_LOG_MAX_TEXT = RTR_LOG_MAX_PATTERN + 16 * RTR_LOG_MAX_NUMBERS,
};

typedef struct rtr_log_line {
    const char *pattern;
    size_t pattern_size;
    uint64_t numbers[RTR_LOG_MAX_NUMBERS]; /* one for each RTR_LOG_NUMBER */
} rtr_log_line;

/* The pattern is put in the caller's room. False for text that is too long, or has a NUL or too many numbers. */
bool rtr_log_split(const char *text, size_t size, char room[RTR_LOG_MAX_PATTERN], rtr_log_line *line);

typedef struct rtr_log rtr_log;

/* NULL when memory runs out. */
rtr_log *rtr_log_create(void);
void rtr_log_free(rtr_log *log);
/* Frames never fall. A failure shows in the buffer of rtr_log_encode. */
void rtr_log_add(rtr_log *log, uint64_t frame, const rtr_log_line *line);
/* Adds the lines that were encoded from this first frame. */
bool rtr_log_add_encoded(rtr_log *log, uint64_t first_frame, const uint8_t *bytes, size_t size, rtr_error *error);
bool rtr_log_is_empty(const rtr_log *log);
/* No less than the memory that its lines take once they are text. */
size_t rtr_log_text_size(const rtr_log *log);
void rtr_log_encode(const rtr_log *log, uint64_t first_frame, rtr_buffer *out);
void rtr_log_clear(rtr_log *log);

/* Replaces the events, of which the bytes are no part, with lines that lie within these frames. */
bool rtr_log_decode(const uint8_t *bytes, size_t size, uint64_t first_frame, uint64_t last_frame,
                    rtr_event_chunk *events, rtr_error *error);

#endif
