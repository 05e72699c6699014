#include "trace/base/file.h"
#include "trace/base/json.h"
#include "trace/formats/playtest/recording.h"
#include "trace/model/names.h"
#include "trace/model/series.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 1 << 16 };

/* A column's new value. */
typedef struct change {
    uint64_t frame;
    uint32_t column;
    uint32_t value;
} change;

typedef struct exporter {
    rtr_trace *trace;
    FILE *out;
    rtr_playtest_columns columns;
    rtr_playtest_timelines timelines;
    size_t next_timeline;
    uint64_t last_row;    /* its frame, once a timeline has begun */
    rtr_cursor *odd_rows; /* at the next one; NULL past the last */
    RTR_ARRAY(change) changes;
    rtr_series series;
    rtr_buffer line;
} exporter;

static bool add_memory_columns(const rtr_trace *trace, rtr_playtest_columns *columns, rtr_error *error)
{
    rtr_range range;
    for (size_t i = 0; rtr_trace_range_at(trace, i, &range.address, &range.size); i++) {
        uint32_t step = range.size == 2 || range.size == 4 ? range.size : 1;
        if (columns->count + range.size / step > MOST_COLUMNS)
            return rtr_fail(error, RTR_ERROR_LIMIT,
                            "%s has too much memory for a recording; name the addresses, such as 0x359c:u16",
                            rtr_trace_name(trace));
        for (uint32_t done = 0; done < range.size; done += step)
            if (!RTR_ARRAY_PUSH(*columns, (rtr_range){range.address + done, step}))
                return rtr_fail_memory(error);
    }
    return true;
}

static bool list_columns(const rtr_trace *trace, rtr_watchlist watchlist, rtr_playtest_columns *columns,
                         rtr_error *error)
{
    const char *header = rtr_trace_property(trace, RTR_PLAYTEST_KEY_HEADER);
    for (size_t i = 0; i < watchlist.count; i++)
        if (!RTR_ARRAY_PUSH(*columns, watchlist.columns[i]))
            return rtr_fail_memory(error);
    return watchlist.count ||
           (header ? rtr_playtest_parse_header(header, columns, error) : add_memory_columns(trace, columns, error));
}

/* Closes the cursor and sets it to NULL after its last event. */
static bool next_event(rtr_cursor **cursor, rtr_error *error)
{
    rtr_step step = rtr_cursor_next(*cursor, error);
    if (step != RTR_STEP_MOVED) {
        rtr_cursor_close(*cursor);
        *cursor = NULL;
    }
    return step != RTR_STEP_FAILED;
}

static bool first_event(rtr_trace *trace, const char *name, rtr_cursor **cursor, rtr_error *error)
{
    rtr_column column;
    *cursor = NULL;
    return !rtr_trace_find_column(trace, name, &column) ||
           (rtr_cursor_open(trace, column, cursor, error) && next_event(cursor, error));
}

static int compare_changes(const void *a, const void *b)
{
    const change *left = a;
    const change *right = b;
    return left->frame != right->frame ? RTR_COMPARE(left->frame, right->frame)
                                       : RTR_COMPARE(left->column, right->column);
}

static bool list_changes(exporter *out, uint64_t from, uint64_t to, rtr_error *error)
{
    size_t overlap = from > rtr_trace_first_frame(out->trace);
    out->changes.count = 0;
    for (uint32_t column = 0; column < out->columns.count; column++) {
        rtr_range range = out->columns.items[column];
        if (!rtr_series_load_memory(out->trace, range.address, range.size, from - overlap, to, &out->series, error))
            return false;
        for (size_t i = overlap; i < out->series.count; i++)
            if (!RTR_ARRAY_PUSH(out->changes, (change){out->series.times[i], column, (uint32_t)out->series.values[i]}))
                return rtr_fail_memory(error);
    }
    if (out->changes.count)
        qsort(out->changes.items, out->changes.count, sizeof(change), compare_changes);
    return true;
}

/* A timeline needs a row on its first frame, and one on its last to tell how long it is. */
static uint64_t next_timeline_edge(const exporter *out)
{
    if (out->next_timeline == out->timelines.count)
        return UINT64_MAX;
    uint64_t begins = out->timelines.items[out->next_timeline].first_frame;
    return out->next_timeline && out->last_row < begins - 1 ? begins - 1 : begins;
}

