/* A trigger, stepped through memory that JavaScript supplies a frame at a time. */
#include "tools/node/addon/addon.h"

#include <stdlib.h>

typedef struct peeker {
    napi_env env;
    napi_value function;
} peeker;

static bool call_peek(void *user, uint32_t address, size_t size, uint32_t *value)
{
    const peeker *peek = user;
    napi_env env = peek->env;
    napi_value arguments[] = {addon_number(env, address), addon_number(env, (double)size)};
    napi_value receiver = NULL;
    napi_value result = NULL;
    napi_get_undefined(env, &receiver);
    if (napi_call_function(env, receiver, peek->function, 2, arguments, &result) != napi_ok)
        return false;
    napi_get_value_uint32(env, result, value);
    return true;
}

typedef struct trigger {
    rtr_set *set;
    rtr_live *live;
} trigger;

static void free_trigger(napi_env env, void *inside, void *hint)
{
    (void)env;
    (void)hint;
    trigger *own = inside;
    rtr_live_close(own->live);
    rtr_set_free(own->set);
    free(own);
}

const rtr_set *addon_set_of(napi_env env, napi_value object)
{
    return ((trigger *)addon_unwrap(env, object))->set;
}

static rtr_live *live_of(napi_env env, napi_value object)
{
    return ((trigger *)addon_unwrap(env, object))->live;
}

napi_value addon_parse_trigger(napi_env env, napi_callback_info call)
{
    char *text = addon_text(env, addon_take_arguments(env, call).at[0]);
    if (!text)
        return NULL;
    rtr_error error = {RTR_ERROR_SYSTEM, "out of memory"};
    trigger *own = calloc(1, sizeof *own);
    bool ok = own && rtr_set_from_trigger(text, &own->set, &error) &&
              rtr_live_open(own->set, RTR_LONE_ID, &own->live, &error);
    free(text);
    if (!ok) {
        if (own)
            free_trigger(env, own, NULL);
        return addon_throw(env, &error);
    }
    rtr_live_status status = rtr_live_get_status(own->live);
    napi_value object = addon_object(env);
    addon_set(env, object, "measuredTarget", addon_number(env, status.measured_target));
    addon_set(env, object, "measuredAsPercent", addon_boolean(env, status.measured_as_percent));
    napi_wrap(env, object, own, free_trigger, NULL, NULL);
    return object;
}

napi_value addon_evaluate(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    peeker peek = {env, arguments.at[1]};
    rtr_state state;
    rtr_error error;
    /* If the peek function has thrown, its error is the one that stands. */
    if (!rtr_live_step(live_of(env, arguments.at[0]), call_peek, &peek, &state, &error))
        return addon_throw(env, &error);
    return addon_string(env, rtr_state_name(state));
}

napi_value addon_reset(napi_env env, napi_callback_info call)
{
    rtr_live_reset(live_of(env, addon_take_arguments(env, call).at[0]));
    return NULL;
}

napi_value addon_activate(napi_env env, napi_callback_info call)
{
    rtr_live_activate(live_of(env, addon_take_arguments(env, call).at[0]));
    return NULL;
}

napi_value addon_status(napi_env env, napi_callback_info call)
{
    rtr_live_status status = rtr_live_get_status(live_of(env, addon_take_arguments(env, call).at[0]));
    napi_value object = addon_object(env);
    addon_set(env, object, "state", addon_string(env, rtr_state_name(status.state)));
    addon_set(env, object, "measured", addon_number(env, status.measured));
    addon_set(env, object, "hasHits", addon_boolean(env, status.has_hits));
    return object;
}

napi_value addon_hits(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    size_t group = (size_t)addon_integer(env, arguments.at[1]);
    size_t condition = (size_t)addon_integer(env, arguments.at[2]);
    uint32_t hits;
    return rtr_live_hits(live_of(env, arguments.at[0]), group, condition, &hits) ? addon_number(env, hits) : NULL;
}
