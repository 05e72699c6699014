/* Traces and recordings. A trace is an object that describes it, and it closes when that object is collected. */
#include "tools/node/addon/addon.h"
#include "trace/formats/playtest/rows.h"
#include "trace/read/inspect.h"

#include <stdlib.h>
#include <string.h>

/* Told to the collector, which cannot see a trace's memory and would otherwise let thousands pile up. */
enum { TRACE_WEIGHT = 256 << 10 };

static void close_trace(napi_env env, void *trace, void *hint)
{
    (void)hint;
    int64_t total;
    rtr_trace_close(trace);
    napi_adjust_external_memory(env, -TRACE_WEIGHT, &total);
}

static napi_value wrap_trace(napi_env env, rtr_trace *trace, json_t *description)
{
    int64_t total;
    json_object_set_new(description, "firstFrame", json_integer((json_int_t)rtr_trace_first_frame(trace)));
    json_object_set_new(description, "lastFrame", json_integer((json_int_t)rtr_trace_last_frame(trace)));
    napi_value object = addon_from_json(env, description);
    napi_wrap(env, object, trace, close_trace, NULL, NULL);
    napi_adjust_external_memory(env, TRACE_WEIGHT, &total);
    return object;
}

static void keep_warning(void *list, const char *message)
{
    json_array_append_new(list, json_string_nocheck(message));
}

static void add_ranges(json_t *list, const rtr_range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_pack("[I, I]", (json_int_t)ranges[i].address, (json_int_t)ranges[i].size));
}

static bool add_header_columns(json_t *list, const char *header, rtr_error *error)
{
    rtr_playtest_columns columns = {0};
    bool ok = rtr_playtest_parse_header(header, &columns, error);
    add_ranges(list, columns.items, columns.count);
    free(columns.items);
    return ok;
}

static bool describe(rtr_trace *trace, json_t *description, rtr_error *error)
{
    const rtr_header *header = rtr_trace_header(trace);
    json_t *markers = json_object_get(description, "markers");
    for (const rtr_marker *marker = header->markers.items; marker != RTR_ARRAY_END(header->markers); marker++)
        json_array_append_new(markers, json_pack("[s, I]", marker->name, (json_int_t)marker->frame));
    json_t *meta;
    if (!rtr_playtest_read_meta(trace, &meta, error))
        return false;
    json_object_set_new(description, "meta", meta ? meta : json_null());

    json_t *ranges = json_object_get(description, "ranges");
    const char *recorded = rtr_trace_property(trace, RTR_PLAYTEST_KEY_HEADER);
    for (size_t i = 0; !recorded && i < header->columns.count; i++)
        add_ranges(ranges, header->columns.items[i].ranges.items, header->columns.items[i].ranges.count);
    return !recorded || add_header_columns(ranges, recorded, error);
}

napi_value addon_open_trace(napi_env env, napi_callback_info call)
{
    json_t *description = json_pack("{s:[], s:[], s:[]}", "markers", "ranges", "warnings");
    rtr_warnings warnings = {keep_warning, json_object_get(description, "warnings")};
    rtr_error error;
    rtr_trace *trace = NULL;
    char *path;
    bool ok = addon_text(env, addon_take_arguments(env, call).at[0], &path, &error) &&
              (rtr_playtest_accepts(path) ? rtr_playtest_open(path, warnings, &trace, &error)
                                          : rtr_trace_open(path, &trace, &error)) &&
              describe(trace, description, &error);
    free(path);
    if (ok)
        return wrap_trace(env, trace, description);
    rtr_trace_close(trace);
    json_decref(description);
    return addon_throw(env, &error);
}

typedef struct table {
    const uint32_t *addresses; /* of single bytes, rising */
    size_t width;
    const double *frames; /* rising */
    size_t row_count;
    const uint8_t *bytes; /* for each row, one for each address */
} table;

