#include "trace/formats/playtest/rows.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { ADDRESS_DIGITS = 4 };

static const char *next_line(rtr_lines *lines)
{
    while (rtr_lines_next(lines)) {
        const char *text = rtr_text_trim(lines->text);
        if (*text)
            return text;
    }
    return NULL;
}

static int compare_cells(const void *a, const void *b)
{
    const rtr_playtest_cell *left = a;
    const rtr_playtest_cell *right = b;
    if (left->range.address != right->range.address)
        return left->range.address < right->range.address ? -1 : 1;
    return left->position < right->position ? -1 : 1;
}

/* Each column is a range of its own, less any bytes that the ones before it cover. */
static bool lay_out_memory(rtr_playtest_rows *rows)
{
    uint64_t end = 0;
    uint32_t size = 0;
    size_t kept = 0;
    for (size_t i = 0; i < rows->cells.count; i++) {
        rtr_playtest_cell cell = rows->cells.items[i];
        if (i + 1 < rows->cells.count && rows->cells.items[i + 1].range.address == cell.range.address) {
            rows->overlaps = true;
            continue;
        }
        uint32_t shared = end > cell.range.address ? (uint32_t)(end - cell.range.address) : 0;
        cell.offset = size - shared;
        rows->cells.items[kept++] = cell;
        rows->overlaps |= shared != 0;
        if (shared >= cell.range.size)
            continue;
        if (!RTR_ARRAY_PUSH(rows->ranges, (rtr_range){cell.range.address + shared, cell.range.size - shared}))
            return false;
        size += cell.range.size - shared;
        end = (uint64_t)cell.range.address + cell.range.size;
    }
    rows->cells.count = kept;
    rows->memory = calloc((size_t)size + 1, 1);
    return rows->memory;
}

static bool read_header(rtr_playtest_rows *rows, rtr_error *error)
{
    const char *line = next_line(&rows->lines);
    if (!line)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "%s: the recording is empty", rows->lines.name);
    rtr_playtest_columns columns = {0};
    if (!rtr_playtest_parse_header(line, &columns, error)) {
        free(columns.items);
        return rtr_fail_in(error, "%s:%zu", rows->lines.name, rows->lines.number);
    }
    bool ok = (rows->header = strdup(line)) && RTR_ARRAY_RESERVE(rows->cells, columns.count + 1);
    for (uint32_t i = 0; ok && i < columns.count; i++)
        rows->cells.items[rows->cells.count++] = (rtr_playtest_cell){.range = columns.items[i], .position = i};
    free(columns.items);
    if (ok)
        qsort(rows->cells.items, rows->cells.count, sizeof(rtr_playtest_cell), compare_cells);
    rtr_buffer plain = {0};
    ok = ok && lay_out_memory(rows);
    rtr_playtest_put_header((rtr_watchlist){rows->ranges.items, rows->ranges.count}, &plain);
    ok = ok && !plain.failed;
    rows->plain_header = ok && strcmp((const char *)plain.data, line) == 0;
    rtr_buffer_free(&plain);
    return ok || rtr_fail_memory(error);
}

bool rtr_playtest_rows_take(const rtr_lines *lines, rtr_warnings warnings, rtr_playtest_rows *rows, rtr_error *error)
{
    *rows = (rtr_playtest_rows){.lines = *lines, .warnings = warnings};
    if (read_header(rows, error))
        return true;
    rtr_playtest_rows_close(rows, error);
    return false;
}

bool rtr_playtest_rows_open(const char *path, rtr_warnings warnings, rtr_playtest_rows *rows, rtr_error *error)
{
    rtr_lines lines;
    return rtr_lines_open(path, &lines, error) && rtr_playtest_rows_take(&lines, warnings, rows, error);
}

bool rtr_playtest_rows_close(rtr_playtest_rows *rows, rtr_error *error)
{
    free(rows->header);
    free(rows->cells.items);
    free(rows->ranges.items);
    free(rows->memory);
    free(rows->written.items);
    return rtr_lines_close(&rows->lines, error);
}

/* Clears `*is_plain` unless it is spelled as the recorder would. */
static bool take_number(const char **text, int base, size_t least_digits, uint64_t *value, bool *is_plain)
{
    const char *digits = *text;
    char *end;
    if (!isxdigit((unsigned char)*digits))
        return false;
    *value = strtoull(digits, &end, base);
    size_t length = (size_t)(end - digits);
    *is_plain &= length == least_digits || (length > least_digits && *digits != '0');
    for (; digits < end; digits++)
        *is_plain &= *digits <= '9' || (*digits >= 'a' && *digits <= 'f');
    *text = end;
    return length;
}

