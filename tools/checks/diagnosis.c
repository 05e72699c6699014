#include "tools/checks/diagnosis.h"

#include "engine/psp/call_names.h"
#include "engine/psp/columns.h"
#include "engine/psp/devices/columns.h"
#include "engine/psp/error_text.h"
#include "engine/psp/kernel/errors.h"
#include "trace/base/file.h"
#include "trace/base/reader.h"
#include "trace/model/names.h"
#include "trace/model/series.h"
#include "trace/query/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct survey {
    rtr_trace *trace;
    uint64_t frame;
    json_t *findings;
    rtr_error *error;
} survey;

/* Given each event's bytes, with a NUL after them. */
typedef void event_reader(json_t *into, char *bytes, size_t size, uint64_t frame);

/* A column that the trace lacks has no events. */
static bool read_events(const survey *run, const char *name, bool last_only, event_reader *reader, json_t *into)
{
    rtr_column column;
    rtr_cursor *cursor;
    if (!rtr_trace_find_column(run->trace, name, &column))
        return true;
    if (!rtr_cursor_open(run->trace, column, &cursor, run->error))
        return false;
    rtr_buffer copy = {0};
    rtr_step step = last_only ? rtr_cursor_seek(cursor, run->frame, run->error) : rtr_cursor_next(cursor, run->error);
    while (step == RTR_STEP_MOVED && rtr_cursor_time(cursor) <= run->frame) {
        const void *bytes;
        size_t size;
        step = RTR_STEP_FAILED;
        if (!rtr_cursor_event(cursor, &bytes, &size, run->error))
            break;
        copy.size = 0;
        rtr_buffer_put(&copy, bytes, size);
        rtr_buffer_put_byte(&copy, 0);
        if (!rtr_buffer_check(&copy, run->error))
            break;
        reader(into, (char *)copy.data, size, rtr_cursor_time(cursor));
        step = last_only ? RTR_STEP_END : rtr_cursor_next(cursor, run->error);
    }
    rtr_buffer_free(&copy);
    rtr_cursor_close(cursor);
    return step != RTR_STEP_FAILED;
}

/* A tally maps each name to its own entry of the findings. */
static void count(json_t *tally, const char *key, const char *name, uint32_t times, uint64_t frame)
{
    json_t *entry = json_object_get(tally, name);
    if (!entry) {
        entry = json_pack("{s:o, s:i, s:I}", key, rtr_json_string(name), "count", 0, "first_frame", (json_int_t)frame);
        if (json_object_set_new_nocheck(tally, name, entry) != 0)
            return;
    }
    json_t *total = json_object_get(entry, "count");
    json_integer_set(total, json_integer_value(total) + times);
}

static void count_call(json_t *tally, char *text, size_t size, uint64_t frame)
{
    static const char summary[] = " called ";
    (void)size;
    char *rest = text + strcspn(text, "( ");
    uint32_t times = *rest == '(';
    if (strncmp(rest, summary, strlen(summary)) == 0)
        times = (uint32_t)strtoul(rest + strlen(summary), NULL, 10);
    *rest = 0;
    if (times)
        count(tally, "name", text, times, frame);
}

static void count_missing(json_t *tally, char *text, size_t size, uint64_t frame)
{
    (void)size;
    count(tally, "name", text, 1, frame);
}

typedef struct failed_call {
    const char *name;
    uint32_t error;
    const char *path; /* or NULL */
} failed_call;

/* Cuts up a line of the failures or of the calls. False for one that did not fail. */
static bool read_failure(char *text, failed_call *call)
{
    static const char *const signs[] = {" = ", " returns "};
    static const char path_sign[] = " for ";
    char *result = NULL;
    for (size_t i = 0; !result && i < RTR_COUNT(signs); i++) {
        char *sign = strstr(text, signs[i]);
        result = sign ? sign + strlen(signs[i]) : NULL;
    }
    if (!result)
        return false;
    char *rest;
    uint64_t value = strtoull(result, &rest, 16);
    bool has_path = strncmp(rest, path_sign, strlen(path_sign)) == 0;
    text[strcspn(text, "( ")] = 0;
    *call = (failed_call){text, (uint32_t)value, has_path ? rest + strlen(path_sign) : NULL};
    return psp_is_error(call->name, value);
}