static bool write_table(const table *in, rtr_writer *writer, rtr_error *error)
{
    rtr_range *ranges = calloc(in->width + 1, sizeof *ranges);
    uint8_t *memory = calloc(in->width + 1, 1);
    bool ok = ranges && memory;
    if (!ok)
        rtr_fail_memory(error);
    for (size_t i = 0; ok && i < in->width; i++)
        ranges[i] = (rtr_range){in->addresses[i], 1};
    if (ok && in->width)
        rtr_writer_add_ranges(writer, "memory", ranges, in->width, memory);
    for (size_t row = 0; ok && row < in->row_count; row++) {
        rtr_writer_skip_to(writer, (uint64_t)in->frames[row]);
        if (in->width)
            memcpy(memory, in->bytes + row * in->width, in->width);
        ok = rtr_writer_end_frame(writer, error);
    }
    free(ranges);
    free(memory);
    return ok;
}

static void *elements_of(napi_env env, napi_value array, size_t *count)
{
    void *elements = NULL;
    napi_get_typedarray_info(env, array, NULL, count, &elements, NULL, NULL);
    return elements;
}

napi_value addon_build_trace(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    table in = {0};
    in.addresses = elements_of(env, arguments.at[0], &in.width);
    in.frames = elements_of(env, arguments.at[1], &in.row_count);
    in.bytes = elements_of(env, arguments.at[2], NULL);
    rtr_error error;
    rtr_writer *writer;
    rtr_trace *trace;
    if (!rtr_writer_create_memory("the scenario", RTR_EFFORT_QUICK, &writer, &error))
        return addon_throw(env, &error);
    if (!write_table(&in, writer, &error)) {
        rtr_writer_abandon(writer);
        return addon_throw(env, &error);
    }
    return rtr_writer_finish_memory(writer, &trace, &error) ? wrap_trace(env, trace, json_object())
                                                            : addon_throw(env, &error);
}

napi_value addon_history(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    rtr_trace *trace = addon_unwrap(env, arguments.at[0]);
    uint32_t address = (uint32_t)addon_integer(env, arguments.at[1]);
    size_t size = (size_t)addon_integer(env, arguments.at[2]);
    rtr_error error;
    rtr_series series = {0};
    napi_value history = rtr_series_load_memory(trace, address, size, rtr_trace_first_frame(trace),
                                                rtr_trace_last_frame(trace), &series, &error)
                             ? addon_from_series(env, &series)
                             : addon_throw(env, &error);
    if (history)
        napi_set_named_property(env, history, "recorded",
                                addon_from_json(env, json_boolean(rtr_trace_covers(trace, address, size))));
    rtr_series_free(&series);
    return history;
}

/* Each row is its frame, then a position and a value for each cell. */
static bool read_rows(rtr_playtest_rows *rows, json_t *recording, rtr_error *error)
{
    bool ok = add_header_columns(json_object_get(recording, "ranges"), rows->header, error);
    while (ok && rtr_playtest_rows_next(rows)) {
        json_t *row = json_pack("[I]", (json_int_t)rows->frame);
        for (size_t i = 0; i < rows->written.count; i++) {
            json_array_append_new(row, json_integer(rows->written.items[i]->position));
            json_array_append_new(row, json_integer(rows->written.items[i]->pending));
        }
        ok = json_array_append_new(json_object_get(recording, "rows"), row) == 0 || rtr_fail_memory(error);
    }
    return rtr_playtest_rows_close(rows, error) && ok;
}

napi_value addon_parse_recording(napi_env env, napi_callback_info call)
{
    json_t *recording = json_pack("{s:[], s:[], s:[]}", "ranges", "rows", "warnings");
    rtr_warnings warnings = {keep_warning, json_object_get(recording, "warnings")};
    rtr_error error;
    rtr_lines lines;
    rtr_playtest_rows rows;
    char *text;
    bool ok = addon_text(env, addon_take_arguments(env, call).at[0], &text, &error) &&
              rtr_lines_open_bytes("recording", text, strlen(text), &lines, &error) &&
              rtr_playtest_rows_take(&lines, warnings, &rows, &error) && read_rows(&rows, recording, &error);
    free(text);
    if (ok)
        return addon_from_json(env, recording);
    json_decref(recording);
    return addon_throw(env, &error);
}
