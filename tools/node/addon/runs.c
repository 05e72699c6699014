/* A trigger, run over a trace. Each question throws if its answer rests on unrecorded memory. */
#include "tools/node/addon/addon.h"

#include <stdlib.h>
#include <string.h>

/* As for traces. */
enum { RUN_WEIGHT = 128 << 10 };

static void close_run(napi_env env, void *run, void *hint)
{
    (void)hint;
    int64_t total;
    rtr_run_close(run);
    napi_adjust_external_memory(env, -RUN_WEIGHT, &total);
}

napi_value addon_run(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    rtr_slice slice = {addon_integer(env, arguments.at[2]), addon_integer(env, arguments.at[3])};
    rtr_run_desc desc = {.slice = &slice, .allows_unknown = true};
    napi_get_value_bool(env, arguments.at[4], &desc.assume_zero);
    rtr_error error;
    rtr_run *run;
    if (!rtr_run_open_with(addon_set_of(env, arguments.at[0]), RTR_LONE_ID, addon_unwrap(env, arguments.at[1]), &desc,
                           &run, &error))
        return addon_throw(env, &error);
    napi_value object = addon_object(env);
    /* The run borrows these two, so they must not be collected before it. */
    addon_set(env, object, "trigger", arguments.at[0]);
    addon_set(env, object, "trace", arguments.at[1]);
    napi_value unrecorded = addon_set(env, object, "unrecorded", addon_array(env));
    uint32_t address;
    for (size_t i = 0; rtr_run_unrecorded_at(run, i, &address); i++)
        addon_push(env, unrecorded, addon_number(env, address));
    int64_t total;
    napi_wrap(env, object, run, close_run, NULL, NULL);
    napi_adjust_external_memory(env, RUN_WEIGHT, &total);
    return object;
}

napi_value addon_triggered_frame(napi_env env, napi_callback_info call)
{
    const rtr_run *run = addon_unwrap(env, addon_take_arguments(env, call).at[0]);
    uint64_t frame;
    rtr_error error;
    if (!rtr_run_require_trigger(run, &error))
        return addon_throw(env, &error);
    return rtr_run_triggered(run, &frame) ? addon_number(env, (double)frame) : addon_string(env, NULL);
}

napi_value addon_state_at(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    rtr_state state;
    rtr_error error;
    if (!rtr_run_state_at(addon_unwrap(env, arguments.at[0]), addon_integer(env, arguments.at[1]), &state, &error))
        return addon_throw(env, &error);
    return addon_string(env, rtr_state_name(state));
}

napi_value addon_measured_at(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    uint32_t value;
    rtr_error error;
    if (!rtr_run_measured_at(addon_unwrap(env, arguments.at[0]), addon_integer(env, arguments.at[1]), &value, &error))
        return addon_throw(env, &error);
    return addon_number(env, value);
}

/* False after throwing. A misspelt state would otherwise pass as one that never came up. */
static bool take_state(napi_env env, napi_value value, rtr_state *state)
{
    char *name = addon_text(env, value);
    if (!name)
        return false;
    *state = RTR_STATE_INACTIVE;
    while (*state < RTR_STATE_UNKNOWN && strcmp(name, rtr_state_name(*state)) != 0)
        ++*state;
    free(name);
    if (*state == RTR_STATE_UNKNOWN)
        napi_throw_type_error(env, NULL,
                              "expected inactive, waiting, active, paused, reset, primed, triggered or disabled");
    return *state != RTR_STATE_UNKNOWN;
}

napi_value addon_was_ever(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    rtr_state state;
    rtr_error error;
    if (!take_state(env, arguments.at[1], &state))
        return NULL;
    rtr_answer answer = rtr_run_is_ever(addon_unwrap(env, arguments.at[0]), state, &error);
    if (answer == RTR_ANSWER_UNKNOWN)
        return addon_throw(env, &error);
    return addon_boolean(env, answer == RTR_ANSWER_YES);
}

napi_value addon_frames_in_state(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    const rtr_run *run = addon_unwrap(env, arguments.at[0]);
    rtr_state state;
    rtr_error error;
    if (!take_state(env, arguments.at[1], &state))
        return NULL;
    if (!rtr_run_require_state(run, state, &error))
        return addon_throw(env, &error);
    napi_value stretches = addon_array(env);
    rtr_slice frames;
    for (uint64_t from = 0; rtr_run_frames_in_state(run, state, from, &frames); from = frames.to + 1) {
        napi_value stretch = addon_object(env);
        addon_set(env, stretch, "from", addon_number(env, (double)frames.from));
        addon_set(env, stretch, "to", addon_number(env, (double)frames.to));
        addon_push(env, stretches, stretch);
    }
    return stretches;
}
