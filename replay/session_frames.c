/* Running a session's frames, and recording them. */
#include "engine/poke.h"
#include "replay/session_parts.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/write/copy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool emit_keyframe(rtr_session *session, rtr_error *error)
{
    if (session->writer_is_blank)
        return true;
    if (!rtr_session_save_state(session, &session->scratch, error))
        return false;
    rtr_writer_emit(session->writer, session->keyframe, session->scratch.data, session->scratch.size);
    return true;
}

static void emit_periodic_keyframe(rtr_session *session)
{
    uint64_t frame = session->machine->frame;
    rtr_error error;
    if (!frame || frame % session->keyframe_interval || session->cannot_save || session->machine->states_are_inexact)
        return;
    /* A keyframe would hold the memory that is left out. */
    bool keeps_none = session->writer_is_blank || session->regions.left_out.count;
    if (keeps_none && session->machine->saving_disturbs)
        rtr_session_save_state(session, &session->scratch, &error);
    if (keeps_none || emit_keyframe(session, &error))
        return;
    rtr_warn(session->warnings, "%s, so there are no more keyframes", error.message);
    session->cannot_save = true;
}

static bool emit_shot(rtr_session *session, const char *label, const rtr_picture *picture, rtr_error *error)
{
    if (*label)
        rtr_writer_mark(session->writer, label);
    /* The program has taken one itself. */
    if (rtr_writer_has_event(session->writer, session->screenshot))
        return true;
    if (!picture->width) {
        rtr_warn(session->warnings, "shot '%s' has no screenshot: the machine has shown no picture yet", label);
        return true;
    }
    session->scratch.size = 0;
    if (!rtr_picture_to_png(picture, false, &session->scratch, error))
        return false;
    rtr_writer_emit(session->writer, session->screenshot, session->scratch.data, session->scratch.size);
    return true;
}

/* A frame has one screenshot, however many ask for it. Gives the label to take it under, or NULL. */
static const char *mark_programs_shots(rtr_session *session, const char *asked)
{
    const rtr_machine *machine = session->machine;
    const char *label = machine->shots;
    for (size_t i = 0; i < machine->shot_count; i++, label += strlen(label) + 1)
        rtr_writer_mark(session->writer, label);
    return !asked && machine->shot_count ? machine->shots : asked;
}

static void emit_stop(rtr_session *session)
{
    const rtr_machine *machine = session->machine;
    char text[sizeof machine->stop_reason + sizeof "fault: "];
    snprintf(text, sizeof text, "%s%s%s", machine->status == RTR_MACHINE_EXITED ? "exit" : "fault",
             *machine->stop_reason ? ": " : "", machine->stop_reason);
    rtr_writer_emit(session->writer, session->stop, text, strlen(text));
}

int64_t rtr_session_picture_check(const rtr_picture *picture)
{
    return (int64_t)(rtr_picture_hash(picture) & RTR_CHECK_MASK);
}

static void emit_load(rtr_session *session, const rtr_move *move)
{
    char frame[sizeof "18446744073709551615"];
    rtr_writer_emit(session->writer, session->load, move->state, move->state_size);
    if (!move->state_is_own)
        return;
    snprintf(frame, sizeof frame, "%" PRIu64, move->state_frame);
    rtr_writer_emit(session->writer, session->load_saved, frame, strlen(frame));
}

static bool load_state(rtr_session *session, const rtr_move *move, rtr_error *error)
{
    rtr_machine *machine = session->machine;
    if (!machine->type->load_state(machine, move->state, move->state_size, error))
        return rtr_fail_in(error, "the state loaded before frame %" PRIu64, machine->frame);
    if (!machine->frame)
        rtr_session_set_hash(session->writer, RTR_KEY_START_STATE, move->state, move->state_size);
    emit_load(session, move);
    return true;
}

/* A frame loads one state at most, so the move's own takes the place of the start. */
static bool load_states(rtr_session *session, const rtr_move *move, rtr_error *error)
{
    rtr_move start = {.state = session->start_state.data, .state_size = session->start_state.size};
    const rtr_move *loading = move->state ? move : &start;
    bool ok = !loading->state || load_state(session, loading, error);
    rtr_buffer_free(&session->start_state);
    return ok;
}

