#include "replay/session.h"

#include "engine/pad/columns.h"
#include "engine/poke.h"
#include "replay/game_hash/game_hash.h"
#include "replay/regions.h"
#include "replay/restore.h"
#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/write/copy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { KEYFRAME_INTERVAL = 1024 };

struct rtr_session {
    rtr_machine *machine;
    rtr_warnings warnings;
    char *content_name;
    char content_hash[RTR_SHA256_TEXT];
    char game_hash[RTR_GAME_HASH_TEXT]; /* empty for content that has none */
    uint64_t content_size;
    char core_name[RTR_MAX_NAME + 1];
    rtr_buffer battery;     /* as it was at power-on */
    rtr_buffer settings;    /* as they are now */
    rtr_buffer start_state; /* until it has been loaded */

    rtr_writer *writer;
    bool writer_is_blank;
    rtr_regions regions;
    rtr_pad_columns pads;
    rtr_column picture;
    rtr_column audio;
    rtr_column screenshot;
    rtr_column keyframe;
    rtr_column load;
    rtr_column load_saved;
    rtr_column stop;
    rtr_column poke;
    rtr_column settings_column;
    rtr_column saved;
    uint64_t keyframe_interval;
    bool cannot_save;
    rtr_buffer scratch;
};

static bool identify_content(rtr_session *session, const char *path, const char *known_hash, rtr_error *error)
{
    if (!known_hash)
        return rtr_file_sha256(path, session->content_hash, &session->content_size, error);
    snprintf(session->content_hash, sizeof session->content_hash, "%s", known_hash);
    rtr_file_status status = rtr_file_status_of(path);
    if (status.kind == RTR_FILE_MISSING)
        return rtr_fail_errno(error, "%s", path);
    session->content_size = status.size;
    return true;
}

bool rtr_session_open(const rtr_machine_desc *desc, const char *content_hash, rtr_session **session, rtr_error *error)
{
    rtr_session *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->warnings = desc->warnings;
    made->keyframe_interval = KEYFRAME_INTERVAL;
    made->content_name = strdup(rtr_path_name(desc->content));
    if (desc->battery.size)
        rtr_buffer_put(&made->battery, desc->battery.bytes, desc->battery.size);
    bool ok = (made->content_name && !made->battery.failed) || rtr_fail_memory(error);
    if (ok && identify_content(made, desc->content, content_hash, error) &&
        rtr_machine_open(desc, &made->machine, error)) {
        rtr_game_hash(made->machine->console, desc->content, made->game_hash, &(rtr_error){0});
        *session = made;
        return true;
    }
    rtr_buffer_free(&made->battery);
    free(made->content_name);
    free(made);
    return false;
}

static bool detach(rtr_session *session, rtr_error *error)
{
    bool ok = !session->writer || session->machine->type->attach(session->machine, NULL, error);
    if (session->writer_is_blank)
        rtr_writer_abandon(session->writer);
    session->writer = NULL;
    return ok;
}

bool rtr_session_close(rtr_session *session, rtr_error *error)
{
    if (!session)
        return true;
    bool ok = detach(session, error);
    session->machine->type->close(session->machine);
    rtr_buffer_free(&session->battery);
    rtr_buffer_free(&session->settings);
    rtr_buffer_free(&session->start_state);
    rtr_buffer_free(&session->scratch);
    rtr_regions_free(&session->regions);
    free(session->content_name);
    free(session);
    return ok;
}

static void set_number(rtr_writer *writer, const char *key, uint64_t number)
{
    char text[24];
    snprintf(text, sizeof text, "%" PRIu64, number);
    rtr_writer_set_property(writer, key, text);
}

static void set_hash(rtr_writer *writer, const char *key, const void *bytes, size_t size)
{
    char text[2 * sizeof(uint64_t) + 1];
    snprintf(text, sizeof text, "%016" PRIx64, rtr_hash(bytes, size));
    rtr_writer_set_property(writer, key, text);
}

static rtr_column flagged(rtr_writer *writer, rtr_column column, unsigned flags)
{
    rtr_writer_flag(writer, column, flags);
    return column;
}

