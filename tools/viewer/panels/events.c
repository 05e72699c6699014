/* The route that lists the events of some columns around a frame, a row for each line of their text. */
#include "tools/viewer/jobs.h"
#include "tools/viewer/routes.h"
#include "trace/query/event_text.h"
#include "trace/query/scalar.h"

#include <stdlib.h>
#include <string.h>

#define NO_FRAME UINT64_MAX

enum { ROWS_BEFORE = 60, ROWS_FROM_START = 140, LONGEST_EVENT = 64 << 20, LONGEST_ROW = 2000 };

typedef struct source {
    const char *name;
    bool is_signal; /* each change to anything but 0 counts as an event */
    rtr_cursor *cursor;
    uint64_t frame; /* the nearest with a stop, in the direction of the search, or NO_FRAME */
} source;

typedef struct lister {
    RTR_ARRAY(source) sources;
    rtr_words filter;
    rtr_progress progress;
    rtr_buffer text;
    rtr_error *error;

    /* Of the frame that is being read. A row's place counts those before it that pass the filter. */
    json_t *rows;
    uint64_t place;
    uint64_t first_place; /* only these are kept */
    uint64_t end_place;
} lister;

/* It has each word, in any case, and none of those that begin with a minus. */
static bool passes(const rtr_words *filter, const char *line)
{
    for (char *const *word = filter->items; word != RTR_ARRAY_END(*filter); word++) {
        bool is_unwanted = **word == '-' && (*word)[1];
        if ((strcasestr(line, *word + is_unwanted) != NULL) == is_unwanted)
            return false;
    }
    return true;
}

static void add_row(lister *list, const source *from, const char *line)
{
    if (!passes(&list->filter, line))
        return;
    uint64_t place = list->place++;
    if (place < list->first_place || place >= list->end_place)
        return;
    size_t length = strlen(line);
    json_array_append_new(list->rows, json_pack("{s:o, s:o, s:s, s:o, s:b}", "frame", view_integer(from->frame),
                                                "place", view_integer(place), "column", from->name, "text",
                                                rtr_json_text(line, RTR_MIN(length, (size_t)LONGEST_ROW)), "is_cut",
                                                length > LONGEST_ROW));
}

static bool add_stop(lister *list, const source *from)
{
    if (from->is_signal) {
        char number[RTR_SCALAR_TEXT];
        int64_t value = rtr_cursor_value(from->cursor);
        if (value)
            add_row(list, from, rtr_scalar_text(rtr_scalar_of(RTR_SIZE_OF_SIGNAL, (uint64_t)value), number));
        return true;
    }
    if (!rtr_event_text(from->name, from->cursor, LONGEST_EVENT, &list->text, list->error))
        return false;
    char *rest = (char *)list->text.data;
    do {
        add_row(list, from, strsep(&rest, "\n"));
    } while (rest && *rest);
    return true;
}

/* Puts the cursor on its first stop at or after the frame. */
static rtr_step seek_from(rtr_cursor *cursor, uint64_t frame, rtr_error *error)
{
    rtr_step step = rtr_cursor_seek(cursor, frame - (frame > 0), error);
    if (step == RTR_STEP_FAILED)
        return step;
    if (frame > 0 || step == RTR_STEP_END)
        return rtr_cursor_next(cursor, error);
    while (step == RTR_STEP_MOVED)
        step = rtr_cursor_previous(cursor, error);
    return step == RTR_STEP_END ? RTR_STEP_MOVED : step;
}

/* Replaces the list's rows with the frame's between these places, and leaves `place` at how many it has in all. */
static bool read_frame(lister *list, uint64_t frame, uint64_t first_place, uint64_t end_place)
{
    json_array_clear(list->rows);
    list->place = 0;
    list->first_place = first_place;
    list->end_place = end_place;
    for (const source *from = list->sources.items; from != RTR_ARRAY_END(list->sources); from++) {
        rtr_step step = from->frame == frame ? seek_from(from->cursor, frame, list->error) : RTR_STEP_END;
        while (step == RTR_STEP_MOVED && rtr_cursor_time(from->cursor) == frame)
            step = add_stop(list, from) ? rtr_cursor_next(from->cursor, list->error) : RTR_STEP_FAILED;
        if (step == RTR_STEP_FAILED)
            return false;
    }
    return !list->progress.report || list->progress.report(list->progress.user, frame, 0) ||
           rtr_fail(list->error, RTR_ERROR_INVALID, "the search was stopped");
}

/* Moves `frame` to the nearest with any stop, itself included, or to NO_FRAME. A search begins `afresh`. */
static bool find_frame(lister *list, bool backwards, bool afresh, uint64_t *frame)
{
    uint64_t nearest = NO_FRAME;
    for (source *from = list->sources.items; from != RTR_ARRAY_END(list->sources); from++) {
        bool is_passed = from->frame != NO_FRAME && (backwards ? from->frame > *frame : from->frame < *frame);
        if (afresh || is_passed) {
            rtr_step step = (backwards ? rtr_cursor_seek : seek_from)(from->cursor, *frame, list->error);
            if (step == RTR_STEP_FAILED)
                return false;
            from->frame = step == RTR_STEP_MOVED ? rtr_cursor_time(from->cursor) : NO_FRAME;
        }
        if (from->frame != NO_FRAME && (nearest == NO_FRAME || (from->frame > nearest) == backwards))
            nearest = from->frame;
    }
    *frame = nearest;
    return true;
}