/* What is frozen is written after the frame as well, so that the trace shows it standing still. */
static bool write_pokes(rtr_session *session, const rtr_move *move, bool only_frozen, rtr_error *error)
{
    for (size_t i = 0; i < move->poke_count; i++)
        if ((move->pokes[i].is_frozen || !only_frozen) && !rtr_machine_poke(session->machine, &move->pokes[i], error))
            return rtr_fail_in(error, "a poke at frame %" PRIu64, session->machine->frame);
    return true;
}

static void emit_pokes(rtr_session *session, const rtr_move *move)
{
    char text[RTR_POKE_TEXT];
    for (size_t i = 0; i < move->poke_count; i++) {
        rtr_poke_text(&move->pokes[i], text);
        rtr_writer_emit(session->writer, session->poke, text, strlen(text));
    }
}

static void emit_settings(rtr_session *session)
{
    if (session->settings.size)
        rtr_writer_emit(session->writer, session->settings_column, session->settings.data, session->settings.size);
}

static bool follow_settings(rtr_session *session, const rtr_move *move, rtr_error *error)
{
    const rtr_buffer *now = &session->settings;
    size_t size = move->settings_size;
    bool changes = size && (size != now->size || memcmp(now->data, move->settings, size) != 0);
    if (changes && !rtr_session_change_settings(session, move->settings, size, error))
        return rtr_fail_in(error, "frame %" PRIu64, session->machine->frame);
    if (changes || session->opens_trace)
        emit_settings(session);
    return true;
}

void rtr_session_open_trace(rtr_session *session)
{
    rtr_writer_set_property(session->writer, RTR_KEY_START, RTR_START_KEYFRAME);
    session->opens_trace = true;
}

bool rtr_session_step(rtr_session *session, const rtr_move *move, rtr_error *error)
{
    rtr_machine *machine = session->machine;
    rtr_writer *writer = session->writer;
    machine->frame = rtr_writer_frame(writer);
    if (move->input.switches & RTR_SWITCH_RESET && !machine->type->has_reset)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "frame %" PRIu64 " presses RESET, which the %s machine lacks",
                        machine->frame, machine->type->name);
    if (!follow_settings(session, move, error) || !load_states(session, move, error) ||
        !write_pokes(session, move, false, error))
        return false;
    bool was_running = machine->status == RTR_MACHINE_RUNNING;
    if (!machine->type->run_frame(machine, &move->input, error) || !write_pokes(session, move, true, error))
        return false;
    emit_pokes(session, move);
    rtr_regions_update(&session->regions, machine, writer);
    if (was_running && machine->status != RTR_MACHINE_RUNNING)
        emit_stop(session);

    rtr_pad_columns_set(&session->pads, writer, &move->input);
    if (rtr_session_records_saving(machine))
        rtr_writer_set(writer, session->saved, move->was_saved);
    size_t sound_size = machine->audio.pair_count * 2 * sizeof(int16_t);
    rtr_writer_set_check(writer, session->audio, sound_size ? rtr_hash(machine->audio.samples, sound_size) : 0);
    /* A core that has just loaded a state may repeat a picture that we never saw; the check value then holds. */
    rtr_picture picture = machine->type->picture(machine);
    if (picture.width)
        rtr_writer_set_check(writer, session->picture, rtr_picture_hash(&picture));
    const char *shot = mark_programs_shots(session, move->shot);
    if (shot && !emit_shot(session, shot, &picture, error))
        return false;
    if (!session->opens_trace)
        emit_periodic_keyframe(session);
    else if (!emit_keyframe(session, error))
        return false;
    session->opens_trace = false;
    return rtr_writer_end_frame(writer, error);
}

bool rtr_session_prepare_script(rtr_session *session, rtr_script *script, rtr_error *error)
{
    bool has_run = rtr_session_next_frame(session) && !session->start_state.size;
    return rtr_script_prepare(script, session->machine, has_run, error);
}

