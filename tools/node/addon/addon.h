/* The engine as Node sees it, on the installed headers alone. Only tools/node/src calls these, and src/engine.js gives
 * their types. */
#ifndef RTR_TOOLS_NODE_ADDON_ADDON_H
#define RTR_TOOLS_NODE_ADDON_ADDON_H

#include <retrace/cheevos.h>

#define NAPI_VERSION 8
#include <node_api.h>

/* traces.c */
napi_value addon_open_trace(napi_env env, napi_callback_info call);
napi_value addon_build_trace(napi_env env, napi_callback_info call);
napi_value addon_history(napi_env env, napi_callback_info call);
napi_value addon_parse_recording(napi_env env, napi_callback_info call);

/* triggers.c */
napi_value addon_parse_trigger(napi_env env, napi_callback_info call);
napi_value addon_evaluate(napi_env env, napi_callback_info call);
napi_value addon_reset(napi_env env, napi_callback_info call);
napi_value addon_activate(napi_env env, napi_callback_info call);
napi_value addon_status(napi_env env, napi_callback_info call);
napi_value addon_hits(napi_env env, napi_callback_info call);
const rtr_set *addon_set_of(napi_env env, napi_value object);

/* runs.c */
napi_value addon_run(napi_env env, napi_callback_info call);
napi_value addon_triggered_frame(napi_env env, napi_callback_info call);
napi_value addon_state_at(napi_env env, napi_callback_info call);
napi_value addon_measured_at(napi_env env, napi_callback_info call);
napi_value addon_was_ever(napi_env env, napi_callback_info call);
napi_value addon_frames_in_state(napi_env env, napi_callback_info call);

/* set_runs.c */
napi_value addon_parse_leaderboard(napi_env env, napi_callback_info call);
napi_value addon_parse_presence(napi_env env, napi_callback_info call);
napi_value addon_run_set(napi_env env, napi_callback_info call);
napi_value addon_events(napi_env env, napi_callback_info call);
napi_value addon_board_state_at(napi_env env, napi_callback_info call);
napi_value addon_board_value_at(napi_env env, napi_callback_info call);
napi_value addon_presence_at(napi_env env, napi_callback_info call);
napi_value addon_next_presence(napi_env env, napi_callback_info call);

enum { ADDON_MOST_ARGUMENTS = 5 };

typedef struct addon_arguments {
    napi_value at[ADDON_MOST_ARGUMENTS];
} addon_arguments;

addon_arguments addon_take_arguments(napi_env env, napi_callback_info call);
uint64_t addon_integer(napi_env env, napi_value value);
/* The caller frees it. NULL after throwing. */
char *addon_text(napi_env env, napi_value value);
/* What napi_wrap put into an object. */
void *addon_unwrap(napi_env env, napi_value object);

napi_value addon_number(napi_env env, double number);
napi_value addon_boolean(napi_env env, bool truth);
/* NULL gives null. */
napi_value addon_string(napi_env env, const char *text);
napi_value addon_object(napi_env env);
napi_value addon_array(napi_env env);
napi_value addon_pair(napi_env env, napi_value first, napi_value second);
void addon_push(napi_env env, napi_value array, napi_value element);
/* Gives the value. */
napi_value addon_set(napi_env env, napi_value object, const char *key, napi_value value);

/* Gives NULL, for the caller to return. */
napi_value addon_throw(napi_env env, const rtr_error *error);

#endif
