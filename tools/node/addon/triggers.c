/* A trigger, run over a whole trace or stepped through memory that JavaScript supplies a frame at a time. */
#include "cheevos/run.h"
#include "cheevos/stepper.h"
#include "tools/node/addon/addon.h"

#include <stdlib.h>

typedef struct live_trigger {
    rtr_set *set;
    rtr_graph graph;
    rtr_stepper stepper;
    /* While a frame is being evaluated. */
    napi_env env;
    napi_value peek;
    bool peek_threw;
} live_trigger;

static napi_value name_of(napi_env env, rtr_state state)
{
    napi_value name = NULL;
    napi_create_string_latin1(env, rtr_state_name(state), NAPI_AUTO_LENGTH, &name);
    return name;
}

static uint32_t call_peek(void *user, uint32_t address, size_t size)
{
    live_trigger *trigger = user;
    napi_env env = trigger->env;
    napi_value arguments[2] = {0};
    napi_value receiver = NULL;
    napi_value result = NULL;
    uint32_t value = 0;
    napi_create_uint32(env, address, &arguments[0]);
    napi_create_uint32(env, (uint32_t)size, &arguments[1]);
    napi_get_undefined(env, &receiver);
    trigger->peek_threw |= napi_call_function(env, receiver, trigger->peek, 2, arguments, &result) != napi_ok;
    napi_get_value_uint32(env, result, &value);
    return value & (UINT32_MAX >> (32 - 8 * size));
}

static void free_trigger(napi_env env, void *inside, void *hint)
{
    (void)env;
    (void)hint;
    live_trigger *trigger = inside;
    rtr_stepper_free(&trigger->stepper);
    rtr_graph_free(&trigger->graph);
    rtr_set_free(trigger->set);
    free(trigger);
}

static void restart(rtr_stepper *stepper)
{
    rtr_stepper_restart(stepper);
    if (stepper->logic->measured_target)
        stepper->standing.measured.bits = RTR_MEASURED_UNKNOWN;
}

napi_value addon_parse_trigger(napi_env env, napi_callback_info call)
{
    rtr_error error;
    live_trigger *trigger = calloc(1, sizeof *trigger);
    if (!trigger) {
        rtr_fail_memory(&error);
        return addon_throw(env, &error);
    }
    trigger->graph = (rtr_graph){.peek = call_peek, .peek_user = trigger};
    char *text;
    bool ok = addon_text(env, addon_take_arguments(env, call).at[0], &text, &error) &&
              rtr_set_from_trigger(text, &trigger->set, &error) &&
              rtr_stepper_init(&trigger->stepper, &trigger->graph, &rtr_set_find(trigger->set, RTR_LONE_ID)->trigger,
                               false, &error);
    free(text);
    if (!ok) {
        free_trigger(env, trigger, NULL);
        return addon_throw(env, &error);
    }
    restart(&trigger->stepper);
    const rtr_logic *logic = trigger->stepper.logic;
    napi_value object =
        addon_from_json(env, json_pack("{s:I, s:b}", "measuredTarget", (json_int_t)logic->measured_target,
                                       "measuredAsPercent", logic->as_percent));
    napi_wrap(env, object, trigger, free_trigger, NULL, NULL);
    return object;
}

napi_value addon_evaluate(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    live_trigger *trigger = addon_unwrap(env, arguments.at[0]);
    rtr_error error;
    if (trigger->peek) {
        rtr_fail(&error, RTR_ERROR_INVALID, "a peek function cannot evaluate the trigger that called it");
        return addon_throw(env, &error);
    }
    if (trigger->stepper.standing.state == RTR_STATE_TRIGGERED)
        return name_of(env, RTR_STATE_INACTIVE);
    trigger->env = env;
    trigger->peek = arguments.at[1];
    trigger->peek_threw = false;
    bool ok = rtr_graph_load(&trigger->graph, NULL, 0, 1, &error);
    trigger->peek = NULL;
    if (trigger->peek_threw)
        return NULL;
    if (!ok)
        return addon_throw(env, &error);
    rtr_stepper_enter(&trigger->stepper);
    return name_of(env, rtr_stepper_achievement(&trigger->stepper, 0));
}

napi_value addon_reset(napi_env env, napi_callback_info call)
{
    live_trigger *trigger = addon_unwrap(env, addon_take_arguments(env, call).at[0]);
    restart(&trigger->stepper);
    return NULL;
}

static json_t *hits_by_group(const rtr_stepper *stepper)
{
    const rtr_logic *logic = stepper->logic;
    json_t *hits = json_array();
    json_t *groups = json_array();
    for (size_t i = 0; i < logic->group_count; i++)
        json_array_append_new(groups, json_array());
    for (size_t i = 0; i < logic->conditions.count; i++) {
        json_array_append_new(hits, json_integer(0));
        json_array_append(json_array_get(groups, logic->conditions.items[i].group), json_array_get(hits, i));
    }
    for (size_t i = 0; i < stepper->check_count; i++)
        json_integer_set(json_array_get(hits, stepper->checks[i].condition), stepper->checks[i].hits);
    json_decref(hits);
    return groups;
}

napi_value addon_status(napi_env env, napi_callback_info call)
{
    const live_trigger *trigger = addon_unwrap(env, addon_take_arguments(env, call).at[0]);
    const rtr_standing *standing = &trigger->stepper.standing;
    return addon_from_json(env, json_pack("{s:s, s:I, s:b, s:o}", "state", rtr_state_name(standing->state), "measured",
                                          (json_int_t)standing->measured.bits, "hasHits", standing->had_hits, "hits",
                                          hits_by_group(&trigger->stepper)));
}

static napi_value describe_run(napi_env env, const rtr_run *run)
{
    json_t *names = json_array();
    for (rtr_state state = RTR_STATE_INACTIVE; state <= RTR_STATE_TRIGGERED; state++)
        json_array_append_new(names, json_string(rtr_state_name(state)));
    json_t *unrecorded = json_array();
    uint32_t address;
    for (size_t i = 0; rtr_run_unrecorded_at(run, i, &address); i++)
        json_array_append_new(unrecorded, json_integer(address));
    uint64_t frame;
    json_t *triggered = rtr_run_triggered(run, &frame) ? json_integer((json_int_t)frame) : json_null();
    napi_value object = addon_from_json(
        env, json_pack("{s:o, s:o, s:o}", "triggeredFrame", triggered, "stateNames", names, "unrecorded", unrecorded));
    napi_set_named_property(env, object, "states", addon_from_series(env, &rtr_run_timeline(run)->reported));
    napi_set_named_property(env, object, "measured", addon_from_series(env, &rtr_run_timeline(run)->measured));
    return object;
}

napi_value addon_run(napi_env env, napi_callback_info call)
{
    addon_arguments arguments = addon_take_arguments(env, call);
    const live_trigger *trigger = addon_unwrap(env, arguments.at[0]);
    rtr_slice slice = {addon_integer(env, arguments.at[2]), addon_integer(env, arguments.at[3])};
    rtr_error error;
    rtr_run *run;
    if (!rtr_run_open(trigger->set, RTR_LONE_ID, addon_unwrap(env, arguments.at[1]), &slice, &run, &error))
        return addon_throw(env, &error);
    napi_value result = describe_run(env, run);
    rtr_run_close(run);
    return result;
}
