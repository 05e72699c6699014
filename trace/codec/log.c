#include "trace/codec/log.h"

#include "trace/base/hash.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_DIGITS = 16,
    LEAST_SLOTS = 64,
    /* A writer ends a chunk long before this. It keeps a damaged one from filling memory. */
    MAX_TEXT_SIZE = 256 << 20,
};

typedef struct number_column {
    rtr_buffer steps; /* from each number to the next */
    uint64_t last;
} number_column;

typedef struct pattern {
    size_t text; /* its place among the log's texts */
    size_t size;
    size_t first_column;
    size_t column_count;
} pattern;

typedef struct busy_frame {
    uint64_t frame;
    uint64_t line_count;
} busy_frame;

struct rtr_log {
    RTR_ARRAY(pattern) patterns;
    rtr_buffer texts;
    uint32_t *slots; /* open addressing by the text's hash: a pattern's index plus 1 */
    size_t slot_count;
    size_t latest; /* the pattern of the last line */
    RTR_ARRAY(busy_frame) frames;
    rtr_buffer indices;
    RTR_ARRAY(number_column) columns; /* those past `column_count` are empty, and kept for their memory */
    size_t column_count;
    size_t text_size;
    bool failed;
};

static size_t count_numbers(const char *text, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += text[i] == RTR_LOG_NUMBER;
    return count;
}

static size_t word_length(const char *text, size_t size)
{
    size_t length = 0;
    for (; length < size; length++) {
        char lower = (char)(text[length] | ' ');
        if (!(text[length] >= '0' && text[length] <= '9') && !(lower >= 'a' && lower <= 'z') && text[length] != '_')
            break;
    }
    return length;
}

/* Only a word that would be written in the same way again. */
static bool read_number(const char *word, size_t length, uint64_t *number)
{
    if (!length || length > MAX_DIGITS || (length > 1 && *word == '0'))
        return false;
    *number = 0;
    for (size_t i = 0; i < length; i++) {
        bool is_letter = word[i] >= 'a' && word[i] <= 'f';
        if (!is_letter && word[i] > '9') /* a word has nothing below '0' */
            return false;
        *number = *number << 4 | (uint64_t)(is_letter ? word[i] - 'a' + 10 : word[i] - '0');
    }
    return true;
}

bool rtr_log_split(const char *text, size_t size, char room[RTR_LOG_MAX_PATTERN], rtr_log_line *line)
{
    *line = (rtr_log_line){.pattern = room};
    if (size && memchr(text, RTR_LOG_NUMBER, size))
        return false;
    size_t count = 0;
    for (size_t done = 0, length; done < size; done += length) {
        uint64_t number;
        length = word_length(text + done, size - done);
        bool is_number = read_number(text + done, length, &number);
        length = RTR_MAX(length, 1);
        size_t kept = is_number ? 1 : length;
        if (kept > RTR_LOG_MAX_PATTERN - line->pattern_size || (is_number && count == RTR_LOG_MAX_NUMBERS))
            return false;
        memcpy(room + line->pattern_size, text + done, kept);
        if (is_number) {
            room[line->pattern_size] = RTR_LOG_NUMBER;
            line->numbers[count++] = number;
        }
        line->pattern_size += kept;
    }
    return true;
}

rtr_log *rtr_log_create(void)
{
    return calloc(1, sizeof(rtr_log));
}

void rtr_log_free(rtr_log *log)
{
    if (!log)
        return;
    for (size_t i = 0; i < log->columns.count; i++)
        rtr_buffer_free(&log->columns.items[i].steps);
    free(log->columns.items);
    free(log->patterns.items);
    free(log->slots);
    free(log->frames.items);
    rtr_buffer_free(&log->texts);
    rtr_buffer_free(&log->indices);
    free(log);
}

static const char *text_of(const rtr_log *log, size_t index)
{
    return (const char *)log->texts.data + log->patterns.items[index].text;
}

static bool is_pattern(const rtr_log *log, size_t index, const char *text, size_t size)
{
    return log->patterns.items[index].size == size && memcmp(text_of(log, index), text, size) == 0;
}

static uint32_t *find_slot(const rtr_log *log, const char *text, size_t size)
{
    for (size_t place = (size_t)rtr_hash(text, size);; place++) {
        uint32_t *slot = &log->slots[place & (log->slot_count - 1)];
        if (!*slot || is_pattern(log, *slot - 1, text, size))
            return slot;
    }
}

static bool make_room_for_pattern(rtr_log *log)
{
    if (2 * log->patterns.count < log->slot_count)
        return true;
    size_t count = RTR_MAX(2 * log->slot_count, (size_t)LEAST_SLOTS);
    uint32_t *slots = calloc(count, sizeof *slots);
    if (!slots)
        return false;
    free(log->slots);
    log->slots = slots;
    log->slot_count = count;
    for (size_t i = 0; i < log->patterns.count; i++)
        *find_slot(log, text_of(log, i), log->patterns.items[i].size) = (uint32_t)i + 1;
    return true;
}

