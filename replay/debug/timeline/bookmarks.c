#include "replay/debug/timeline/bookmarks.h"

#include "replay/debug/probe.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

/* A seek runs the frame after its keyframe, so the one after that is the first that it can stop before. */
enum { KEYFRAME_LEAD = 2 };

void rtr_bookmarks_free(rtr_bookmarks *bookmarks)
{
    for (size_t i = 0; i < RTR_BOOKMARK_COUNT; i++) {
        rtr_buffer_free(&bookmarks->kept[i].state);
        bookmarks->kept[i].frame = 0;
    }
}

rtr_machine *rtr_bookmarks_machine(const rtr_bookmarks *bookmarks)
{
    return rtr_session_machine(rtr_replay_session(bookmarks->replay));
}

static uint64_t next_frame(const rtr_bookmarks *bookmarks)
{
    return rtr_session_next_frame(rtr_replay_session(bookmarks->replay));
}

bool rtr_bookmarks_span_start(rtr_bookmarks *bookmarks, uint64_t frame, uint64_t *start, rtr_error *error)
{
    uint64_t keyframe = UINT64_MAX;
    *start = rtr_trace_first_run_frame(bookmarks->trace);
    if (frame >= *start + KEYFRAME_LEAD &&
        !rtr_trace_find_event(bookmarks->trace, RTR_NAME_KEYFRAME, frame - KEYFRAME_LEAD, &keyframe, error))
        return false;
    if (keyframe != UINT64_MAX && keyframe >= *start)
        *start = keyframe + KEYFRAME_LEAD;
    return true;
}

static bool require_sync(const rtr_bookmarks *bookmarks, rtr_error *error)
{
    const rtr_desync *desync = rtr_replay_desync(bookmarks->replay);
    return !desync || rtr_fail(error, RTR_ERROR_INVALID, "%s: frame %" PRIu64 " does not replay as it was recorded",
                               rtr_trace_name(bookmarks->trace), desync->frame);
}

bool rtr_bookmarks_run(rtr_bookmarks *bookmarks, rtr_observer *observer, rtr_error *error)
{
    rtr_bookmarks_machine(bookmarks)->observer = observer;
    bool ok = rtr_replay_step(bookmarks->replay, error);
    if (!rtr_replay_session(bookmarks->replay))
        return false;
    rtr_machine *machine = rtr_bookmarks_machine(bookmarks);
    bool has_run_again = machine->observer != observer;
    machine->observer = NULL;
    if (!ok || !require_sync(bookmarks, error))
        return false;
    if (!has_run_again)
        return true;
    rtr_bookmarks_free(bookmarks);
    bookmarks->was_misled = true;
    return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: a keyframe is damaged", rtr_trace_name(bookmarks->trace));
}

static uint64_t distance(const rtr_bookmark *bookmark, uint64_t frame)
{
    if (!bookmark->frame)
        return UINT64_MAX;
    return RTR_MAX(bookmark->frame, frame) - RTR_MIN(bookmark->frame, frame);
}

/* In the place of the one that is furthest from the goal. */
static bool keep_for(rtr_bookmarks *bookmarks, uint64_t goal, rtr_error *error)
{
    uint64_t frame = next_frame(bookmarks);
    rtr_bookmark *furthest = bookmarks->kept;
    for (rtr_bookmark *kept = bookmarks->kept; kept < bookmarks->kept + RTR_BOOKMARK_COUNT; kept++) {
        if (kept->frame == frame)
            return true;
        if (distance(kept, goal) > distance(furthest, goal))
            furthest = kept;
    }
    if (frame == rtr_trace_first_frame(bookmarks->trace))
        return true;
    furthest->frame = 0;
    if (!rtr_session_save_state(rtr_replay_session(bookmarks->replay), &furthest->state, error))
        return false;
    furthest->frame = frame;
    return true;
}

bool rtr_bookmarks_keep(rtr_bookmarks *bookmarks, rtr_error *error)
{
    return keep_for(bookmarks, next_frame(bookmarks), error);
}

static bool go_near(rtr_bookmarks *bookmarks, uint64_t frame, rtr_error *error)
{
    uint64_t start;
    if (!rtr_bookmarks_span_start(bookmarks, frame, &start, error))
        return false;
    const rtr_bookmark *nearest = NULL;
    for (const rtr_bookmark *kept = bookmarks->kept; kept < bookmarks->kept + RTR_BOOKMARK_COUNT; kept++) {
        if (kept->frame && kept->frame >= start && kept->frame <= frame) {
            nearest = kept;
            start = kept->frame;
        }
    }
    if (next_frame(bookmarks) >= start && next_frame(bookmarks) <= frame)
        return true;
    if (nearest)
        return rtr_replay_return(bookmarks->replay, start - 1, &nearest->state, error);
    if (start == rtr_trace_first_frame(bookmarks->trace))
        return rtr_replay_rewind(bookmarks->replay, error);
    return rtr_replay_seek(bookmarks->replay, start - 1, NULL, error);
}

static bool is_worth_keeping(uint64_t frames_to_go)
{
    static const uint64_t distances[] = {0, 1, 4, 16, 64, 256};
    for (size_t i = 0; i < RTR_COUNT(distances); i++)
        if (frames_to_go == distances[i])
            return true;
    return false;
}

bool rtr_bookmarks_go_before(rtr_bookmarks *bookmarks, uint64_t frame, rtr_error *error)
{
    if (!go_near(bookmarks, frame, error) || !require_sync(bookmarks, error))
        return false;
    for (;;) {
        uint64_t to_go = frame - next_frame(bookmarks);
        if (is_worth_keeping(to_go) && !keep_for(bookmarks, frame, error))
            return false;
        if (!to_go)
            return true;
        if (!rtr_bookmarks_run(bookmarks, NULL, error))
            return false;
    }
}

static const rtr_bookmark *find_repeatable(const rtr_bookmarks *bookmarks, uint64_t frame)
{
    if (next_frame(bookmarks) != frame + 1 || !rtr_replay_can_repeat(bookmarks->replay))
        return NULL;
    for (size_t i = 0; i < RTR_BOOKMARK_COUNT; i++)
        if (frame && bookmarks->kept[i].frame == frame)
            return &bookmarks->kept[i];
    return NULL;
}

bool rtr_bookmarks_run_frame(rtr_bookmarks *bookmarks, uint64_t frame, rtr_observer *observer, rtr_error *error)
{
    const rtr_bookmark *before = find_repeatable(bookmarks, frame);
    if (!before)
        return rtr_bookmarks_go_before(bookmarks, frame, error) && rtr_bookmarks_run(bookmarks, observer, error);
    rtr_machine *machine = rtr_bookmarks_machine(bookmarks);
    machine->observer = observer;
    bool ok = rtr_replay_repeat(bookmarks->replay, &before->state, error);
    machine->observer = NULL;
    return ok;
}
