#include "tools/cli/achievements/report.h"

#include "trace/formats/playtest/playtest.h"

#include <inttypes.h>
#include <stdlib.h>

enum { NAMED_READERS = 3 };

char *cli_scenario_name(const char *trace_name)
{
    char *path = strdup(trace_name);
    if (!path)
        return NULL;
    if (strcmp(rtr_path_name(path), RTR_PLAYTEST_RECORDING) == 0)
        path[strlen(path) - strlen(RTR_PLAYTEST_RECORDING)] = 0;
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
        path[--length] = 0;
    const char *name = rtr_path_name(path);
    char *whole = name[strspn(name, ".")] ? NULL : realpath(*path ? path : ".", NULL);
    name = whole ? rtr_path_name(whole) : name;
    char *result = strndup(name, strlen(name) - (rtr_path_has_extension(name, "rtr") ? strlen(".rtr") : 0));
    free(whole);
    free(path);
    return result;
}

bool cli_report_problems(const rtr_set *set)
{
    for (size_t i = 0; i < set->problems.count; i++)
        fprintf(stderr, "retrace: %s\n", set->problems.items[i]);
    return !set->problems.count;
}

static void put_timeline(const rtr_timeline *timeline, rtr_buffer *text)
{
    const rtr_achievement *achievement = timeline->achievement;
    if (timeline->triggered)
        rtr_buffer_printf(text, "  %9" PRIu64, timeline->triggered_frame);
    else
        rtr_buffer_printf(text, "  %9s", "never");
    rtr_buffer_printf(text, "  achievement %u%s%s", achievement->asset.id, *achievement->asset.title ? "  " : "",
                      achievement->asset.title);
    int64_t measured = timeline->measured.values[timeline->measured.count - 1];
    if (!timeline->triggered)
        rtr_buffer_printf(text, ": ends %s",
                          rtr_state_name((rtr_state)timeline->stored.values[timeline->stored.count - 1]));
    if (!timeline->triggered && achievement->trigger.measures && measured != RTR_MEASURED_UNKNOWN)
        rtr_buffer_printf(text, " at %" PRId64 " of %u", measured, achievement->trigger.measured_target);
    rtr_buffer_put_byte(text, '\n');
}