/* Equal failures are one entry, and the entries stay in the order in which they last happened. */
static void count_failure(json_t *tally, failed_call call, uint64_t frame)
{
    char code[sizeof "0xffffffff"];
    snprintf(code, sizeof code, "0x%08x", call.error);
    char *key = rtr_format("%s %s %s", call.name, code, call.path ? call.path : "");
    if (!key)
        return;
    json_int_t times = json_integer_value(json_object_get(json_object_get(tally, key), "count")) + 1;
    json_object_del(tally, key);
    json_object_set_new_nocheck(tally, key,
                                json_pack("{s:o, s:s, s:s, s:o, s:I, s:I}", "name", rtr_json_string(call.name), "error",
                                          code, "meaning", psp_error_text(call.error), "path",
                                          rtr_json_string(call.path), "count", times, "frame", (json_int_t)frame));
    free(key);
}

static void note_failure(json_t *tally, char *text, size_t size, uint64_t frame)
{
    (void)size;
    failed_call call;
    if (read_failure(text, &call))
        count_failure(tally, call, frame);
}

static void note_unknown_call(json_t *tally, char *text, size_t size, uint64_t frame)
{
    (void)size;
    if (psp_is_import(text))
        count_failure(tally, (failed_call){text, PSP_ERROR_NOT_LINKED, NULL}, frame);
}

static void count_missing_file(json_t *tally, char *text, size_t size, uint64_t frame)
{
    (void)size;
    failed_call call;
    if (read_failure(text, &call) && call.path && psp_error_is_missing_file(call.error))
        count(tally, "path", call.path, 1, frame);
}

static void count_missing_on_host(json_t *tally, char *text, size_t size, uint64_t frame)
{
    static const char sign[] = "missing ";
    (void)size;
    char *hash = strrchr(text, ' ');
    if (strncmp(text, sign, strlen(sign)) != 0 || hash < text + strlen(sign))
        return;
    *hash = 0;
    count(tally, "path", text + strlen(sign), 1, frame);
}

static void count_samples(json_t *tally, char *bytes, size_t size, uint64_t frame)
{
    for (rtr_reader samples = rtr_reader_of(bytes, size); samples.left >= sizeof(uint32_t);) {
        char address[16];
        snprintf(address, sizeof address, "0x%08" PRIx64, rtr_read_le(&samples, sizeof(uint32_t)));
        count(tally, "pc", address, 1, frame);
    }
}

typedef struct ranked {
    json_int_t count;
    const char *name;
    json_t *entry;
} ranked;

static int by_count(const void *first, const void *second)
{
    const ranked *a = first, *b = second;
    return a->count != b->count ? RTR_COMPARE(b->count, a->count) : strcmp(a->name, b->name);
}

/* Adds the most frequent under `key`, and the count of all under `total_key`. */
static bool add_ranking(const survey *run, const char *column, event_reader *reader, size_t top, const char *key,
                        const char *total_key)
{
    json_t *tally = json_object(), *list = json_array(), *entry;
    RTR_ARRAY(ranked) ranking = {0};
    json_int_t total = 0;
    const char *name;
    bool ok = read_events(run, column, false, reader, tally);
    json_object_foreach(tally, name, entry)
    {
        ranked each = {json_integer_value(json_object_get(entry, "count")), name, entry};
        total += each.count;
        ok = ok && (RTR_ARRAY_PUSH(ranking, each) || rtr_fail_memory(run->error));
    }
    if (ranking.count)
        qsort(ranking.items, ranking.count, sizeof *ranking.items, by_count);
    for (size_t i = 0; i < RTR_MIN(ranking.count, top); i++)
        json_array_append(list, ranking.items[i].entry);
    json_object_set_new(run->findings, total_key, json_integer(total));
    json_object_set_new(run->findings, key, list);
    free(ranking.items);
    json_decref(tally);
    return ok;
}

