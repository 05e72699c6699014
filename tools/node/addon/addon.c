/* The module's table, and values on their way between C and JavaScript. */
#include "tools/node/addon/addon.h"

#include <stdlib.h>
#include <string.h>

addon_arguments addon_take_arguments(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = {0};
    size_t count = ADDON_MOST_ARGUMENTS;
    napi_get_cb_info(env, call, &count, arguments.at, NULL, NULL);
    return arguments;
}

uint64_t addon_integer(napi_env env, napi_value value)
{
    int64_t integer = 0;
    napi_get_value_int64(env, value, &integer);
    return (uint64_t)integer;
}

bool addon_text(napi_env env, napi_value value, char **text, rtr_error *error)
{
    size_t length = 0;
    napi_get_value_string_utf8(env, value, NULL, 0, &length);
    *text = calloc(length + 1, 1);
    if (!*text)
        return rtr_fail_memory(error);
    if (napi_get_value_string_utf8(env, value, *text, length + 1, NULL) != napi_ok || strlen(*text) != length)
        return rtr_fail(error, RTR_ERROR_INVALID, "expected a string with no NUL character in it");
    return true;
}

void *addon_unwrap(napi_env env, napi_value object)
{
    void *inside = NULL;
    napi_unwrap(env, object, &inside);
    return inside;
}

static napi_value convert(napi_env env, json_t *json)
{
    napi_value value = NULL;
    if (json_is_object(json)) {
        const char *key;
        json_t *member;
        napi_create_object(env, &value);
        json_object_foreach(json, key, member)
        {
            napi_set_named_property(env, value, key, convert(env, member));
        }
    } else if (json_is_array(json)) {
        napi_create_array(env, &value);
        for (uint32_t i = 0; i < json_array_size(json); i++)
            napi_set_element(env, value, i, convert(env, json_array_get(json, i)));
    } else if (json_is_string(json)) {
        napi_create_string_utf8(env, json_string_value(json), json_string_length(json), &value);
    } else if (json_is_number(json)) {
        napi_create_double(env, json_number_value(json), &value);
    } else if (json_is_boolean(json)) {
        napi_get_boolean(env, json_is_true(json), &value);
    } else {
        napi_get_null(env, &value);
    }
    return value;
}

napi_value addon_from_json(napi_env env, json_t *json)
{
    napi_value value = convert(env, json);
    json_decref(json);
    return value;
}

static double *add_numbers(napi_env env, napi_value object, const char *key, size_t count)
{
    napi_value buffer;
    napi_value array;
    void *numbers;
    bool ok = napi_create_arraybuffer(env, count * sizeof(double), &numbers, &buffer) == napi_ok &&
              napi_create_typedarray(env, napi_float64_array, count, buffer, 0, &array) == napi_ok &&
              napi_set_named_property(env, object, key, array) == napi_ok;
    return ok ? numbers : NULL;
}

napi_value addon_from_series(napi_env env, const rtr_series *series)
{
    napi_value object = NULL;
    napi_create_object(env, &object);
    double *times = add_numbers(env, object, "times", series->count);
    double *values = add_numbers(env, object, "values", series->count);
    for (size_t i = 0; times && values && i < series->count; i++) {
        times[i] = (double)series->times[i];
        values[i] = (double)series->values[i];
    }
    return object;
}

napi_value addon_throw(napi_env env, const rtr_error *error)
{
    napi_throw_error(env, NULL, error->message);
    return NULL;
}

NAPI_MODULE_INIT()
{
    static const napi_property_descriptor functions[] = {
        {.utf8name = "openTrace", .method = addon_open_trace},
        {.utf8name = "buildTrace", .method = addon_build_trace},
        {.utf8name = "history", .method = addon_history},
        {.utf8name = "parseRecording", .method = addon_parse_recording},
        {.utf8name = "run", .method = addon_run},
        {.utf8name = "parseTrigger", .method = addon_parse_trigger},
        {.utf8name = "evaluate", .method = addon_evaluate},
        {.utf8name = "reset", .method = addon_reset},
        {.utf8name = "status", .method = addon_status},
    };
    napi_define_properties(env, exports, RTR_COUNT(functions), functions);
    return exports;
}
