#include "replay/shrink/plan.h"

#include "engine/pad/columns.h"
#include "trace/base/hash.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/read/lookahead.h"

#include <string.h>

enum { BUTTON_COUNT = RTR_PAD_CONTROLS - RTR_AXIS_COUNT };
enum { RESET_CONTROL = RTR_PAD_COUNT * RTR_PAD_CONTROLS, DISC_CONTROL, POKE_CONTROL };

static bool read_pads(rtr_trace *trace, rtr_plan *plan, rtr_error *error)
{
    uint64_t first = rtr_trace_first_run_frame(trace);
    rtr_pad_reader *pads = NULL;
    bool ok = rtr_pad_reader_open(trace, &pads, error);
    for (size_t i = 0; ok && i < plan->count; i++)
        ok = rtr_pad_reader_at(pads, first + i, &plan->items[i].input, error);
    rtr_pad_reader_close(pads);
    return ok;
}

static bool follow(rtr_trace *trace, const char *name, rtr_lookahead *ahead, rtr_error *error)
{
    rtr_column column;
    *ahead = (rtr_lookahead){0};
    return !rtr_trace_find_column(trace, name, &column) ||
           rtr_lookahead_open(ahead, trace, column, rtr_trace_first_run_frame(trace), error);
}

/* The frames of a freeze all point at its first, so that they are equal. */
static bool read_pokes(rtr_trace *trace, rtr_plan *plan, rtr_error *error)
{
    uint64_t first = rtr_trace_first_run_frame(trace);
    uint64_t previous = 0;
    rtr_lookahead pokes;
    bool ok = follow(trace, RTR_NAME_POKE, &pokes, error);
    for (uint32_t i = 0; ok && i < plan->count; i++) {
        uint64_t hash = 0;
        while (ok && rtr_lookahead_time(&pokes) == first + i) {
            const void *text;
            size_t size;
            ok = rtr_cursor_event(pokes.cursor, &text, &size, error);
            hash = ok ? rtr_hash_more(hash, text, size) : 0;
            ok = ok && rtr_lookahead_pass(&pokes, error);
        }
        if (hash)
            plan->items[i].pokes = hash == previous ? plan->items[i - 1].pokes : i + 1;
        previous = hash;
    }
    rtr_cursor_close(pokes.cursor);
    return ok;
}

/* What happens before the first frame is how the run starts, and stays. */
static bool note_events(rtr_trace *trace, const char *name, rtr_plan *plan, rtr_error *error)
{
    uint64_t first = rtr_trace_first_run_frame(trace);
    rtr_lookahead events;
    bool ok = follow(trace, name, &events, error);
    while (ok && rtr_lookahead_time(&events) - first < plan->count) {
        uint32_t index = (uint32_t)(rtr_lookahead_time(&events) - first);
        if (rtr_cursor_value(events.cursor)) {
            plan->items[index].events = index + 1;
            plan->items[index].is_kept = !index;
        }
        ok = rtr_lookahead_pass(&events, error);
    }
    rtr_cursor_close(events.cursor);
    return ok;
}

bool rtr_plan_read(rtr_trace *trace, rtr_plan *plan, rtr_error *error)
{
    uint64_t count = rtr_trace_last_frame(trace) + 1 - rtr_trace_first_run_frame(trace);
    if (!count)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: it is only a savestate, with no frame to run",
                        rtr_trace_name(trace));
    if (count > RTR_PLAN_MOST_FRAMES)
        return rtr_fail(error, RTR_ERROR_LIMIT, "%s: it has more than the limit of %d frames; cut it first",
                        rtr_trace_name(trace), RTR_PLAN_MOST_FRAMES);
    if (!RTR_ARRAY_RESERVE(*plan, count))
        return rtr_fail_memory(error);
    plan->count = count;
    memset(plan->items, 0, count * sizeof *plan->items);
    return read_pads(trace, plan, error) && read_pokes(trace, plan, error) &&
           note_events(trace, RTR_NAME_LOAD, plan, error) && note_events(trace, RTR_NAME_SETTINGS, plan, error) &&
           note_events(trace, RTR_NAME_SAVED, plan, error);
}

