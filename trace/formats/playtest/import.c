/* A writer's columns come before its first frame, so the recording is read twice: to plan, and then to write. */
#include "trace/base/file.h"
#include "trace/base/json.h"
#include "trace/formats/playtest/rows.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct shot {
    uint64_t frame;
    char *path;
} shot;

typedef struct importer {
    rtr_writer *writer;
    rtr_warnings warnings;
    char *recording_path;
    char *meta_path;
    rtr_buffer meta;

    size_t row_count;
    bool has_odd_rows;
    bool has_end_row;
    rtr_playtest_timelines timelines;
    RTR_ARRAY(shot) shots; /* by frame */

    size_t shots_written;
    rtr_column shot_column;
    rtr_column load_column;
    rtr_column saved_column;
    rtr_playtest_timelines ancestry; /* those that lead up to the row being written */
} importer;

bool rtr_playtest_accepts(const char *path)
{
    if (rtr_file_is_folder(path)) {
        char *recording = rtr_format("%s/" RTR_PLAYTEST_RECORDING, path);
        bool found = recording && rtr_file_exists(recording);
        free(recording);
        return found;
    }
    if (rtr_path_has_extension(path, "rtr"))
        return false;
    rtr_lines lines;
    rtr_error ignored;
    if (!rtr_lines_open(path, &lines, &ignored))
        return false;
    bool found = strcmp(rtr_path_name(path), RTR_PLAYTEST_RECORDING) == 0 ||
                 (rtr_lines_next(&lines) && strncmp(lines.text, "frame,0x", strlen("frame,0x")) == 0);
    rtr_lines_close(&lines, &ignored);
    return found;
}

/* A bare number may repeat the frame before it. Any other row that does not move on comes after a load. */
static bool follows_load(const rtr_playtest_rows *rows, uint64_t frame_before)
{
    return rows->count > 1 && (rows->frame < frame_before || (rows->frame == frame_before && rows->written.count));
}

static bool plan(importer *in, rtr_error *error)
{
    rtr_playtest_rows rows;
    if (!rtr_playtest_rows_open(in->recording_path, in->warnings, &rows, error))
        return false;
    rtr_playtest_timeline *last = NULL;
    bool ok = true;
    for (uint64_t before = 0; ok && rtr_playtest_rows_next(&rows); before = rows.frame) {
        bool begins = !last || follows_load(&rows, before);
        rtr_playtest_timeline next = {last ? last->first_frame + last->length : rows.frame, rows.frame, 0,
                                      in->timelines.count};
        ok = !begins || RTR_ARRAY_PUSH(in->timelines, next) || rtr_fail_memory(error);
        if (!ok)
            break;
        last = &in->timelines.items[in->timelines.count - 1];
        last->length = rows.frame - last->recorded_first + 1;
        in->has_odd_rows |= !rows.is_plain || in->has_end_row;
        in->has_end_row = !begins && !rows.written.count;
        rtr_playtest_rows_apply(&rows);
    }
    in->row_count = rows.count;
    return rtr_playtest_rows_close(&rows, error) && ok &&
           (in->row_count || rtr_fail(error, RTR_ERROR_INVALID, "%s: the recording has no rows", in->recording_path));
}

static int compare_shots(const void *a, const void *b)
{
    uint64_t left = ((const shot *)a)->frame;
    uint64_t right = ((const shot *)b)->frame;
    return RTR_COMPARE(left, right);
}

static bool list_shots(importer *in, const char *scenario, rtr_error *error)
{
    char *path = rtr_format("%s/" RTR_PLAYTEST_SHOTS, scenario);
    if (!path)
        return rtr_fail_memory(error);
    rtr_words files = {0};
    bool ok = rtr_file_is_folder(path)
                  ? rtr_folder_list(path, "*.png", &files, error)
                  : !rtr_file_exists(path) || rtr_fail(error, RTR_ERROR_INVALID, "%s: it is not a folder", path);
    for (size_t i = 0; ok && i < files.count; i++) {
        const char *name = rtr_path_name(files.items[i]);
        char *end;
        shot found = {.path = files.items[i]};
        uint64_t recorded = strtoull(name, &end, 10);
        if (end == name || *end != '.' || !rtr_playtest_find_frame(&in->timelines, recorded, &found.frame))
            rtr_warn(in->warnings, "%s is not named after a recorded frame, and is left out", found.path);
        else if (RTR_ARRAY_PUSH(in->shots, found))
            files.items[i] = NULL;
        else
            ok = rtr_fail_memory(error);
    }
    rtr_words_free(&files);
    if (in->shots.count)
        qsort(in->shots.items, in->shots.count, sizeof(shot), compare_shots);
    free(path);
    return ok;
}

