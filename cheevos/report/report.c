#include "cheevos/report/report.h"

#include "trace/base/file.h"
#include "trace/formats/playtest/playtest.h"
#include "trace/read/absence.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAMED_READERS = 3 };

void rtr_put_unrecorded(const rtr_trace *trace, uint32_t address, rtr_buffer *text)
{
    rtr_buffer_printf(text, "0x%04x was never recorded%s", address, rtr_trace_absence(trace, address).text);
}

char *rtr_scenario_name(const char *trace_name)
{
    char *path = strdup(trace_name);
    if (!path)
        return NULL;
    if (strcmp(rtr_path_name(path), RTR_PLAYTEST_RECORDING) == 0)
        path[strlen(path) - strlen(RTR_PLAYTEST_RECORDING)] = 0;
    path[rtr_path_trimmed_length(path)] = 0;
    const char *name = rtr_path_name(path);
    char *whole = name[strspn(name, ".")] ? NULL : rtr_path_real(*path ? path : ".");
    name = whole ? rtr_path_name(whole) : name;
    char *result = strndup(name, strlen(name) - (rtr_path_has_extension(name, "rtr") ? strlen(".rtr") : 0));
    free(whole);
    free(path);
    return result;
}

const char *rtr_unofficial_mark(const rtr_asset *asset)
{
    return asset->is_unofficial ? " (unofficial)" : "";
}

static const char *kind_of(const rtr_disabled *disabled)
{
    return disabled->is_leaderboard ? "leaderboard" : "achievement";
}

static void put_entry(const char *kind, const rtr_asset *asset, rtr_buffer *text)
{
    rtr_buffer_printf(text, "  %s %u%s%s%s", kind, asset->id, *asset->title ? "  " : "", asset->title,
                      rtr_unofficial_mark(asset));
}

static void put_disabled(const rtr_disabled *disabled, rtr_buffer *text)
{
    rtr_buffer_printf(text, "  %9s", "disabled");
    put_entry(kind_of(disabled), disabled->asset, text);
    rtr_buffer_printf(text, ": " RTR_DISABLED_CAUSE "\n", disabled->address);
}

void rtr_report_put_disabled(const rtr_report *report, rtr_buffer *text)
{
    const rtr_results *results = rtr_evaluator_results(report->evaluator);
    for (size_t i = 0; i < results->disabled.count; i++) {
        const rtr_disabled *each = &results->disabled.items[i];
        rtr_buffer_printf(text, "%s %s %u (0x%04x)", i ? "," : "", kind_of(each), each->asset->id, each->address);
    }
}

static void put_ending(const rtr_timeline *timeline, uint64_t frame, rtr_buffer *text)
{
    const rtr_logic *trigger = &timeline->achievement->trigger;
    int64_t state = rtr_result_at(&timeline->stored, frame);
    int64_t measured = rtr_result_at(&timeline->measured, frame);
    if (rtr_is_unknown(state))
        return;
    rtr_buffer_printf(text, ": ends %s", rtr_state_name((rtr_state)state));
    if (trigger->measures && !rtr_is_unknown(measured) && measured != RTR_MEASURED_UNKNOWN)
        rtr_buffer_printf(text, " at %" PRId64 " of %u", measured, trigger->measured_target);
}

static void put_timeline(const rtr_trace *trace, const rtr_results *results, const rtr_timeline *timeline,
                         rtr_buffer *text)
{
    const rtr_asset *asset = &timeline->achievement->asset;
    if (timeline->triggered)
        rtr_buffer_printf(text, "  %9" PRIu64, timeline->triggered_frame);
    else
        rtr_buffer_printf(text, "  %9s", timeline->trigger_is_unknown ? "unknown" : "never");
    put_entry("achievement", asset, text);
    if (timeline->trigger_is_unknown) {
        rtr_buffer_printf(text, ": it may trigger at frame %" PRIu64 ", but ", timeline->triggered_frame);
        rtr_put_unrecorded(trace, timeline->unknown_address, text);
    } else if (!timeline->triggered) {
        put_ending(timeline, results->frames.to, text);
    }
    rtr_buffer_put_byte(text, '\n');
}