bool rtr_session_run(rtr_session *session, rtr_script *script, uint64_t frames, rtr_progress progress, rtr_error *error)
{
    uint64_t total = !frames && script ? rtr_script_length(script) : frames;
    for (uint64_t done = 0;;) {
        if (script && !rtr_session_prepare_script(session, script, error))
            return false;
        bool at_end = frames ? done == frames : script && rtr_script_is_over(script);
        if (at_end || session->machine->status != RTR_MACHINE_RUNNING)
            return true;
        rtr_move next = script ? rtr_script_next(script) : (rtr_move){0};
        if (!rtr_session_step(session, &next, error))
            return false;
        done++;
        if (progress.report && !progress.report(progress.user, done, total))
            return true;
    }
}

bool rtr_session_repeat(rtr_session *session, const rtr_buffer *state, const rtr_move *move, rtr_error *error)
{
    rtr_machine *machine = session->machine;
    uint64_t frame = rtr_session_next_frame(session) - 1;
    if (!rtr_session_load_keyframe(session, frame - 1, state, error))
        return false;
    machine->frame = frame;
    if (!write_pokes(session, move, false, error) || !machine->type->run_frame(machine, &move->input, error))
        return false;
    rtr_writer_drop_events(session->writer);
    return write_pokes(session, move, true, error);
}

static bool copy_events(rtr_writer *writer, rtr_column column, rtr_trace *trace, rtr_column recorded, rtr_error *error)
{
    uint64_t frame = rtr_writer_frame(writer);
    rtr_lookahead ahead;
    bool ok =
        rtr_lookahead_open(&ahead, trace, recorded, frame, error) && rtr_copy_events(&ahead, writer, column, error);
    rtr_cursor_close(ahead.cursor);
    return ok;
}

bool rtr_session_take_over(rtr_session *session, rtr_trace *trace, rtr_error *error)
{
    rtr_writer *writer = session->writer;
    const rtr_header *live = rtr_writer_header(writer);
    session->machine->frame = rtr_writer_frame(writer);
    rtr_writer_set_property(writer, RTR_KEY_START, RTR_START_KEYFRAME);
    for (rtr_column column = 0; column < live->columns.count; column++) {
        const rtr_column_info *info = &live->columns.items[column];
        rtr_column recorded;
        if (info->clock || (info->flags & RTR_COLUMN_ASIDE && column != session->screenshot) ||
            !rtr_trace_find_column(trace, info->name, &recorded) ||
            rtr_trace_column_kind(trace, recorded) != info->kind)
            continue;
        int64_t value;
        if (info->kind == RTR_COLUMN_EVENT && !copy_events(writer, column, trace, recorded, error))
            return false;
        if (info->kind != RTR_COLUMN_SIGNAL)
            continue;
        if (!rtr_trace_read_signal(trace, session->machine->frame, recorded, &value, error))
            return false;
        rtr_writer_set(writer, column, value);
    }
    rtr_regions_update(&session->regions, session->machine, writer);
    emit_settings(session);
    return emit_keyframe(session, error) && rtr_writer_end_frame(writer, error);
}

bool rtr_session_carry_on(rtr_session *session, rtr_writer *writer, rtr_error *error)
{
    rtr_header before;
    if (!rtr_header_copy(rtr_writer_header(session->writer), &before, error))
        return false;
    int64_t *signals = calloc(before.columns.count, sizeof *signals);
    for (rtr_column column = 0; signals && column < before.columns.count; column++)
        signals[column] = rtr_writer_signal(session->writer, column);
    bool ok = signals ? rtr_session_attach(session, writer, rtr_session_next_frame(session) - 1, error)
                      : rtr_fail_memory(error);
    for (rtr_column column = 0, live; ok && column < before.columns.count; column++) {
        const rtr_column_info *info = &before.columns.items[column];
        if (info->kind == RTR_COLUMN_SIGNAL && !info->clock &&
            rtr_header_find_column(rtr_writer_header(writer), info->name, &live))
            rtr_writer_set(writer, live, signals[column]);
    }
    free(signals);
    rtr_header_free(&before);
    if (!ok)
        return false;
    rtr_regions_update(&session->regions, session->machine, writer);
    rtr_writer_set_property(writer, RTR_KEY_START, RTR_START_KEYFRAME);
    if (session->machine->status != RTR_MACHINE_RUNNING)
        emit_stop(session);
    emit_settings(session);
    return emit_keyframe(session, error) && rtr_writer_end_frame(writer, error);
}
