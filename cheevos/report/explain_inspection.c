/* Explaining a leaderboard, or rich presence. */
#include "cheevos/report/conditions.h"
#include "cheevos/report/explain.h"
#include "cheevos/report/report.h"
#include "trace/read/absence.h"

#include <inttypes.h>

typedef struct view {
    const rtr_set *set;
    const rtr_trace *trace;
    const rtr_leaderboard *board; /* NULL for presence */
    const rtr_results *results;
    const rtr_moment *moment;
} view;

static const struct {
    const char *title;
    const char *key;
} board_parts[RTR_BOARD_PART_COUNT] = {
    {"Start", "start"}, {"Cancel", "cancel"}, {"Submit", "submit"}, {"Value", "value"}, {"Progress", "progress"},
};

static bool look_at(const rtr_set *set, rtr_inspection *inspection, uint64_t frame, view *now, rtr_error *error)
{
    *now = (view){set, rtr_inspection_trace(inspection), rtr_inspection_board(inspection),
                  rtr_inspection_results(inspection), NULL};
    return rtr_inspection_at(inspection, frame, &now->moment, error);
}

uint64_t rtr_explain_inspection_frame(const rtr_inspection *inspection)
{
    const rtr_results *results = rtr_inspection_results(inspection);
    uint64_t frame = results->frames.to;
    for (const rtr_board_event *event = results->events.items; event != RTR_ARRAY_END(results->events); event++) {
        if (event->kind == RTR_BOARD_SUBMITTED || event->kind == RTR_BOARD_UNKNOWN)
            return event->frame;
        frame = event->kind == RTR_BOARD_CANCELED ? event->frame : results->frames.to;
    }
    return frame;
}

static rtr_listing listing_of(const view *now, const rtr_section *section)
{
    return (rtr_listing){&now->set->notes, section->logic, section->is_value, section->statuses};
}

static bool holds(const rtr_section *trigger)
{
    return !trigger->result.is_unknown && trigger->result.number.bits;
}

static bool may_hold(const rtr_section *trigger)
{
    return trigger->result.is_unknown || trigger->result.number.bits;
}

static const char *state_name(const view *now)
{
    return rtr_is_unknown(now->moment->board_state) ? "unknown"
                                                    : rtr_board_state_name((rtr_board_state)now->moment->board_state);
}

static int32_t board_value(const rtr_section *section)
{
    return (int32_t)rtr_number_unsigned(section->result.number);
}

static void put_result(const view *now, const rtr_section *section, rtr_buffer *text)
{
    rtr_logic_result result = section->result;
    if (!result.has_run) {
        rtr_buffer_printf(text, " is not running");
    } else if (result.is_unknown) {
        rtr_buffer_printf(text, " is unknown: ");
        rtr_put_unrecorded(now->trace, result.unknown_address, text);
    } else if (!section->is_value) {
        rtr_buffer_printf(text, " is %s", holds(section) ? "true" : "false");
    } else if (now->board) {
        rtr_buffer_printf(text, " is %d, shown as ", board_value(section));
        rtr_value_format_put_signed(now->board->format, board_value(section), text);
    } else {
        rtr_buffer_printf(text, " is ");
        rtr_put_number(result.number, false, text);
    }
}

/* Follows the section's name. */
static void put_section(const view *now, const rtr_section *section, rtr_buffer *text)
{
    rtr_listing listing = listing_of(now, section);
    put_result(now, section, text);
    rtr_buffer_put_byte(text, '\n');
    rtr_listing_put(&listing, true, text);
}

/* The event of this frame, else the next, else the last before it. NULL when there is none. */
static const rtr_board_event *nearest_event(const view *now)
{
    const rtr_board_event *nearest = NULL;
    for (size_t i = 0; i < now->results->events.count && (!nearest || nearest->frame < now->moment->frame); i++)
        nearest = &now->results->events.items[i];
    return nearest;
}

