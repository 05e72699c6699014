/* A leaderboard or a presence script, run over a trace. Each question throws if its answer rests on unrecorded memory.
 */
#include "tools/node/addon/addon.h"

#include <stdlib.h>

/* As for traces. */
enum { RUN_WEIGHT = 128 << 10 };

static void free_set(napi_env env, void *set, void *hint)
{
    (void)env;
    (void)hint;
    rtr_set_free(set);
}

static napi_value wrap_set(napi_env env, rtr_set *set)
{
    napi_value object = addon_object(env);
    napi_wrap(env, object, set, free_set, NULL, NULL);
    return object;
}

napi_value addon_parse_leaderboard(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    char *logic = addon_text(env, arguments.at[0]);
    char *format = logic ? addon_text(env, arguments.at[1]) : NULL;
    napi_value result = NULL;
    rtr_set *set;
    rtr_error error;
    if (format)
        result = rtr_set_from_leaderboard(logic, format, &set, &error) ? wrap_set(env, set) : addon_throw(env, &error);
    free(logic);
    free(format);
    return result;
}

napi_value addon_parse_presence(napi_env env, napi_callback_info call)
{
    char *script = addon_text(env, addon_take_arguments(env, call).at[0]);
    if (!script)
        return NULL;
    rtr_set *set;
    rtr_error error;
    bool ok = rtr_set_from_presence(script, &set, &error);
    free(script);
    return ok ? wrap_set(env, set) : addon_throw(env, &error);
}

static void close_run(napi_env env, void *run, void *hint)
{
    (void)hint;
    int64_t total;
    rtr_set_run_close(run);
    napi_adjust_external_memory(env, -RUN_WEIGHT, &total);
}

napi_value addon_run_set(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    rtr_slice slice = {addon_integer(env, arguments.at[2]), addon_integer(env, arguments.at[3])};
    rtr_run_desc desc = {.slice = &slice};
    napi_get_value_bool(env, arguments.at[4], &desc.assume_zero);
    rtr_error error;
    rtr_set_run *run;
    if (!rtr_set_run_open_with(addon_unwrap(env, arguments.at[0]), addon_unwrap(env, arguments.at[1]), &desc, &run,
                               &error))
        return addon_throw(env, &error);
    napi_value object = addon_object(env);
    /* The run borrows these two, so they must not be collected before it. */
    addon_set(env, object, "set", arguments.at[0]);
    addon_set(env, object, "trace", arguments.at[1]);
    int64_t total;
    napi_wrap(env, object, run, close_run, NULL, NULL);
    napi_adjust_external_memory(env, RUN_WEIGHT, &total);
    return object;
}

napi_value addon_events(napi_env env, napi_callback_info call)
{
    rtr_set_run *run = addon_unwrap(env, addon_take_arguments(env, call).at[0]);
    napi_value events = addon_array(env);
    for (size_t i = 0; i < rtr_set_run_event_count(run); i++) {
        rtr_leaderboard_event event;
        rtr_error error;
        if (!rtr_set_run_event_at(run, i, &event, &error))
            return addon_throw(env, &error);
        napi_value object = addon_object(env);
        addon_set(env, object, "frame", addon_number(env, (double)event.frame));
        addon_set(env, object, "event", addon_string(env, rtr_board_event_name(event.kind)));
        addon_set(env, object, "value", addon_number(env, event.value));
        addon_set(env, object, "formatted", addon_string(env, event.formatted));
        addon_push(env, events, object);
    }
    return events;
}

/* False after throwing. */
static bool read_attempt(napi_env env, napi_callback_info call, rtr_board_state *state, int32_t *value)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    rtr_error error;
    bool ok = rtr_set_run_attempt_at(addon_unwrap(env, arguments.at[0]), RTR_LONE_ID,
                                     addon_integer(env, arguments.at[1]), state, value, &error);
    if (!ok)
        addon_throw(env, &error);
    return ok;
}

napi_value addon_board_state_at(napi_env env, napi_callback_info call)
{
    rtr_board_state state;
    return read_attempt(env, call, &state, NULL) ? addon_string(env, rtr_board_state_name(state)) : NULL;
}

napi_value addon_board_value_at(napi_env env, napi_callback_info call)
{
    int32_t value;
    return read_attempt(env, call, NULL, &value) ? addon_number(env, value) : NULL;
}

napi_value addon_presence_at(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    const char *text;
    rtr_error error;
    if (!rtr_set_run_presence_at(addon_unwrap(env, arguments.at[0]), addon_integer(env, arguments.at[1]), &text,
                                 &error))
        return addon_throw(env, &error);
    return addon_string(env, text);
}

napi_value addon_next_presence(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    uint64_t next;
    if (!rtr_set_run_next_presence(addon_unwrap(env, arguments.at[0]), addon_integer(env, arguments.at[1]), &next))
        return addon_string(env, NULL);
    return addon_number(env, (double)next);
}