/* A row that repeats the number before it shows a load only if it has a cell. */
static bool put_any_cell(exporter *out, uint64_t frame, rtr_error *error)
{
    if (!out->columns.count)
        return true;
    rtr_range range = out->columns.items[0];
    if (!rtr_series_load_memory(out->trace, range.address, range.size, frame, frame, &out->series, error))
        return false;
    rtr_playtest_put_cell(range.address, (uint32_t)out->series.values[0], &out->line);
    return true;
}

/* A row is due where memory changes, a timeline begins or ends, or the import kept one. */
static bool write_rows(exporter *out, uint64_t to, rtr_error *error)
{
    for (size_t next = 0;;) {
        uint64_t changed = next < out->changes.count ? out->changes.items[next].frame : UINT64_MAX;
        uint64_t kept = out->odd_rows ? rtr_cursor_time(out->odd_rows) : UINT64_MAX;
        uint64_t edge = next_timeline_edge(out);
        uint64_t frame = RTR_MIN(changed, RTR_MIN(kept, edge));
        if (frame > to)
            return rtr_buffer_check(&out->line, error);
        uint64_t number = rtr_playtest_recorded_frame(&out->timelines, frame);
        bool repeats = out->next_timeline && number == rtr_playtest_recorded_frame(&out->timelines, out->last_row);
        out->next_timeline += frame == edge && frame == out->timelines.items[out->next_timeline].first_frame;
        out->last_row = frame;
        out->line.size = 0;
        rtr_buffer_printf(&out->line, "%" PRIu64, number);
        if (repeats && frame != changed && !put_any_cell(out, frame, error))
            return false;
        for (; next < out->changes.count && out->changes.items[next].frame == frame; next++)
            rtr_playtest_put_cell(out->columns.items[out->changes.items[next].column].address,
                                  out->changes.items[next].value, &out->line);
        const void *row = out->line.data;
        size_t size = out->line.size;
        if (frame == kept && !rtr_cursor_event(out->odd_rows, &row, &size, error))
            return false;
        if (size)
            fwrite(row, 1, size, out->out);
        fputc('\n', out->out);
        if (frame == kept && !next_event(&out->odd_rows, error))
            return false;
    }
}

static bool write_recording(exporter *out, rtr_watchlist watchlist, rtr_error *error)
{
    rtr_trace *trace = out->trace;
    if (!list_columns(trace, watchlist, &out->columns, error) ||
        !rtr_playtest_number_frames(trace, &out->timelines, error) ||
        (!watchlist.count && !first_event(trace, RTR_PLAYTEST_NAME_ROWS, &out->odd_rows, error)))
        return false;
    /* A cut's first row needs every column, whatever was written on that frame. */
    if (out->odd_rows && rtr_cursor_time(out->odd_rows) == rtr_trace_first_frame(trace) &&
        rtr_trace_property_is(trace, RTR_KEY_KIND, RTR_KIND_CUT) && !next_event(&out->odd_rows, error))
        return false;
    const char *header = watchlist.count ? NULL : rtr_trace_property(trace, RTR_PLAYTEST_KEY_HEADER);
    rtr_playtest_put_header((rtr_watchlist){out->columns.items, out->columns.count}, &out->line);
    if (!rtr_buffer_check(&out->line, error))
        return false;
    fprintf(out->out, "%s\n", header ? header : (const char *)out->line.data);
    uint64_t last = rtr_trace_last_frame(trace);
    for (uint64_t from = rtr_trace_first_frame(trace), span = 0; from <= last; from += span) {
        /* Spans grow across a stretch without changes. */
        span = span && !out->changes.count ? 2 * span : RTR_SPAN_FRAMES;
        uint64_t to = RTR_MIN(from + span - 1, last);
        if (!list_changes(out, from, to, error) || !write_rows(out, to, error))
            return false;
    }
    if (watchlist.count || !rtr_trace_property(trace, RTR_PLAYTEST_KEY_OPEN_END))
        fprintf(out->out, "%" PRIu64 "\n", rtr_playtest_recorded_frame(&out->timelines, last));
    return true;
}

bool rtr_playtest_write_recording(rtr_trace *trace, rtr_watchlist watchlist, FILE *out, rtr_error *error)
{
    exporter state = {.trace = trace, .out = out};
    bool ok = write_recording(&state, watchlist, error);
    if (state.odd_rows)
        rtr_cursor_close(state.odd_rows);
    free(state.columns.items);
    free(state.timelines.items);
    free(state.changes.items);
    rtr_series_free(&state.series);
    rtr_buffer_free(&state.line);
    return ok;
}

