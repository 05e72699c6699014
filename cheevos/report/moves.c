/* What an edit of a set has done to its trigger frames. */
#include "cheevos/report/report.h"

#include <inttypes.h>
#include <string.h>

typedef struct listing {
    const char *scenario;
    const rtr_trace *trace;
    rtr_buffer *text;
    json_t *moved;
    json_t *unknown;
} listing;

static const rtr_timeline *find_timeline(const rtr_results *results, uint32_t id)
{
    for (size_t i = 0; i < results->achievement_count; i++)
        if (results->achievements[i].achievement->asset.id == id)
            return &results->achievements[i];
    return NULL;
}

static bool triggers(const rtr_timeline *timeline)
{
    return timeline && timeline->triggered;
}

static bool is_unknown(const rtr_timeline *timeline)
{
    return timeline && timeline->trigger_is_unknown;
}

static bool has_stayed(const rtr_timeline *old, const rtr_timeline *edited)
{
    /* The same logic does the same, whatever the bytes held. */
    if (is_unknown(old) || is_unknown(edited))
        return old && edited && strcmp(old->achievement->trigger.text, edited->achievement->trigger.text) == 0;
    if (triggers(old) && triggers(edited))
        return old->triggered_frame == edited->triggered_frame;
    return triggers(old) == triggers(edited);
}

static void put_trigger_frame(const listing *list, const rtr_timeline *timeline)
{
    if (triggers(timeline)) {
        rtr_buffer_printf(list->text, "%" PRIu64, timeline->triggered_frame);
    } else if (is_unknown(timeline)) {
        rtr_buffer_printf(list->text, "unknown (");
        rtr_put_unrecorded(list->trace, timeline->unknown_address, list->text);
        rtr_buffer_put_byte(list->text, ')');
    } else {
        rtr_buffer_printf(list->text, timeline ? "never" : "not in the set");
    }
}

/* Either timeline may be NULL. */
static void put_move(const listing *list, const rtr_timeline *old, const rtr_timeline *edited)
{
    if (has_stayed(old, edited))
        return;
    const rtr_asset *asset = &(edited ? edited : old)->achievement->asset;
    rtr_buffer_printf(list->text, "%s: %u %s: ", list->scenario, asset->id, asset->title);
    put_trigger_frame(list, old);
    rtr_buffer_printf(list->text, " -> ");
    put_trigger_frame(list, edited);
    if (triggers(old) && triggers(edited))
        rtr_buffer_printf(list->text, " (%+" PRId64 ")", (int64_t)(edited->triggered_frame - old->triggered_frame));
    rtr_buffer_put_byte(list->text, '\n');
    json_t *entry = json_pack("{so sI so so so so* so*}", "scenario", rtr_json_string(list->scenario), "id",
                              (json_int_t)asset->id, "title", rtr_json_string(asset->title), "old_frame",
                              rtr_trigger_frame_json(old), "new_frame", rtr_trigger_frame_json(edited), "old_unknown",
                              rtr_unknown_trigger_json(old), "new_unknown", rtr_unknown_trigger_json(edited));
    if (json_array_append_new(is_unknown(old) || is_unknown(edited) ? list->unknown : list->moved, entry) != 0)
        list->text->failed = true;
}

void rtr_report_put_moves(const rtr_report *report, const rtr_results *old, rtr_buffer *text, json_t *moved,
                          json_t *unknown)
{
    const rtr_results *edited = rtr_evaluator_results(report->evaluator);
    listing list = {report->name, report->trace, text, moved, unknown};
    for (size_t i = 0; i < edited->achievement_count; i++)
        put_move(&list, find_timeline(old, edited->achievements[i].achievement->asset.id), &edited->achievements[i]);
    for (size_t i = 0; i < old->achievement_count; i++)
        if (!find_timeline(edited, old->achievements[i].achievement->asset.id))
            put_move(&list, &old->achievements[i], NULL);
}
