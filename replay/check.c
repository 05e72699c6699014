#include "replay/check.h"

#include "trace/model/names.h"
#include "trace/query/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

static uint64_t next_frame(rtr_replay *replay)
{
    return rtr_session_next_frame(rtr_replay_session(replay));
}

static bool run_on(rtr_replay *replay, bool past_desync, rtr_check_result *result, rtr_error *error)
{
    while (!rtr_replay_at_end(replay) && next_frame(replay) <= result->last &&
           (past_desync || !rtr_replay_desync(replay)))
        if (!rtr_replay_step(replay, error))
            return false;
    if (rtr_replay_desync(replay) && !result->desync.count)
        result->desync = *rtr_replay_desync(replay);
    return true;
}

/* Frames that are written cannot be taken back if the keyframe proves bad, so a rehearsal settles where to start. */
static bool begin_at(rtr_replay *replay, uint64_t frame, rtr_writer *writer, rtr_check_result *result, rtr_error *error)
{
    if (!writer || !rtr_replay_seeks_by_keyframe(replay, frame))
        return rtr_replay_seek(replay, frame, writer, error);
    if (!rtr_replay_seek(replay, frame, NULL, error))
        return false;
    if (rtr_replay_is_restored(replay) && !(run_on(replay, false, result, error) && rtr_replay_rewind(replay, error)))
        return false;
    return rtr_replay_seek(replay, result->first, writer, error);
}

static bool begin(rtr_replay *replay, const rtr_check_plan *plan, rtr_writer *writer, rtr_check_result *result,
                  rtr_error *error)
{
    if (plan->start == RTR_CHECK_FROM_KEYFRAME)
        return rtr_replay_restore(replay, plan->frame, error);
    if (plan->start == RTR_CHECK_FROM_FRAME)
        return begin_at(replay, plan->frame, writer, result, error);
    if (plan->audit_interval) {
        rtr_session_set_keyframe_interval(rtr_replay_session(replay), plan->audit_interval);
        rtr_writer_hash_each_frame(writer);
    }
    return rtr_replay_record(replay, writer, error);
}

bool rtr_check_conclude(const rtr_trace *trace, const rtr_replay *replay, rtr_check_result *result, rtr_error *error)
{
    for (rtr_column column = 0; column < rtr_trace_header(trace)->columns.count; column++)
        if (rtr_replay_compared_from(replay, column) > result->first && result->left_out_count < RTR_CHECK_LEFT_OUT)
            result->left_out[result->left_out_count++] = column;
    result->is_incomplete = !result->desync.count && !rtr_replay_require_all(replay, error);
    return !result->is_incomplete;
}

bool rtr_check_replay(rtr_trace *trace, const rtr_replay_desc *desc, const rtr_check_plan *plan, rtr_writer *writer,
                      rtr_check_result *result, rtr_error *error)
{
    *result = (rtr_check_result){.first = plan->frame, .last = rtr_trace_last_frame(trace)};
    if (plan->start == RTR_CHECK_FROM_START)
        result->first = rtr_trace_first_frame(trace);
    if (plan->frame_limit)
        result->last = RTR_MIN(result->last, result->first + plan->frame_limit);
    /* Replaying a recording that was cut short does not finish it. */
    if (writer && rtr_trace_is_unfinished(trace)) {
        char last[sizeof "18446744073709551615"];
        snprintf(last, sizeof last, "%" PRIu64, rtr_trace_last_frame(trace));
        rtr_writer_set_property(writer, RTR_KEY_UNFINISHED, last);
    }
    rtr_replay *replay;
    if (!rtr_replay_open(trace, desc, &replay, error))
        return false;
    bool ok = begin(replay, plan, writer, result, error) && run_on(replay, writer != NULL, result, error) &&
              rtr_check_conclude(trace, replay, result, error);
    ok &= rtr_replay_close(replay, ok ? error : &(rtr_error){0});
    return ok;
}

void rtr_desync_describe(const rtr_trace *trace, const rtr_desync *desync, rtr_buffer *text)
{
    rtr_buffer_printf(text, "desync at frame %" PRIu64, desync->frame);
    if (desync->last_frame > desync->frame)
        rtr_buffer_printf(text, ", or as late as %" PRIu64, desync->last_frame);
    rtr_buffer_printf(text, "\n");
    for (size_t i = 0; i < RTR_MIN(desync->count, (size_t)RTR_DESYNC_DETAILS); i++) {
        const rtr_mismatch *mismatch = &desync->details[i];
        rtr_column_kind kind = rtr_trace_column_kind(trace, mismatch->column);
        rtr_buffer_printf(text, "  %s", rtr_trace_column_name(trace, mismatch->column));
        char name[RTR_NAME_TEXT];
        if (kind == RTR_COLUMN_MEMORY)
            rtr_buffer_printf(text, " 0x%04x", mismatch->address);
        if (kind == RTR_COLUMN_MEMORY && *rtr_trace_name_at(trace, mismatch->address, 1, name))
            rtr_buffer_printf(text, " (%s)", name);
        if (mismatch->of_running_hash)
            rtr_buffer_printf(text, " (running hash)");
        if (kind == RTR_COLUMN_EVENT || mismatch->of_running_hash)
            rtr_buffer_printf(text, ": expected %s, actual %s\n", mismatch->expected_text, mismatch->actual_text);
        else
            rtr_buffer_printf(text, ": expected %" PRId64 ", actual %" PRId64 "\n", mismatch->expected,
                              mismatch->actual);
    }
    if (desync->count > RTR_DESYNC_DETAILS)
        rtr_buffer_printf(text, "  and %zu more\n", desync->count - RTR_DESYNC_DETAILS);
}
