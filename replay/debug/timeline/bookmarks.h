/* Bringing a replay to just before any frame. Keyframes are far apart, so it keeps a few savestates of its own, which
 * lie closer together the nearer they are to the frame that was last asked for. */
#ifndef RTR_REPLAY_DEBUG_TIMELINE_BOOKMARKS_H
#define RTR_REPLAY_DEBUG_TIMELINE_BOOKMARKS_H

#include "engine/debug.h"
#include "replay/replay.h"

enum { RTR_BOOKMARK_COUNT = 8 };

typedef struct rtr_bookmark {
    uint64_t frame; /* the next to run; 0 for none */
    rtr_buffer state;
} rtr_bookmark;

/* Set the first two, to a replay that has just been opened, and zero the rest. */
typedef struct rtr_bookmarks {
    rtr_replay *replay;
    rtr_trace *trace;
    rtr_bookmark kept[RTR_BOOKMARK_COUNT];
    /* Set with a failure, when the replay found its keyframe bad and has run again unobserved. Try again. */
    bool was_misled;
} rtr_bookmarks;

void rtr_bookmarks_free(rtr_bookmarks *bookmarks);
rtr_machine *rtr_bookmarks_machine(const rtr_bookmarks *bookmarks);
/* The earliest frame that is reached without running further from a keyframe than to this one. */
bool rtr_bookmarks_span_start(rtr_bookmarks *bookmarks, uint64_t frame, uint64_t *start, rtr_error *error);

/* These fail at a desync. */
bool rtr_bookmarks_go_before(rtr_bookmarks *bookmarks, uint64_t frame, rtr_error *error);
/* Runs the next frame. The observer may be NULL. */
bool rtr_bookmarks_run(rtr_bookmarks *bookmarks, rtr_observer *observer, rtr_error *error);
/* Both in one, which is quickest for the frame that has just run. */
bool rtr_bookmarks_run_frame(rtr_bookmarks *bookmarks, uint64_t frame, rtr_observer *observer, rtr_error *error);
/* Keeps the state that the replay is in. */
bool rtr_bookmarks_keep(rtr_bookmarks *bookmarks, rtr_error *error);

#endif
