/* The route for a frame's picture: from a replayer, else the nearest screenshot. */
#include "tools/viewer/pictures.h"

#include "replay/replay.h"
#include "tools/viewer/replayer.h"
#include "tools/viewer/routes.h"
#include "trace/base/os/clock.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <string.h>

enum { FRAMES_AFTER_CRASH = 1024 };

static void end_child(view_slot *slot, rtr_child_result *result)
{
    rtr_child_end(slot->child, result);
    slot->child = NULL;
}

void view_replayers_tidy(view_replayers *replayers, double since)
{
    for (view_slot *slot = replayers->slots; slot < replayers->slots + VIEW_SLOT_COUNT; slot++) {
        if (!rtr_mutex_try_lock(&slot->lock))
            continue;
        if (slot->used < since)
            end_child(slot, NULL);
        rtr_mutex_unlock(&slot->lock);
    }
}

static void note_crash(view_slot *slot, uint64_t frame)
{
    rtr_child_result result;
    end_child(slot, &result);
    if (slot->cautious) {
        slot->crash_frame = frame;
        rtr_fail(&slot->crash, RTR_ERROR_SYSTEM, "the core %s on the way to frame %" PRIu64,
                 result.outcome == RTR_CHILD_TIMED_OUT ? "hung" : result.error.message, frame);
    }
    slot->cautious = true;
    rtr_child_result_free(&result);
}

/* The request's PNG is left empty unless there is a picture. */
static view_answer ask_replayer(view_request *request, view_slot *slot, uint64_t frame, rtr_error *reason)
{
    rtr_buffer *png = &request->png;
    view_answer answer = {.frame = frame, .outcome = VIEW_FAILED};
    if (slot->crash.code && frame - slot->crash_frame < FRAMES_AFTER_CRASH) {
        *reason = slot->crash;
        return answer;
    }
    if (!slot->child && !view_replayer_start(request->library->store, slot->entry->name, &request->replayers->machine,
                                             &slot->child, reason))
        return answer;
    view_question question = {frame, slot->cautious, view_argument(request, "following") != NULL};
    if (!rtr_child_ask(slot->child, &question, sizeof question, png)) {
        note_crash(slot, frame);
        png->size = 0;
        return (view_answer){.frame = frame, .outcome = VIEW_PENDING};
    }
    png->size -= sizeof answer;
    memcpy(&answer, png->data + png->size, sizeof answer);
    if (answer.outcome < VIEW_BLANK)
        return answer;
    rtr_fail(reason, answer.code ? answer.code : RTR_ERROR_INVALID, "%.*s", (int)png->size, (const char *)png->data);
    png->size = 0;
    return answer;
}

static view_slot *find_slot(view_replayers *replayers, const view_entry *entry)
{
    view_slot *found = replayers->slots;
    for (view_slot *slot = replayers->slots; slot < replayers->slots + VIEW_SLOT_COUNT; slot++)
        if (found->promised_to != entry && (slot->promised_to == entry || slot->promised_at < found->promised_at))
            found = slot;
    found->promised_to = entry;
    found->promised_at = rtr_now();
    return found;
}

/* Lets go of the library meanwhile, so that values keep coming while a machine runs. */
static view_answer replay_picture(view_request *request, const view_entry *entry, uint64_t frame, rtr_error *reason)
{
    if (!rtr_replay_check_trace(entry->trace, reason)) {
        rtr_fail(reason, RTR_ERROR_UNSUPPORTED, "an imported trace cannot be replayed");
        return (view_answer){.frame = frame, .outcome = VIEW_FAILED};
    }
    view_slot *slot = find_slot(request->replayers, entry);
    uint64_t version = entry->version;
    rtr_mutex_unlock(&request->library->lock);
    rtr_mutex_lock(&slot->lock);
    if (slot->entry != entry || slot->version != version) {
        end_child(slot, NULL);
        slot->entry = entry;
        slot->version = version;
        slot->cautious = false;
        slot->crash = (rtr_error){0};
    }
    view_answer answer = ask_replayer(request, slot, frame, reason);
    slot->used = rtr_now();
    rtr_mutex_unlock(&slot->lock);
    rtr_mutex_lock(&request->library->lock);
    return answer;
}