void rtr_plan_keep(rtr_plan *plan, const rtr_trace *trace, uint64_t frame)
{
    uint64_t index = frame - rtr_trace_first_run_frame(trace);
    if (index >= plan->count)
        return;
    plan->items[index].events = (uint32_t)index + 1;
    plan->items[index].is_kept = true;
}

const char *rtr_plan_next_marker(const rtr_plan_frame *frame, const rtr_trace *trace, size_t *index)
{
    uint64_t marked;
    for (const char *name; frame->is_kept && (name = rtr_trace_marker_at(trace, (*index)++, &marked));)
        if (marked + 1 == rtr_trace_first_run_frame(trace) + frame->events)
            return name;
    return NULL;
}

bool rtr_plan_outline(const rtr_plan *plan, const rtr_trace *trace, rtr_trace **outline, rtr_error *error)
{
    rtr_writer *writer;
    if (!rtr_writer_create_memory(rtr_trace_name(trace), RTR_EFFORT_QUICK, &writer, error))
        return false;
    uint64_t first = rtr_trace_first_run_frame(trace);
    uint64_t last = first + plan->count - 1;
    rtr_writer_skip_to(writer, rtr_trace_first_frame(trace));
    bool ok = last == rtr_trace_first_frame(trace) || rtr_writer_end_frame(writer, error);
    rtr_writer_skip_to(writer, last);
    const char *name;
    uint64_t marked;
    for (size_t i = 0; (name = rtr_trace_marker_at(trace, i, &marked)) && marked < first; i++)
        rtr_writer_mark_at(writer, name, marked);
    for (size_t i = 0; i < plan->count; i++)
        for (size_t next = 0; (name = rtr_plan_next_marker(&plan->items[i], trace, &next));)
            rtr_writer_mark_at(writer, name, first + i);
    if (ok && rtr_writer_end_frame(writer, error))
        return rtr_writer_finish_memory(writer, outline, error);
    rtr_writer_abandon(writer);
    return false;
}

void rtr_plan_frame_release(rtr_plan_frame *frame, unsigned control)
{
    unsigned port = control / RTR_PAD_CONTROLS;
    unsigned part = control % RTR_PAD_CONTROLS;
    if (control == RESET_CONTROL)
        frame->input.switches = 0;
    else if (control == DISC_CONTROL)
        frame->input.disc = 0;
    else if (control == POKE_CONTROL)
        frame->pokes = 0;
    else if (part < BUTTON_COUNT)
        frame->input.ports[port].buttons &= (uint16_t) ~(1U << part);
    else
        frame->input.ports[port].axes[part - BUTTON_COUNT] = 0;
}

bool rtr_plan_frame_holds(const rtr_plan_frame *frame, unsigned control)
{
    rtr_plan_frame released = *frame;
    rtr_plan_frame_release(&released, control);
    return memcmp(&released, frame, sizeof released) != 0;
}

bool rtr_plan_frame_is_at_rest(const rtr_plan_frame *frame)
{
    return !frame->pokes && memcmp(&frame->input, &(rtr_input){0}, sizeof frame->input) == 0;
}

size_t rtr_plan_count_presses(const rtr_plan *plan)
{
    size_t presses = 0;
    const rtr_plan_frame *before = &(rtr_plan_frame){0};
    for (const rtr_plan_frame *frame = plan->items; frame != RTR_ARRAY_END(*plan); before = frame++) {
        if (memcmp(frame, before, sizeof *frame) == 0)
            continue;
        for (unsigned control = 0; control < RTR_CONTROL_COUNT; control++)
            presses += rtr_plan_frame_holds(frame, control) && !rtr_plan_frame_holds(before, control);
    }
    return presses;
}
