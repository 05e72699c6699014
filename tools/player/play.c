#include "tools/player/play.h"

#include "engine/pad/memory.h"
#include "engine/pad/merge.h"
#include "engine/pad/syntax.h"
#include "trace/write/emit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BATTERY_INTERVAL = 300 };

static uint64_t shown_frame(const play_state *play)
{
    return rtr_session_next_frame(play->recording->session) - 1;
}

static bool join_pokes(play_state *play, const rtr_move *scripted, rtr_error *error)
{
    bool ok = true;
    play->all_pokes.count = 0;
    for (size_t i = 0; ok && i < scripted->poke_count; i++)
        ok = rtr_pokes_add(&play->all_pokes, &scripted->pokes[i], error);
    for (size_t i = 0; ok && i < play->pokes.count; i++)
        ok = rtr_pokes_add(&play->all_pokes, &play->pokes.items[i], error);
    rtr_pokes_keep_frozen(&play->pokes);
    return ok;
}

static bool prepare_script(const rtr_recording *recording, rtr_error *error)
{
    return !recording->script || rtr_session_prepare_script(recording->session, recording->script, error);
}

static void watch_growth(play_state *play, bool is_ending)
{
    unsigned frame_rate = rtr_session_machine(play->recording->session)->frame_rate;
    rtr_buffer sentence = {0};
    bool is_fast = is_ending ? growth_finish(&play->growth, frame_rate, &sentence)
                             : growth_notice(&play->growth, play->writer, frame_rate, &sentence);
    if (is_fast) {
        const char *text = (const char *)sentence.data;
        rtr_warn(play->player.warnings, "%s", text);
        player_note(&play->player, "%.*s; the terminal says why", (int)strcspn(text, ";"), text);
    }
    rtr_buffer_free(&sentence);
}

/* The move comes with its shot or state; the inputs are added here. */
static bool run_frame(play_state *play, rtr_move move, rtr_error *error)
{
    static const bool all_sticks[RTR_PAD_COUNT] = {true, true, true, true};
    const rtr_recording *recording = play->recording;
    rtr_machine *machine = rtr_session_machine(recording->session);
    move.input = controls_take_input(&play->player.controls, play->force_sticks ? all_sticks : machine->has_sticks);
    if (play->lid_frames) {
        play->lid_frames--;
        move.input.disc = play->next_disc;
    }
    rtr_machine_limit_input(machine, &move.input);
    rtr_move scripted = recording->script ? rtr_script_next(recording->script) : (rtr_move){0};
    rtr_input_merge(&move.input, &scripted.input);
    move.shot = scripted.shot ? scripted.shot : move.shot;
    if (!join_pokes(play, &scripted, error))
        return false;
    move.pokes = play->all_pokes.items;
    move.poke_count = play->all_pokes.count;
    if (!rtr_session_step(recording->session, &move, error) ||
        !player_present(&play->player, machine, shown_frame(play), &move.input, error))
        return false;
    if (rtr_session_next_frame(recording->session) % BATTERY_INTERVAL == 0)
        kept_update_battery(&play->kept, recording->session, play->player.warnings);
    watch_growth(play, false);
    return prepare_script(recording, error);
}

/* A screenshot can only be stored while its frame runs, so a marker in a pause has none. */
static bool mark(play_state *play, rtr_error *error)
{
    rtr_writer *writer = play->writer;
    char name[sizeof "marker-4294967295"];
    do
        snprintf(name, sizeof name, "marker-%u", ++play->marker_count);
    while (rtr_header_find_marker(rtr_writer_header(writer), name));
    if (!play->player.paused && !run_frame(play, (rtr_move){.shot = name}, error))
        return false;
    rtr_writer_mark_at(writer, name, shown_frame(play));
    player_note(&play->player, "%s at frame %" PRIu64, name, shown_frame(play));
    return true;
}

static const char *core_name(const play_state *play)
{
    return rtr_session_core_name(play->recording->session);
}

/* A core that cannot save is no reason to end the recording, or to lose what the slot holds. */
static void save(play_state *play)
{
    play_slot *slot = &play->slots[play->slot];
    rtr_buffer state = {0};
    rtr_error error;
    if (!rtr_session_save_state(play->recording->session, &state, &error)) {
        rtr_buffer_free(&state);
        player_note(&play->player, "%s", error.message);
        return;
    }
    rtr_buffer_free(&slot->state);
    *slot = (play_slot){state, true, shown_frame(play)};
    if (!kept_write_slot(&play->kept, core_name(play), play->slot + 1, &state, &error))
        rtr_warn(play->player.warnings, "slot %u lasts only for this run: %s", play->slot + 1, error.message);
    player_note(&play->player, "saved frame %" PRIu64 " in slot %u", slot->frame, play->slot + 1);
}

