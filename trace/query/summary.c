#include "trace/query/summary.h"

#include "trace/model/names.h"

const char *rtr_trace_state_name(rtr_trace_state state)
{
    static const char *const names[] = {"sealed", "recording", "interrupted"};
    return names[state];
}

const char *rtr_column_kind_name(rtr_column_kind kind)
{
    static const char *const names[] = {"signal", "memory", "event"};
    return names[kind];
}

rtr_trace_kind rtr_trace_kind_of(const rtr_trace *trace)
{
    bool has_state = rtr_trace_property(trace, RTR_KEY_START_STATE);
    bool has_save = rtr_trace_property(trace, RTR_KEY_START_SAVE);
    bool is_stripped = rtr_trace_property_is(trace, RTR_KEY_KIND, RTR_KIND_STRIPPED);
    if (is_stripped && rtr_trace_range_count(trace))
        return (rtr_trace_kind){RTR_KIND_STRIPPED, has_state || has_save
                                                       ? "inputs, check values, its start and the memory that was kept"
                                                       : "inputs, check values and the memory that was kept"};
    if (is_stripped && (has_state || has_save))
        return (rtr_trace_kind){RTR_KIND_STRIPPED, "inputs and check values, with no game memory but its start"};
    if (is_stripped)
        return (rtr_trace_kind){RTR_KIND_STRIPPED, "inputs and check values, with no game memory"};
    if (!rtr_trace_property(trace, RTR_KEY_CORE_NAME) || !rtr_trace_property(trace, RTR_KEY_CONTENT_HASH))
        return (rtr_trace_kind){"data", "it can be read and compared, but not replayed"};
    if (rtr_trace_property(trace, RTR_KEY_LEFT_OUT))
        return (rtr_trace_kind){"partial", "a run with check values in place of some game memory, and no keyframes"};
    if (rtr_trace_property_is(trace, RTR_KEY_KIND, RTR_KIND_CUT))
        return (rtr_trace_kind){RTR_KIND_CUT, "a span of a longer run, with game memory"};
    if (rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME))
        return (rtr_trace_kind){"branch", "a run from a savestate, with game memory"};
    if (has_state)
        return (rtr_trace_kind){"full", "a run from the savestate that it holds, with game memory"};
    if (has_save)
        return (rtr_trace_kind){"full", "a run from power-on and the save that it holds, with game memory"};
    return (rtr_trace_kind){"full", "a run from power-on, with game memory"};
}

rtr_area_tally rtr_trace_tally(const rtr_trace *trace, const rtr_area *area)
{
    rtr_area_tally tally = {0};
    for (uint64_t address = area->address, size; address < rtr_area_end(area); address += size) {
        rtr_place place = rtr_trace_locate(trace, RTR_SPACE_ALL, address);
        size = RTR_MIN(place.size, rtr_area_end(area) - address);
        tally.recorded += place.kind == RTR_PLACE_RECORDED ? size : 0;
        tally.unknown += place.kind == RTR_PLACE_UNKNOWN ? size : 0;
    }
    return tally;
}

static json_t *area_json(const rtr_trace *trace, const rtr_area *area)
{
    json_t *json = json_pack("{s:s, s:s, s:I, s:I}", "name", area->name, "kind", rtr_area_kind_name(area->kind),
                             "address", (json_int_t)area->address, "size", (json_int_t)area->size);
    if (rtr_area_is_alias(area))
        json_object_set_new(json, "source", json_integer(area->source));
    if (!rtr_area_is_recordable(area))
        return json;
    rtr_area_tally tally = rtr_trace_tally(trace, area);
    json_object_set_new(json, "recorded", json_integer((json_int_t)tally.recorded));
    json_object_set_new(json, "unknown", json_integer((json_int_t)tally.unknown));
    return json;
}

