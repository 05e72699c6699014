/* Explaining an achievement. */
#include "cheevos/report/explain.h"

#include "cheevos/report/conditions.h"
#include "cheevos/report/report.h"
#include "trace/read/absence.h"

#include <inttypes.h>

/* An achievement after one frame. */
typedef struct view {
    rtr_listing listing;
    const rtr_trace *trace;
    const rtr_timeline *timeline;
    const rtr_disabled *disabled;
    uint64_t frame;
    rtr_state state;
    int64_t measured;
} view;

static bool look_at(const rtr_set *set, rtr_run *run, uint64_t frame, view *now, rtr_error *error)
{
    const rtr_timeline *timeline = rtr_run_timeline(run);
    *now = (view){.listing = {.notes = &set->notes, .logic = &timeline->achievement->trigger},
                  .trace = rtr_run_trace(run),
                  .timeline = timeline,
                  .disabled = rtr_run_disabled(run),
                  .frame = frame,
                  .state = rtr_state_of(rtr_result_at(&timeline->reported, frame)),
                  .measured = rtr_result_at(&timeline->measured, frame)};
    return rtr_run_inspect(run, frame, &now->listing.statuses, error);
}

static void put_obstacles(const view *now, rtr_buffer *text)
{
    if (now->disabled)
        rtr_buffer_printf(text, "  " RTR_DISABLED_CAUSE "\n", now->disabled->address);
    if (now->state == RTR_STATE_WAITING)
        rtr_buffer_printf(text, "  it has been true from the start, or from a reset or load, and must be false once "
                                "before it can trigger\n");
    rtr_listing_put_obstacles(&now->listing, text);
}

bool rtr_explain_obstacles(const rtr_set *set, rtr_run *run, uint64_t frame, rtr_buffer *text, rtr_error *error)
{
    view now;
    if (!look_at(set, run, frame, &now, error))
        return false;
    put_obstacles(&now, text);
    return true;
}

bool rtr_explain_json(const rtr_set *set, rtr_run *run, uint64_t frame, json_t **json, rtr_error *error)
{
    view now;
    if (!look_at(set, run, frame, &now, error))
        return false;
    const rtr_asset *asset = &now.timeline->achievement->asset;
    json_t *measured = now.listing.logic->measures ? rtr_result_json(now.measured) : json_null();
    *json =
        json_pack("{sI so so* sI ss so so* so* so so}", "id", (json_int_t)asset->id, "title",
                  rtr_json_string(asset->title), "unofficial", rtr_unofficial_json(asset), "frame", (json_int_t)frame,
                  "state", rtr_state_name(now.state), "triggered_frame", rtr_trigger_frame_json(now.timeline),
                  "unknown", rtr_unknown_trigger_json(now.timeline), "disabled", rtr_disabled_json(now.disabled),
                  "measured", measured, "conditions", rtr_listing_json(&now.listing));
    return *json || rtr_fail_memory(error);
}

static void put_heading(const view *now, rtr_buffer *text)
{
    const rtr_timeline *timeline = now->timeline;
    const rtr_achievement *achievement = timeline->achievement;
    rtr_buffer_printf(text, "%u %s%s\nAt frame %" PRIu64 " it is %s", achievement->asset.id, achievement->asset.title,
                      rtr_unofficial_mark(&achievement->asset), now->frame, rtr_state_name(now->state));
    if (achievement->trigger.measures && !rtr_is_unknown(now->measured) && now->measured != RTR_MEASURED_UNKNOWN)
        rtr_buffer_printf(text, ", measuring %" PRId64 " of %u", now->measured, achievement->trigger.measured_target);
    if (timeline->trigger_is_unknown)
        rtr_buffer_printf(text, ". Whether it triggers at frame %" PRIu64 " is unknown: 0x%04x was never recorded%s.\n",
                          timeline->triggered_frame, timeline->unknown_address,
                          rtr_trace_absence(now->trace, timeline->unknown_address).text);
    else if (timeline->triggered)
        rtr_buffer_printf(text, ". It triggers at frame %" PRIu64 ".\n", timeline->triggered_frame);
    else
        rtr_buffer_printf(text, ". It never triggers.\n");
}

bool rtr_explain_text(const rtr_set *set, rtr_run *run, uint64_t frame, rtr_buffer *text, rtr_error *error)
{
    view now;
    if (!look_at(set, run, frame, &now, error))
        return false;
    put_heading(&now, text);
    rtr_listing_put(&now.listing, false, text);
    if (now.state != RTR_STATE_TRIGGERED && now.state != RTR_STATE_INACTIVE) {
        rtr_buffer_printf(text, "\nHeld back by\n");
        put_obstacles(&now, text);
    }
    return rtr_buffer_check(text, error);
}
