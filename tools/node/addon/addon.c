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

char *addon_text(napi_env env, napi_value value)
{
    size_t length = 0;
    napi_get_value_string_utf8(env, value, NULL, 0, &length);
    char *text = calloc(length + 1, 1);
    if (text && napi_get_value_string_utf8(env, value, text, length + 1, NULL) == napi_ok && strlen(text) == length)
        return text;
    napi_throw_error(env, NULL, text ? "expected a string with no NUL character in it" : "out of memory");
    free(text);
    return NULL;
}

void *addon_unwrap(napi_env env, napi_value object)
{
    void *inside = NULL;
    napi_unwrap(env, object, &inside);
    return inside;
}

napi_value addon_number(napi_env env, double number)
{
    napi_value value = NULL;
    napi_create_double(env, number, &value);
    return value;
}

napi_value addon_boolean(napi_env env, bool truth)
{
    napi_value value = NULL;
    napi_get_boolean(env, truth, &value);
    return value;
}

napi_value addon_string(napi_env env, const char *text)
{
    napi_value value = NULL;
    if (text)
        napi_create_string_utf8(env, text, NAPI_AUTO_LENGTH, &value);
    else
        napi_get_null(env, &value);
    return value;
}

napi_value addon_object(napi_env env)
{
    napi_value object = NULL;
    napi_create_object(env, &object);
    return object;
}

napi_value addon_array(napi_env env)
{
    napi_value array = NULL;
    napi_create_array(env, &array);
    return array;
}

void addon_push(napi_env env, napi_value array, napi_value element)
{
    uint32_t length = 0;
    napi_get_array_length(env, array, &length);
    napi_set_element(env, array, length, element);
}

napi_value addon_pair(napi_env env, napi_value first, napi_value second)
{
    napi_value pair = addon_array(env);
    addon_push(env, pair, first);
    addon_push(env, pair, second);
    return pair;
}

napi_value addon_set(napi_env env, napi_value object, const char *key, napi_value value)
{
    napi_set_named_property(env, object, key, value);
    return value;
}

napi_value addon_throw(napi_env env, const rtr_error *error)
{
    napi_throw_error(env, error->code == RTR_ERROR_UNRECORDED ? "RETRACE_UNRECORDED" : NULL, error->message);
    return NULL;
}

NAPI_MODULE_INIT()
{
    static const napi_property_descriptor functions[] = {
        {.utf8name = "openTrace", .method = addon_open_trace},
        {.utf8name = "buildTrace", .method = addon_build_trace},
        {.utf8name = "history", .method = addon_history},
        {.utf8name = "parseRecording", .method = addon_parse_recording},
        {.utf8name = "parseTrigger", .method = addon_parse_trigger},
        {.utf8name = "evaluate", .method = addon_evaluate},
        {.utf8name = "reset", .method = addon_reset},
        {.utf8name = "activate", .method = addon_activate},
        {.utf8name = "status", .method = addon_status},
        {.utf8name = "hits", .method = addon_hits},
        {.utf8name = "run", .method = addon_run},
        {.utf8name = "triggeredFrame", .method = addon_triggered_frame},
        {.utf8name = "stateAt", .method = addon_state_at},
        {.utf8name = "measuredAt", .method = addon_measured_at},
        {.utf8name = "wasEver", .method = addon_was_ever},
        {.utf8name = "framesInState", .method = addon_frames_in_state},
        {.utf8name = "parseLeaderboard", .method = addon_parse_leaderboard},
        {.utf8name = "parsePresence", .method = addon_parse_presence},
        {.utf8name = "runSet", .method = addon_run_set},
        {.utf8name = "events", .method = addon_events},
        {.utf8name = "boardStateAt", .method = addon_board_state_at},
        {.utf8name = "boardValueAt", .method = addon_board_value_at},
        {.utf8name = "presenceAt", .method = addon_presence_at},
        {.utf8name = "nextPresence", .method = addon_next_presence},
    };
    napi_define_properties(env, exports, sizeof functions / sizeof *functions, functions);
    return exports;
}
