#include "trace/formats/cpulog/cpulog.h"

#include "trace/base/file.h"
#include "trace/base/text.h"
#include "trace/write/emit.h"

#include <stdlib.h>
#include <string.h>

enum { HEAD_SIZE = 16384 };

typedef struct importer {
    rtr_writer *writer;
    rtr_warnings warnings;
    rtr_lines lines;
    rtr_cpulog_row first; /* has no fields until an instruction has been read */
    bool dot_first;
    rtr_column stream;
    rtr_column clock;
    uint64_t sent;
    size_t held;
    RTR_ARRAY(int64_t) values;
} importer;

bool rtr_cpulog_accepts(const char *path)
{
    char head[HEAD_SIZE];
    size_t size = sizeof head;
    rtr_lines lines;
    rtr_error ignored;
    if (!rtr_file_read_head(path, head, &size, &ignored) || !size ||
        !rtr_lines_open_bytes(path, head, size, &lines, &ignored))
        return false;
    bool found = false;
    while (!found && rtr_lines_next(&lines)) {
        rtr_cpulog_row row;
        found = rtr_cpulog_parse(lines.text, NULL, &row, &ignored) != RTR_CPULOG_OTHER &&
                (rtr_cpulog_has(row.fields, RTR_CPULOG_A) || rtr_cpulog_has(row.fields, RTR_CPULOG_OPCODE));
    }
    rtr_lines_close(&lines, &ignored);
    return found;
}

static void add_columns(importer *import, const rtr_cpulog_row *first)
{
    unsigned fields = first->fields;
    const char *names[RTR_CPULOG_FIELD_COUNT];
    size_t count = 0;
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++)
        if (rtr_cpulog_has(fields, field))
            names[count++] = rtr_cpulog_column_name(field);
    import->first = *first;
    import->stream = rtr_writer_add_stream(import->writer, RTR_CPULOG_CLOCK, names, count);
    import->clock = rtr_writer_add_signal(import->writer, RTR_CPULOG_CLOCK);
}

/* Nothing on a line says which of the two numbers after "PPU:" is the dot, but it is the one that moves faster. They
 * are the last fields before the line's number. */
static void order_ppu_pairs(importer *import)
{
    size_t width = (size_t)__builtin_popcount(import->first.fields);
    int64_t *values = import->values.items;
    if (!import->sent) {
        int64_t votes = 0;
        for (size_t at = 2 * width - 3; at < import->values.count; at += width)
            votes += (values[at] != values[at - width]) - (values[at + 1] != values[at + 1 - width]);
        import->dot_first = votes > 0;
    }
    for (size_t at = width - 3; import->dot_first && at < import->values.count; at += width) {
        int64_t dot = values[at];
        values[at] = values[at + 1];
        values[at + 1] = dot;
    }
}

/* A log has no frames that all dialects agree on, so each chunk is one. That keeps the writer's memory bounded. */
static bool send_rows(importer *import, rtr_error *error)
{
    if (import->first.ppu_unsure)
        order_ppu_pairs(import);
    rtr_writer_put_rows(import->writer, import->stream, import->sent, import->values.items, import->held);
    import->sent += import->held;
    import->held = import->values.count = 0;
    rtr_writer_set(import->writer, import->clock, (int64_t)import->sent);
    return rtr_writer_end_frame(import->writer, error);
}

static bool add_row(importer *import, const rtr_cpulog_row *row, rtr_error *error)
{
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++)
        if (rtr_cpulog_has(import->first.fields, field) && !RTR_ARRAY_PUSH(import->values, row->values[field]))
            return rtr_fail_memory(error);
    return ++import->held < RTR_CPULOG_CHUNK_ROWS || send_rows(import, error);
}

static bool read_line(importer *import, rtr_error *error)
{
    rtr_cpulog_row row;
    rtr_error cause;
    rtr_cpulog_line kind =
        rtr_cpulog_parse(import->lines.text, import->first.fields ? &import->first : NULL, &row, &cause);
    if (kind == RTR_CPULOG_OTHER)
        return true;
    row.values[RTR_CPULOG_LINE] = (int64_t)import->lines.number;
    row.fields |= 1U << RTR_CPULOG_LINE;
    unsigned missing = import->first.fields & ~row.fields;
    /* An emulator that crashed leaves half a line. */
    bool looks_cut = kind == RTR_CPULOG_CUT_SHORT || (kind == RTR_CPULOG_INSTRUCTION && missing);
    if (looks_cut && import->first.fields && !import->lines.terminated) {
        char number[sizeof "18446744073709551615"];
        snprintf(number, sizeof number, "%zu", import->lines.number);
        rtr_writer_set_property(import->writer, RTR_CPULOG_KEY_CUT_LINE, number);
        rtr_warn(import->warnings, "%s:%zu: the last line is cut short, and is left out", import->lines.name,
                 import->lines.number);
        return true;
    }
    if (kind != RTR_CPULOG_INSTRUCTION)
        return rtr_lines_fail(&import->lines, error, "%s", cause.message);
    if (!import->first.fields)
        add_columns(import, &row);
    unsigned odd = import->first.fields ^ row.fields;
    if (odd)
        return rtr_lines_fail(&import->lines, error, "the line %s %s, unlike line %zu", missing ? "lacks" : "has",
                              rtr_cpulog_column_name((size_t)__builtin_ctz(missing ? missing : odd)),
                              (size_t)import->first.values[RTR_CPULOG_LINE]);
    if (!import->lines.terminated)
        rtr_warn(import->warnings, "%s:%zu: the last line has no line end, so its last value may be cut short",
                 import->lines.name, import->lines.number);
    return add_row(import, &row, error);
}

bool rtr_cpulog_import(const char *path, rtr_writer *writer, rtr_warnings warnings, rtr_error *error)
{
    importer import = {.writer = writer, .warnings = warnings};
    if (!rtr_lines_open(path, &import.lines, error))
        return false;
    bool ok = true;
    while (ok && rtr_lines_next(&import.lines))
        ok = read_line(&import, error);
    ok = rtr_lines_close(&import.lines, error) && ok;
    if (ok && !import.first.fields)
        ok = rtr_fail(error, RTR_ERROR_FOREIGN, "%s: no line holds an instruction of a 6502 log", path);
    ok = ok && (!import.held || send_rows(&import, error));
    free(import.values.items);
    return ok;
}