/* Where an entry's name is "LIBRARY:NID", that becomes its "import", and the name is the call's own. */
static void name_imports(const survey *run, const char *list)
{
    const json_t *entries = json_object_get(run->findings, list);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        json_t *import = json_object_get(entry, "name");
        const char *name = json_is_string(import) ? psp_import_name(json_string_value(import)) : NULL;
        if (!name)
            continue;
        json_object_set(entry, "import", import);
        json_object_set_new(entry, "name", json_string(name));
    }
}

static json_int_t frame_of(const json_t *entry)
{
    return json_integer_value(json_object_get(entry, "frame"));
}

static json_t *list_latest(json_t *tally, size_t top)
{
    json_t *list = json_array();
    for (void *each = json_object_iter(tally); each; each = json_object_iter_next(tally, each)) {
        json_t *entry = json_object_iter_value(each);
        size_t place = json_array_size(list);
        while (place && frame_of(json_array_get(list, place - 1)) > frame_of(entry))
            place--;
        json_array_insert(list, place, entry);
        if (json_array_size(list) > top)
            json_array_remove(list, 0);
    }
    return list;
}

/* A trace of format version 1 has no column of failures. Its calls have no paths, but the host's answers do. */
static bool add_failures(const survey *run, size_t top)
{
    bool has_failures = rtr_trace_find_column(run->trace, PSP_COLUMN_FAILURES, &(rtr_column){0});
    const char *listing = has_failures ? PSP_COLUMN_FAILURES : PSP_COLUMN_CALLS;
    json_t *tally = json_object();
    bool ok = read_events(run, listing, false, note_failure, tally);
    if (ok && !has_failures)
        ok = read_events(run, PSP_COLUMN_UNIMPLEMENTED, false, note_unknown_call, tally);
    json_object_set_new(run->findings, "failed_calls", list_latest(tally, top));
    json_decref(tally);
    const char *paths = has_failures ? PSP_COLUMN_FAILURES : RTR_NAME_PSP_HOST;
    event_reader *reader = has_failures ? count_missing_file : count_missing_on_host;
    return ok && add_ranking(run, paths, reader, top, "missing_files", "missing_file_count");
}

static void note_stop(json_t *findings, char *text, size_t size, uint64_t frame)
{
    json_object_set_new(findings, "stop",
                        json_pack("{s:I, s:b, s:o}", "frame", (json_int_t)frame, "fault",
                                  strncmp(text, "fault", strlen("fault")) == 0, "reason", rtr_json_text(text, size)));
}

static void note_dialog(json_t *findings, char *text, size_t size, uint64_t frame)
{
    json_object_set_new(findings, "last_dialog",
                        json_pack("{s:I, s:o}", "frame", (json_int_t)frame, "text", rtr_json_text(text, size)));
}

static void note_threads(json_t *findings, char *text, size_t size, uint64_t frame)
{
    static const char *const keys[] = {"uid", "name", "priority", "pc", "state", "waits_for"};
    (void)size;
    json_object_set_new(findings, "threads_frame", json_integer((json_int_t)frame));
    for (char *line; (line = strsep(&text, "\n")) && *line;) {
        json_t *thread = json_object();
        for (size_t i = 0; i < RTR_COUNT(keys); i++) {
            const char *field = strsep(&line, "\t");
            json_object_set_new(thread, keys[i], rtr_json_string(field && *field ? field : NULL));
        }
        json_array_append_new(json_object_get(findings, "threads"), thread);
    }
}

static bool add_signal(const survey *run, const char *name, const char *key)
{
    rtr_column column;
    int64_t value = 0;
    if (rtr_trace_find_column(run->trace, name, &column) &&
        !rtr_trace_read_signal(run->trace, run->frame, column, &value, run->error))
        return false;
    json_object_set_new(run->findings, key, json_integer(value));
    return true;
}

