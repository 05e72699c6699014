/* The routes that follow values through time. A track is anything that has a number on every frame. */
#include "tools/viewer/results.h"
#include "tools/viewer/routes.h"
#include "trace/query/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FRAMES = 4096, MOST_BUCKETS = 16384, SLAB_FRAMES = 1 << 18, FIRST_SEARCH = 1024 };
/* A plot has the texts that there is room for. */
enum { BUCKETS_FOR_TEXT = 24 };

/* JavaScript's numbers hold no more. */
static const uint64_t LARGEST_EXACT = ((uint64_t)1 << 53) - 1;

typedef struct track {
    rtr_trace *trace;
    rtr_value recorded;
    view_result result; /* instead, unless its kind is none */
} track;

static bool parse_track(view_request *request, view_entry *entry, const char *name, track *value)
{
    *value = (track){.trace = entry->trace};
    if (rtr_trace_find_column(entry->trace, name, &(rtr_column){0}))
        return rtr_value_parse_column_first(entry->trace, name, &value->recorded, &request->error);
    if (view_names_result(name))
        return view_result_find(request->library, entry, name, &value->result, &request->error);
    return rtr_value_parse(entry->trace, name, &value->recorded, &request->error);
}

/* With only the changes that show at the track's size: a bit ignores the rest of its byte. */
static bool load(const track *value, uint64_t from, uint64_t to, rtr_series *series, rtr_error *error)
{
    if (value->result.kind)
        return view_result_load(&value->result, from, to, series, error);
    return rtr_value_load(value->trace, &value->recorded, from, to, series, error);
}

static double number_of(const track *value, int64_t loaded)
{
    if (value->result.kind)
        return view_result_number(&value->result, loaded);
    return rtr_scalar_of(value->recorded.size, (uint64_t)loaded).real;
}

static uint32_t bits_of(const track *value, int64_t loaded)
{
    return value->result.kind ? view_result_bits(&value->result, loaded) : (uint32_t)loaded;
}

static json_t *json_of(const track *value, int64_t loaded)
{
    if (value->result.kind)
        return view_result_json(&value->result, loaded);
    rtr_scalar number = rtr_scalar_of(value->recorded.size, (uint64_t)loaded);
    char text[RTR_SCALAR_TEXT];
    if (number.magnitude > LARGEST_EXACT)
        return json_string(rtr_scalar_text(number, text));
    return rtr_scalar_json(number);
}

/* A value that this trace lacks fails alone, since the page asks two traces for the same ones. */
static void add_values(view_request *request, view_entry *entry, rtr_slice frames, rtr_series *series)
{
    json_t *values = json_object_get(request->json, "values");
    json_t *errors = json_object_get(request->json, "errors");
    for (size_t i = 0; i < request->arguments.count; i++) {
        const char *name = request->arguments.items[i].value;
        track value;
        if (strcmp(request->arguments.items[i].key, "value") != 0)
            continue;
        if (!parse_track(request, entry, name, &value) ||
            !load(&value, frames.from, frames.to, series, &request->error)) {
            json_object_set_new(errors, name, view_text(request->error.message));
            continue;
        }
        json_t *history = json_array();
        for (size_t j = 0; j < series->count; j++)
            view_history_add(history, series->times[j], json_of(&value, series->values[j]));
        json_object_set_new(values, name, history);
    }
}

bool view_get_frames(view_request *request)
{
    view_entry *entry;
    rtr_slice frames;
    if (!view_need_trace(request, "trace", &entry) || !view_need_frame(request, "from", entry, &frames.from) ||
        !view_need_number(request, "to", frames.from, frames.from + MOST_FRAMES - 1, &frames.to))
        return false;
    frames.to = RTR_MIN(frames.to, rtr_trace_last_frame(entry->trace));
    request->json = json_pack("{s:o, s:o, s:{}, s:{}}", "from", view_integer(frames.from), "to",
                              view_integer(frames.to), "values", "errors");
    rtr_series series = {0};
    add_values(request, entry, frames, &series);
    rtr_series_free(&series);
    view_add_set_histories(request->library, entry, view_argument(request, "achievement"), frames, request->json);
    return true;
}