/* A trace that begins at a savestate has it too: it sets the cartridge's clock, and the state may lack it. */
static void emit_battery(rtr_session *session)
{
    const rtr_buffer *battery = &session->battery;
    rtr_writer *writer = session->writer;
    if (!battery->size)
        return;
    set_hash(writer, RTR_KEY_START_SAVE, battery->data, battery->size);
    rtr_column column = flagged(writer, rtr_writer_add_events(writer, RTR_NAME_SAVE), RTR_COLUMN_ASIDE);
    rtr_writer_emit(writer, column, battery->data, battery->size);
}

static bool records_saving(const rtr_machine *machine)
{
    return machine->has_settings && machine->saving_disturbs;
}

bool rtr_session_attach(rtr_session *session, rtr_writer *writer, uint64_t frame, rtr_error *error)
{
    if (!detach(session, error))
        return false;
    session->writer_is_blank = !writer;
    if (!writer && !rtr_writer_create_blank(&writer, error))
        return false;
    session->writer = writer;
    rtr_machine *machine = session->machine;
    rtr_error unusable;
    rtr_writer_skip_to(writer, frame);
    if (rtr_check_name("file", session->content_name, &unusable))
        rtr_writer_set_property(writer, RTR_KEY_CONTENT_NAME, session->content_name);
    set_number(writer, RTR_KEY_CONTENT_SIZE, session->content_size);
    rtr_writer_set_property(writer, RTR_KEY_CONTENT_HASH, session->content_hash);
    if (*session->game_hash)
        rtr_writer_set_property(writer, RTR_KEY_GAME_HASH, session->game_hash);
    set_number(writer, RTR_KEY_FRAME_RATE, machine->frame_rate);
    rtr_writer_set_property(writer, RTR_KEY_START, RTR_START_POWER_ON);

    if (!rtr_regions_attach(&session->regions, machine, writer, error))
        return false;
    session->pads = rtr_pad_columns_add(writer, machine);
    session->picture = rtr_writer_add_check(writer, RTR_NAME_PICTURE, machine->picture_flags);
    session->audio = rtr_writer_add_check(writer, RTR_NAME_AUDIO, machine->audio_flags);
    session->screenshot = flagged(writer, rtr_writer_add_events(writer, RTR_NAME_SCREENSHOT), RTR_COLUMN_ASIDE);
    session->keyframe = flagged(writer, rtr_writer_add_events(writer, RTR_NAME_KEYFRAME), RTR_COLUMN_ASIDE);
    session->load = flagged(writer, rtr_writer_add_events(writer, RTR_NAME_LOAD), RTR_COLUMN_ASIDE);
    session->load_saved = flagged(writer, rtr_writer_add_events(writer, RTR_NAME_LOAD_SAVED), RTR_COLUMN_ASIDE);
    session->stop = rtr_writer_add_events(writer, RTR_NAME_STOP);
    session->poke = flagged(writer, rtr_writer_add_events(writer, RTR_NAME_POKE), RTR_COLUMN_ASIDE);
    if (machine->has_settings)
        session->settings_column = flagged(writer, rtr_writer_add_events(writer, RTR_NAME_SETTINGS), RTR_COLUMN_ASIDE);
    if (records_saving(machine))
        session->saved = rtr_writer_add_signal(writer, RTR_NAME_SAVED);
    emit_battery(session);
    if (!machine->type->attach(machine, writer, error) ||
        !rtr_regions_describe(&session->regions, machine, writer, error))
        return false;
    const char *core = rtr_header_property(rtr_writer_header(writer), RTR_KEY_CORE_NAME);
    snprintf(session->core_name, sizeof session->core_name, "%s", core ? core : machine->type->name);
    return true;
}

void rtr_session_leave_out(rtr_session *session, rtr_ranges *ranges)
{
    free(session->regions.left_out.items);
    session->regions.left_out = *ranges;
    *ranges = (rtr_ranges){0};
}

const uint8_t *rtr_session_last_memory(const rtr_session *session, size_t region)
{
    return rtr_regions_last_bytes(&session->regions, session->writer, region);
}