/* One more row than is wanted shows that there are more. */
static bool list_later(lister *list, uint64_t start, uint64_t place, json_t *rows)
{
    for (uint64_t frame = start; json_array_size(rows) <= ROWS_FROM_START; frame++) {
        if (!find_frame(list, false, frame == start, &frame))
            return false;
        if (frame == NO_FRAME)
            break;
        uint64_t first = frame == start ? place : 0;
        if (!read_frame(list, frame, first, first + ROWS_FROM_START + 1 - json_array_size(rows)))
            return false;
        json_array_extend(rows, list->rows);
    }
    return true;
}

/* The same, latest first. A frame is read twice, since only its end says which rows are its last. */
static bool list_earlier(lister *list, uint64_t start, uint64_t place, json_t *rows)
{
    for (uint64_t frame = start; frame != NO_FRAME && json_array_size(rows) <= ROWS_BEFORE; frame--) {
        if (!find_frame(list, true, frame == start, &frame))
            return false;
        if (frame == NO_FRAME)
            break;
        if (!read_frame(list, frame, 0, 0))
            return false;
        uint64_t end = frame == start ? RTR_MIN(place, list->place) : list->place;
        if (!end)
            continue;
        if (!read_frame(list, frame, end - RTR_MIN(end, ROWS_BEFORE + 1 - json_array_size(rows)), end))
            return false;
        for (size_t i = json_array_size(list->rows); i > 0; i--)
            json_array_append(rows, json_array_get(list->rows, i - 1));
    }
    return true;
}

static bool add_source(lister *list, rtr_trace *trace, const char *name)
{
    rtr_column column;
    const rtr_column_info *info = NULL;
    if (rtr_trace_find_column(trace, name, &column))
        info = &rtr_trace_header(trace)->columns.items[column];
    if (!info || info->kind == RTR_COLUMN_MEMORY || info->clock)
        return rtr_fail(list->error, RTR_ERROR_NOT_FOUND, "%s has no events '%s'", rtr_trace_name(trace), name);
    if (!RTR_ARRAY_PUSH(list->sources, (source){info->name, .is_signal = info->kind == RTR_COLUMN_SIGNAL}))
        return rtr_fail_memory(list->error);
    return rtr_cursor_open(trace, column, &list->sources.items[list->sources.count - 1].cursor, list->error);
}

static json_t *answer_json(const json_t *earlier, const json_t *later)
{
    json_t *rows = json_array();
    for (size_t i = RTR_MIN(json_array_size(earlier), (size_t)ROWS_BEFORE); i > 0; i--)
        json_array_append(rows, json_array_get(earlier, i - 1));
    for (size_t i = 0; i < RTR_MIN(json_array_size(later), (size_t)ROWS_FROM_START); i++)
        json_array_append(rows, json_array_get(later, i));
    return json_pack("{s:o, s:b, s:b}", "rows", rows, "has_earlier", json_array_size(earlier) > ROWS_BEFORE,
                     "has_later", json_array_size(later) > ROWS_FROM_START);
}

bool view_list_events(view_task *task)
{
    view_request *request = &task->request;
    rtr_trace *trace = task->traces[0];
    uint64_t frame;
    uint64_t place = 0;
    if (!view_need_frame_of(request, "frame", trace, &frame) ||
        !view_take_number(request, "place", 0, RTR_MAX_TIME, &place))
        return false;
    lister list = {.progress = task->replays[0].progress, .error = &request->error, .rows = json_array()};
    json_t *earlier = json_array();
    json_t *later = json_array();
    bool ok = true;
    for (const rtr_option *given = request->arguments.items; ok && given != RTR_ARRAY_END(request->arguments);
         given++) {
        if (strcmp(given->key, "column") == 0)
            ok = add_source(&list, trace, given->value);
        else if (strcmp(given->key, "word") == 0)
            ok = rtr_words_add(&list.filter, strdup(given->value), list.error);
    }
    ok = ok && list_earlier(&list, frame, place, earlier) && list_later(&list, frame, place, later);
    if (ok)
        request->json = answer_json(earlier, later);
    for (size_t i = 0; i < list.sources.count; i++)
        rtr_cursor_close(list.sources.items[i].cursor);
    free(list.sources.items);
    rtr_words_free(&list.filter);
    rtr_buffer_free(&list.text);
    json_decref(list.rows);
    json_decref(earlier);
    json_decref(later);
    return ok;
}

/* A filter may have to read the whole trace. Without one, the rows are near at hand. */
bool view_get_events(view_request *request)
{
    view_entry *entry;
    if (view_argument(request, "word"))
        return view_run_task(request, VIEW_TASK_EVENTS, NULL);
    if (!view_need_trace(request, "trace", &entry))
        return false;
    view_task here = {.request = *request, .traces = {entry->trace}};
    bool ok = view_list_events(&here);
    *request = here.request;
    return ok;
}
