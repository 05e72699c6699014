#include "cheevos/results.h"

#include "trace/read/absence.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void rtr_timeline_clear(rtr_timeline *timeline)
{
    timeline->triggered = timeline->trigger_is_unknown = false;
    timeline->stored.count = timeline->reported.count = timeline->measured.count = 0;
}

void rtr_results_clear(rtr_results *results, rtr_slice frames)
{
    results->frames = frames;
    results->events.count = results->presence.count = results->texts.size = results->disabled.count = 0;
    for (size_t i = 0; i < results->achievement_count; i++)
        rtr_timeline_clear(&results->achievements[i]);
}

void rtr_results_free(rtr_results *results)
{
    for (size_t i = 0; i < results->achievement_count; i++) {
        rtr_series_free(&results->achievements[i].stored);
        rtr_series_free(&results->achievements[i].reported);
        rtr_series_free(&results->achievements[i].measured);
    }
    free(results->achievements);
    free(results->events.items);
    free(results->disabled.items);
    rtr_series_free(&results->presence);
    rtr_buffer_free(&results->texts);
}

const rtr_disabled *rtr_results_find_disabled(const rtr_results *results, const rtr_asset *asset)
{
    for (const rtr_disabled *each = results->disabled.items; each != RTR_ARRAY_END(results->disabled); each++)
        if (each->asset == asset)
            return each;
    return NULL;
}

/* It has triggered by the last of the frames, and cannot have before the first. */
static bool must_trigger_within(const rtr_timeline *timeline, rtr_slice frames)
{
    return rtr_result_at(&timeline->stored, frames.to) == RTR_STATE_TRIGGERED &&
           timeline->triggered_frame >= frames.from;
}

rtr_answer rtr_timeline_is_ever(const rtr_timeline *timeline, rtr_state state, rtr_slice frames, uint32_t *address)
{
    const rtr_series *states = &timeline->reported;
    rtr_answer answer = RTR_ANSWER_NO;
    for (size_t i = rtr_series_find(states, frames.from); i < states->count && states->times[i] <= frames.to; i++) {
        if (states->values[i] == state)
            return RTR_ANSWER_YES;
        if (answer == RTR_ANSWER_NO && rtr_may_be_state(states->values[i], state)) {
            answer = RTR_ANSWER_UNKNOWN;
            *address = rtr_unknown_address(states->values[i]);
        }
    }
    if (answer == RTR_ANSWER_UNKNOWN && state == RTR_STATE_TRIGGERED && must_trigger_within(timeline, frames))
        return RTR_ANSWER_YES;
    return answer;
}

const char *rtr_board_event_name(rtr_board_event_kind kind)
{
    static const char *const names[] = {"started", "canceled", "submitted"};
    return (size_t)kind < RTR_COUNT(names) ? names[kind] : "unknown";
}

const char *rtr_board_state_name(rtr_board_state state)
{
    static const char *const names[] = {"waiting", "ready", "running", "disabled"};
    return (size_t)state < RTR_COUNT(names) ? names[state] : "unknown";
}

void rtr_board_event_put_value(const rtr_board_event *event, rtr_buffer *text)
{
    if (event->value_is_unknown)
        rtr_buffer_printf(text, "?");
    else
        rtr_value_format_put_signed(event->board->format, event->value, text);
}

bool rtr_results_keep_presence(rtr_results *results, uint64_t frame, size_t start)
{
    if (results->texts.failed)
        return false;
    rtr_series *changes = &results->presence;
    const char *texts = (const char *)results->texts.data;
    bool has_text = changes->count && !rtr_is_unknown(changes->values[changes->count - 1]);
    if (!has_text || strcmp(texts + changes->values[changes->count - 1], texts + start) != 0)
        return rtr_series_add(changes, frame, (int64_t)start);
    results->texts.size = start;
    return true;
}

bool rtr_results_have_frame(const rtr_results *results, const rtr_trace *trace, uint64_t frame, rtr_error *error)
{
    rtr_slice frames = results->frames;
    if (frame >= frames.from && frame <= frames.to)
        return true;
    return rtr_fail(error, RTR_ERROR_INVALID,
                    "%s: frame %" PRIu64 " is outside the run, which has frames %" PRIu64 " to %" PRIu64,
                    rtr_trace_name(trace), frame, frames.from, frames.to);
}

bool rtr_fail_unknown(rtr_error *error, const rtr_trace *trace, uint32_t address, const char *what, ...)
{
    char question[sizeof error->message];
    va_list arguments;
    va_start(arguments, what);
    vsnprintf(question, sizeof question, what, arguments);
    va_end(arguments);
    return rtr_fail(error, RTR_ERROR_UNRECORDED, "%s: cannot tell %s: address 0x%04x was never recorded%s",
                    rtr_trace_name(trace), question, address, rtr_trace_absence(trace, address).text);
}
