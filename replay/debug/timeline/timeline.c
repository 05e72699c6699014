/* A visit runs the machine to a halt and lets the guide move on from there, for as long as that is forwards. Any other
 * motion ends the visit with its frame, and is turned into the halt of the next. */
#include "replay/debug/timeline/timeline.h"
#include "trace/read/inspect.h"

/* A bookmark is kept this often while running on, so that turning back is quick. */
enum { FRAMES_BETWEEN_BOOKMARKS = 64 };

typedef enum phase { APPROACHING, ADVANCING, LEAVING } phase;

typedef struct tour {
    rtr_timeline *timeline;
    rtr_machine *machine;
    uint64_t frame;
    phase phase;

    rtr_halt goal;
    bool has_goal;
    bool is_tentative; /* it is the step before `origin`, which may not be where a step back ends */
    bool must_search;  /* and it was not */

    rtr_instant origin; /* of the last stop */
    rtr_motion motion;
    rtr_instant last; /* step that began */
    uint32_t last_thread;
    bool is_interrupted;
} tour;

static void leave(tour *trip, rtr_observer *observer)
{
    trip->phase = LEAVING;
    observer->wake_at = RTR_STEP_NEVER;
}

static void leave_for(tour *trip, rtr_observer *observer, rtr_halt goal)
{
    trip->goal = goal;
    trip->has_goal = true;
    leave(trip, observer);
}

static void stop(tour *trip, rtr_observer *observer, const rtr_cpu_step *step, rtr_halt halt)
{
    rtr_timeline *timeline = trip->timeline;
    trip->origin = halt.place;
    trip->has_goal = trip->must_search = trip->is_interrupted = false;
    trip->motion = timeline->guide.stop(timeline->guide.user, &halt, trip->machine, step);
    rtr_traps_arm(&timeline->traps, trip->machine);
    observer->wants_reads = rtr_traps_want_reads(&timeline->traps);
    trip->phase = ADVANCING;
    if (trip->motion.kind != RTR_MOTION_STEP && trip->motion.kind != RTR_MOTION_CONTINUE)
        leave(trip, observer);
}

/* Most steps back end on the instruction before, which is reached at full speed. Only a search can tell the rest. */
static void arrive(tour *trip, rtr_observer *observer, const rtr_cpu_step *step)
{
    rtr_traps *traps = &trip->timeline->traps;
    bool was_tentative = trip->is_tentative;
    trip->is_tentative = false;
    trip->machine = rtr_bookmarks_machine(&trip->timeline->bookmarks);
    rtr_traps_suspect_changes(traps);
    if (was_tentative && (step->thread != trip->motion.thread || rtr_traps_check(traps, trip->machine))) {
        trip->has_goal = false;
        trip->must_search = true;
        leave(trip, observer);
        return;
    }
    stop(trip, observer, step, trip->goal);
}

static void advance(tour *trip, rtr_observer *observer, const rtr_cpu_step *step)
{
    rtr_traps *traps = &trip->timeline->traps;
    rtr_halt here = {.place = {trip->frame, step->number}};
    const rtr_trap *watchpoint = traps->is_touched ? rtr_traps_check(traps, trip->machine) : NULL;
    if (watchpoint) {
        leave_for(trip, observer, (rtr_halt){trip->last, RTR_HALT_WATCHPOINT, *watchpoint, trip->last_thread});
        return;
    }
    if (rtr_traps_break_at(traps, trip->machine, step->pc))
        here.reason = RTR_HALT_BREAKPOINT;
    else if (trip->is_interrupted)
        here.reason = RTR_HALT_INTERRUPTED;
    else if (trip->motion.kind != RTR_MOTION_STEP || step->thread != trip->motion.thread)
        return;
    stop(trip, observer, step, here);
}

static void on_step(rtr_observer *observer, const rtr_cpu_step *step)
{
    tour *trip = observer->user;
    if (trip->phase == APPROACHING)
        arrive(trip, observer, step);
    else
        advance(trip, observer, step);
    trip->last = (rtr_instant){trip->frame, step->number};
    trip->last_thread = step->thread;
}

