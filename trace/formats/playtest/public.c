/* <retrace/playtest.h> */
#include "trace/formats/importers.h"
#include "trace/formats/playtest/rows.h"
#include "trace/read/inspect.h"

#include <retrace/playtest.h>
#include <stdlib.h>
#include <string.h>

static rtr_warnings warnings_of(const rtr_recording_listener *listener)
{
    return (rtr_warnings){listener->warning, listener->user};
}

static void tell_columns(const rtr_recording_listener *listener, const rtr_range *ranges, size_t count)
{
    for (size_t i = 0; listener->column && i < count; i++)
        listener->column(listener->user, ranges[i].address, ranges[i].size);
}

static bool tell_header(const rtr_recording_listener *listener, const char *header, rtr_error *error)
{
    rtr_playtest_columns columns = {0};
    bool ok = rtr_playtest_parse_header(header, &columns, error);
    tell_columns(listener, columns.items, columns.count);
    free(columns.items);
    return ok;
}

static bool tell_trace(const rtr_recording_listener *listener, const rtr_trace *trace, rtr_error *error)
{
    const char *recorded = rtr_trace_property(trace, RTR_PLAYTEST_KEY_HEADER);
    if (recorded)
        return tell_header(listener, recorded, error);
    const rtr_header *header = rtr_trace_header(trace);
    for (size_t i = 0; i < header->columns.count; i++)
        tell_columns(listener, header->columns.items[i].ranges.items, header->columns.items[i].ranges.count);
    return true;
}

bool rtr_scenario_open(const char *path, const rtr_recording_listener *listener, rtr_trace **trace, rtr_error *error)
{
    static const rtr_recording_listener nobody = {0};
    if (!listener)
        listener = &nobody;
    rtr_import_desc scenario = {path, .effort = RTR_EFFORT_QUICK, .warnings = warnings_of(listener)};
    bool opened = rtr_playtest_accepts(path) ? rtr_import(&scenario, trace, error) : rtr_trace_open(path, trace, error);
    if (!opened || tell_trace(listener, *trace, error))
        return opened;
    rtr_trace_close(*trace);
    *trace = NULL;
    return false;
}

bool rtr_scenario_read_meta(rtr_trace *trace, char **json, rtr_error *error)
{
    json_t *meta;
    *json = NULL;
    if (!rtr_playtest_read_meta(trace, &meta, error))
        return false;
    if (!meta)
        return true;
    *json = json_dumps(meta, JSON_ENCODE_ANY);
    json_decref(meta);
    return *json || rtr_fail_memory(error);
}

bool rtr_recording_parse(const char *text, size_t size, const rtr_recording_listener *listener, rtr_error *error)
{
    rtr_lines lines;
    rtr_playtest_rows rows;
    if (!rtr_lines_open_bytes("recording", text, size, &lines, error) ||
        !rtr_playtest_rows_take(&lines, warnings_of(listener), &rows, error))
        return false;
    bool ok = tell_header(listener, rows.header, error);
    while (ok && rtr_playtest_rows_next(&rows)) {
        if (listener->row)
            listener->row(listener->user, rows.frame);
        for (size_t i = 0; listener->cell && i < rows.written.count; i++)
            listener->cell(listener->user, rows.written.items[i]->position, rows.written.items[i]->pending);
    }
    return rtr_playtest_rows_close(&rows, error) && ok;
}

static bool write_table(const rtr_memory_table *table, rtr_range *ranges, uint8_t *memory, rtr_writer *writer,
                        rtr_error *error)
{
    if (!ranges || !memory)
        return rtr_fail_memory(error);
    for (size_t i = 0; i < table->width; i++)
        ranges[i] = (rtr_range){table->addresses[i], 1};
    if (table->width)
        rtr_writer_add_ranges(writer, "memory", ranges, table->width, memory);
    for (size_t row = 0; row < table->row_count; row++) {
        if (row && table->frames[row] <= table->frames[row - 1])
            return rtr_fail(error, RTR_ERROR_INVALID, "the frames of a table must rise, but row %zu's does not", row);
        rtr_writer_skip_to(writer, table->frames[row]);
        if (table->width)
            memcpy(memory, table->bytes + row * table->width, table->width);
        if (!rtr_writer_end_frame(writer, error))
            return false;
    }
    return true;
}

bool rtr_trace_from_table(const char *name, const rtr_memory_table *table, rtr_trace **trace, rtr_error *error)
{
    rtr_writer *writer;
    if (!rtr_writer_create_memory(name, RTR_EFFORT_QUICK, &writer, error))
        return false;
    rtr_range *ranges = calloc(table->width + 1, sizeof *ranges);
    uint8_t *memory = calloc(table->width + 1, 1);
    bool ok = write_table(table, ranges, memory, writer, error);
    if (ok)
        ok = rtr_writer_finish_memory(writer, trace, error);
    else
        rtr_writer_abandon(writer);
    free(ranges);
    free(memory);
    return ok;
}
