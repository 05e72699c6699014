/* The engine as Node sees it. Only tools/node/src calls these, and src/engine.js gives their types. */
#ifndef RTR_TOOLS_NODE_ADDON_ADDON_H
#define RTR_TOOLS_NODE_ADDON_ADDON_H

#include "trace/base/buffer.h"
#include "trace/model/series.h"

#include <jansson.h>

#define NAPI_VERSION 8
#include <node_api.h>

/* traces.c */
napi_value addon_open_trace(napi_env env, napi_callback_info call);
napi_value addon_build_trace(napi_env env, napi_callback_info call);
napi_value addon_history(napi_env env, napi_callback_info call);
napi_value addon_parse_recording(napi_env env, napi_callback_info call);

/* triggers.c */
napi_value addon_run(napi_env env, napi_callback_info call);
napi_value addon_parse_trigger(napi_env env, napi_callback_info call);
napi_value addon_evaluate(napi_env env, napi_callback_info call);
napi_value addon_reset(napi_env env, napi_callback_info call);
napi_value addon_status(napi_env env, napi_callback_info call);

enum { ADDON_MOST_ARGUMENTS = 4 };

typedef struct addon_arguments {
    napi_value at[ADDON_MOST_ARGUMENTS];
} addon_arguments;

addon_arguments addon_take_arguments(napi_env env, napi_callback_info call);
uint64_t addon_integer(napi_env env, napi_value value);
/* The caller frees the text. */
bool addon_text(napi_env env, napi_value value, char **text, rtr_error *error);
/* What napi_wrap put into an object. */
void *addon_unwrap(napi_env env, napi_value object);

/* Releases the JSON. */
napi_value addon_from_json(napi_env env, json_t *json);
/* {times, values}, each a Float64Array. */
napi_value addon_from_series(napi_env env, const rtr_series *series);
/* Gives NULL, for the caller to return. */
napi_value addon_throw(napi_env env, const rtr_error *error);

#endif