static void put_event(const view *now, const rtr_board_event *event, rtr_buffer *text)
{
    if (!event) {
        rtr_buffer_printf(text, "It never starts.\n");
        return;
    }
    if (event->kind == RTR_BOARD_UNKNOWN) {
        rtr_buffer_printf(text, "What happens from frame %" PRIu64 " is unknown: 0x%04x was never recorded%s.\n",
                          event->frame, event->unknown_address,
                          rtr_trace_absence(now->trace, event->unknown_address).text);
        return;
    }
    rtr_buffer_printf(text, "It is %s at frame %" PRIu64, rtr_board_event_name(event->kind), event->frame);
    if (event->kind == RTR_BOARD_SUBMITTED) {
        rtr_buffer_printf(text, ", with ");
        rtr_board_event_put_value(event, text);
    }
    rtr_buffer_printf(text, ".\n");
}

static void put_board_obstacles(const view *now, rtr_buffer *text)
{
    const rtr_section *parts = now->moment->sections;
    int64_t state = now->moment->board_state;
    const rtr_disabled *disabled = rtr_results_find_disabled(now->results, &now->board->asset);
    if (rtr_is_unknown(state))
        return;
    rtr_buffer_printf(text, "\nHeld back from %s by\n", state == RTR_BOARD_RUNNING ? "submitting" : "starting");
    if (disabled) {
        rtr_buffer_printf(text, "  " RTR_DISABLED_CAUSE "\n", disabled->address);
    } else if (state == RTR_BOARD_WAITING) {
        rtr_buffer_printf(text, "  its start must be false once before an attempt can begin\n");
    } else if (state == RTR_BOARD_READY && holds(&parts[RTR_BOARD_CANCEL])) {
        rtr_buffer_printf(text, "  its cancel is true\n");
    }
    if (state == RTR_BOARD_READY || state == RTR_BOARD_RUNNING) {
        rtr_listing due = listing_of(now, &parts[state == RTR_BOARD_READY ? RTR_BOARD_START : RTR_BOARD_SUBMIT]);
        rtr_listing_put_obstacles(&due, text);
    }
}

static void put_board(const view *now, rtr_buffer *text)
{
    const rtr_board_event *event = nearest_event(now);
    rtr_buffer_printf(text, "Leaderboard %u %s\nAfter frame %" PRIu64 " it is %s. ", now->board->asset.id,
                      now->board->asset.title, now->moment->frame, state_name(now));
    put_event(now, event, text);
    for (size_t part = 0; part < RTR_BOARD_PART_COUNT; part++) {
        if (!now->board->parts[part].group_count)
            continue;
        rtr_buffer_printf(text, "\n%s", board_parts[part].title);
        put_section(now, &now->moment->sections[part], text);
    }
    if (!event || event->frame != now->moment->frame)
        put_board_obstacles(now, text);
}

static const rtr_section *next_display(const rtr_section *condition, const rtr_display *display)
{
    return condition + 1 + display->parts.count;
}

/* The number of the display that is shown, from 1; 0 when that cannot be told. */
static size_t shown_display(const view *now)
{
    const rtr_display *displays = now->set->presence.displays.items;
    const rtr_section *condition = now->moment->sections;
    size_t index = 0;
    while (!may_hold(condition))
        condition = next_display(condition, &displays[index++]);
    return holds(condition) ? index + 1 : 0;
}

static void put_macros(const view *now, const rtr_section *condition, const rtr_display *display, rtr_buffer *text)
{
    size_t number = 0;
    for (const rtr_section *part = condition + 1; part < next_display(condition, display); part++) {
        if (!part->logic->group_count)
            continue;
        rtr_buffer_printf(text, "Macro %zu", ++number);
        put_section(now, part, text);
    }
}