static void put_event(const rtr_trace *trace, const rtr_board_event *event, rtr_buffer *text)
{
    rtr_buffer_printf(text, "  %9" PRIu64 "  leaderboard %u  %s: %s", event->frame, event->board->asset.id,
                      event->board->asset.title, rtr_board_event_name(event->kind));
    if (event->kind == RTR_BOARD_UNKNOWN) {
        rtr_buffer_printf(text, " to frame %" PRIu64 ", as ", event->last_frame);
        rtr_put_unrecorded(trace, event->unknown_address, text);
    } else if (event->kind == RTR_BOARD_SUBMITTED && event->value_is_unknown) {
        rtr_buffer_printf(text, " an unknown value, as ");
        rtr_put_unrecorded(trace, event->unknown_address, text);
    } else if (event->kind == RTR_BOARD_SUBMITTED) {
        rtr_buffer_put_byte(text, ' ');
        rtr_board_event_put_value(event, text);
    }
    rtr_buffer_put_byte(text, '\n');
}

static void put_last_presence(const rtr_trace *trace, const rtr_results *results, rtr_buffer *text)
{
    size_t last = results->presence.count - 1;
    int64_t shown = results->presence.values[last];
    rtr_buffer_printf(text, "  %9" PRIu64 "  last presence  ", results->presence.times[last]);
    if (!rtr_is_unknown(shown)) {
        rtr_buffer_printf(text, "%s\n", rtr_results_presence(results, last));
        return;
    }
    rtr_buffer_printf(text, "unknown, as ");
    rtr_put_unrecorded(trace, rtr_unknown_address(shown), text);
    rtr_buffer_put_byte(text, '\n');
}

/* The earliest to trigger after `before`, by frame and then the set's order. */
static const rtr_timeline *next_triggered(const rtr_results *results, const rtr_timeline *before)
{
    const rtr_timeline *next = NULL;
    for (const rtr_timeline *each = results->achievements; each < results->achievements + results->achievement_count;
         each++) {
        bool is_later = !before || each->triggered_frame > before->triggered_frame ||
                        (each->triggered_frame == before->triggered_frame && each > before);
        if (each->triggered && is_later && (!next || each->triggered_frame < next->triggered_frame))
            next = each;
    }
    return next;
}

void rtr_report_put_summary(const rtr_report *report, rtr_buffer *text)
{
    const rtr_results *results = rtr_evaluator_results(report->evaluator);
    size_t triggered = 0;
    size_t unknown = 0;
    for (size_t i = 0; i < results->achievement_count; i++) {
        triggered += results->achievements[i].triggered;
        unknown += results->achievements[i].trigger_is_unknown;
    }
    rtr_buffer_printf(text, "%s: frames %" PRIu64 " to %" PRIu64 ", %zu of %zu achievements triggered", report->name,
                      results->frames.from, results->frames.to, triggered, results->achievement_count);
    rtr_buffer_printf(text, unknown ? ", %zu unknown\n" : "\n", unknown);
    const rtr_timeline *next = next_triggered(results, NULL);
    for (size_t event = 0; next || event < results->events.count;) {
        if (next && (event == results->events.count || next->triggered_frame <= results->events.items[event].frame)) {
            put_timeline(report->trace, results, next, text);
            next = next_triggered(results, next);
        } else {
            put_event(report->trace, &results->events.items[event++], text);
        }
    }
    bool shows_ending = results->achievement_count == 1 && !triggered &&
                        !rtr_results_find_disabled(results, &results->achievements->achievement->asset);
    for (size_t i = 0; i < results->achievement_count; i++)
        if (results->achievements[i].trigger_is_unknown || shows_ending)
            put_timeline(report->trace, results, &results->achievements[i], text);
    for (size_t i = 0; i < results->disabled.count; i++)
        put_disabled(&results->disabled.items[i], text);
    if (results->presence.count)
        put_last_presence(report->trace, results, text);
}

static bool has_unknown(const rtr_series *series)
{
    for (size_t i = 0; i < series->count; i++)
        if (rtr_is_unknown(series->values[i]))
            return true;
    return false;
}

