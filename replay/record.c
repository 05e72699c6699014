#include "replay/record.h"

#include "engine/consoles.h"
#include "replay/leave_out.h"
#include "replay/restore.h"
#include "replay/setup.h"
#include "replay/starts/save_file.h"
#include "replay/starts/state_file.h"
#include "replay/starts/state_makers.h"
#include "replay/symbols.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Our own NES is the default for most games, and has never made RetroArch's states or those of the first release. */
static void choose_core_for(rtr_machine_desc *machine, const rtr_buffer *state)
{
    if (!machine->core && rtr_console_find(machine->content, NULL, NULL) == rtr_console_named("nes"))
        machine->core = rtr_state_maker_of(state).nes_core;
}

static bool take_movie_battery(rtr_recording *recording, rtr_error *error)
{
    rtr_record_desc *desc = &recording->desc;
    const rtr_buffer *battery = &recording->movie.battery;
    if (!battery->size)
        return true;
    if (desc->save || desc->origin)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: %s starts from a battery save of its own",
                        desc->save ? desc->save : rtr_trace_name(desc->origin), desc->movie);
    desc->machine.battery = (rtr_battery){.name = desc->movie, .bytes = battery->data, .size = battery->size};
    return true;
}

static bool load_movie(rtr_recording *recording, rtr_error *error)
{
    rtr_record_desc *desc = &recording->desc;
    if (!rtr_movie_read(desc->movie, desc->machine.warnings, &recording->movie, error))
        return false;
    if (!desc->other_content && !rtr_movie_check_content(&recording->movie, desc->machine.content, error))
        return false;
    if (!take_movie_battery(recording, error))
        return false;
    choose_core_for(&desc->machine, &recording->movie.start_state);
    if (!rtr_movie_apply_settings(&recording->movie, !desc->origin, &desc->machine, error))
        return false;
    return rtr_movie_to_script(&recording->movie, desc->movie_offset, &recording->script, error);
}

/* It goes in front of the caller's own, which count for more. */
static bool add_option(rtr_recording *recording, rtr_option option, rtr_error *error)
{
    rtr_machine_desc *machine = &recording->desc.machine;
    rtr_option *options = calloc(machine->option_count + 1, sizeof *options);
    if (!options)
        return rtr_fail_memory(error);
    options[0] = option;
    for (size_t i = 0; i < machine->option_count; i++)
        options[i + 1] = machine->options[i];
    free(recording->options);
    machine->options = recording->options = options;
    machine->option_count++;
    return true;
}

static bool plug_in_multitap(rtr_recording *recording, rtr_error *error)
{
    const rtr_machine_desc *machine = &recording->desc.machine;
    const rtr_console *console = rtr_console_find(machine->content, machine->core, NULL);
    return !console || console->traits & RTR_CONSOLE_ONE_PAD ||
           add_option(recording, (rtr_option){RTR_OPTION_PADS, "4"}, error);
}

static bool find_script_symbols(rtr_recording *recording, rtr_error *error)
{
    const rtr_record_desc *desc = &recording->desc;
    uint32_t line = rtr_script_first_name(recording->script);
    if (!line)
        return true;
    const rtr_console *console = rtr_console_find(desc->machine.content, desc->machine.core, NULL);
    rtr_symbols *symbols;
    if (!rtr_unpacked_symbols(&recording->content, desc->symbols, console ? console->name : NULL, &symbols, error))
        return rtr_fail_in(error, "%s:%u: this is not an address, and cannot be looked up as a name", desc->script,
                           line);
    rtr_script_take_symbols(recording->script, symbols);
    return true;
}

static bool load_script(rtr_recording *recording, rtr_error *error)
{
    const rtr_record_desc *desc = &recording->desc;
    if (!rtr_script_load(desc->script, desc->machine.warnings, &recording->script, error) ||
        !find_script_symbols(recording, error))
        return false;
    if (!desc->origin && rtr_script_needs_multitap(recording->script) && !plug_in_multitap(recording, error))
        return false;
    uint32_t last_poke = desc->frames ? 0 : rtr_script_last_poke(recording->script);
    if (last_poke)
        rtr_warn(desc->machine.warnings, "%s:%u: no frame follows this, so it is not written; add a wait", desc->script,
                 last_poke);
    return desc->frames || rtr_script_length(recording->script) ||
           rtr_fail(error, RTR_ERROR_INVALID, "%s: the script has no frames", desc->script);
}

/* A replay loads the state once, into a machine that has done nothing else, so it is tried on another. */
static bool try_state(rtr_recording *recording, const rtr_state_file *file, char content_hash[RTR_SHA256_TEXT],
                      rtr_error *error)
{
    rtr_record_desc *desc = &recording->desc;
    choose_core_for(&desc->machine, &file->state);
    rtr_machine_desc quiet = desc->machine;
    quiet.warnings = (rtr_warnings){0};
    rtr_session *trial;
    if (!rtr_session_open(&quiet, NULL, &trial, error))
        return false;
    snprintf(content_hash, RTR_SHA256_TEXT, "%s", rtr_session_content_hash(trial));
    int64_t date = 0;
    bool ok = rtr_state_file_try(file, rtr_session_machine(trial), &desc->machine, content_hash, desc->other_savestates,
                                 &date, error);
    rtr_session_close(trial, &(rtr_error){0});
    if (!ok || date <= 0)
        return ok;
    snprintf(recording->clock, sizeof recording->clock, "%" PRId64, date);
    return add_option(recording, (rtr_option){RTR_OPTION_CLOCK, recording->clock}, error);
}

