#include "tools/viewer/results.h"

#include "tools/viewer/request.h"

#include <math.h>
#include <string.h>

#define STATE_PREFIX "state:"
#define MEASURED_PREFIX "measured:"
#define ALL_BOARDS STATE_PREFIX "leaderboards"

/* A leaderboard's states go on from rtr_state. The page has the same list. */
enum {
    STATE_READY = RTR_STATE_UNKNOWN + 1,
    STATE_RUNNING,
    STATE_STARTED,
    STATE_CANCELED,
    STATE_SUBMITTED,
    STATE_COUNT
};

static const int64_t NO_VALUE = INT64_MAX;

static const char *state_name(unsigned state)
{
    if (state >= STATE_STARTED)
        return rtr_board_event_name((rtr_board_event_kind)(state - STATE_STARTED));
    if (state >= STATE_READY)
        return rtr_board_state_name((rtr_board_state)(state - STATE_READY + RTR_BOARD_READY));
    return rtr_state_name((rtr_state)state);
}

static bool begins(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool view_names_result(const char *name)
{
    return begins(name, STATE_PREFIX) || begins(name, MEASURED_PREFIX);
}

bool view_result_find(view_library *library, view_entry *entry, const char *name, view_result *result, rtr_error *error)
{
    view_subject *subject = &result->subject;
    if (strcmp(name, ALL_BOARDS) == 0) {
        if (!view_cheevos_update(library, entry, error))
            return false;
        *result = (view_result){VIEW_RESULT_EVENTS, {.entry = entry, .cheevos = entry->cheevos}};
        *error = entry->cheevos->failure;
        return !error->code;
    }
    if (!view_subject_find(library, entry, strchr(name, ':') + 1, subject, error))
        return false;
    result->kind = begins(name, STATE_PREFIX) ? VIEW_RESULT_STATE : VIEW_RESULT_MEASURED;
    if (!subject->timeline && !subject->board)
        result->kind = VIEW_RESULT_PRESENCE;
    return true;
}

static const rtr_results *results_of(const view_subject *subject)
{
    return rtr_evaluator_results(subject->cheevos->evaluator);
}

static int64_t board_state_of(const rtr_moment *moment)
{
    static const int64_t states[] = {RTR_STATE_WAITING, STATE_READY, STATE_RUNNING, RTR_STATE_DISABLED};
    return rtr_is_unknown(moment->board_state) ? moment->board_state : states[moment->board_state];
}

static int64_t board_value_of(const rtr_moment *moment)
{
    if (rtr_is_unknown(moment->board_state))
        return moment->board_state;
    if (moment->board_state != RTR_BOARD_RUNNING)
        return NO_VALUE;
    rtr_logic_result shown = rtr_moment_shown_value(moment)->result;
    return shown.is_unknown ? rtr_unknown_value(shown.unknown_address, 0) : rtr_number_unsigned(shown.number);
}

/* The frame of an event has that for its state, and a submission its value. */
static bool add_attempt_frame(view_attempts *attempts, const rtr_moment *moment, const rtr_board_event *event)
{
    int64_t state = board_state_of(moment);
    int64_t value = board_value_of(moment);
    if (event)
        state = event->kind == RTR_BOARD_UNKNOWN ? rtr_unknown_value(0, 0) : STATE_STARTED + (int64_t)event->kind;
    if (state == STATE_SUBMITTED)
        value = event->value_is_unknown ? rtr_unknown_value(event->unknown_address, 0) : (uint32_t)event->value;
    return rtr_series_add(&attempts->states, moment->frame, state) &&
           rtr_series_add(&attempts->values, moment->frame, value);
}

static uint64_t last_frame_of(const rtr_board_event *event)
{
    return event->kind == RTR_BOARD_UNKNOWN ? event->last_frame : event->frame;
}

static bool follow_attempts(const view_subject *subject, uint64_t to, rtr_error *error)
{
    view_attempts *attempts = &subject->cheevos->attempts;
    const rtr_results *results = results_of(subject);
    if (attempts->board != subject->board || attempts->version != subject->entry->version) {
        attempts->board = subject->board;
        attempts->version = subject->entry->version;
        attempts->end = results->frames.from;
        attempts->states.count = attempts->values.count = 0;
    }
    const rtr_board_event *event = results->events.items;
    const rtr_board_event *end = RTR_ARRAY_END(results->events);
    for (; attempts->end <= to; attempts->end++) {
        const rtr_moment *moment;
        if (!view_subject_at(subject, attempts->end, &moment, error))
            return false;
        while (event != end && (event->board != subject->board || last_frame_of(event) < moment->frame))
            event++;
        if (!add_attempt_frame(attempts, moment, event != end && event->frame <= moment->frame ? event : NULL))
            return rtr_fail_memory(error);
    }
    return true;
}

/* Each value is a set of bits: those of the frame's events, and the unknown state's while an event may happen. */
static bool load_events(const rtr_results *results, uint64_t from, uint64_t to, rtr_series *series, rtr_error *error)
{
    const rtr_board_event *event = results->events.items;
    const rtr_board_event *end = RTR_ARRAY_END(results->events);
    uint64_t doubt_end = 0;
    series->count = 0;
    for (uint64_t frame = from, next; frame <= to; frame = next) {
        int64_t bits = 0;
        for (; event != end && event->frame <= frame; event++) {
            if (event->kind == RTR_BOARD_UNKNOWN)
                doubt_end = RTR_MAX(doubt_end, event->last_frame + 1);
            else if (event->frame == frame)
                bits |= 1 << (STATE_STARTED + event->kind);
        }
        next = event == end ? to + 1 : event->frame;
        if (bits)
            next = frame + 1;
        if (frame < doubt_end) {
            bits |= 1 << RTR_STATE_UNKNOWN;
            next = RTR_MIN(next, doubt_end);
        }
        if (!rtr_series_add(series, frame, bits))
            return rtr_fail_memory(error);
    }
    return true;
}

static const rtr_series *series_of(const view_result *result)
{
    const view_subject *subject = &result->subject;
    bool is_state = result->kind == VIEW_RESULT_STATE;
    if (subject->timeline)
        return is_state ? &subject->timeline->reported : &subject->timeline->measured;
    if (subject->board)
        return is_state ? &subject->cheevos->attempts.states : &subject->cheevos->attempts.values;
    return &results_of(subject)->presence;
}

/* Another cause for being unknown is no change. */
bool view_result_load(const view_result *result, uint64_t from, uint64_t to, rtr_series *series, rtr_error *error)
{
    if (result->kind == VIEW_RESULT_EVENTS)
        return load_events(results_of(&result->subject), from, to, series, error);
    if (result->subject.board && !follow_attempts(&result->subject, to, error))
        return false;
    const rtr_series *all = series_of(result);
    series->count = 0;
    for (size_t i = rtr_series_find(all, from); i < all->count && all->times[i] <= to; i = rtr_next_change(all, i))
        if (!rtr_series_add(series, RTR_MAX(from, all->times[i]), all->values[i]))
            return rtr_fail_memory(error);
    return true;
}

static bool is_unknown(const view_result *result, int64_t value)
{
    bool is_progress = result->kind == VIEW_RESULT_MEASURED && result->subject.timeline;
    return rtr_is_unknown(value) || (is_progress && value == RTR_MEASURED_UNKNOWN);
}

double view_result_number(const view_result *result, int64_t value)
{
    if (result->kind != VIEW_RESULT_MEASURED)
        return rtr_is_unknown(value) ? -1 : (double)value;
    if (is_unknown(result, value) || value == NO_VALUE)
        return NAN;
    return result->subject.board ? (int32_t)value : (double)value;
}

uint32_t view_result_bits(const view_result *result, int64_t value)
{
    if (rtr_is_unknown(value))
        return 1u << RTR_STATE_UNKNOWN;
    if (result->kind == VIEW_RESULT_PRESENCE)
        return 1u << RTR_STATE_ACTIVE;
    return result->kind == VIEW_RESULT_STATE ? 1u << value : (uint32_t)value;
}

static json_t *states_json(uint32_t bits)
{
    rtr_buffer text = {0};
    for (unsigned state = 0; state < STATE_COUNT; state++)
        if (bits >> state & 1)
            rtr_buffer_printf(&text, "%s%s", text.size ? ", " : "", state_name(state));
    return view_take_text(&text);
}

json_t *view_result_json(const view_result *result, int64_t value)
{
    const view_subject *subject = &result->subject;
    if (result->kind == VIEW_RESULT_PRESENCE)
        return view_text(rtr_presence_text(results_of(subject), value));
    if (result->kind != VIEW_RESULT_MEASURED)
        return states_json(view_result_bits(result, value));
    if (is_unknown(result, value))
        return json_string("unknown");
    if (!subject->board)
        return json_integer(value);
    rtr_buffer text = {0};
    if (value != NO_VALUE)
        rtr_value_format_put_signed(subject->board->format, (int32_t)value, &text);
    return view_take_text(&text);
}

/* A text that is unknown has its cause after it. */
static json_t *texts_json(const view_subject *subject, rtr_slice frames, uint64_t shortest)
{
    const rtr_results *results = results_of(subject);
    const rtr_series *texts = &results->presence;
    json_t *history = json_array();
    for (size_t i = rtr_series_find(texts, frames.from); i < texts->count && texts->times[i] <= frames.to; i++) {
        uint64_t first = RTR_MAX(frames.from, texts->times[i]);
        uint64_t end = i + 1 < texts->count ? texts->times[i + 1] : frames.to + 1;
        int64_t text = texts->values[i];
        if (end - first < shortest)
            continue;
        json_t *change = json_pack("[I, o]", (json_int_t)first, view_text(rtr_presence_text(results, text)));
        if (rtr_is_unknown(text))
            json_array_append_new(change, view_unrecorded_json(subject->entry->trace, rtr_unknown_address(text)));
        json_array_append_new(history, change);
    }
    return history;
}

void view_result_add_texts(const view_result *result, rtr_slice frames, uint64_t shortest, json_t *plot)
{
    if (result->kind == VIEW_RESULT_PRESENCE)
        json_object_set_new(plot, "texts", texts_json(&result->subject, frames, shortest));
}

void view_add_set_histories(view_library *library, view_entry *entry, const char *name, rtr_slice frames,
                            json_t *answer)
{
    view_subject subject;
    rtr_error error;
    json_object_update_new(answer, json_pack("{s:[], s:[], s:[]}", "presence", "sections", "conditions"));
    if (view_subject_find(library, entry, VIEW_PRESENCE, &subject, &error))
        json_object_set_new(answer, "presence", texts_json(&subject, frames, 1));
    if (!name)
        return;
    json_object_set_new(answer, "achievement", view_text(name));
    if (view_subject_find(library, entry, name, &subject, &error) &&
        view_add_conditions(&subject, frames, answer, &error))
        return;
    json_object_update_new(
        answer, json_pack("{s:[], s:[], s:o}", "sections", "conditions", "set_error", view_text(error.message)));
}
