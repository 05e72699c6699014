/* Traces and recordings. A trace is an object that describes it, and it closes when that object is collected. */
#include "tools/node/addon/addon.h"

#include <retrace/playtest.h>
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

static napi_value wrap_trace(napi_env env, rtr_trace *trace, napi_value object)
{
    int64_t total;
    addon_set(env, object, "firstFrame", addon_number(env, (double)rtr_trace_first_frame(trace)));
    addon_set(env, object, "lastFrame", addon_number(env, (double)rtr_trace_last_frame(trace)));
    napi_wrap(env, object, trace, close_trace, NULL, NULL);
    napi_adjust_external_memory(env, TRACE_WEIGHT, &total);
    return object;
}

/* An object that is being filled with a recording. Each row is its frame, then a column and a value for each cell. */
typedef struct recording {
    napi_env env;
    napi_value object;
    napi_value warnings;
    napi_value ranges;
    napi_value rows;
    napi_value row;
} recording;

static void add_warning(void *user, const char *message)
{
    recording *into = user;
    addon_push(into->env, into->warnings, addon_string(into->env, message));
}

static void add_column(void *user, uint32_t address, uint32_t bytes)
{
    recording *into = user;
    napi_env env = into->env;
    addon_push(env, into->ranges, addon_pair(env, addon_number(env, address), addon_number(env, bytes)));
}

static void add_row(void *user, uint64_t frame)
{
    recording *into = user;
    into->row = addon_array(into->env);
    addon_push(into->env, into->row, addon_number(into->env, (double)frame));
    addon_push(into->env, into->rows, into->row);
}

static void add_cell(void *user, size_t column, uint32_t value)
{
    recording *into = user;
    addon_push(into->env, into->row, addon_number(into->env, (double)column));
    addon_push(into->env, into->row, addon_number(into->env, value));
}

static rtr_recording_listener listen_into(napi_env env, recording *into)
{
    *into = (recording){.env = env, .object = addon_object(env)};
    into->warnings = addon_set(env, into->object, "warnings", addon_array(env));
    into->ranges = addon_set(env, into->object, "ranges", addon_array(env));
    into->rows = addon_set(env, into->object, "rows", addon_array(env));
    return (rtr_recording_listener){into, add_warning, add_column, add_row, add_cell};
}

static bool describe(napi_env env, rtr_trace *trace, napi_value object, rtr_error *error)
{
    napi_value markers = addon_set(env, object, "markers", addon_array(env));
    for (size_t i = 0; i < rtr_trace_marker_count(trace); i++) {
        uint64_t frame;
        napi_value name = addon_string(env, rtr_trace_marker_at(trace, i, &frame));
        addon_push(env, markers, addon_pair(env, name, addon_number(env, (double)frame)));
    }
    char *meta;
    if (!rtr_scenario_read_meta(trace, &meta, error))
        return false;
    addon_set(env, object, "meta", addon_string(env, meta));
    free(meta);
    return true;
}

napi_value addon_open_trace(napi_env env, napi_callback_info call)
{
    char *path = addon_text(env, addon_take_arguments(env, call).at[0]);
    if (!path)
        return NULL;
    recording found;
    rtr_recording_listener listener = listen_into(env, &found);
    rtr_error error;
    rtr_trace *trace = NULL;
    bool ok = rtr_scenario_open(path, &listener, &trace, &error) && describe(env, trace, found.object, &error);
    free(path);
    if (ok)
        return wrap_trace(env, trace, found.object);
    rtr_trace_close(trace);
    return addon_throw(env, &error);
}

napi_value addon_parse_recording(napi_env env, napi_callback_info call)
{
    char *text = addon_text(env, addon_take_arguments(env, call).at[0]);
    if (!text)
        return NULL;
    recording found;
    rtr_recording_listener listener = listen_into(env, &found);
    rtr_error error;
    bool ok = rtr_recording_parse(text, strlen(text), &listener, &error);
    free(text);
    return ok ? found.object : addon_throw(env, &error);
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
    rtr_memory_table table = {0};
    table.addresses = elements_of(env, arguments.at[0], &table.width);
    table.frames = elements_of(env, arguments.at[1], &table.row_count);
    table.bytes = elements_of(env, arguments.at[2], NULL);
    rtr_error error;
    rtr_trace *trace;
    if (!rtr_trace_from_table("the scenario", &table, &trace, &error))
        return addon_throw(env, &error);
    return wrap_trace(env, trace, addon_object(env));
}

napi_value addon_history(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    rtr_trace *trace = addon_unwrap(env, arguments.at[0]);
    uint32_t address = (uint32_t)addon_integer(env, arguments.at[1]);
    size_t size = (size_t)addon_integer(env, arguments.at[2]);
    rtr_error error;
    rtr_cursor *cursor;
    if (!rtr_cursor_open_memory(trace, address, size, &cursor, &error))
        return addon_throw(env, &error);
    napi_value history = addon_object(env);
    napi_value times = addon_set(env, history, "times", addon_array(env));
    napi_value values = addon_set(env, history, "values", addon_array(env));
    addon_set(env, history, "recorded", addon_boolean(env, rtr_trace_covers(trace, address, size)));
    rtr_step step;
    while ((step = rtr_cursor_next(cursor, &error)) == RTR_STEP_MOVED) {
        addon_push(env, times, addon_number(env, (double)rtr_cursor_time(cursor)));
        addon_push(env, values, addon_number(env, (double)rtr_cursor_value(cursor)));
    }
    rtr_cursor_close(cursor);
    return step == RTR_STEP_END ? history : addon_throw(env, &error);
}
