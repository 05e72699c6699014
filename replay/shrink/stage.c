#include "replay/shrink/stage.h"

#include "replay/restore.h"
#include "trace/base/os/child.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <stdlib.h>

static bool power_on(rtr_stage *stage, rtr_error *error)
{
    stage->desc.compared.ignored = "*";
    bool ok = stage->replay ? rtr_replay_rewind(stage->replay, error)
                            : rtr_replay_open(stage->trace, &stage->desc, &stage->replay, error);
    if (ok)
        stage->session = rtr_replay_session(stage->replay);
    return ok;
}

bool rtr_stage_begin(rtr_stage *stage, rtr_writer *writer, rtr_error *error)
{
    if (!power_on(stage, error))
        return false;
    if (rtr_trace_first_run_frame(stage->trace) == rtr_trace_first_frame(stage->trace))
        return !writer || rtr_stage_attach(stage, writer, error);
    return rtr_replay_record(stage->replay, writer, error) && rtr_replay_step(stage->replay, error);
}

bool rtr_stage_resume(rtr_stage *stage, const rtr_buffer *state, size_t frames_done, rtr_error *error)
{
    uint64_t next = rtr_trace_first_run_frame(stage->trace) + frames_done;
    return (stage->session || power_on(stage, error)) &&
           rtr_session_load_keyframe(stage->session, next - 1, state, error) &&
           rtr_session_attach(stage->session, NULL, next, error);
}

bool rtr_stage_attach(rtr_stage *stage, rtr_writer *writer, rtr_error *error)
{
    return rtr_session_attach(stage->session, writer, rtr_session_next_frame(stage->session), error);
}

size_t rtr_stage_frames_done(const rtr_stage *stage)
{
    return (size_t)(rtr_session_next_frame(stage->session) - rtr_trace_first_run_frame(stage->trace));
}

bool rtr_stage_can_resume(const rtr_stage *stage)
{
    const rtr_machine *machine = rtr_session_machine(stage->session);
    uint64_t changed;
    return !machine->states_are_inexact && !machine->saving_disturbs &&
           rtr_trace_find_event(stage->trace, RTR_NAME_SETTINGS, rtr_trace_last_frame(stage->trace), &changed,
                                &(rtr_error){0}) &&
           changed == UINT64_MAX;
}

static uint64_t frame_of(const rtr_stage *stage, uint32_t place)
{
    return rtr_trace_first_run_frame(stage->trace) + place - 1;
}

static bool add_pokes(rtr_stage *stage, uint32_t place, rtr_move *move, rtr_error *error)
{
    rtr_column column;
    if (place != stage->pokes_place && rtr_trace_find_column(stage->trace, RTR_NAME_POKE, &column)) {
        rtr_lookahead events;
        bool ok = rtr_lookahead_open(&events, stage->trace, column, frame_of(stage, place), error) &&
                  rtr_pokes_read(&events, frame_of(stage, place), &stage->pokes, error);
        rtr_cursor_close(events.cursor);
        if (!ok)
            return false;
        stage->pokes_place = place;
    }
    move->pokes = stage->pokes.items;
    move->poke_count = stage->pokes.count;
    return true;
}

/* Leaves the buffer empty if this very frame has none. */
static bool read_event(rtr_trace *trace, const char *name, uint64_t frame, rtr_buffer *bytes, rtr_error *error)
{
    uint64_t found;
    bytes->size = 0;
    return rtr_trace_find_event(trace, name, frame, &found, error) &&
           (found != frame || rtr_trace_read_event(trace, name, frame, &found, bytes, error));
}

static bool add_events(rtr_stage *stage, uint64_t frame, rtr_move *move, rtr_error *error)
{
    rtr_column column;
    int64_t saved = 0;
    if (rtr_trace_find_column(stage->trace, RTR_NAME_SAVED, &column) &&
        !rtr_trace_read_signal(stage->trace, frame, column, &saved, error))
        return false;
    if (saved && !rtr_session_save_state(stage->session, &stage->state, error))
        return false;
    if (!read_event(stage->trace, RTR_NAME_LOAD, frame, &stage->state, error) ||
        !read_event(stage->trace, RTR_NAME_SETTINGS, frame, &stage->settings, error))
        return false;
    move->was_saved = saved != 0;
    move->state = stage->state.size ? stage->state.data : NULL;
    move->state_size = stage->state.size;
    move->settings = (const char *)stage->settings.data;
    move->settings_size = stage->settings.size;
    return true;
}

static bool step(rtr_stage *stage, const rtr_plan_frame *frame, rtr_error *error)
{
    rtr_move move = {.input = frame->input};
    if (frame->pokes && !add_pokes(stage, frame->pokes, &move, error))
        return false;
    if (frame->events && !add_events(stage, frame_of(stage, frame->events), &move, error))
        return false;
    const char *name;
    for (size_t next = 0; (name = rtr_plan_next_marker(frame, stage->trace, &next)); move.shot = name)
        rtr_writer_mark(rtr_session_writer(stage->session), name);
    rtr_worker_report_progress();
    return rtr_session_step(stage->session, &move, error);
}

bool rtr_stage_play(rtr_stage *stage, const rtr_plan *plan, size_t end, rtr_error *error)
{
    const rtr_machine *machine = rtr_session_machine(stage->session);
    for (size_t i = rtr_stage_frames_done(stage); i < end && machine->status == RTR_MACHINE_RUNNING; i++)
        if (!step(stage, &plan->items[i], error))
            return false;
    return true;
}

void rtr_stage_close(rtr_stage *stage)
{
    rtr_replay_close(stage->replay, &(rtr_error){0});
    free(stage->pokes.items);
    rtr_buffer_free(&stage->state);
    rtr_buffer_free(&stage->settings);
    *stage = (rtr_stage){.trace = stage->trace, .desc = stage->desc};
}