static bool has_unknown_result(const rtr_results *results, const rtr_asset *reader, bool triggers_only)
{
    if (!reader)
        return has_unknown(&results->presence);
    for (const rtr_timeline *each = results->achievements; each < results->achievements + results->achievement_count;
         each++) {
        if (&each->achievement->asset != reader)
            continue;
        if (triggers_only)
            return each->trigger_is_unknown;
        return has_unknown(&each->stored) || has_unknown(&each->measured);
    }
    for (size_t i = 0; i < results->events.count; i++)
        if (&results->events.items[i].board->asset == reader && results->events.items[i].value_is_unknown)
            return true;
    return false;
}

void rtr_report_put_misses(const rtr_report *report, const rtr_misses *misses, bool triggers_only, rtr_buffer *text)
{
    const rtr_results *results = rtr_evaluator_results(report->evaluator);
    for (size_t i = 0, readers = 0; i < misses->count; i++) {
        const rtr_miss *miss = &misses->items[i];
        if (has_unknown_result(results, miss->reader, triggers_only) && ++readers <= NAMED_READERS) {
            rtr_buffer_printf(text, readers == 1 ? " 0x%04x (read by " : ", ", miss->address);
            if (miss->reader)
                rtr_buffer_printf(text, "%u", miss->reader->id);
            else
                rtr_buffer_printf(text, "presence");
        }
        bool is_last = i + 1 == misses->count || miss[1].address != miss->address;
        if (is_last && readers > NAMED_READERS)
            rtr_buffer_printf(text, " and %zu more", readers - NAMED_READERS);
        if (is_last && readers) {
            rtr_buffer_printf(text, "%s)", rtr_trace_absence(report->trace, miss->address).text);
            readers = 0;
        }
    }
}

json_t *rtr_result_json(int64_t value)
{
    return rtr_is_unknown(value) ? json_string("unknown") : json_integer(value);
}

json_t *rtr_unofficial_json(const rtr_asset *asset)
{
    return asset->is_unofficial ? json_true() : NULL;
}

json_t *rtr_disabled_json(const rtr_disabled *disabled)
{
    if (!disabled)
        return NULL;
    return json_pack("{ss sI sI}", "kind", kind_of(disabled), "id", (json_int_t)disabled->asset->id, "address",
                     (json_int_t)disabled->address);
}

json_t *rtr_trigger_frame_json(const rtr_timeline *timeline)
{
    return timeline && timeline->triggered ? json_integer((json_int_t)timeline->triggered_frame) : json_null();
}

static json_t *unknown_json(uint32_t address, const char *frame_key, uint64_t frame)
{
    return json_pack("{sI sI}", "address", (json_int_t)address, frame_key, (json_int_t)frame);
}

json_t *rtr_unknown_trigger_json(const rtr_timeline *timeline)
{
    if (!timeline || !timeline->trigger_is_unknown)
        return NULL;
    return unknown_json(timeline->unknown_address, "from_frame", timeline->triggered_frame);
}

static json_t *series_json(const rtr_series *series, bool of_states)
{
    json_t *changes = json_array();
    for (size_t i = 0; i < series->count; i = rtr_next_change(series, i)) {
        int64_t result = series->values[i];
        json_t *value = of_states ? json_string(rtr_state_name(rtr_state_of(result))) : rtr_result_json(result);
        json_array_append_new(
            changes, json_pack("{sI so}", "frame", (json_int_t)series->times[i], of_states ? "state" : "value", value));
    }
    return changes;
}

static json_t *hits_json(const rtr_report *report, size_t index, const rtr_logic *trigger)
{
    int64_t *hits = calloc(trigger->conditions.count + 1, sizeof *hits);
    if (!hits)
        return NULL;
    json_t *groups = json_array();
    rtr_evaluator_hits(report->evaluator, index, hits);
    for (uint32_t group = 0; group < trigger->group_count; group++)
        json_array_append_new(groups, json_array());
    for (size_t i = 0; i < trigger->conditions.count; i++)
        json_array_append_new(json_array_get(groups, trigger->conditions.items[i].group), rtr_result_json(hits[i]));
    free(hits);
    return groups;
}

