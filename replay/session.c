#include "replay/session_parts.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/write/emit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { KEYFRAME_INTERVAL = 1024 };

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

void rtr_session_set_hash(rtr_writer *writer, const char *key, const void *bytes, size_t size)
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
    rtr_session_set_hash(writer, RTR_KEY_START_SAVE, battery->data, battery->size);
    rtr_column column = flagged(writer, rtr_writer_add_events(writer, RTR_NAME_SAVE), RTR_COLUMN_ASIDE);
    rtr_writer_emit(writer, column, battery->data, battery->size);
}

bool rtr_session_records_saving(const rtr_machine *machine)
{
    return machine->has_settings && machine->saving_disturbs;
}

bool rtr_session_attach(rtr_session *session, rtr_writer *writer, uint64_t frame, rtr_error *error)
{
    if (!detach(session, error))
        return false;
    session->writer_is_blank = !writer;
    session->opens_trace = false;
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
    if (rtr_session_records_saving(machine))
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