/* Leaves the text empty when the trace has none. */
static bool read_meta_text(rtr_trace *trace, rtr_buffer *text, json_t **meta, rtr_error *error)
{
    rtr_column column;
    uint64_t frame;
    *meta = NULL;
    return !rtr_trace_find_column(trace, RTR_PLAYTEST_NAME_META, &column) ||
           (rtr_trace_read_event(trace, RTR_PLAYTEST_NAME_META, rtr_trace_last_frame(trace), &frame, text, error) &&
            rtr_json_parse(RTR_PLAYTEST_META, text->data, text->size, meta, error));
}

bool rtr_playtest_read_meta(rtr_trace *trace, json_t **meta, rtr_error *error)
{
    rtr_buffer text = {0};
    bool ok = read_meta_text(trace, &text, meta, error);
    rtr_buffer_free(&text);
    return ok;
}

bool rtr_playtest_carry_meta(rtr_trace *trace, rtr_writer *writer, rtr_error *error)
{
    rtr_buffer text = {0};
    json_t *meta;
    bool ok = read_meta_text(trace, &text, &meta, error);
    if (meta)
        rtr_writer_emit(writer, rtr_writer_add_events(writer, RTR_PLAYTEST_NAME_META), text.data, text.size);
    json_decref(meta);
    rtr_buffer_free(&text);
    return ok;
}

static bool is_load_marker(const rtr_playtest_timelines *timelines, const char *name, uint64_t frame)
{
    for (size_t i = 0; i < timelines->count; i++) {
        char own[RTR_MAX_NAME];
        snprintf(own, sizeof own, RTR_PLAYTEST_LOAD_MARKER, timelines->items[i].load);
        if (timelines->items[i].load && timelines->items[i].first_frame == frame && strcmp(name, own) == 0)
            return true;
    }
    return false;
}

/* Markers keep their order in the file, and those that the import left out stay. */
static bool update_markers(const rtr_trace *trace, const rtr_playtest_timelines *timelines, json_t *meta, bool *changed,
                           rtr_error *error)
{
    json_t *old = json_object_get(meta, "markers");
    json_t *markers = json_is_object(old) ? json_copy(old) : json_object();
    bool ok = true;
    const char *name;
    json_t *value;
    uint64_t frame;
    json_object_foreach(old, name, value)
    {
        if (json_is_integer(value) && rtr_playtest_find_frame(timelines, (uint64_t)json_integer_value(value), &frame) &&
            !rtr_trace_find_marker(trace, name, &frame))
            json_object_del(markers, name);
    }
    for (size_t i = 0; ok && i < rtr_trace_marker_count(trace); i++) {
        name = rtr_trace_marker_at(trace, i, &frame);
        json_int_t recorded = (json_int_t)rtr_playtest_recorded_frame(timelines, frame);
        if (!is_load_marker(timelines, name, frame))
            ok = json_object_set_new(markers, name, json_integer(recorded)) == 0 || rtr_fail_memory(error);
    }
    *changed = old ? !json_equal(old, markers) : json_object_size(markers) != 0;
    return (json_object_set_new(meta, "markers", markers) == 0 ||
            rtr_fail(error, RTR_ERROR_INVALID, RTR_PLAYTEST_META " does not hold a JSON object")) &&
           ok;
}

/* The original text is kept while it still says the same. */
static bool write_meta(const rtr_trace *trace, const rtr_playtest_timelines *timelines, json_t *meta,
                       const rtr_buffer *original, const char *path, rtr_replace replace, rtr_error *error)
{
    bool changed;
    if (!update_markers(trace, timelines, meta, &changed, error))
        return false;
    if (original->size && !changed)
        return rtr_file_write(path, replace, original->data, original->size, error);
    rtr_buffer text = {0};
    bool ok = rtr_json_put(meta, &text, error) && rtr_file_write(path, replace, text.data, text.size, error);
    rtr_buffer_free(&text);
    return ok;
}

/* In meta.json and the names of screenshots, a recorded number that occurs twice stands for the later frame. */
static bool can_name(const rtr_playtest_timelines *timelines, uint64_t frame)
{
    uint64_t meant = 0;
    rtr_playtest_find_frame(timelines, rtr_playtest_recorded_frame(timelines, frame), &meant);
    return meant == frame;
}