/* What the screen shows at the frame, and since when. */
static bool add_screen(const survey *run)
{
    static const char *const names[] = {"off", "blank", "picture"};
    rtr_column column;
    rtr_series series = {0};
    uint64_t screen = PSP_SCREEN_OFF, since = rtr_trace_first_frame(run->trace);
    bool ever = false;
    bool ok = !rtr_trace_find_column(run->trace, PSP_COLUMN_SCREEN, &column) ||
              rtr_series_load_signal(run->trace, column, since, run->frame, &series, run->error);
    for (size_t i = 0; i < series.count; i++) {
        screen = RTR_MIN((uint64_t)series.values[i], PSP_SCREEN_PICTURE);
        since = series.times[i];
        ever |= screen == PSP_SCREEN_PICTURE;
    }
    rtr_series_free(&series);
    json_object_set_new(run->findings, "screen",
                        json_pack("{s:s, s:b, s:I, s:b}", "shows", names[screen], "blank", screen != PSP_SCREEN_PICTURE,
                                  "since_frame", (json_int_t)since, "ever_showed_picture", ever));
    return ok;
}

/* Gives each entry of a list the function and line of its "pc". */
static void add_sources(const survey *run, const char *list)
{
    const json_t *entries = json_object_get(run->findings, list);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        const char *text = json_string_value(json_object_get(entry, "pc"));
        rtr_source_line lines[RTR_MAX_INLINED];
        uint32_t pc = text ? (uint32_t)strtoul(text, NULL, 16) : 0;
        if (text && rtr_symbols_source(rtr_trace_symbols(run->trace), pc, RTR_NO_ROM_OFFSET, lines))
            json_object_set_new(entry, "source",
                                json_pack("{s:o, s:o, s:o}", "function", rtr_json_string(lines->function), "file",
                                          rtr_json_string(lines->file), "line",
                                          lines->file ? json_integer(lines->line) : json_null()));
    }
}

bool diagnosis_make(rtr_trace *trace, uint64_t frame, size_t top, json_t **findings, rtr_error *error)
{
    rtr_column column;
    if (!rtr_trace_find_column(trace, PSP_COLUMN_INSTRUCTIONS, &column))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: not a recording of retrace's PSP", rtr_trace_name(trace));
    if (rtr_trace_property_is(trace, RTR_KEY_KIND, RTR_KIND_STRIPPED))
        return rtr_fail(error, RTR_ERROR_UNRECORDED,
                        "%s is stripped, so it has no calls or threads until it is replayed", rtr_trace_name(trace));
    uint64_t first = rtr_trace_first_frame(trace);
    survey run = {trace, frame, NULL, error};
    run.findings = json_pack("{s:o, s:o, s:I, s:I, s:I, s:n, s:n, s:n, s:[]}", "content",
                             rtr_json_string(rtr_trace_property(trace, RTR_KEY_CONTENT_NAME)), "title",
                             rtr_json_string(rtr_trace_property(trace, PSP_KEY_DISC_TITLE)), "first_frame",
                             (json_int_t)first, "last_frame", (json_int_t)frame, "frames",
                             (json_int_t)(frame - first) + 1, "stop", "last_dialog", "threads_frame", "threads");
    bool ok =
        (run.findings || rtr_fail_memory(error)) && add_signal(&run, PSP_COLUMN_INSTRUCTIONS, "instructions") &&
        add_signal(&run, PSP_COLUMN_LISTS, "display_lists") && add_signal(&run, PSP_COLUMN_PRIMITIVES, "primitives") &&
        add_screen(&run) && read_events(&run, RTR_NAME_STOP, true, note_stop, run.findings) &&
        read_events(&run, PSP_COLUMN_DIALOGS, true, note_dialog, run.findings) &&
        read_events(&run, PSP_COLUMN_THREADS, true, note_threads, run.findings) &&
        add_ranking(&run, PSP_COLUMN_CALLS, count_call, top, "calls", "call_count") &&
        add_ranking(&run, PSP_COLUMN_UNIMPLEMENTED, count_missing, SIZE_MAX, "unimplemented", "unimplemented_count") &&
        add_ranking(&run, PSP_COLUMN_SAMPLES, count_samples, top, "hot_pcs", "pc_samples") && add_failures(&run, top);
    if (!ok) {
        json_decref(run.findings);
        return false;
    }
    name_imports(&run, "unimplemented");
    name_imports(&run, "failed_calls");
    add_sources(&run, "threads");
    add_sources(&run, "hot_pcs");
    *findings = run.findings;
    return true;
}