static void mark_loads(importer *in)
{
    rtr_buffer loads = {0};
    for (size_t i = 1; i < in->timelines.count; i++) {
        const rtr_playtest_timeline *timeline = &in->timelines.items[i];
        char name[RTR_MAX_NAME];
        snprintf(name, sizeof name, RTR_PLAYTEST_LOAD_MARKER, i);
        rtr_writer_mark_at(in->writer, name, timeline->first_frame);
        rtr_buffer_printf(&loads, "%" PRIu64 "=%" PRIu64 " ", timeline->first_frame, timeline->recorded_first);
    }
    if (loads.size) {
        rtr_writer_set_property(in->writer, RTR_PLAYTEST_KEY_LOADS, (const char *)loads.data);
        rtr_warn(in->warnings,
                 "%s: the frame numbers go back where a state was loaded (%zu in all); the trace counts on instead, "
                 "from the marker load-1 at frame %" PRIu64,
                 in->recording_path, in->timelines.count - 1, in->timelines.items[1].first_frame);
    }
    rtr_buffer_free(&loads);
}

static bool read_meta(importer *in, rtr_error *error)
{
    json_t *meta;
    if (!rtr_text_read(in->meta_path, RTR_MAX_EVENT, &in->meta, error) ||
        !rtr_json_parse(in->meta_path, in->meta.data, in->meta.size, &meta, error))
        return false;
    const char *console = json_string_value(json_object_get(meta, "console"));
    if (console && rtr_console_map_find(console))
        rtr_writer_set_console(in->writer, console);
    const char *name;
    json_t *value;
    json_t *markers = json_object_get(meta, "markers");
    json_object_foreach(markers, name, value)
    {
        uint64_t frame;
        if (!*name || strlen(name) > RTR_MAX_NAME || !json_is_integer(value) ||
            !rtr_playtest_find_frame(&in->timelines, (uint64_t)json_integer_value(value), &frame))
            rtr_warn(in->warnings, "%s: the marker '%s' does not name a recorded frame, and is left out", in->meta_path,
                     name);
        else
            rtr_writer_mark_at(in->writer, name, frame);
    }
    json_decref(meta);
    return true;
}

static rtr_column add_aside(rtr_writer *writer, const char *name)
{
    rtr_column column = rtr_writer_add_events(writer, name);
    rtr_writer_flag(writer, column, RTR_COLUMN_ASIDE);
    return column;
}

/* Ends the frame in progress, and any with a screenshot before the given one. */
static bool advance_to(importer *in, uint64_t frame, rtr_error *error)
{
    while (rtr_writer_frame(in->writer) < frame) {
        const shot *next = in->shots_written < in->shots.count ? &in->shots.items[in->shots_written] : NULL;
        if (next && next->frame == rtr_writer_frame(in->writer)) {
            rtr_buffer png = {0};
            if (!rtr_file_read(next->path, RTR_MAX_EVENT, &png, error))
                return false;
            rtr_writer_emit(in->writer, in->shot_column, png.data, png.size);
            rtr_buffer_free(&png);
            in->shots_written++;
        } else if (rtr_writer_end_frame(in->writer, error)) {
            rtr_writer_skip_to(in->writer, next ? RTR_MIN(next->frame, frame) : frame);
        } else {
            return false;
        }
    }
    return true;
}

/* The state is from the frame before the timeline's first. Where that number was played more than once, it is taken to
 * be the latest. One that was never played is from before the recording, or from another. */
static bool emit_load(importer *in, const rtr_playtest_timeline *timeline, rtr_error *error)
{
    rtr_playtest_timelines *ancestry = &in->ancestry;
    if (!RTR_ARRAY_PUSH(*ancestry, timeline[-1]))
        return rtr_fail_memory(error);
    while (ancestry->count && ancestry->items[ancestry->count - 1].recorded_first >= timeline->recorded_first)
        ancestry->count--;
    rtr_writer_emit(in->writer, in->load_column, "", 0);
    if (!ancestry->count)
        return true;
    const rtr_playtest_timeline *parent = &ancestry->items[ancestry->count - 1];
    uint64_t saved = parent->first_frame + (timeline->recorded_first - 1 - parent->recorded_first);
    char text[sizeof "18446744073709551615"];
    snprintf(text, sizeof text, "%" PRIu64, saved);
    rtr_writer_emit(in->writer, in->saved_column, text, strlen(text));
    return true;
}

