/* Looking back. A machine only runs forwards, so ever earlier stretches of frames are run, and the last find of the
 * first stretch that has any is the answer. */
#include "replay/debug/probe.h"
#include "replay/debug/timeline/timeline.h"
#include "trace/read/inspect.h"

enum { GROWTH = 8 };

typedef struct search {
    rtr_timeline *timeline;
    rtr_motion motion;
    rtr_instant limit; /* all that comes after this step has been searched */

    rtr_machine *machine;
    uint64_t frame;
    bool has_stepped; /* in this stretch */
    rtr_instant first;
    uint32_t last_thread;
    bool has_found;
    rtr_halt found;
} search;

static bool is_before(rtr_instant place, rtr_instant other)
{
    return place.frame < other.frame || (place.frame == other.frame && place.step < other.step);
}

static void find(search *back, rtr_halt halt)
{
    back->found = halt;
    back->has_found = true;
}

static void on_step(rtr_observer *observer, const rtr_cpu_step *step)
{
    search *back = observer->user;
    rtr_traps *traps = &back->timeline->traps;
    rtr_instant place = {back->frame, step->number};
    if (!back->has_stepped) {
        rtr_traps_arm(traps, back->machine);
        back->first = place;
        back->has_stepped = true;
    }
    const rtr_trap *watchpoint = traps->is_touched ? rtr_traps_check(traps, back->machine) : NULL;
    if (watchpoint)
        find(back, (rtr_halt){place, RTR_HALT_WATCHPOINT, *watchpoint, back->last_thread});
    back->last_thread = step->thread;
    if (!is_before(place, back->limit))
        observer->wake_at = RTR_STEP_NEVER;
    else if (back->motion.kind == RTR_MOTION_STEP_BACK && step->thread == back->motion.thread)
        find(back, (rtr_halt){.place = place});
    else if (rtr_traps_break_at(traps, back->machine, step->pc))
        find(back, (rtr_halt){.place = place, .reason = RTR_HALT_BREAKPOINT});
}

static void on_access(rtr_observer *observer, const rtr_access *access)
{
    rtr_traps_note(&((search *)observer->user)->timeline->traps, access);
}

/* Gives the first frame of the next stretch, which comes before `end`, and lengthens the one after it. */
static bool choose_stretch(rtr_bookmarks *bookmarks, uint64_t end, uint64_t *length, uint64_t *from, rtr_error *error)
{
    if (!rtr_bookmarks_span_start(bookmarks, end - 1, from, error))
        return false;
    if (*length < end - *from)
        *from = end - *length;
    *length = RTR_MIN(*length * GROWTH, (uint64_t)UINT32_MAX);
    return rtr_bookmarks_go_before(bookmarks, *from, error);
}

static bool search_stretch(search *back, uint64_t from, rtr_error *error)
{
    rtr_timeline *timeline = back->timeline;
    back->has_stepped = false;
    for (back->frame = from; back->frame <= back->limit.frame; back->frame++) {
        rtr_observer observer = {
            .step = on_step, .access = on_access, .user = back, .wants_reads = rtr_traps_want_reads(&timeline->traps)};
        if (timeline->guide.is_interrupted(timeline->guide.user)) {
            find(back, (rtr_halt){.place = back->limit, .reason = RTR_HALT_INTERRUPTED});
            return true;
        }
        back->machine = rtr_bookmarks_machine(&timeline->bookmarks);
        rtr_traps_suspect_changes(&timeline->traps);
        if (!rtr_bookmarks_run(&timeline->bookmarks, &observer, error))
            return false;
    }
    if (back->has_stepped)
        back->limit = back->first;
    return true;
}

bool rtr_timeline_search_back(rtr_timeline *timeline, rtr_instant origin, rtr_motion motion, rtr_halt *halt,
                              rtr_error *error)
{
    const rtr_traps *traps = &timeline->traps;
    if (motion.kind != RTR_MOTION_STEP_BACK && !traps->breakpoints.count && !traps->watchpoints.count)
        return rtr_timeline_find_start(timeline, halt, error);
    search back = {.timeline = timeline, .motion = motion, .limit = origin};
    uint64_t first = rtr_trace_first_run_frame(timeline->bookmarks.trace);
    uint64_t length = 1;
    for (uint64_t from = origin.frame + 1; from > first && !back.has_found;)
        if (!choose_stretch(&timeline->bookmarks, from, &length, &from, error) || !search_stretch(&back, from, error))
            return false;
    *halt = back.has_found ? back.found : (rtr_halt){.place = back.limit, .reason = RTR_HALT_START};
    return true;
}

static bool count_steps(rtr_bookmarks *bookmarks, uint64_t *steps, rtr_error *error)
{
    rtr_observer asleep = {.wake_at = RTR_STEP_NEVER};
    bool ok = rtr_bookmarks_run(bookmarks, &asleep, error);
    *steps = asleep.steps;
    return ok;
}

bool rtr_timeline_find_start(rtr_timeline *timeline, rtr_halt *halt, rtr_error *error)
{
    rtr_bookmarks *bookmarks = &timeline->bookmarks;
    uint64_t first = rtr_trace_first_run_frame(bookmarks->trace);
    for (uint64_t frame = first; frame <= rtr_trace_last_frame(bookmarks->trace); frame++) {
        uint64_t steps;
        if ((frame == first && !rtr_bookmarks_go_before(bookmarks, frame, error)) ||
            !count_steps(bookmarks, &steps, error))
            return false;
        *halt = (rtr_halt){.place = {frame, 0}, .reason = RTR_HALT_START};
        if (steps)
            return true;
    }
    return rtr_fail(error, RTR_ERROR_UNRECORDED, "%s: no instruction runs in it", rtr_trace_name(bookmarks->trace));
}

static bool find_last_step(rtr_timeline *timeline, uint64_t frame, rtr_halt *halt, rtr_error *error)
{
    rtr_bookmarks *bookmarks = &timeline->bookmarks;
    uint64_t length = 1;
    bool has_found = false;
    for (uint64_t end = frame + 1, from; end > rtr_trace_first_run_frame(bookmarks->trace) && !has_found; end = from) {
        if (!choose_stretch(bookmarks, end, &length, &from, error))
            return false;
        for (uint64_t next = from; next < end; next++) {
            uint64_t steps;
            if (!count_steps(bookmarks, &steps, error))
                return false;
            if (steps)
                *halt = (rtr_halt){.place = {next, steps - 1}};
            has_found |= steps != 0;
        }
    }
    return has_found || rtr_timeline_find_start(timeline, halt, error);
}

bool rtr_timeline_find_frame(rtr_timeline *timeline, uint64_t frame, rtr_halt *halt, rtr_error *error)
{
    do {
        timeline->bookmarks.was_misled = false;
        if (find_last_step(timeline, frame, halt, error))
            return true;
    } while (timeline->bookmarks.was_misled);
    return false;
}