static bool need_track(view_request *request, track *value, const char *frame_key, uint64_t *frame)
{
    view_entry *entry;
    const char *name;
    return view_need_trace(request, "trace", &entry) && view_need_text(request, "value", &name) &&
           view_need_frame(request, frame_key, entry, frame) && parse_track(request, entry, name, value);
}

typedef struct bucket {
    bool filled;
    double least;
    double most;
    uint32_t bits;
} bucket;

/* Bucket 0 begins at `from`, and the series holds until `to`. */
static void pour(const track *value, const rtr_series *series, uint64_t from, uint64_t to, uint64_t step,
                 bucket *buckets)
{
    for (size_t i = 0; i < series->count; i++) {
        uint64_t last = i + 1 < series->count ? series->times[i + 1] - 1 : to;
        double number = number_of(value, series->values[i]);
        uint32_t bits = bits_of(value, series->values[i]);
        for (uint64_t index = (series->times[i] - from) / step; isfinite(number) && index <= (last - from) / step;
             index++) {
            bucket *into = &buckets[index];
            *into = (bucket){true, into->filled ? fmin(into->least, number) : number,
                             into->filled ? fmax(into->most, number) : number, into->bits | bits};
        }
    }
}

bool view_get_plot(view_request *request)
{
    track value;
    uint64_t from;
    uint64_t step;
    uint64_t count;
    if (!need_track(request, &value, "from", &from) ||
        !view_need_number(request, "step", 1, RTR_MAX_TIME / 64, &step) ||
        !view_need_number(request, "count", 1, MOST_BUCKETS, &count))
        return false;
    uint64_t to = RTR_MIN(from + step * count - 1, rtr_trace_last_frame(value.trace));
    bucket *buckets = calloc(count, sizeof *buckets);
    if (!buckets)
        return rtr_fail_memory(&request->error);
    /* Slabs bound the memory, and grow with the step so that their number is bounded too. */
    uint64_t slab = RTR_MAX((uint64_t)SLAB_FRAMES, step);
    rtr_series series = {0};
    bool ok = true;
    for (uint64_t start = from; ok && start <= to; start += slab) {
        uint64_t end = RTR_MIN(start + slab - 1, to);
        if ((ok = load(&value, start, end, &series, &request->error)))
            pour(&value, &series, from, end, step, buckets);
    }
    json_t *list = json_array();
    for (const bucket *next = buckets; next <= &buckets[(to - from) / step]; next++)
        json_array_append_new(
            list, next->filled ? json_pack("[f, f, I]", next->least, next->most, (json_int_t)next->bits) : json_null());
    request->json =
        json_pack("{s:o, s:o, s:o}", "from", view_integer(from), "step", view_integer(step), "buckets", list);
    view_result_add_texts(&value.result, (rtr_slice){from, to}, BUCKETS_FOR_TEXT * step, request->json);
    rtr_series_free(&series);
    free(buckets);
    return ok;
}

/* Looks through ever longer spans, each of which starts on the last one's edge. */
bool view_get_change(view_request *request)
{
    track value;
    uint64_t frame;
    if (!need_track(request, &value, "frame", &frame))
        return false;
    bool backwards = view_argument(request, "backwards") != NULL;
    uint64_t end = backwards ? rtr_trace_first_frame(value.trace) : rtr_trace_last_frame(value.trace);
    uint64_t edge = backwards && frame > end ? frame - 1 : frame;
    rtr_series series = {0};
    bool ok = true;
    for (uint64_t span = FIRST_SEARCH; ok && edge != end && series.count < 2; span *= 2) {
        uint64_t far = backwards ? edge - RTR_MIN(span, edge - end) : edge + RTR_MIN(span, end - edge);
        ok = load(&value, RTR_MIN(edge, far), RTR_MAX(edge, far), &series, &request->error);
        edge = far;
    }
    request->json =
        json_pack("{s:o}", "frame",
                  series.count < 2 ? json_null() : view_integer(series.times[backwards ? series.count - 1 : 1]));
    rtr_series_free(&series);
    return ok;
}
