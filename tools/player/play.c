#include "tools/player/play.h"

#include "engine/pad/merge.h"
#include "engine/pad/syntax.h"
#include "trace/write/emit.h"

#include <inttypes.h>

static uint64_t shown_frame(const play_state *play)
{
    return rtr_session_next_frame(play->recording->session) - 1;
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
    if (recording->script) {
        rtr_move scripted = rtr_script_next(recording->script);
        rtr_input_merge(&move.input, &scripted.input);
        move.shot = scripted.shot ? scripted.shot : move.shot;
        if (scripted.state)
            move = (rtr_move){move.input, move.shot, scripted.state, scripted.state_size};
    }
    return rtr_session_step(recording->session, &move, error) &&
           player_present(&play->player, machine, shown_frame(play), &move.input, error);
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
    *slot = (play_slot){state, shown_frame(play)};
    player_note(&play->player, "saved frame %" PRIu64 " in slot %u", slot->frame, play->slot + 1);
}

static void describe_slot(play_state *play, const char *verb)
{
    const play_slot *slot = &play->slots[play->slot];
    if (slot->state.size)
        player_note(&play->player, "%sslot %u, saved at frame %" PRIu64, verb, play->slot + 1, slot->frame);
    else
        player_note(&play->player, "slot %u is empty", play->slot + 1);
}

/* It runs a frame even in a pause, because a load is recorded with the frame after it. */
static bool load(play_state *play, rtr_error *error)
{
    const rtr_buffer *state = &play->slots[play->slot].state;
    describe_slot(play, "loaded ");
    return !state->size || run_frame(play, (rtr_move){.state = state->data, .state_size = state->size}, error);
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
    case PLAYER_PREVIOUS_SLOT:
    case PLAYER_NEXT_SLOT:
        play->slot = (play->slot + (action == PLAYER_NEXT_SLOT ? 1 : PLAY_SLOT_COUNT - 1)) % PLAY_SLOT_COUNT;
        describe_slot(play, "");
        return true;
    default:
        return true;
    }
}

bool play_run(play_state *play, const rtr_recording *recording, rtr_writer *writer, rtr_error *error)
{
    play->writer = writer;
    play->recording = recording;
    rtr_machine *machine = rtr_session_machine(recording->session);
    uint64_t frames = recording->desc.frames;
    if (!frames && recording->script)
        frames = rtr_script_length(recording->script);
    uint64_t end = frames ? rtr_session_next_frame(recording->session) + frames : UINT64_MAX;
    bool ok = recording->desc.origin ? player_present(&play->player, machine, shown_frame(play), &(rtr_input){0}, error)
                                     : run_frame(play, (rtr_move){0}, error);
    while (ok && rtr_session_next_frame(recording->session) < end && machine->status == RTR_MACHINE_RUNNING) {
        player_action action = player_next(&play->player);
        if (action == PLAYER_QUIT)
            break;
        ok = obey(play, action, error);
    }
    return ok;
}

void play_close(play_state *play)
{
    player_close(&play->player);
    for (unsigned slot = 0; slot < PLAY_SLOT_COUNT; slot++)
        rtr_buffer_free(&play->slots[slot].state);
}