static int compare_address(const void *address, const void *cell)
{
    uint64_t wanted = *(const uint64_t *)address;
    uint32_t found = ((const rtr_playtest_cell *)cell)->range.address;
    return RTR_COMPARE(wanted, found);
}

static bool parse_cell(rtr_playtest_rows *rows, const char **next, rtr_error *error)
{
    const char *text = *next;
    uint64_t address;
    uint64_t value;
    bool has_prefix = strncmp(text, "0x", 2) == 0;
    rows->is_plain &= has_prefix;
    *next += has_prefix ? 2 : 0;
    if (!take_number(next, 16, ADDRESS_DIGITS, &address, &rows->is_plain) || *(*next)++ != '=' ||
        !take_number(next, 10, 1, &value, &rows->is_plain) || (**next && **next != ','))
        return rtr_fail(error, RTR_ERROR_INVALID, "expected a cell such as 0x0770=15, not '%.*s'",
                        (int)strcspn(text, ","), text);
    rtr_playtest_cell *cell = bsearch(&address, rows->cells.items, rows->cells.count, sizeof *cell, compare_address);
    if (!cell)
        return rtr_fail(error, RTR_ERROR_INVALID, "the header has no column at %.*s", (int)strcspn(text, "="), text);
    if (value >> (8 * cell->range.size))
        return rtr_fail(error, RTR_ERROR_INVALID, "%.*s does not fit its u%u column", (int)(*next - text), text,
                        8 * cell->range.size);
    size_t before = rows->written.count;
    rows->is_plain &= (!rows->count || value != cell->value) &&
                      (!before || rows->written.items[before - 1]->position < cell->position);
    cell->pending = (uint32_t)value;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers */
    return RTR_ARRAY_PUSH(rows->written, cell) || rtr_fail_memory(error);
}

static bool parse_row(rtr_playtest_rows *rows, rtr_error *error)
{
    const char *next = rows->text;
    uint64_t frame;
    rows->written.count = 0;
    rows->is_plain = !rows->overlaps;
    if (!take_number(&next, 10, 1, &frame, &rows->is_plain) || (*next && *next != ',') || frame >= RTR_MAX_TIME)
        return rtr_fail(error, RTR_ERROR_INVALID, "expected a frame number, not '%.*s'", (int)strcspn(rows->text, ","),
                        rows->text);
    if (!rows->lines.terminated && !*next && rows->count && frame < rows->frame)
        return rtr_fail(error, RTR_ERROR_INVALID, "the frame number is cut short");
    while (*next++ == ',')
        if (!parse_cell(rows, &next, error))
            return false;
    rows->is_plain &= rows->count || rows->written.count == rows->cells.count;
    rows->frame = frame;
    return true;
}

bool rtr_playtest_rows_next(rtr_playtest_rows *rows)
{
    rtr_lines *lines = &rows->lines;
    rtr_error error;
    rows->text = next_line(lines);
    if (!rows->text)
        return false;
    if (parse_row(rows, &error)) {
        if (!lines->terminated && rows->written.count)
            rtr_warn(rows->warnings, "%s:%zu: the last line has no line end, so its last value may be cut short",
                     lines->name, lines->number);
        rows->count++;
        return true;
    }
    rtr_fail_in(&error, "%s:%zu", lines->name, lines->number);
    if (error.code == RTR_ERROR_SYSTEM || next_line(lines))
        lines->failure = error;
    else
        rtr_warn(rows->warnings, "%s; this torn last line is dropped", error.message);
    return false;
}

static void store(rtr_playtest_rows *rows, const rtr_playtest_cell *cell)
{
    for (uint32_t i = 0; i < cell->range.size; i++)
        rows->memory[cell->offset + i] = (uint8_t)(cell->value >> 8 * i);
}

void rtr_playtest_rows_apply(rtr_playtest_rows *rows)
{
    for (size_t i = 0; i < rows->written.count; i++) {
        rows->written.items[i]->value = rows->written.items[i]->pending;
        store(rows, rows->written.items[i]);
    }
    /* The column that starts higher owns shared bytes, whichever changed last. */
    for (size_t i = 0; rows->overlaps && i < rows->cells.count; i++)
        store(rows, &rows->cells.items[i]);
}
