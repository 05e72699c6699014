#include "replay/comparison/findings.h"

#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <string.h>

/* Where code has moved, the return addresses on the stack differ by this many frames into a run. */
enum { START_UP_FRAMES = 60 };

bool rtr_diff_choose_span(rtr_trace *const traces[2], const char *from, const char *to, rtr_diff_desc *desc,
                          rtr_error *error)
{
    /* A log has no frames, so against one they are the bus's. */
    bool only_b_has_frames = rtr_trace_has_cpulog(traces[0]) && !rtr_trace_has_cpulog(traces[1]);
    const rtr_trace *trace = traces[only_b_has_frames];
    /* B may have frames beyond A's, so an end that was not given stays open. */
    desc->has_span = from || to;
    desc->from = 0;
    desc->to = RTR_MAX_TIME;
    if ((from && !rtr_trace_resolve(trace, from, &desc->from, error)) ||
        (to && !rtr_trace_resolve(trace, to, &desc->to, error)))
        return false;
    return desc->from <= desc->to ||
           rtr_fail(error, RTR_ERROR_INVALID, "frame %" PRIu64 " comes after frame %" PRIu64, desc->from, desc->to);
}

bool rtr_diff_findings_make(rtr_trace *const traces[2], const rtr_diff_desc *desc, rtr_diff_findings *found,
                            rtr_error *error)
{
    *found = (rtr_diff_findings){.asked = desc, .compared = {traces[0], traces[1]}};
    rtr_diff_desc rest = *desc;
    if (!rtr_bus_log_make(traces, &rest, &found->bus, error))
        return false;
    rtr_trace **compared = found->compared;
    if (found->bus.trace)
        compared[found->bus.side] = found->bus.trace;
    return rtr_diff_run(compared[0], compared[1], &rest, &found->diff, error) &&
           rtr_diff_find_hints(compared[0], compared[1], desc, &found->diff, &found->hints, error);
}

void rtr_diff_findings_free(rtr_diff_findings *found)
{
    rtr_diff_free(&found->diff);
    rtr_trace_close(found->bus.trace);
}

const char *rtr_diff_verdict_name(const rtr_diff *diff)
{
    if (diff->differs)
        return "different";
    return diff->gaps.count ? "cannot tell" : "same";
}

static bool is_seen_from_outside(const char *column)
{
    static const char *const names[] = {RTR_NAME_PICTURE, RTR_NAME_AUDIO, RTR_NAME_STDOUT, RTR_NAME_STOP};
    for (size_t i = 0; i < RTR_COUNT(names); i++)
        if (strcmp(column, names[i]) == 0)
            return true;
    return strncmp(column, "pad.", strlen("pad.")) == 0;
}

uint64_t rtr_diff_findings_behaviour_frame(const rtr_diff_findings *found)
{
    const rtr_diff *diff = &found->diff;
    uint64_t outside = diff->shots.count ? diff->shots.items[0] : UINT64_MAX;
    uint64_t memory = UINT64_MAX;
    for (const rtr_column_divergence *column = diff->columns.items; column != RTR_ARRAY_END(diff->columns); column++) {
        const rtr_divergence *where = &column->where;
        if (is_seen_from_outside(rtr_trace_column_name(diff->traces[0], where->column)))
            outside = RTR_MIN(outside, where->first_frame);
        else if (rtr_trace_column_kind(diff->traces[0], where->column) == RTR_COLUMN_MEMORY)
            memory = RTR_MIN(memory, where->first_frame);
    }
    bool may_be_layout = memory < diff->from + START_UP_FRAMES;
    uint64_t frame = may_be_layout && outside != UINT64_MAX ? outside : RTR_MIN(outside, memory);
    return frame == UINT64_MAX ? diff->first_frame : frame;
}

bool rtr_diff_findings_aim_parting(const rtr_diff_findings *found, const rtr_machine_desc machines[2],
                                   rtr_parting_desc *desc)
{
    *desc = (rtr_parting_desc){0};
    for (int side = 0; side < 2; side++)
        desc->runs[side] = (rtr_parting_run){found->compared[side], .replay.machine = machines[side]};
    return !found->diff.of_logs && !found->diff.bus.differs && rtr_parting_aim_at_diff(desc, &found->diff);
}

bool rtr_diff_findings_list_bus(const rtr_diff_findings *found, int side, rtr_listing_visitor *visit, void *user,
                                rtr_error *error)
{
    rtr_trace *trace = found->compared[side];
    rtr_listing_desc desc = {.from = rtr_trace_first_frame(trace),
                             .to = rtr_trace_last_frame(trace),
                             .cycle = found->diff.bus.ticks[side],
                             .line = RTR_LISTING_ANY,
                             .before = side ? 0 : found->asked->log_rules.context,
                             .count = 1};
    return rtr_list_instructions(trace, &desc, visit, user, error);
}