static json_t *achievement_json(const rtr_report *report, size_t index)
{
    const rtr_timeline *timeline = &rtr_evaluator_results(report->evaluator)->achievements[index];
    const rtr_achievement *achievement = timeline->achievement;
    bool measures = achievement->trigger.measures;
    return json_pack("{sI so so* so so* so so so so so*}", "id", (json_int_t)achievement->asset.id, "title",
                     rtr_json_string(achievement->asset.title), "unofficial", rtr_unofficial_json(&achievement->asset),
                     "triggered_frame", rtr_trigger_frame_json(timeline), "unknown", rtr_unknown_trigger_json(timeline),
                     "states", series_json(&timeline->stored, true), "reported_states",
                     series_json(&timeline->reported, true), "measured",
                     measures ? series_json(&timeline->measured, false) : json_null(), "measured_target",
                     measures ? json_integer(achievement->trigger.measured_target) : json_null(), "hits",
                     report->with_hits ? hits_json(report, index, &achievement->trigger) : NULL);
}

static json_t *event_json(const rtr_board_event *event)
{
    rtr_buffer shown = {0};
    rtr_board_event_put_value(event, &shown);
    uint64_t last = event->kind == RTR_BOARD_UNKNOWN ? event->last_frame : event->frame;
    json_t *unknown = event->value_is_unknown ? unknown_json(event->unknown_address, "to_frame", last) : NULL;
    json_t *result =
        json_pack("{sI so sI ss so ss? so*}", "id", (json_int_t)event->board->asset.id, "title",
                  rtr_json_string(event->board->asset.title), "frame", (json_int_t)event->frame, "event",
                  rtr_board_event_name(event->kind), "value", unknown ? json_null() : json_integer(event->value),
                  "formatted", shown.failed ? NULL : (const char *)shown.data, "unknown", unknown);
    rtr_buffer_free(&shown);
    return result;
}

json_t *rtr_events_json(const rtr_results *results)
{
    json_t *events = json_array();
    for (size_t i = 0; i < results->events.count; i++)
        json_array_append_new(events, event_json(&results->events.items[i]));
    return events;
}

static json_t *presence_json(const rtr_results *results, size_t change)
{
    uint64_t frame = results->presence.times[change];
    int64_t shown = results->presence.values[change];
    if (rtr_is_unknown(shown))
        return json_pack("{sI sn so}", "frame", (json_int_t)frame, "text", "unknown",
                         unknown_json(rtr_unknown_address(shown), "from_frame", frame));
    return json_pack("{sI so}", "frame", (json_int_t)frame, "text",
                     rtr_json_string(rtr_results_presence(results, change)));
}

json_t *rtr_report_json(const rtr_report *report, const rtr_misses *misses)
{
    const rtr_results *results = rtr_evaluator_results(report->evaluator);
    json_t *achievements = json_array();
    json_t *disabled = json_array();
    json_t *presence = json_array();
    json_t *unrecorded = json_array();
    for (size_t i = 0; i < results->achievement_count; i++)
        json_array_append_new(achievements, achievement_json(report, i));
    for (size_t i = 0; i < results->disabled.count; i++)
        json_array_append_new(disabled, rtr_disabled_json(&results->disabled.items[i]));
    for (size_t i = 0; i < results->presence.count; i = rtr_next_change(&results->presence, i))
        json_array_append_new(presence, presence_json(results, i));
    for (size_t i = 0; i < misses->count; i++)
        if (!i || misses->items[i].address != misses->items[i - 1].address)
            json_array_append_new(unrecorded, json_integer(misses->items[i].address));
    return json_pack("{so sI sI so so so so so}", "scenario", rtr_json_string(report->name), "first_frame",
                     (json_int_t)results->frames.from, "last_frame", (json_int_t)results->frames.to, "achievements",
                     achievements, "leaderboards", rtr_events_json(results), "presence", presence, "unrecorded",
                     unrecorded, "disabled", disabled);
}