static bool check_markers(const rtr_trace *trace, const rtr_playtest_timelines *timelines, const char *folder,
                          const char *advice, rtr_error *error)
{
    for (size_t i = 0; i < rtr_trace_marker_count(trace); i++) {
        uint64_t frame;
        const char *name = rtr_trace_marker_at(trace, i, &frame);
        if (!is_load_marker(timelines, name, frame) && !can_name(timelines, frame))
            return rtr_fail(error, RTR_ERROR_INVALID,
                            "%s: " RTR_PLAYTEST_META " cannot name frame %" PRIu64
                            ", whose recorded number comes again after a state load; %s '%s'",
                            folder, frame, advice, name);
    }
    return true;
}

bool rtr_playtest_hold(const char *path, rtr_shared_file **held, rtr_error *error)
{
    /* Not meta.json itself, which need not exist yet. */
    char *recording = rtr_file_is_folder(path) ? rtr_format("%s/" RTR_PLAYTEST_RECORDING, path) : strdup(path);
    bool ok = recording ? rtr_shared_file_hold(recording, held, error) : rtr_fail_memory(error);
    free(recording);
    return ok;
}

/* They come from the recording and not from meta.json, so the next import would undo the edit. */
static bool check_load_markers(const rtr_trace *trace, const rtr_playtest_timelines *timelines, const char *folder,
                               rtr_error *error)
{
    for (const rtr_playtest_timeline *each = timelines->items; each != RTR_ARRAY_END(*timelines); each++) {
        char name[RTR_MAX_NAME];
        snprintf(name, sizeof name, RTR_PLAYTEST_LOAD_MARKER, each->load);
        if (each->load && !rtr_trace_find_marker(trace, name, &(uint64_t){0}))
            return rtr_fail(error, RTR_ERROR_INVALID,
                            "%s: '%s' marks where the recording loaded a state, so it cannot be renamed or removed",
                            folder, name);
    }
    return true;
}

static bool save_markers(const rtr_trace *trace, const rtr_playtest_timelines *timelines, const char *folder,
                         rtr_error *error)
{
    if (!check_load_markers(trace, timelines, folder, error) ||
        !check_markers(trace, timelines, folder, "import the scenario to mark it as", error))
        return false;
    char *path = rtr_format("%s/" RTR_PLAYTEST_META, folder);
    if (!path)
        return rtr_fail_memory(error);
    json_t *meta = rtr_file_exists(path) ? NULL : json_object();
    bool ok = meta || rtr_json_read(path, &meta, error);
    ok = ok && write_meta(trace, timelines, meta, &(rtr_buffer){0}, path, RTR_REPLACE_EDITED, error);
    json_decref(meta);
    free(path);
    return ok;
}

bool rtr_playtest_save_markers(const rtr_trace *trace, const char *folder, rtr_error *error)
{
    rtr_playtest_timelines timelines = {0};
    bool ok = rtr_playtest_list_timelines(trace, &timelines, error) && save_markers(trace, &timelines, folder, error);
    free(timelines.items);
    return ok;
}

json_t *rtr_playtest_load_markers(const rtr_trace *trace)
{
    json_t *names = json_array();
    rtr_playtest_timelines timelines = {0};
    rtr_playtest_list_timelines(trace, &timelines, &(rtr_error){0});
    for (size_t i = 0; i < timelines.count; i++) {
        char name[RTR_MAX_NAME];
        snprintf(name, sizeof name, RTR_PLAYTEST_LOAD_MARKER, timelines.items[i].load);
        if (timelines.items[i].load)
            json_array_append_new(names, json_string(name));
    }
    free(timelines.items);
    return names;
}

static bool describe(const rtr_trace *trace, rtr_watchlist watchlist, const char *folder, json_t **meta,
                     rtr_error *error)
{
    rtr_playtest_columns columns = {0};
    json_t *addresses = json_array();
    bool ok = list_columns(trace, watchlist, &columns, error);
    for (size_t i = 0; i < columns.count; i++)
        json_array_append_new(addresses,
                              json_pack("{so so ss}", "address", json_sprintf("0x%04x", columns.items[i].address),
                                        "size", json_sprintf("u%u", 8 * columns.items[i].size), "label", ""));
    free(columns.items);
    const char *game = rtr_trace_property(trace, RTR_KEY_CONTENT_NAME);
    *meta = json_pack("{so? ss ss ss* sI s{} so}", "name", json_string(rtr_path_name(folder)), "description", "",
                      "game", game ? game : "", "console", rtr_trace_console(trace), "firstFrame",
                      (json_int_t)rtr_trace_first_frame(trace), "markers", "addresses", addresses);
    return ok && (*meta || rtr_fail_memory(error));
}