/* An earlier run's state is read when its slot is first wanted. */
static void describe_slot(play_state *play, const char *verb)
{
    play_slot *slot = &play->slots[play->slot];
    rtr_error error;
    if (!slot->state.size && !kept_read_slot(&play->kept, core_name(play), play->slot + 1, &slot->state, &error))
        rtr_warn(play->player.warnings, "%s", error.message);
    if (slot->state.size && !slot->is_own)
        player_note(&play->player, "%sslot %u, saved in an earlier run", verb, play->slot + 1);
    else if (slot->state.size)
        player_note(&play->player, "%sslot %u, saved at frame %" PRIu64, verb, play->slot + 1, slot->frame);
    else
        player_note(&play->player, "slot %u is empty", play->slot + 1);
}

/* It runs a frame even in a pause, because a load is recorded with the frame after it. */
static bool load(play_state *play, rtr_error *error)
{
    const play_slot *slot = &play->slots[play->slot];
    describe_slot(play, "loaded ");
    if (slot->state.size && play->recording->desc.leave_out && !play->has_loaded)
        rtr_warn(play->player.warnings, "a state that is loaded goes into the trace, and holds all of memory");
    play->has_loaded |= slot->state.size != 0;
    rtr_move move = {.state = slot->state.data,
                     .state_size = slot->state.size,
                     .state_is_own = slot->is_own,
                     .state_frame = slot->frame};
    return !slot->state.size || run_frame(play, move, error);
}

/* A second press while the lid is open goes on to the disc after. */
static void change_disc(play_state *play)
{
    const rtr_machine *machine = rtr_session_machine(play->recording->session);
    if (machine->disc_count < 2) {
        player_note(&play->player, "there is no other disc");
        return;
    }
    unsigned current = play->lid_frames ? play->next_disc : machine->disc;
    play->next_disc = (uint16_t)(current % machine->disc_count + 1);
    play->lid_frames = RTR_PAD_LID_FRAMES;
    player_note(&play->player, "disc %u of %u", play->next_disc, machine->disc_count);
}

/* A slip of the fingers is no reason to end the recording. */
static void take_command(play_state *play)
{
    const char *text = play->player.controls.command;
    rtr_memory_command command;
    rtr_error error;
    bool ok = rtr_memory_command_parse(text, &command, &error) &&
              rtr_memory_command_check(&command, rtr_session_machine(play->recording->session), &error) &&
              rtr_memory_command_obey(&command, &play->pokes, &error);
    player_note(&play->player, "%s", ok ? text : error.message);
}

static bool obey(play_state *play, player_action action, rtr_error *error)
{
    switch (action) {
    case PLAYER_STEP:
        return run_frame(play, (rtr_move){0}, error);
    case PLAYER_MARK:
        return mark(play, error);
    case PLAYER_LOAD:
        return load(play, error);
    case PLAYER_SAVE:
        save(play);
        return true;
    case PLAYER_NEXT_DISC:
        change_disc(play);
        return true;
    case PLAYER_PROMPT:
        play->player.controls.command[0] = 0;
        play->player.controls.is_typing = play->player.needs_drawing = true;
        return true;
    case PLAYER_COMMAND:
        take_command(play);
        return true;
    case PLAYER_PREVIOUS_SLOT:
    case PLAYER_NEXT_SLOT:
        play->slot = (play->slot + (action == PLAYER_NEXT_SLOT ? 1 : PLAY_SLOT_COUNT - 1)) % PLAY_SLOT_COUNT;
        describe_slot(play, "");
        return true;
    default:
        return true;
    }
}

static bool is_over(const rtr_recording *recording, uint64_t first)
{
    if (rtr_session_machine(recording->session)->status != RTR_MACHINE_RUNNING)
        return true;
    if (recording->desc.frames)
        return rtr_session_next_frame(recording->session) - first >= recording->desc.frames;
    return recording->script && rtr_script_is_over(recording->script);
}

static bool show_start(play_state *play, rtr_error *error)
{
    const rtr_recording *recording = play->recording;
    if (!prepare_script(recording, error))
        return false;
    if (!recording->desc.origin)
        return run_frame(play, (rtr_move){0}, error);
    return player_present(&play->player, rtr_session_machine(recording->session), shown_frame(play), &(rtr_input){0},
                          error);
}

bool play_run(play_state *play, const rtr_recording *recording, rtr_writer *writer, rtr_error *error)
{
    play->writer = writer;
    play->recording = recording;
    uint64_t first = rtr_session_next_frame(recording->session);
    kept_watch_battery(&play->kept, recording);
    bool ok = show_start(play, error);
    while (ok && !is_over(recording, first)) {
        player_action action = player_next(&play->player);
        if (action == PLAYER_QUIT)
            break;
        ok = obey(play, action, error);
    }
    watch_growth(play, true);
    /* After a failure the machine may hold half of a state. */
    if (ok)
        kept_update_battery(&play->kept, recording->session, play->player.warnings);
    return ok;
}

void play_close(play_state *play)
{
    player_close(&play->player);
    kept_close(&play->kept);
    free(play->pokes.items);
    free(play->all_pokes.items);
    for (unsigned slot = 0; slot < PLAY_SLOT_COUNT; slot++)
        rtr_buffer_free(&play->slots[slot].state);
}
