/* The routes that follow values through time. A track is anything that has a number on every frame. */
#include "tools/viewer/achievements.h"
#include "tools/viewer/routes.h"
#include "trace/query/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STATE_PREFIX "state:"
#define MEASURED_PREFIX "measured:"

enum { MOST_FRAMES = 4096, MOST_BUCKETS = 16384, SLAB_FRAMES = 1 << 18, FIRST_SEARCH = 1024 };

/* JavaScript's numbers hold no more. */
static const uint64_t LARGEST_EXACT = ((uint64_t)1 << 53) - 1;

typedef enum track_kind { TRACK_RECORDED, TRACK_STATE, TRACK_MEASURED } track_kind;

typedef struct track {
    track_kind kind;
    rtr_trace *trace;
    rtr_value recorded; /* its size serves for results too */
    const rtr_series *results;
} track;

static bool parse_result(view_request *request, view_entry *entry, const char *id, track *value)
{
    if ((!entry->cheevos || entry->cheevos->contents != entry->contents) &&
        !view_cheevos_update(request->library, entry, &request->error))
        return false;
    const rtr_timeline *timeline = view_cheevos_timeline(entry->cheevos, id, &request->error);
    if (timeline)
        value->results = value->kind == TRACK_STATE ? &timeline->reported : &timeline->measured;
    return timeline != NULL;
}

static bool parse_track(view_request *request, view_entry *entry, const char *name, track *value)
{
    *value = (track){.trace = entry->trace, .recorded = {.kind = RTR_COLUMN_MEMORY, .size = RTR_SIZE_OF_SIGNAL}};
    size_t length = strcspn(name, ":");
    const char *suffix = name[length] ? name + length + 1 : "";
    if (rtr_trace_find_column(entry->trace, name, &(rtr_column){0}))
        return rtr_value_parse_column_first(entry->trace, name, &value->recorded, &request->error);
    bool is_state = strncmp(name, STATE_PREFIX, strlen(STATE_PREFIX)) == 0;
    if (is_state || strncmp(name, MEASURED_PREFIX, strlen(MEASURED_PREFIX)) == 0) {
        value->kind = is_state ? TRACK_STATE : TRACK_MEASURED;
        return parse_result(request, entry, suffix, value);
    }
    return rtr_value_parse(entry->trace, name, &value->recorded, &request->error);
}

/* `unknown` stands in for every unknown value. */
static bool copy_span(const rtr_series *all, uint64_t from, uint64_t to, int64_t unknown, rtr_series *span,
                      rtr_error *error)
{
    span->count = 0;
    for (size_t i = rtr_series_find(all, from); i < all->count && all->times[i] <= to; i++)
        if (!rtr_series_add(span, RTR_MAX(from, all->times[i]),
                            rtr_is_unknown(all->values[i]) ? unknown : all->values[i]))
            return rtr_fail_memory(error);
    return true;
}

/* With only the changes that show at the track's size: a bit ignores the rest of its byte. */
static bool load(const track *value, uint64_t from, uint64_t to, rtr_series *series, rtr_error *error)
{
    if (value->results)
        return copy_span(value->results, from, to,
                         value->kind == TRACK_STATE ? RTR_STATE_UNKNOWN : RTR_MEASURED_UNKNOWN, series, error);
    return rtr_value_load(value->trace, &value->recorded, from, to, series, error);
}

static double number_of(const track *value, int64_t loaded)
{
    if (value->kind == TRACK_MEASURED && loaded == RTR_MEASURED_UNKNOWN)
        return NAN;
    return rtr_scalar_of(value->recorded.size, (uint64_t)loaded).real;
}

static json_t *json_of(const track *value, int64_t loaded)
{
    rtr_scalar number = rtr_scalar_of(value->recorded.size, (uint64_t)loaded);
    char text[RTR_SCALAR_TEXT];
    if (value->kind == TRACK_STATE)
        return json_string(rtr_state_name((rtr_state)loaded));
    if (value->kind == TRACK_MEASURED && loaded == RTR_MEASURED_UNKNOWN)
        return json_string("unknown");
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

static bool add_presence(view_request *request, const view_entry *entry, rtr_slice frames, rtr_series *series)
{
    const rtr_results *results = rtr_evaluator_results(entry->cheevos->evaluator);
    if (!copy_span(&results->presence, frames.from, frames.to, rtr_unknown_value(0, 0), series, &request->error))
        return false;
    for (size_t i = 0; i < series->count; i++)
        view_history_add(json_object_get(request->json, "presence"), series->times[i],
                         view_text(rtr_presence_text(results, series->values[i])));
    return true;
}

static bool add_conditions(view_request *request, view_entry *entry, rtr_slice frames)
{
    const char *id = view_argument(request, "achievement");
    json_t *conditions = NULL;
    bool ok = !id || view_conditions_json(entry, id, frames, &conditions, &request->error);
    if (conditions)
        json_object_set_new(request->json, "conditions", conditions);
    return ok || request->error.code == RTR_ERROR_NOT_FOUND;
}

bool view_get_frames(view_request *request)
{
    view_entry *entry;
    rtr_slice frames;
    if (!view_need_trace(request, "trace", &entry) || !view_need_frame(request, "from", entry, &frames.from) ||
        !view_need_number(request, "to", frames.from, frames.from + MOST_FRAMES - 1, &frames.to) ||
        !view_cheevos_update(request->library, entry, &request->error))
        return false;
    frames.to = RTR_MIN(frames.to, rtr_trace_last_frame(entry->trace));
    request->json = json_pack("{s:o, s:o, s:{}, s:{}, s:[], s:[]}", "from", view_integer(frames.from), "to",
                              view_integer(frames.to), "values", "errors", "presence", "conditions");
    rtr_series series = {0};
    add_values(request, entry, frames, &series);
    bool ok = add_presence(request, entry, frames, &series) && add_conditions(request, entry, frames);
    rtr_series_free(&series);
    return ok;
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
        uint32_t bits = value->kind == TRACK_STATE ? 1u << series->values[i] : (uint32_t)series->values[i];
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
