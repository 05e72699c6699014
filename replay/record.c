#include "replay/record.h"

#include "engine/consoles.h"
#include "replay/restore.h"
#include "trace/model/names.h"

#include <stdlib.h>
#include <string.h>

static bool load_movie(rtr_recording *recording, rtr_error *error)
{
    rtr_record_desc *desc = &recording->desc;
    if (!rtr_movie_read(desc->movie, desc->machine.warnings, &recording->movie, error))
        return false;
    if (!desc->other_content && !rtr_movie_check_content(&recording->movie, desc->machine.content, error))
        return false;
    if (!rtr_movie_apply_settings(&recording->movie, !desc->origin, &desc->machine, error))
        return false;
    return rtr_movie_to_script(&recording->movie, desc->movie_offset, &recording->script, error);
}

/* The option goes in front of the caller's own, which count for more. */
static bool plug_in_multitap(rtr_recording *recording, rtr_error *error)
{
    rtr_machine_desc *machine = &recording->desc.machine;
    const rtr_console *console = rtr_console_find(machine->content, machine->core, NULL);
    if (!console || console->traits & RTR_CONSOLE_ONE_PAD)
        return true;
    recording->options = calloc(machine->option_count + 1, sizeof *recording->options);
    if (!recording->options)
        return rtr_fail_memory(error);
    recording->options[0] = (rtr_option){RTR_OPTION_PADS, "4"};
    for (size_t i = 0; i < machine->option_count; i++)
        recording->options[i + 1] = machine->options[i];
    machine->options = recording->options;
    machine->option_count++;
    return true;
}

static bool load_script(rtr_recording *recording, rtr_error *error)
{
    const rtr_record_desc *desc = &recording->desc;
    if (!rtr_script_load(desc->script, desc->machine.warnings, &recording->script, error))
        return false;
    if (!desc->origin && rtr_script_needs_multitap(recording->script) && !plug_in_multitap(recording, error))
        return false;
    return desc->frames || rtr_script_length(recording->script) ||
           rtr_fail(error, RTR_ERROR_INVALID, "%s: the script has no frames", desc->script);
}

static bool start_machine(rtr_recording *recording, rtr_error *error)
{
    const rtr_record_desc *desc = &recording->desc;
    if (!desc->origin)
        return rtr_session_open(&desc->machine, NULL, &recording->session, error);
    rtr_replay_desc replay = {
        .machine = desc->machine, .other_content = desc->other_content, .other_savestates = desc->other_savestates};
    if (!rtr_replay_open(desc->origin, &replay, &recording->replay, error) ||
        !rtr_replay_seek(recording->replay, desc->origin_frame, NULL, error))
        return false;
    recording->session = rtr_replay_session(recording->replay);
    return true;
}

static bool check_start_state(const rtr_recording *recording, rtr_error *error)
{
    const rtr_record_desc *desc = &recording->desc;
    const rtr_movie *movie = &recording->movie;
    if (!desc->other_content || !movie->start_state.size ||
        rtr_movie_check_content(movie, desc->machine.content, error))
        return true;
    return rtr_session_check_other_state(recording->session, desc->other_savestates, error) ||
           rtr_fail_in(error, "%s: its start", desc->movie);
}

static bool check_movie(const rtr_recording *recording, rtr_error *error)
{
    const rtr_record_desc *desc = &recording->desc;
    rtr_machine *machine = rtr_session_machine(recording->session);
    int64_t first = RTR_MAX(-desc->movie_offset, 0);
    int64_t end = desc->frames ? RTR_MAX((int64_t)desc->frames - desc->movie_offset, 0) : INT64_MAX;
    return rtr_movie_check_machine(&recording->movie, machine, error) && check_start_state(recording, error) &&
           rtr_movie_check_inputs(&recording->movie, machine, (uint64_t)first, (uint64_t)end, error);
}

bool rtr_recording_open(const rtr_record_desc *desc, rtr_recording *recording, rtr_error *error)
{
    *recording = (rtr_recording){.desc = *desc};
    if (desc->movie)
        return load_movie(recording, error) && start_machine(recording, error) && check_movie(recording, error);
    if (!desc->script)
        return start_machine(recording, error);
    return load_script(recording, error) && start_machine(recording, error) &&
           rtr_script_fit(recording->script, desc->script, rtr_session_machine(recording->session),
                          desc->machine.warnings, error);
}

bool rtr_recording_check_end(const rtr_recording *recording, rtr_error *error)
{
    return recording->desc.frames || recording->script || rtr_session_machine(recording->session)->type->exits ||
           rtr_fail(error, RTR_ERROR_INVALID, "%s: it never ends by itself, so it needs inputs or a number of frames",
                    recording->desc.machine.content);
}

/* A branch replays from its savestate. Where that leaves something out, the recording must do without it too. */
static bool reload_inexact_state(rtr_session *session, rtr_error *error)
{
    rtr_machine *machine = rtr_session_machine(session);
    if (!machine->states_are_inexact)
        return true;
    rtr_buffer state = {0};
    bool ok = rtr_session_save_state(session, &state, error) &&
              machine->type->load_state(machine, state.data, state.size, error);
    rtr_buffer_free(&state);
    return ok;
}

bool rtr_recording_attach(rtr_recording *recording, rtr_writer *writer, rtr_error *error)
{
    if (recording->desc.movie)
        rtr_writer_set_property(writer, RTR_KEY_MOVIE_EMULATOR, recording->movie.emulator);
    if (recording->replay)
        return reload_inexact_state(recording->session, error) && rtr_replay_branch(recording->replay, writer, error);
    return rtr_session_attach(recording->session, writer, 0, error);
}

bool rtr_recording_run(rtr_recording *recording, rtr_error *error)
{
    const rtr_record_desc *desc = &recording->desc;
    return rtr_session_run(recording->session, recording->script, desc->frames, desc->progress, error);
}

rtr_ending rtr_recording_ending(const rtr_recording *recording)
{
    const rtr_record_desc *desc = &recording->desc;
    const rtr_machine *machine = rtr_session_machine(recording->session);
    uint64_t next = rtr_session_next_frame(recording->session);
    uint64_t done = desc->origin ? next - desc->origin_frame - 1 : next;
    uint64_t planned = desc->frames;
    if (!planned && recording->script)
        planned = rtr_script_length(recording->script);
    rtr_ending ending = {.status = machine->status, .early = done < planned, .last_frame = next - 1};
    memcpy(ending.reason, machine->stop_reason, sizeof ending.reason);
    return ending;
}

bool rtr_recording_close(rtr_recording *recording, rtr_error *error)
{
    rtr_script_free(recording->script);
    rtr_movie_free(&recording->movie);
    free(recording->options);
    if (recording->replay)
        return rtr_replay_close(recording->replay, error);
    return rtr_session_close(recording->session, error);
}

bool rtr_record_trace(const rtr_record_desc *desc, rtr_effort effort, rtr_trace **trace, rtr_ending *ending,
                      rtr_error *error)
{
    rtr_writer *writer;
    if (!rtr_writer_create_memory(desc->machine.content, effort, &writer, error))
        return false;
    rtr_recording recording;
    bool ok = rtr_recording_open(desc, &recording, error) && rtr_recording_check_end(&recording, error) &&
              rtr_recording_attach(&recording, writer, error) && rtr_recording_run(&recording, error);
    if (ok)
        *ending = rtr_recording_ending(&recording);
    ok &= rtr_recording_close(&recording, ok ? error : &(rtr_error){0});
    if (ok)
        return rtr_writer_finish_memory(writer, trace, error);
    rtr_writer_abandon(writer);
    return false;
}