static void put_event(const rtr_board_event *event, rtr_buffer *text)
{
    rtr_buffer_printf(text, "  %9" PRIu64 "  leaderboard %u  %s: %s", event->frame, event->board->asset.id,
                      event->board->asset.title, rtr_board_event_name(event->kind));
    if (event->kind == RTR_BOARD_SUBMITTED) {
        rtr_buffer_put_byte(text, ' ');
        rtr_board_event_put_value(event, text);
    }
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

void cli_put_summary(const cli_scenario *scenario, rtr_buffer *text)
{
    const rtr_results *results = rtr_evaluator_results(scenario->evaluator);
    size_t triggered = 0;
    for (size_t i = 0; i < results->achievement_count; i++)
        triggered += results->achievements[i].triggered;
    rtr_buffer_printf(text, "%s: frames %" PRIu64 " to %" PRIu64 ", %zu of %zu achievements triggered\n",
                      scenario->name, results->frames.from, results->frames.to, triggered, results->achievement_count);
    const rtr_timeline *next = next_triggered(results, NULL);
    for (size_t event = 0; next || event < results->events.count;) {
        if (next && (event == results->events.count || next->triggered_frame <= results->events.items[event].frame)) {
            put_timeline(next, text);
            next = next_triggered(results, next);
        } else {
            put_event(&results->events.items[event++], text);
        }
    }
    if (results->achievement_count == 1 && !triggered)
        put_timeline(results->achievements, text);
    if (results->presence.count)
        rtr_buffer_printf(text, "  %9" PRIu64 "  last presence  %s\n",
                          results->presence.times[results->presence.count - 1],
                          rtr_results_presence(results, results->presence.count - 1));
}

void cli_put_misses(const char *trace_name, const rtr_misses *misses, rtr_buffer *text)
{
    if (!misses->count)
        return;
    rtr_buffer_printf(text, "%s never recorded these addresses, so they read as 0:", trace_name);
    for (size_t i = 0, readers = 0; i < misses->count; i++) {
        const rtr_miss *miss = &misses->items[i];
        bool is_last = i + 1 == misses->count || miss[1].address != miss->address;
        if (!readers++)
            rtr_buffer_printf(text, " 0x%04x (read by ", miss->address);
        if (readers <= NAMED_READERS && miss->reader)
            rtr_buffer_printf(text, readers > 1 ? ", %u" : "%u", miss->reader->id);
        else if (readers <= NAMED_READERS)
            rtr_buffer_printf(text, readers > 1 ? ", presence" : "presence");
        else if (is_last)
            rtr_buffer_printf(text, " and %zu more", readers - NAMED_READERS);
        if (is_last) {
            rtr_buffer_printf(text, ")");
            readers = 0;
        }
    }
}

static json_t *trigger_frame_json(const rtr_timeline *timeline)
{
    return timeline && timeline->triggered ? json_integer((json_int_t)timeline->triggered_frame) : json_null();
}

static json_t *series_json(const rtr_series *series, bool of_states)
{
    json_t *changes = json_array();
    for (size_t i = 0; i < series->count; i++) {
        json_t *value =
            of_states ? json_string(rtr_state_name((rtr_state)series->values[i])) : json_integer(series->values[i]);
        json_array_append_new(
            changes, json_pack("{sI so}", "frame", (json_int_t)series->times[i], of_states ? "state" : "value", value));
    }
    return changes;
}

static json_t *hits_json(const cli_scenario *scenario, size_t index, const rtr_logic *trigger)
{
    uint32_t *hits = calloc(trigger->conditions.count + 1, sizeof *hits);
    if (!hits)
        return NULL;
    json_t *groups = json_array();
    rtr_evaluator_hits(scenario->evaluator, index, hits);
    for (uint32_t group = 0; group < trigger->group_count; group++)
        json_array_append_new(groups, json_array());
    for (size_t i = 0; i < trigger->conditions.count; i++)
        json_array_append_new(json_array_get(groups, trigger->conditions.items[i].group), json_integer(hits[i]));
    free(hits);
    return groups;
}

static json_t *achievement_json(const cli_scenario *scenario, size_t index)
{
    const rtr_timeline *timeline = &rtr_evaluator_results(scenario->evaluator)->achievements[index];
    const rtr_achievement *achievement = timeline->achievement;
    bool measures = achievement->trigger.measures;
    return json_pack("{sI so so so so so so so*}", "id", (json_int_t)achievement->asset.id, "title",
                     cli_json_string(achievement->asset.title), "triggered_frame", trigger_frame_json(timeline),
                     "states", series_json(&timeline->stored, true), "reported_states",
                     series_json(&timeline->reported, true), "measured",
                     measures ? series_json(&timeline->measured, false) : json_null(), "measured_target",
                     measures ? json_integer(achievement->trigger.measured_target) : json_null(), "hits",
                     scenario->with_hits ? hits_json(scenario, index, &achievement->trigger) : NULL);
}

static json_t *event_json(const rtr_board_event *event)
{
    rtr_buffer shown = {0};
    rtr_board_event_put_value(event, &shown);
    json_t *result = json_pack("{sI so sI ss si ss?}", "id", (json_int_t)event->board->asset.id, "title",
                               cli_json_string(event->board->asset.title), "frame", (json_int_t)event->frame, "event",
                               rtr_board_event_name(event->kind), "value", event->value, "formatted",
                               shown.failed ? NULL : (const char *)shown.data);
    rtr_buffer_free(&shown);
    return result;
}

json_t *cli_scenario_json(const cli_scenario *scenario, const rtr_misses *misses)
{
    const rtr_results *results = rtr_evaluator_results(scenario->evaluator);
    json_t *achievements = json_array();
    json_t *events = json_array();
    json_t *presence = json_array();
    json_t *unrecorded = json_array();
    for (size_t i = 0; i < results->achievement_count; i++)
        json_array_append_new(achievements, achievement_json(scenario, i));
    for (size_t i = 0; i < results->events.count; i++)
        json_array_append_new(events, event_json(&results->events.items[i]));
    for (size_t i = 0; i < results->presence.count; i++)
        json_array_append_new(presence, json_pack("{sI so}", "frame", (json_int_t)results->presence.times[i], "text",
                                                  cli_json_string(rtr_results_presence(results, i))));
    for (size_t i = 0; i < misses->count; i++)
        if (!i || misses->items[i].address != misses->items[i - 1].address)
            json_array_append_new(unrecorded, json_integer(misses->items[i].address));
    return json_pack("{so sI sI so so so so}", "scenario", cli_json_string(scenario->name), "first_frame",
                     (json_int_t)results->frames.from, "last_frame", (json_int_t)results->frames.to, "achievements",
                     achievements, "leaderboards", events, "presence", presence, "unrecorded", unrecorded);
}

static const rtr_timeline *find_timeline(const rtr_results *results, uint32_t id)
{
    for (size_t i = 0; i < results->achievement_count; i++)
        if (results->achievements[i].achievement->asset.id == id)
            return &results->achievements[i];
    return NULL;
}

static void put_trigger_frame(const rtr_timeline *timeline, rtr_buffer *text)
{
    if (timeline && timeline->triggered)
        rtr_buffer_printf(text, "%" PRIu64, timeline->triggered_frame);
    else
        rtr_buffer_printf(text, timeline ? "never" : "not in the set");
}

/* Either timeline may be NULL. */
static bool put_move(const char *scenario, const rtr_timeline *old, const rtr_timeline *new, rtr_buffer *text,
                     json_t *moves)
{
    bool did = old && old->triggered;
    bool does = new &&new->triggered;
    if (did == does && (!did || old->triggered_frame == new->triggered_frame))
        return false;
    const rtr_asset *asset = &(new ? new : old)->achievement->asset;
    rtr_buffer_printf(text, "%s: %u %s: ", scenario, asset->id, asset->title);
    put_trigger_frame(old, text);
    rtr_buffer_printf(text, " -> ");
    put_trigger_frame(new, text);
    if (did && does)
        rtr_buffer_printf(text, " (%+" PRId64 ")", (int64_t)(new->triggered_frame - old->triggered_frame));
    rtr_buffer_put_byte(text, '\n');
    json_array_append_new(moves, json_pack("{so sI so so so}", "scenario", cli_json_string(scenario), "id",
                                           (json_int_t)asset->id, "title", cli_json_string(asset->title), "old_frame",
                                           trigger_frame_json(old), "new_frame", trigger_frame_json(new)));
    return true;
}

size_t cli_put_moves(const cli_scenario *scenario, const rtr_results *old, rtr_buffer *text, json_t *moves)
{
    const rtr_results *new = rtr_evaluator_results(scenario->evaluator);
    size_t count = 0;
    for (const rtr_timeline *each = new->achievements; each < new->achievements + new->achievement_count; each++)
        count += put_move(scenario->name, find_timeline(old, each->achievement->asset.id), each, text, moves);
    for (const rtr_timeline *each = old->achievements; each < old->achievements + old->achievement_count; each++)
        if (!find_timeline(new, each->achievement->asset.id))
            count += put_move(scenario->name, each, NULL, text, moves);
    return count;
}