static json_t *map_json(const rtr_trace *trace)
{
    const rtr_map *map = &rtr_trace_header(trace)->map;
    json_t *areas = json_array();
    json_t *buttons = json_object();
    for (size_t i = 0; i < map->areas.count; i++)
        json_array_append_new(areas, area_json(trace, &map->areas.items[i]));
    for (unsigned bit = 0; bit < RTR_BUTTON_COUNT; bit++)
        if (*map->buttons.names[bit])
            json_object_set_new(buttons, map->buttons.names[bit], json_integer(1 << bit));
    return json_pack("{s:s?, s:s, s:o, s:o}", "console", rtr_trace_console(trace), "title", map->title, "areas", areas,
                     "buttons", buttons);
}

json_t *rtr_markers_json(const rtr_trace *trace)
{
    json_t *markers = json_object();
    uint64_t frame;
    const char *name;
    for (size_t i = 0; (name = rtr_trace_marker_at(trace, i, &frame)); i++)
        json_object_set_new(markers, name, json_integer((json_int_t)frame));
    return markers;
}

static json_t *column_json(const rtr_trace *trace, rtr_column column)
{
    const rtr_column_info *info = &rtr_trace_header(trace)->columns.items[column];
    json_t *ranges = info->kind == RTR_COLUMN_MEMORY ? json_array() : NULL;
    for (size_t i = 0; i < info->ranges.count; i++)
        json_array_append_new(ranges, json_pack("{s:I, s:I}", "address", (json_int_t)info->ranges.items[i].address,
                                                "size", (json_int_t)info->ranges.items[i].size));
    return json_pack("{s:s, s:s, s:I, s:s, s:o*}", "name", info->name, "kind", rtr_column_kind_name(info->kind),
                     "bytes", (json_int_t)rtr_trace_column_bytes(trace, column), "clock",
                     info->clock ? info->clock : "frame", "ranges", ranges);
}

json_t *rtr_summary_json(const rtr_trace *trace)
{
    const rtr_header *header = rtr_trace_header(trace);
    json_t *properties = json_object();
    json_t *columns = json_array();
    for (size_t i = 0; i < header->properties.count; i++)
        json_object_set_new(properties, header->properties.items[i].key,
                            json_string(header->properties.items[i].value));
    for (rtr_column i = 0; i < header->columns.count; i++)
        json_array_append_new(columns, column_json(trace, i));
    return json_pack("{s:s, s:I, s:I, s:s, s:o, s:o, s:o, s:o}", "kind", rtr_trace_kind_of(trace).name, "first_frame",
                     (json_int_t)header->first_frame, "last_frame", (json_int_t)rtr_trace_last_frame(trace), "state",
                     rtr_trace_state_name(rtr_trace_get_state(trace)), "properties", properties, "markers",
                     rtr_markers_json(trace), "columns", columns, "map", map_json(trace));
}

json_t *rtr_summary_disc_changes(rtr_trace *trace, rtr_warnings warnings)
{
    rtr_column column;
    if (!rtr_trace_find_column(trace, RTR_NAME_DISC, &column) ||
        rtr_trace_column_kind(trace, column) != RTR_COLUMN_SIGNAL)
        return NULL;
    json_t *changes = json_array();
    rtr_cursor *cursor = NULL;
    rtr_error error;
    rtr_step step = RTR_STEP_FAILED;
    if (rtr_cursor_open(trace, column, &cursor, &error))
        step = rtr_cursor_next(cursor, &error);
    for (; step == RTR_STEP_MOVED; step = rtr_cursor_next(cursor, &error))
        if (rtr_cursor_value(cursor))
            json_array_append_new(changes, json_pack("{s:I, s:I}", "frame", (json_int_t)rtr_cursor_time(cursor), "disc",
                                                     (json_int_t)rtr_cursor_value(cursor)));
    if (step == RTR_STEP_FAILED)
        rtr_warn(warnings, "%s", error.message);
    rtr_cursor_close(cursor);
    return changes;
}