/* Leaves the PNG empty when the trace has none. Of two equally near, it takes the earlier. */
static bool nearest_screenshot(rtr_trace *trace, uint64_t frame, uint64_t *taken, rtr_buffer *png, rtr_error *error)
{
    rtr_column column;
    rtr_cursor *cursor;
    if (!rtr_trace_find_column(trace, RTR_NAME_SCREENSHOT, &column))
        return true;
    if (!rtr_cursor_open(trace, column, &cursor, error))
        return false;
    rtr_step before = rtr_cursor_seek(cursor, frame, error);
    *taken = before == RTR_STEP_MOVED ? rtr_cursor_time(cursor) : 0;
    rtr_step after = before == RTR_STEP_FAILED ? before : rtr_cursor_next(cursor, error);
    if (after == RTR_STEP_MOVED && (before == RTR_STEP_END || rtr_cursor_time(cursor) - frame < frame - *taken))
        *taken = rtr_cursor_time(cursor);
    rtr_cursor_close(cursor);
    return after != RTR_STEP_FAILED && ((before == RTR_STEP_END && after == RTR_STEP_END) ||
                                        rtr_trace_read_event(trace, RTR_NAME_SCREENSHOT, *taken, taken, png, error));
}

/* For the page, which says what to do about it. */
static const char *cause_name(const view_entry *entry, view_answer answer)
{
    if (!rtr_replay_check_trace(entry->trace, &(rtr_error){0}))
        return "imported";
    if (answer.outcome == VIEW_BLANK)
        return "blank";
    switch (answer.code) {
    case RTR_ERROR_NO_CONTENT:
        return "no-content";
    case RTR_ERROR_OTHER_CONTENT:
        return "other-content";
    case RTR_ERROR_NO_CORE:
        return "no-core";
    case RTR_ERROR_NO_FIRMWARE:
        return "no-firmware";
    default:
        return "failed";
    }
}

static bool has_screenshot_at(rtr_trace *trace, uint64_t frame)
{
    uint64_t taken;
    return rtr_trace_find_event(trace, RTR_NAME_SCREENSHOT, frame, &taken, &(rtr_error){0}) && taken == frame;
}

/* Most savestates hold no picture, so a trace that begins with one may have none of its first frame. */
static bool needs_next_picture(const view_entry *entry, view_answer answer)
{
    return answer.outcome == VIEW_BLANK && answer.frame < rtr_trace_first_run_frame(entry->trace) &&
           answer.frame < entry->last_frame && !has_screenshot_at(entry->trace, answer.frame);
}

bool view_get_picture(view_request *request)
{
    static const char *const sources[] = {"replay", "inexact", "pending"};
    view_entry *entry;
    uint64_t frame;
    rtr_error reason;
    if (!view_need_trace(request, "trace", &entry) || !view_need_frame(request, "frame", entry, &frame))
        return false;
    view_answer answer = replay_picture(request, entry, frame, &reason);
    if (answer.outcome == VIEW_BLANK && view_entry_open(request->library, entry, &request->error) &&
        needs_next_picture(entry, answer))
        answer = replay_picture(request, entry, frame + 1, &reason);
    if (answer.outcome < VIEW_BLANK) {
        request->json = json_pack("{s:s, s:o}", "source", sources[answer.outcome], "frame", view_integer(answer.frame));
        return true;
    }
    if (!view_entry_open(request->library, entry, &request->error))
        return false;
    /* A damaged screenshot is none, and the notice of damage says why. */
    if (!nearest_screenshot(entry->trace, frame, &frame, &request->png, &request->error))
        request->png.size = 0;
    request->json =
        json_pack("{s:s, s:o, s:o, s:s}", "source", request->png.size ? "screenshot" : "none", "frame",
                  view_integer(frame), "reason", view_text(reason.message), "cause", cause_name(entry, answer));
    return true;
}