void rtr_session_note_battery(rtr_session *session, rtr_buffer *battery)
{
    rtr_buffer_free(&session->battery);
    session->battery = *battery;
    *battery = (rtr_buffer){0};
}

bool rtr_session_power_on(const rtr_machine_desc *desc, rtr_writer *writer, rtr_session **session, rtr_error *error)
{
    rtr_session *made = NULL;
    if (!rtr_session_open(desc, NULL, &made, error))
        return false;
    if (!rtr_session_attach(made, writer, 0, error)) {
        rtr_session_close(made, &(rtr_error){0});
        return false;
    }
    *session = made;
    return true;
}

void rtr_session_set_keyframe_interval(rtr_session *session, uint64_t frames)
{
    session->keyframe_interval = frames;
}

rtr_machine *rtr_session_machine(rtr_session *session)
{
    return session->machine;
}

rtr_writer *rtr_session_writer(rtr_session *session)
{
    return session->writer;
}

const char *rtr_session_core_name(const rtr_session *session)
{
    return session->core_name;
}

const char *rtr_session_content_hash(const rtr_session *session)
{
    return session->content_hash;
}

uint64_t rtr_session_next_frame(const rtr_session *session)
{
    return rtr_writer_frame(session->writer);
}

bool rtr_session_save_state(rtr_session *session, rtr_buffer *state, rtr_error *error)
{
    state->size = 0;
    return session->machine->type->save_state(session->machine, state, error);
}

bool rtr_session_save_battery(rtr_session *session, rtr_buffer *battery, rtr_error *error)
{
    rtr_machine *machine = session->machine;
    battery->size = 0;
    return !machine->type->save_battery || machine->type->save_battery(machine, battery, error);
}

void rtr_session_start_from(rtr_session *session, rtr_buffer *state)
{
    rtr_buffer_free(&session->start_state);
    session->start_state = *state;
    *state = (rtr_buffer){0};
}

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
        set_hash(session->writer, RTR_KEY_START_STATE, move->state, move->state_size);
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

bool rtr_session_change_settings(rtr_session *session, const char *text, size_t size, rtr_error *error)
{
    rtr_machine *machine = session->machine;
    if (!machine->has_settings)
        return !size ||
               rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "the run has a frontend's settings, which this %s machine cannot take", machine->type->name);
    session->settings.size = 0;
    if (size)
        rtr_buffer_put(&session->settings, text, size);
    return rtr_buffer_check(&session->settings, error) && machine->type->change_settings(machine, text, size, error);
}

static void emit_settings(rtr_session *session)
{
    if (session->settings.size)
        rtr_writer_emit(session->writer, session->settings_column, session->settings.data, session->settings.size);
}

static bool follow_settings(rtr_session *session, const rtr_move *move, rtr_error *error)
{
    const rtr_buffer *now = &session->settings;
    if (!move->settings_size || (now->size == move->settings_size && !memcmp(now->data, move->settings, now->size)))
        return true;
    if (!rtr_session_change_settings(session, move->settings, move->settings_size, error))
        return rtr_fail_in(error, "frame %" PRIu64, session->machine->frame);
    emit_settings(session);
    return true;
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
    if (records_saving(machine))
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
    emit_periodic_keyframe(session);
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

/* A state that holds the old program would run that, and the new one would seem to replay perfectly. */
bool rtr_session_check_other_state(const rtr_session *session, bool allowed, rtr_error *error)
{
    if (!session->machine->runs_from_rom)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "it needs a savestate of another build than this %s, which may hold that build's code; use a "
                        "run that starts at power-on",
                        session->content_name);
    return allowed || rtr_fail(error, RTR_ERROR_OTHER_STATE, "it needs a savestate of another build than this %s",
                               session->content_name);
}

bool rtr_session_load_keyframe(rtr_session *session, uint64_t frame, const rtr_buffer *state, rtr_error *error)
{
    rtr_machine *machine = session->machine;
    machine->frame = frame;
    return machine->type->load_state(machine, state->data, state->size, error);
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