static bool add_pattern(rtr_log *log, const rtr_log_line *line)
{
    pattern added = {log->texts.size, line->pattern_size, log->column_count,
                     count_numbers(line->pattern, line->pattern_size)};
    if (added.size > RTR_LOG_MAX_PATTERN || added.column_count > RTR_LOG_MAX_NUMBERS ||
        !rtr_buffer_room(&log->texts, added.size))
        return false;
    while (log->columns.count < added.first_column + added.column_count)
        if (!RTR_ARRAY_PUSH(log->columns, (number_column){0}))
            return false;
    log->column_count += added.column_count;
    rtr_buffer_put(&log->texts, line->pattern, added.size);
    return RTR_ARRAY_PUSH(log->patterns, added);
}

/* Makes the line's pattern the latest. */
static bool choose_pattern(rtr_log *log, const rtr_log_line *line)
{
    if (log->latest < log->patterns.count && is_pattern(log, log->latest, line->pattern, line->pattern_size))
        return true;
    if (!make_room_for_pattern(log))
        return false;
    uint32_t *slot = find_slot(log, line->pattern, line->pattern_size);
    if (!*slot) {
        if (!add_pattern(log, line))
            return false;
        *slot = (uint32_t)log->patterns.count;
    }
    log->latest = *slot - 1;
    return true;
}

static bool count_line(rtr_log *log, uint64_t frame)
{
    if (!log->frames.count || log->frames.items[log->frames.count - 1].frame != frame)
        return RTR_ARRAY_PUSH(log->frames, (busy_frame){frame, 1});
    log->frames.items[log->frames.count - 1].line_count++;
    return true;
}

void rtr_log_add(rtr_log *log, uint64_t frame, const rtr_log_line *line)
{
    if (!choose_pattern(log, line) || !count_line(log, frame)) {
        log->failed = true;
        return;
    }
    pattern chosen = log->patterns.items[log->latest];
    rtr_buffer_put_varint(&log->indices, log->latest);
    for (size_t i = 0; i < chosen.column_count; i++) {
        number_column *column = &log->columns.items[chosen.first_column + i];
        rtr_buffer_put_varint(&column->steps, rtr_zigzag((int64_t)(line->numbers[i] - column->last)));
        column->last = line->numbers[i];
    }
    log->text_size += sizeof(rtr_event) + chosen.size + MAX_DIGITS * chosen.column_count;
}

bool rtr_log_is_empty(const rtr_log *log)
{
    return !log->frames.count && !log->failed;
}

size_t rtr_log_text_size(const rtr_log *log)
{
    return log->text_size;
}

static void put_section(rtr_buffer *out, const rtr_buffer *section)
{
    rtr_buffer_put_varint(out, section->size);
    rtr_buffer_put(out, section->data, section->size);
    out->failed |= section->failed;
}

void rtr_log_encode(const rtr_log *log, uint64_t first_frame, rtr_buffer *out)
{
    rtr_buffer_put_varint(out, log->patterns.count);
    for (size_t i = 0; i < log->patterns.count; i++) {
        rtr_buffer_put_varint(out, log->patterns.items[i].size);
        rtr_buffer_put(out, text_of(log, i), log->patterns.items[i].size);
    }
    for (size_t i = 0; i < log->column_count; i++)
        put_section(out, &log->columns.items[i].steps);
    put_section(out, &log->indices);
    for (size_t i = 0; i < log->frames.count; i++) {
        rtr_buffer_put_varint(out, log->frames.items[i].frame - (i ? log->frames.items[i - 1].frame : first_frame));
        rtr_buffer_put_varint(out, log->frames.items[i].line_count);
    }
    out->failed |= log->failed;
}

void rtr_log_clear(rtr_log *log)
{
    for (size_t i = 0; i < log->column_count; i++) {
        log->columns.items[i].steps.size = 0;
        log->columns.items[i].last = 0;
    }
    if (log->slots)
        memset(log->slots, 0, log->slot_count * sizeof *log->slots);
    log->patterns.count = log->frames.count = log->column_count = 0;
    log->texts.size = log->indices.size = log->text_size = 0;
}

typedef struct column_reader {
    rtr_reader steps;
    uint64_t last;
} column_reader;

typedef struct log_reader {
    const uint8_t *bytes; /* in which the patterns' texts lie */
    RTR_ARRAY(pattern) patterns;
    column_reader *columns;
    rtr_reader indices;
    rtr_reader frames;
    busy_frame now; /* with the lines that are left of it */
    uint64_t last_frame;
    bool is_malformed;
    bool lacks_memory;
} log_reader;

static size_t read_patterns(log_reader *reader, rtr_reader *rest)
{
    size_t column_count = 0;
    for (uint64_t left = rtr_read_varint(rest); left && !reader->is_malformed && !reader->lacks_memory; left--) {
        rtr_reader text = rtr_read_section(rest, rtr_read_varint(rest));
        size_t numbers = count_numbers((const char *)text.next, text.left);
        reader->is_malformed = rest->failed || text.left > RTR_LOG_MAX_PATTERN || numbers > RTR_LOG_MAX_NUMBERS;
        if (reader->is_malformed)
            break;
        pattern found = {(size_t)(text.next - reader->bytes), text.left, column_count, numbers};
        reader->lacks_memory = !RTR_ARRAY_PUSH(reader->patterns, found);
        column_count += numbers;
    }
    return column_count;
}

