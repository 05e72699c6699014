/* What a set's entries come to over a whole trace, and what is wrong with them. */
#include "cheevos/lint/lint.h"
#include "cheevos/report/report.h"
#include "tools/viewer/achievements.h"
#include "tools/viewer/routes.h"
#include "tools/viewer/sets.h"
#include "trace/read/absence.h"

#include <stdlib.h>

enum { LISTED_EVENTS = 200 };

typedef struct outcomes {
    rtr_trace *trace;
    const rtr_set *set;
    const rtr_results *results;
    rtr_misses misses;
} outcomes;

static json_t *origin_json(rtr_origin origin)
{
    rtr_buffer text = {0};
    rtr_buffer_printf(&text, origin.line ? "%s:%zu" : "%s", origin.file ? rtr_path_name(origin.file) : "", origin.line);
    return view_take_text(&text);
}

static json_t *unrecorded_json(const outcomes *run, const rtr_asset *reader)
{
    json_t *addresses = json_array();
    for (size_t i = 0; i < run->misses.count; i++)
        if (run->misses.items[i].reader == reader)
            json_array_append_new(addresses, view_integer(run->misses.items[i].address));
    return addresses;
}

static json_t *asset_json(const outcomes *run, const rtr_asset *asset, const rtr_logic *logic)
{
    const rtr_disabled *disabled = rtr_results_find_disabled(run->results, asset);
    return json_pack("{s:I, s:o, s:o, s:o*, s:o, s:o*, s:o}", "id", (json_int_t)asset->id, "title",
                     view_text(asset->title), "description", view_text(asset->description), "unofficial",
                     rtr_unofficial_json(asset), "origin", origin_json(logic->origin), "disabled",
                     disabled ? json_sprintf(RTR_DISABLED_CAUSE, disabled->address) : NULL, "unrecorded",
                     unrecorded_json(run, asset));
}

static json_t *unknown_json(const rtr_trace *trace, uint32_t address, uint64_t frame)
{
    rtr_absence absence = rtr_trace_absence(trace, address);
    return json_pack("{s:I, s:I, s:o*}", "address", (json_int_t)address, "from_frame", (json_int_t)frame, "absence",
                     *absence.text ? view_text(absence.text) : NULL);
}

static json_t *achievement_json(const outcomes *run, const rtr_timeline *timeline)
{
    const rtr_logic *trigger = &timeline->achievement->trigger;
    json_t *json = asset_json(run, &timeline->achievement->asset, trigger);
    json_object_set_new(json, "triggered_frame", rtr_trigger_frame_json(timeline));
    json_object_set_new(json, "measured_target",
                        trigger->measures ? json_integer(trigger->measured_target) : json_null());
    if (timeline->trigger_is_unknown)
        json_object_set_new(json, "unknown",
                            unknown_json(run->trace, timeline->unknown_address, timeline->triggered_frame));
    return json;
}

static json_t *event_json(const rtr_board_event *event)
{
    rtr_buffer value = {0};
    if (event->kind == RTR_BOARD_SUBMITTED)
        rtr_board_event_put_value(event, &value);
    return json_pack("{s:o, s:s, s:o}", "frame", view_integer(event->frame), "kind", rtr_board_event_name(event->kind),
                     "value", view_take_text(&value));
}

static json_t *board_json(const outcomes *run, const rtr_leaderboard *board)
{
    json_t *json = asset_json(run, &board->asset, &board->parts[RTR_BOARD_START]);
    json_t *events = json_array();
    const rtr_board_event *unknown = NULL;
    const rtr_board_event *submitted = NULL;
    size_t count = 0;
    for (size_t i = 0; i < run->results->events.count; i++) {
        const rtr_board_event *event = &run->results->events.items[i];
        if (event->board != board)
            continue;
        if (!unknown && event->value_is_unknown && event->kind != RTR_BOARD_STARTED)
            unknown = event;
        if (!submitted && event->kind == RTR_BOARD_SUBMITTED)
            submitted = event;
        if (event->kind != RTR_BOARD_UNKNOWN && count++ < LISTED_EVENTS)
            json_array_append_new(events, event_json(event));
    }
    json_object_set_new(json, "events", events);
    json_object_set_new(json, "event_count", view_integer(count));
    if (submitted)
        json_object_set_new(json, "submitted", event_json(submitted));
    if (unknown)
        json_object_set_new(json, "unknown", unknown_json(run->trace, unknown->unknown_address, unknown->frame));
    return json;
}