/* They would be read back as the new scenario's. */
static bool remove_old_shots(const char *folder, rtr_error *error)
{
    rtr_words shots = {0};
    bool ok = rtr_folder_list(folder, "+([0-9]).png", &shots, error);
    for (size_t i = 0; ok && i < shots.count; i++)
        ok = rtr_output_check(shots.items[i], RTR_REPLACE_ANY, error);
    for (size_t i = 0; ok && i < shots.count; i++)
        ok = rtr_file_remove(shots.items[i]) || rtr_fail_errno(error, "%s", shots.items[i]);
    rtr_words_free(&shots);
    return ok;
}

static bool write_shot(rtr_cursor *shot, const rtr_playtest_timelines *timelines, const char *folder, rtr_error *error)
{
    uint64_t frame = rtr_cursor_time(shot);
    if (!can_name(timelines, frame))
        return true;
    const void *png;
    size_t size;
    char *path = rtr_format("%s/%" PRIu64 ".png", folder, rtr_playtest_recorded_frame(timelines, frame));
    if (!path)
        return rtr_fail_memory(error);
    bool ok = rtr_cursor_event(shot, &png, &size, error) && rtr_file_write(path, true, png, size, error);
    free(path);
    return ok;
}

static bool write_shots(rtr_trace *trace, const rtr_playtest_timelines *timelines, const char *folder, rtr_error *error)
{
    rtr_cursor *shots = NULL;
    bool ok = first_event(trace, RTR_NAME_SCREENSHOT, &shots, error) && (!shots || rtr_folder_make(folder, error));
    while (ok && shots)
        ok = write_shot(shots, timelines, folder, error) && next_event(&shots, error);
    if (shots)
        rtr_cursor_close(shots);
    return ok;
}

static bool write_recording_file(rtr_trace *trace, rtr_watchlist watchlist, const char *path, rtr_error *error)
{
    rtr_output output;
    if (!rtr_output_open(path, true, &output, error))
        return false;
    if (rtr_playtest_write_recording(trace, watchlist, output.stream, error))
        return rtr_output_commit(&output, error);
    rtr_output_abandon(&output);
    return false;
}

bool rtr_playtest_write_scenario(rtr_trace *trace, rtr_watchlist watchlist, const char *folder, bool replace,
                                 rtr_error *error)
{
    enum { RECORDING, META, SHOTS, PATH_COUNT };
    static const char *const names[PATH_COUNT] = {RTR_PLAYTEST_RECORDING, RTR_PLAYTEST_META, RTR_PLAYTEST_SHOTS};
    char *paths[PATH_COUNT] = {0};
    rtr_playtest_timelines timelines = {0};
    bool ok = rtr_playtest_number_frames(trace, &timelines, error);
    if (ok && !rtr_trace_property(trace, RTR_PLAYTEST_KEY_LOADS))
        ok = check_markers(trace, &timelines, folder, "export the recording alone, or remove the marker", error);
    for (size_t i = 0; ok && i < PATH_COUNT; i++)
        ok = ((paths[i] = rtr_format("%s/%s", folder, names[i])) || rtr_fail_memory(error)) &&
             (i == SHOTS || rtr_output_check(paths[i], replace, error));
    if (ok && !replace && rtr_file_exists(paths[SHOTS]))
        ok = rtr_fail_exists(error, paths[SHOTS]);
    rtr_buffer original = {0};
    json_t *meta = NULL;
    ok = ok && (watchlist.count || read_meta_text(trace, &original, &meta, error)) &&
         (meta || describe(trace, watchlist, folder, &meta, error)) && rtr_folder_make(folder, error) &&
         remove_old_shots(paths[SHOTS], error) && write_recording_file(trace, watchlist, paths[RECORDING], error) &&
         write_meta(trace, &timelines, meta, &original, paths[META], replace, error) &&
         write_shots(trace, &timelines, paths[SHOTS], error);
    free(timelines.items);
    json_decref(meta);
    rtr_buffer_free(&original);
    for (size_t i = 0; i < PATH_COUNT; i++)
        free(paths[i]);
    return ok;
}