static void open_reader(log_reader *reader, const uint8_t *bytes, size_t size, uint64_t first_frame,
                        uint64_t last_frame)
{
    *reader = (log_reader){.bytes = bytes, .now = {first_frame, 0}, .last_frame = last_frame};
    rtr_reader rest = rtr_reader_of(bytes, size);
    size_t column_count = read_patterns(reader, &rest);
    reader->columns = calloc(column_count + 1, sizeof *reader->columns);
    reader->lacks_memory |= !reader->columns;
    for (size_t i = 0; reader->columns && i < column_count; i++)
        reader->columns[i].steps = rtr_read_section(&rest, rtr_read_varint(&rest));
    reader->indices = rtr_read_section(&rest, rtr_read_varint(&rest));
    reader->frames = rest;
    reader->is_malformed |= rest.failed;
}

static bool reach_line(log_reader *reader)
{
    if (reader->is_malformed || reader->lacks_memory)
        return false;
    if (reader->now.line_count)
        return true;
    if (!reader->frames.left)
        return false;
    uint64_t gap = rtr_read_varint(&reader->frames);
    reader->now.line_count = rtr_read_varint(&reader->frames);
    reader->is_malformed = !reader->now.line_count || gap > reader->last_frame - reader->now.frame;
    reader->now.frame += gap;
    return !reader->is_malformed;
}

/* The line is of the frame `now`. */
static bool read_line(log_reader *reader, rtr_log_line *line)
{
    if (!reach_line(reader))
        return false;
    reader->now.line_count--;
    uint64_t index = rtr_read_varint(&reader->indices);
    reader->is_malformed = reader->indices.failed || index >= reader->patterns.count;
    if (reader->is_malformed)
        return false;
    pattern found = reader->patterns.items[index];
    line->pattern = (const char *)reader->bytes + found.text;
    line->pattern_size = found.size;
    for (size_t i = 0; i < found.column_count; i++) {
        column_reader *column = &reader->columns[found.first_column + i];
        column->last += (uint64_t)rtr_unzigzag(rtr_read_varint(&column->steps));
        line->numbers[i] = column->last;
        reader->is_malformed |= column->steps.failed;
    }
    return !reader->is_malformed;
}

static bool close_reader(log_reader *reader, rtr_error *error)
{
    free(reader->patterns.items);
    free(reader->columns);
    if (reader->lacks_memory)
        return rtr_fail_memory(error);
    if (reader->is_malformed || reader->indices.left)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "its log is malformed");
    return true;
}

bool rtr_log_add_encoded(rtr_log *log, uint64_t first_frame, const uint8_t *bytes, size_t size, rtr_error *error)
{
    log_reader reader;
    open_reader(&reader, bytes, size, first_frame, first_frame);
    for (rtr_log_line line = {0}; read_line(&reader, &line);)
        rtr_log_add(log, reader.now.frame, &line);
    return close_reader(&reader, error);
}

static uint8_t *write_number(uint8_t *out, uint64_t number)
{
    for (int shift = (63 - __builtin_clzll(number | 1)) & ~3; shift >= 0; shift -= 4)
        *out++ = (uint8_t) "0123456789abcdef"[number >> shift & 0xf];
    return out;
}

static size_t write_line(uint8_t *text, const rtr_log_line *line)
{
    uint8_t *out = text;
    const uint64_t *number = line->numbers;
    for (size_t i = 0; i < line->pattern_size; i++) {
        if (line->pattern[i] == RTR_LOG_NUMBER)
            out = write_number(out, *number++);
        else
            *out++ = (uint8_t)line->pattern[i];
    }
    return (size_t)(out - text);
}

static bool add_event(rtr_event_chunk *events, uint64_t frame, const rtr_log_line *line)
{
    uint8_t *room = rtr_buffer_room(&events->bytes, RTR_LOG_MAX_TEXT);
    if (!room)
        return false;
    rtr_event event = {frame, (uint32_t)write_line(room, line), (uint32_t)events->bytes.size, 0};
    events->bytes.size += event.size;
    return RTR_ARRAY_PUSH(events->events, event);
}

bool rtr_log_decode(const uint8_t *bytes, size_t size, uint64_t first_frame, uint64_t last_frame,
                    rtr_event_chunk *events, rtr_error *error)
{
    log_reader reader;
    open_reader(&reader, bytes, size, first_frame, last_frame);
    events->events.count = events->bytes.size = 0;
    for (rtr_log_line line = {0}; read_line(&reader, &line);) {
        reader.lacks_memory = !add_event(events, reader.now.frame, &line);
        reader.is_malformed = events->bytes.size + events->events.count * sizeof(rtr_event) > MAX_TEXT_SIZE;
    }
    if (close_reader(&reader, error))
        return true;
    events->events.count = 0;
    return false;
}