static json_t *presence_json(const outcomes *run)
{
    const rtr_series *texts = &run->results->presence;
    if (!texts->count)
        return json_null();
    json_t *json = json_pack("{s:o, s:o}", "origin", origin_json(run->set->presence.displays.items->condition.origin),
                             "unrecorded", unrecorded_json(run, NULL));
    size_t first = 0;
    while (first < texts->count && !rtr_is_unknown(texts->values[first]))
        first++;
    if (first < texts->count)
        json_object_set_new(json, "unknown",
                            unknown_json(run->trace, rtr_unknown_address(texts->values[first]), texts->times[first]));
    return json;
}

static json_t *entries_json(const outcomes *run)
{
    json_t *achievements = json_array();
    json_t *boards = json_array();
    for (size_t i = 0; i < run->results->achievement_count; i++)
        json_array_append_new(achievements, achievement_json(run, &run->results->achievements[i]));
    for (size_t i = 0; i < run->set->leaderboards.count; i++)
        json_array_append_new(boards, board_json(run, &run->set->leaderboards.items[i]));
    return json_pack("{s:o, s:o, s:o}", "achievements", achievements, "leaderboards", boards, "presence",
                     presence_json(run));
}

/* What a trace shows is looked for once its recording has ended, since that runs the whole set again. */
static json_t *findings_json(const view_entry *entry, const view_cheevos *cheevos, json_t *problems)
{
    const rtr_console_map *console = rtr_set_console(cheevos->set);
    if (!console)
        console = rtr_console_map_find(rtr_trace_header(entry->trace)->map.console);
    rtr_findings findings = {0};
    rtr_error error;
    bool skips_trace = entry->growing || cheevos->failure.code;
    if (!rtr_lint_set(cheevos->set, console, &findings, &error) ||
        (!skips_trace && !rtr_lint_trace(cheevos->set, entry->trace, &findings, &(size_t){0}, &error)))
        json_array_append_new(problems, view_text(error.message));
    json_t *json = rtr_findings_json(&findings);
    rtr_findings_free(&findings);
    return json;
}

static json_t *broken_json(const rtr_set *set)
{
    json_t *list = json_array();
    for (const rtr_broken_entry *each = set->broken.items; each != RTR_ARRAY_END(set->broken); each++)
        json_array_append_new(list, json_pack("{s:I, s:o, s:b, s:o}", "id", (json_int_t)each->asset.id, "title",
                                              view_text(each->asset.title), "leaderboard", each->is_leaderboard,
                                              "problem", view_text(set->problems.items[each->problem])));
    return list;
}

static json_t *words_json(const rtr_words *words, bool names_only)
{
    json_t *list = json_array();
    for (size_t i = 0; i < words->count; i++)
        json_array_append_new(list, view_text(names_only ? rtr_path_name(words->items[i]) : words->items[i]));
    return list;
}

json_t *view_set_json(const view_library *library, const view_entry *entry, const view_cheevos *cheevos)
{
    outcomes run = {entry->trace, cheevos->set, rtr_evaluator_results(cheevos->evaluator), {0}};
    rtr_error failure = cheevos->failure;
    json_t *json;
    if (!failure.code && rtr_evaluator_list_misses(cheevos->evaluator, &run.misses, &failure))
        json = entries_json(&run);
    else
        json = json_pack("{s:[], s:[], s:n, s:o}", "achievements", "leaderboards", "presence", "failure",
                         view_text(failure.message));
    free(run.misses.items);
    json_t *problems = words_json(&cheevos->set->problems, false);
    json_object_set_new(json, "findings", findings_json(entry, cheevos, problems));
    json_object_set_new(json, "problems", problems);
    json_object_set_new(json, "broken", broken_json(cheevos->set));
    json_object_set_new(json, "version", view_version(view_mix(cheevos->files.stamp, failure.code)));
    json_object_set_new(json, "files", words_json(&cheevos->files.used, true));
    json_object_set_new(json, "unread", words_json(&cheevos->unread, false));
    json_object_set_new(json, "offers", view_offers_json(library, &cheevos->files));
    return json;
}

bool view_get_trial(view_request *request)
{
    view_entry *entry;
    const char *name;
    view_subject subject;
    if (!view_need_trace(request, "trace", &entry) || !view_need_text(request, "achievement", &name) ||
        !view_subject_find(request->library, entry, name, &subject, &request->error))
        return false;
    request->json = view_set_json(request->library, entry, subject.cheevos);
    json_object_set_new(request->json, "achievement", view_text(name));
    return true;
}
