/* Moving through a recording an instruction at a time, in both directions.
 *
 *     rtr_timeline timeline = {.bookmarks = {replay, trace}, .guide = {on_stop, is_interrupted, &mine}};
 *     rtr_timeline_find_frame(&timeline, frame, &halt, error);
 *     rtr_timeline_run(&timeline, halt, error);
 *     rtr_timeline_free(&timeline);
 *
 * A machine stands still only inside an observer's callback, so the timeline calls its guide at each stop, and the
 * guide answers with the next motion. Going back runs the frame again from its start. Each frame is checked
 * against the trace, and a desync is a failure. */
#ifndef RTR_REPLAY_DEBUG_TIMELINE_TIMELINE_H
#define RTR_REPLAY_DEBUG_TIMELINE_TIMELINE_H

#include "replay/debug/timeline/bookmarks.h"
#include "replay/debug/timeline/traps.h"

/* Just before an instruction. */
typedef struct rtr_instant {
    uint64_t frame;
    uint64_t step;
} rtr_instant;

typedef enum rtr_halt_reason {
    RTR_HALT_ARRIVED,
    RTR_HALT_BREAKPOINT,
    RTR_HALT_WATCHPOINT, /* one step short of the access, in either direction */
    RTR_HALT_INTERRUPTED,
    RTR_HALT_START,
    RTR_HALT_END,
} rtr_halt_reason;

typedef struct rtr_halt {
    rtr_instant place;
    rtr_halt_reason reason;
    rtr_trap watchpoint;
    uint32_t accessor; /* the thread that set it off */
} rtr_halt;

typedef enum rtr_motion_kind {
    RTR_MOTION_QUIT,
    RTR_MOTION_STEP, /* to the thread's next instruction, unless a trap comes first */
    RTR_MOTION_CONTINUE,
    RTR_MOTION_STEP_BACK,
    RTR_MOTION_CONTINUE_BACK,
    RTR_MOTION_TO_FRAME, /* to its last instruction, past any traps */
    RTR_MOTION_TO_START,
} rtr_motion_kind;

typedef struct rtr_motion {
    rtr_motion_kind kind;
    uint32_t thread;
    uint64_t frame;
} rtr_motion;

typedef struct rtr_guide {
    /* It may look at the machine, and change the timeline's traps. */
    rtr_motion (*stop)(void *user, const rtr_halt *halt, rtr_machine *machine, const rtr_cpu_step *step);
    bool (*is_interrupted)(void *user); /* asked once a frame, while it looks for a trap */
    void *user;
} rtr_guide;

/* Set the first two, and zero the rest. */
typedef struct rtr_timeline {
    rtr_bookmarks bookmarks;
    rtr_guide guide;
    rtr_traps traps;
} rtr_timeline;

/* The last instruction up to the end of the frame, or the first of all. */
bool rtr_timeline_find_frame(rtr_timeline *timeline, uint64_t frame, rtr_halt *halt, rtr_error *error);
/* Stops there first, and returns when the guide quits. */
bool rtr_timeline_run(rtr_timeline *timeline, rtr_halt first, rtr_error *error);
void rtr_timeline_free(rtr_timeline *timeline);

/* search.c, for timeline.c. The latest trap before a place or, if the motion is a step, the latest step of its thread.
 */
bool rtr_timeline_search_back(rtr_timeline *timeline, rtr_instant origin, rtr_motion motion, rtr_halt *halt,
                              rtr_error *error);
bool rtr_timeline_find_start(rtr_timeline *timeline, rtr_halt *halt, rtr_error *error);

#endif