static void on_access(rtr_observer *observer, const rtr_access *access)
{
    rtr_traps_note(&((tour *)observer->user)->timeline->traps, access);
}

static bool visit(tour *trip, rtr_error *error)
{
    rtr_timeline *timeline = trip->timeline;
    rtr_bookmarks *bookmarks = &timeline->bookmarks;
    rtr_observer observer = {.step = on_step, .access = on_access, .user = trip, .wake_at = trip->goal.place.step};
    trip->frame = trip->goal.place.frame;
    trip->phase = APPROACHING;
    if (!rtr_bookmarks_run_frame(bookmarks, trip->frame, &observer, error))
        return false;
    while (trip->phase != LEAVING) {
        if (trip->phase == APPROACHING)
            return rtr_fail(error, RTR_ERROR_INVALID, "%s: a frame ran another way the second time",
                            rtr_trace_name(bookmarks->trace));
        if (rtr_replay_at_end(bookmarks->replay)) {
            leave_for(trip, &observer, (rtr_halt){.place = trip->last, .reason = RTR_HALT_END});
            return true;
        }
        if ((trip->frame++ - trip->origin.frame) % FRAMES_BETWEEN_BOOKMARKS == 0 &&
            !rtr_bookmarks_keep(bookmarks, error))
            return false;
        observer.wake_at = 0;
        rtr_traps_suspect_changes(&timeline->traps);
        trip->is_interrupted |= timeline->guide.is_interrupted(timeline->guide.user);
        if (!rtr_bookmarks_run(bookmarks, &observer, error))
            return false;
    }
    return true;
}

static bool plan_step_back(tour *trip, rtr_error *error)
{
    rtr_timeline *timeline = trip->timeline;
    rtr_instant origin = trip->origin;
    bool is_in_first_frame = origin.frame == rtr_trace_first_frame(timeline->bookmarks.trace);
    if (trip->must_search || rtr_traps_want_reads(&timeline->traps) || (!origin.step && is_in_first_frame))
        return rtr_timeline_search_back(timeline, origin, trip->motion, &trip->goal, error);
    trip->goal = (rtr_halt){.place = {origin.frame, origin.step - 1}};
    if (!origin.step && !rtr_timeline_find_frame(timeline, origin.frame - 1, &trip->goal, error))
        return false;
    trip->is_tentative = true;
    return true;
}

static bool plan(tour *trip, rtr_error *error)
{
    rtr_timeline *timeline = trip->timeline;
    switch (trip->motion.kind) {
    case RTR_MOTION_STEP_BACK:
        return plan_step_back(trip, error);
    case RTR_MOTION_CONTINUE_BACK:
        return rtr_timeline_search_back(timeline, trip->origin, trip->motion, &trip->goal, error);
    case RTR_MOTION_TO_FRAME:
        return rtr_timeline_find_frame(timeline, trip->motion.frame, &trip->goal, error);
    case RTR_MOTION_TO_START:
        return rtr_timeline_find_start(timeline, &trip->goal, error);
    default:
        /* A bad keyframe cut a run forwards short. */
        trip->goal = (rtr_halt){.place = trip->origin, .reason = RTR_HALT_INTERRUPTED};
        return true;
    }
}

bool rtr_timeline_run(rtr_timeline *timeline, rtr_halt first, rtr_error *error)
{
    tour trip = {.timeline = timeline, .goal = first, .has_goal = true};
    while (trip.has_goal || trip.motion.kind != RTR_MOTION_QUIT) {
        timeline->bookmarks.was_misled = false;
        trip.has_goal = trip.has_goal || plan(&trip, error);
        bool ok = trip.has_goal && visit(&trip, error);
        if (!ok && !timeline->bookmarks.was_misled)
            return false;
    }
    return true;
}

void rtr_timeline_free(rtr_timeline *timeline)
{
    rtr_bookmarks_free(&timeline->bookmarks);
    rtr_traps_free(&timeline->traps);
}