static bool start_from_state(rtr_recording *recording, rtr_error *error)
{
    rtr_state_file file;
    char content_hash[RTR_SHA256_TEXT];
    bool ok = rtr_state_file_read(recording->desc.state, &file, error) &&
              try_state(recording, &file, content_hash, error) &&
              rtr_session_open(&recording->desc.machine, content_hash, &recording->session, error);
    if (ok)
        rtr_session_start_from(recording->session, &file.state);
    rtr_buffer_free(&file.state);
    return ok;
}

static bool start_machine(rtr_recording *recording, rtr_error *error)
{
    rtr_record_desc *desc = &recording->desc;
    if (desc->origin && (desc->save || desc->state))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: a branch from %s starts with that trace's own state and save",
                        desc->save ? desc->save : desc->state, rtr_trace_name(desc->origin));
    if (desc->state && recording->movie.start_state.size)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: %s starts from a savestate of its own", desc->state,
                        desc->movie);
    if (desc->save && !rtr_save_read(desc->save, &recording->battery, &desc->machine.battery, error))
        return false;
    if (desc->state)
        return start_from_state(recording, error);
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

static bool open_movie(rtr_recording *recording, rtr_error *error)
{
    if (!load_movie(recording, error) || !start_machine(recording, error) || !check_movie(recording, error))
        return false;
    if (recording->movie.start_state.size)
        rtr_session_start_from(recording->session, &recording->movie.start_state);
    return true;
}

static bool open_unpacked(rtr_recording *recording, rtr_error *error)
{
    const rtr_record_desc *desc = &recording->desc;
    if (desc->movie)
        return open_movie(recording, error);
    if (!desc->script)
        return start_machine(recording, error);
    return load_script(recording, error) && start_machine(recording, error) &&
           rtr_script_fit(recording->script, desc->script, rtr_session_machine(recording->session),
                          desc->machine.warnings, error);
}

static bool leave_out(rtr_recording *recording, const char *content, rtr_error *error)
{
    const rtr_record_desc *desc = &recording->desc;
    if (!desc->leave_out)
        return true;
    if (desc->machine.bus)
        return rtr_fail(error, RTR_ERROR_INVALID, "memory cannot be left out of a bus, whose cycles show all of it");
    if (!rtr_leave_out(recording->session, desc->leave_out, content, desc->symbols, desc->machine.warnings, error))
        return false;
    if (desc->origin || desc->state || recording->movie.start_state.size)
        rtr_warn(desc->machine.warnings, "the run starts from a savestate, which is kept, and holds all of memory");
    return true;
}

bool rtr_recording_open(const rtr_record_desc *desc, rtr_recording *recording, rtr_error *error)
{
    *recording = (rtr_recording){.desc = *desc};
    const char *core = desc->machine.core;
    if (!core && desc->origin)
        core = rtr_setup_recorded_core(desc->origin);
    if (!rtr_content_unpack(desc->machine.content, core, &recording->content, error))
        return false;
    recording->desc.machine.content = recording->content.path;
    recording->desc.machine.warnings = rtr_unpacked_explain_warnings(&recording->content, desc->machine.warnings);
    if (!open_unpacked(recording, error))
        return rtr_unpacked_explain(&recording->content, error);
    return leave_out(recording, desc->machine.content, error);
}

bool rtr_recording_check_end(const rtr_recording *recording, rtr_error *error)
{
    if (recording->desc.frames || recording->script || rtr_session_machine(recording->session)->type->exits)
        return true;
    rtr_fail(error, RTR_ERROR_INVALID, "%s: it never ends by itself, so it needs inputs or a number of frames",
             recording->desc.machine.content);
    return rtr_unpacked_explain(&recording->content, error);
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
    bool early = desc->frames ? done < desc->frames : recording->script && !rtr_script_is_over(recording->script);
    rtr_ending ending = {.status = machine->status, .early = early, .last_frame = next - 1};
    memcpy(ending.reason, machine->stop_reason, sizeof ending.reason);
    return ending;
}

bool rtr_recording_close(rtr_recording *recording, rtr_error *error)
{
    rtr_script_free(recording->script);
    rtr_movie_free(&recording->movie);
    rtr_buffer_free(&recording->battery);
    free(recording->options);
    bool ok =
        recording->replay ? rtr_replay_close(recording->replay, error) : rtr_session_close(recording->session, error);
    rtr_unpacked_free(&recording->content);
    return ok;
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
