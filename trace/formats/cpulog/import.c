#include "trace/formats/cpulog/cpulog.h"

#include "trace/base/file.h"
#include "trace/base/text.h"
#include "trace/write/cpulog_writer.h"

#include <stdlib.h>
#include <string.h>

enum { HEAD_SIZE = 16384 };

typedef struct importer {
    rtr_warnings warnings;
    rtr_lines lines;
    rtr_cpulog_form form;
    rtr_cpulog_writer rows;
} importer;

/* Without the names that `disasm` puts after an instruction. */
static bool next_line(rtr_lines *lines)
{
    if (!rtr_lines_next(lines))
        return false;
    char *names = strstr(lines->text, "  // ");
    if (names) {
        *names = 0;
        lines->length = (size_t)(names - lines->text);
    }
    return true;
}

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
    rtr_cpulog_form form = {0};
    while (!found && next_line(&lines)) {
        rtr_cpulog_row row;
        bool is_instruction = rtr_cpulog_parse(lines.text, &form, &row, &ignored) != RTR_CPULOG_OTHER;
        found =
            is_instruction && (row.fields & ~(1U << RTR_CPULOG_PC | 1U << RTR_CPULOG_CYCLE) || form.label_count > 1);
    }
    rtr_lines_close(&lines, &ignored);
    return found;
}

static void settle(importer *import, const rtr_cpulog_row *first)
{
    rtr_cpulog_form *form = &import->form;
    form->is_settled = true;
    form->first_line = import->lines.number;
    import->rows.fields = first->fields | 1U << RTR_CPULOG_BANK;
    import->rows.ppu_unsure = form->habits.ppu_unsure;
    import->rows.extra_count = form->extra_count;
    for (const rtr_cpulog_label *label = form->labels; label < form->labels + form->label_count; label++)
        if (label->field >= RTR_CPULOG_FIELD_COUNT)
            import->rows.extra_names[label->field - RTR_CPULOG_FIELD_COUNT] = label->column;
}

/* Without an address, "Mapper:4 PRG:8" could be an instruction. It was a heading if the next line is not like it. */
static bool was_heading(const importer *import, rtr_cpulog_line next)
{
    const rtr_cpulog_writer *rows = &import->rows;
    if (next == RTR_CPULOG_INSTRUCTION || rows->sent || rows->held != 1 || rtr_cpulog_has(rows->fields, RTR_CPULOG_PC))
        return false;
    return import->lines.text[strspn(import->lines.text, " \t")] != 0;
}

static rtr_cpulog_line parse_line(importer *import, rtr_cpulog_row *row, rtr_error *cause)
{
    rtr_cpulog_line kind = rtr_cpulog_parse(import->lines.text, &import->form, row, cause);
    if (!was_heading(import, kind))
        return kind;
    rtr_warn(import->warnings, "%s:%zu: the next line has other fields, so this one is taken for a heading",
             import->lines.name, import->form.first_line);
    import->form.is_settled = false;
    import->rows.fields = 0;
    import->rows.held = import->rows.values.count = 0;
    return rtr_cpulog_parse(import->lines.text, &import->form, row, cause);
}

static void note_cut_line(importer *import)
{
    char number[sizeof "18446744073709551615"];
    snprintf(number, sizeof number, "%zu", import->lines.number);
    rtr_writer_set_property(import->rows.writer, RTR_CPULOG_KEY_CUT_LINE, number);
    rtr_warn(import->warnings, "%s:%zu: the last line is cut short, and is left out", import->lines.name,
             import->lines.number);
}

static bool read_line(importer *import, rtr_error *error)
{
    rtr_cpulog_row row;
    rtr_error cause;
    rtr_cpulog_line kind = parse_line(import, &row, &cause);
    if (kind == RTR_CPULOG_OTHER)
        return true;
    row.values[RTR_CPULOG_LINE] = (int64_t)import->lines.number;
    row.fields |= 1U << RTR_CPULOG_LINE;
    if (!rtr_cpulog_has(row.fields, RTR_CPULOG_BANK))
        row.values[RTR_CPULOG_BANK] = RTR_CPULOG_NO_BANK;
    unsigned missing = import->rows.fields & ~row.fields & ~(1U << RTR_CPULOG_BANK);
    /* An emulator that crashed leaves half a line. */
    bool looks_cut = kind == RTR_CPULOG_CUT_SHORT || (kind == RTR_CPULOG_INSTRUCTION && missing);
    if (looks_cut && import->form.is_settled && !import->lines.terminated) {
        note_cut_line(import);
        return true;
    }
    if (kind != RTR_CPULOG_INSTRUCTION)
        return rtr_lines_fail(&import->lines, error, "%s", cause.message);
    if (!import->form.is_settled)
        settle(import, &row);
    unsigned odd = missing ? missing : row.fields & ~import->rows.fields;
    if (odd)
        return rtr_lines_fail(&import->lines, error, "the line %s %s, unlike line %zu", missing ? "lacks" : "has",
                              rtr_cpulog_column_name((size_t)__builtin_ctz(odd)), import->form.first_line);
    if (!import->lines.terminated)
        rtr_warn(import->warnings, "%s:%zu: the last line has no line end, so its last value may be cut short",
                 import->lines.name, import->lines.number);
    return rtr_cpulog_writer_add(&import->rows, &row, error);
}

bool rtr_cpulog_import(const char *path, rtr_writer *writer, rtr_warnings warnings, rtr_error *error)
{
    importer import = {.rows.writer = writer, .warnings = warnings};
    if (!rtr_lines_open(path, &import.lines, error))
        return false;
    bool ok = true;
    while (ok && next_line(&import.lines))
        ok = read_line(&import, error);
    ok = rtr_lines_close(&import.lines, error) && ok;
    if (ok && !import.form.is_settled)
        ok = rtr_fail(error, RTR_ERROR_FOREIGN, "%s: no line holds an instruction of a CPU log", path);
    ok = ok && rtr_cpulog_writer_flush(&import.rows, error);
    rtr_cpulog_writer_free(&import.rows);
    return ok;
}