/* The displays that were passed over, and the one that is shown. */
static void put_presence(const view *now, rtr_buffer *text)
{
    const rtr_presence *presence = &now->set->presence;
    int64_t shown = rtr_result_at(&now->results->presence, now->moment->frame);
    rtr_buffer_printf(text, "Rich presence\nAt frame %" PRIu64 " it ", now->moment->frame);
    if (rtr_is_unknown(shown))
        rtr_buffer_printf(text, "is unknown: 0x%04x was never recorded%s.\n", rtr_unknown_address(shown),
                          rtr_trace_absence(now->trace, rtr_unknown_address(shown)).text);
    else
        rtr_buffer_printf(text, "shows: %s\n", rtr_presence_text(now->results, shown));
    const rtr_section *condition = now->moment->sections;
    for (size_t i = 0; i < presence->displays.count; i++) {
        rtr_buffer_printf(text, "\nDisplay %zu", i + 1);
        if (i + 1 < presence->displays.count)
            put_section(now, condition, text);
        else
            rtr_buffer_printf(text, " is the default\n");
        if (may_hold(condition))
            put_macros(now, condition, &presence->displays.items[i], text);
        if (holds(condition))
            return;
        condition = next_display(condition, &presence->displays.items[i]);
    }
}

bool rtr_explain_inspection_text(const rtr_set *set, rtr_inspection *inspection, uint64_t frame, rtr_buffer *text,
                                 rtr_error *error)
{
    view now;
    if (!look_at(set, inspection, frame, &now, error))
        return false;
    if (now.board)
        put_board(&now, text);
    else
        put_presence(&now, text);
    return rtr_buffer_check(text, error);
}

static json_t *result_json(const view *now, const rtr_section *section)
{
    if (!section->result.has_run)
        return json_null();
    if (section->result.is_unknown)
        return json_string("unknown");
    if (!section->is_value)
        return json_boolean(holds(section));
    return now->board ? json_integer(board_value(section)) : rtr_number_json(section->result.number, false);
}

static json_t *section_json(const view *now, const rtr_section *section)
{
    rtr_listing listing = listing_of(now, section);
    return json_pack("{so so}", section->is_value ? "value" : "true", result_json(now, section), "conditions",
                     rtr_listing_json(&listing));
}

static json_t *board_json(const view *now)
{
    const rtr_asset *asset = &now->board->asset;
    json_t *parts = json_object();
    for (size_t part = 0; part < RTR_BOARD_PART_COUNT; part++)
        if (now->board->parts[part].group_count)
            json_object_set_new(parts, board_parts[part].key, section_json(now, &now->moment->sections[part]));
    return json_pack("{sI so sI ss so* so so}", "id", (json_int_t)asset->id, "title", rtr_json_string(asset->title),
                     "frame", (json_int_t)now->moment->frame, "state", state_name(now), "disabled",
                     rtr_disabled_json(rtr_results_find_disabled(now->results, asset)), "events",
                     rtr_events_json(now->results), "parts", parts);
}

static json_t *display_json(const view *now, const rtr_section *condition, const rtr_display *display)
{
    json_t *json = section_json(now, condition);
    json_t *macros = json_array();
    for (const rtr_section *part = condition + 1; part < next_display(condition, display); part++)
        if (part->logic->group_count)
            json_array_append_new(macros, section_json(now, part));
    json_object_set_new(json, "macros", macros);
    return json;
}

static json_t *presence_json(const view *now)
{
    const rtr_presence *presence = &now->set->presence;
    const rtr_section *condition = now->moment->sections;
    json_t *displays = json_array();
    for (const rtr_display *each = presence->displays.items; each != RTR_ARRAY_END(presence->displays); each++) {
        json_array_append_new(displays, display_json(now, condition, each));
        condition = next_display(condition, each);
    }
    int64_t shown = rtr_result_at(&now->results->presence, now->moment->frame);
    json_t *text = rtr_is_unknown(shown) ? json_null() : rtr_json_string(rtr_presence_text(now->results, shown));
    size_t number = shown_display(now);
    return json_pack("{sI so so so}", "frame", (json_int_t)now->moment->frame, "text", text, "shown",
                     number ? json_integer((json_int_t)number) : json_string("unknown"), "displays", displays);
}

bool rtr_explain_inspection_json(const rtr_set *set, rtr_inspection *inspection, uint64_t frame, json_t **json,
                                 rtr_error *error)
{
    view now;
    if (!look_at(set, inspection, frame, &now, error))
        return false;
    *json = now.board ? board_json(&now) : presence_json(&now);
    return *json || rtr_fail_memory(error);
}
