#include "trace/read/settings.h"

#include "trace/base/json.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/read/lookahead.h"

#include <inttypes.h>

bool rtr_settings_differ(const json_t *before, const json_t *after, const char *member)
{
    const json_t *was = json_object_get(before, member);
    const json_t *is = json_object_get(after, member);
    return (json_object_size(was) || json_object_size(is)) && !json_equal(was, is);
}

static bool add_if_changed(rtr_trace *trace, rtr_cursor *cursor, json_t *changes, rtr_error *error)
{
    const void *text;
    size_t size;
    json_t *settings;
    uint64_t frame = rtr_cursor_time(cursor);
    if (!rtr_cursor_event(cursor, &text, &size, error))
        return false;
    if (!rtr_json_parse("the settings", text, size, &settings, error))
        return rtr_fail_in(error, "%s: frame %" PRIu64, rtr_trace_name(trace), frame);
    const json_t *last = json_array_get(changes, json_array_size(changes) - 1);
    bool changed = rtr_settings_differ(last, settings, RTR_SETTINGS_OPTIONS) ||
                   rtr_settings_differ(last, settings, RTR_SETTINGS_CHEATS);
    if (changed && json_object_set_new(settings, "frame", json_integer((json_int_t)frame)) == 0)
        json_array_append(changes, settings);
    json_decref(settings);
    return true;
}

bool rtr_trace_list_settings(rtr_trace *trace, json_t *changes, rtr_error *error)
{
    rtr_column column;
    if (!rtr_trace_find_column(trace, RTR_NAME_SETTINGS, &column) ||
        rtr_trace_column_kind(trace, column) != RTR_COLUMN_EVENT || !rtr_trace_property(trace, RTR_KEY_CORE_NAME))
        return true;
    rtr_lookahead ahead;
    bool ok = rtr_lookahead_open(&ahead, trace, column, 0, error);
    while (ok && ahead.more)
        ok = add_if_changed(trace, ahead.cursor, changes, error) && rtr_lookahead_pass(&ahead, error);
    rtr_cursor_close(ahead.cursor);
    return ok;
}

bool rtr_trace_find_settings(rtr_trace *trace, uint64_t *frame, rtr_error *error)
{
    json_t *changes = json_array();
    bool ok = changes ? rtr_trace_list_settings(trace, changes, error) : rtr_fail_memory(error);
    const json_t *first = json_object_get(json_array_get(changes, 0), "frame");
    *frame = first ? (uint64_t)json_integer_value(first) : UINT64_MAX;
    json_decref(changes);
    return ok;
}