static bool write_rows(importer *in, rtr_playtest_rows *rows, bool keeps_meta, rtr_error *error)
{
    rtr_writer *writer = in->writer;
    const rtr_playtest_timeline *timeline = in->timelines.items;
    const rtr_playtest_timeline *last = timeline + in->timelines.count - 1;
    if (rows->ranges.count)
        rtr_writer_add_ranges(writer, "memory", rows->ranges.items, rows->ranges.count, rows->memory);
    if (timeline < last) {
        in->load_column = rtr_writer_add_events(writer, RTR_NAME_LOAD);
        in->saved_column = add_aside(writer, RTR_NAME_LOAD_SAVED);
    }
    rtr_column odd_rows = in->has_odd_rows ? add_aside(writer, RTR_PLAYTEST_NAME_ROWS) : 0;
    in->shot_column = in->shots.count ? add_aside(writer, RTR_NAME_SCREENSHOT) : 0;
    if (!rows->plain_header)
        rtr_writer_set_property(writer, RTR_PLAYTEST_KEY_HEADER, rows->header);
    if (!in->has_end_row)
        rtr_writer_set_property(writer, RTR_PLAYTEST_KEY_OPEN_END, "true");
    rtr_writer_skip_to(writer, timeline->first_frame);
    if (keeps_meta)
        rtr_writer_emit(writer, add_aside(writer, RTR_PLAYTEST_NAME_META), in->meta.data, in->meta.size);

    for (uint64_t before = 0; rows->count < in->row_count && rtr_playtest_rows_next(rows); before = rows->frame) {
        bool loaded = timeline < last && follows_load(rows, before);
        bool is_bare = rows->count > 1 && !loaded && !rows->written.count;
        timeline += loaded;
        if (!advance_to(in, timeline->first_frame + (rows->frame - timeline->recorded_first), error))
            return false;
        rtr_playtest_rows_apply(rows);
        if (loaded && !emit_load(in, timeline, error))
            return false;
        if (in->has_odd_rows && (is_bare ? rows->frame != before && rows->count < in->row_count : !rows->is_plain))
            rtr_writer_emit(writer, odd_rows, rows->text, strlen(rows->text));
    }
    return advance_to(in, rtr_writer_frame(writer) + 1, error);
}

static bool import(importer *in, const char *path, rtr_error *error)
{
    bool is_folder = rtr_file_is_folder(path);
    char *folder = is_folder ? strdup(path) : rtr_path_folder(path);
    in->recording_path = is_folder ? rtr_format("%s/" RTR_PLAYTEST_RECORDING, path) : strdup(path);
    in->meta_path = folder ? rtr_format("%s/" RTR_PLAYTEST_META, folder) : NULL;
    free(folder);
    if (!in->recording_path || !in->meta_path)
        return rtr_fail_memory(error);
    bool has_meta =
        strcmp(rtr_path_name(in->recording_path), RTR_PLAYTEST_RECORDING) == 0 && rtr_file_exists(in->meta_path);
    if (!plan(in, error) || (is_folder && !list_shots(in, path, error)))
        return false;
    mark_loads(in);
    rtr_playtest_rows rows;
    if ((has_meta && !read_meta(in, error)) ||
        !rtr_playtest_rows_open(in->recording_path, (rtr_warnings){0}, &rows, error))
        return false;
    bool ok = write_rows(in, &rows, has_meta && is_folder, error);
    return rtr_playtest_rows_close(&rows, error) && ok;
}

bool rtr_playtest_import(const char *path, rtr_writer *writer, rtr_warnings warnings, rtr_error *error)
{
    importer in = {.writer = writer, .warnings = warnings};
    bool ok = import(&in, path, error);
    for (size_t i = 0; i < in.shots.count; i++)
        free(in.shots.items[i].path);
    free(in.shots.items);
    free(in.timelines.items);
    free(in.ancestry.items);
    free(in.recording_path);
    free(in.meta_path);
    rtr_buffer_free(&in.meta);
    return ok;
}
