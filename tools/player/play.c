/* `play`: a recording with a person at the pad. */
#include "engine/pad/merge.h"
#include "tools/cli/program.h"
#include "tools/cli/runs/record.h"
#include "tools/player/player.h"
#include "trace/write/emit.h"

#include <inttypes.h>
#include <string.h>

extern const cli_command cli_play_command;

enum { KEY_PAUSED = CLI_RECORD_OWN_KEY, KEY_BINDING, KEY_STICKS };
enum { SLOT_COUNT = 9 };

typedef struct state_slot {
    rtr_buffer state;
    uint64_t frame;
} state_slot;

typedef struct play_state {
    cli_record_options options; /* first, for cli_record_parse */
    bool force_sticks;
    player_state player;
    const cli_recording *recording;
    state_slot slots[SLOT_COUNT];
    unsigned slot;
    unsigned marker_count;
} play_state;

static const struct argp_option options[] = {
    CLI_RECORD_OPTIONS,
    {"paused", KEY_PAUSED, NULL, 0, "Pause on the first frame", 0},
    {"key", KEY_BINDING, "KEY=MASK", 0, "Make a key press a pad script's mask; may be repeated", 0},
    {"sticks", KEY_STICKS, NULL, 0, "Pass the sticks to a core that is not known to have any", 0},
    {0},
};

static error_t parse(int key, char *argument, struct argp_state *state)
{
    play_state *play = state->input;
    rtr_error error;
    if (key == KEY_PAUSED)
        play->player.paused = true;
    else if (key == KEY_STICKS)
        play->force_sticks = true;
    else if (key != KEY_BINDING)
        return cli_record_parse(key, argument, state);
    else if (!controls_bind(&play->player.controls, argument, &error))
        argp_error(state, "--key %s: %s", argument, error.message);
    return 0;
}

static uint64_t shown_frame(const play_state *play)
{
    return rtr_session_next_frame(play->recording->session) - 1;
}

/* The move comes with its shot or state; the inputs are added here. */
static bool run_frame(play_state *play, rtr_move move, rtr_error *error)
{
    static const bool all_sticks[RTR_PORT_COUNT] = {true, true};
    const cli_recording *recording = play->recording;
    rtr_machine *machine = rtr_session_machine(recording->session);
    move.input = controls_take_input(&play->player.controls, play->force_sticks ? all_sticks : machine->has_sticks);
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
    rtr_writer *writer = play->recording->writer;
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
    state_slot *slot = &play->slots[play->slot];
    rtr_buffer state = {0};
    rtr_error error;
    if (!rtr_session_save_state(play->recording->session, &state, &error)) {
        rtr_buffer_free(&state);
        player_note(&play->player, "%s", error.message);
        return;
    }
    rtr_buffer_free(&slot->state);
    *slot = (state_slot){state, shown_frame(play)};
    player_note(&play->player, "saved frame %" PRIu64 " in slot %u", slot->frame, play->slot + 1);
}

static void describe_slot(play_state *play, const char *verb)
{
    const state_slot *slot = &play->slots[play->slot];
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
    case PLAYER_PREVIOUS_SLOT:
    case PLAYER_NEXT_SLOT:
        play->slot = (play->slot + (action == PLAYER_NEXT_SLOT ? 1 : SLOT_COUNT - 1)) % SLOT_COUNT;
        describe_slot(play, "");
        return true;
    default:
        return true;
    }
}

static bool run_window(void *user, const cli_recording *recording, rtr_error *error)
{
    play_state *play = user;
    play->recording = recording;
    rtr_machine *machine = rtr_session_machine(recording->session);
    uint64_t frames =
        recording->frames || !recording->script ? recording->frames : rtr_script_length(recording->script);
    uint64_t end = frames ? rtr_session_next_frame(recording->session) + frames : UINT64_MAX;
    bool ok = play->options.from ? player_present(&play->player, machine, shown_frame(play), &(rtr_input){0}, error)
                                 : run_frame(play, (rtr_move){0}, error);
    while (ok && rtr_session_next_frame(recording->session) < end && machine->status == RTR_MACHINE_RUNNING) {
        player_action action = player_next(&play->player);
        if (action == PLAYER_QUIT)
            break;
        ok = obey(play, action, error);
    }
    return ok;
}

static int run(int argc, char **argv)
{
    if (strcmp(argv[0], "retrace replay") == 0)
        return player_watch(argc, argv);
    play_state play = {0};
    controls_start(&play.player.controls);
    cli_call call = cli_parse(&cli_play_command, argc, argv, &play);
    cli_guard_against_crash(&call);
    cli_record_driver driver = {.run = run_window, .user = &play, .ends_by_itself = true};
    int status = player_open(&play.player, rtr_path_name(call.operands[0]), &call.error)
                     ? cli_record(&call, &play.options, driver)
                     : CLI_BAD;
    player_close(&play.player);
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
        rtr_buffer_free(&play.slots[slot].state);
    return cli_finish(&call, status);
}

const cli_command cli_play_command = {
    .name = "play",
    .summary = "Play a game in a window, and record it",
    .operands = "CONTENT -o TRACE",
    .help = "Arrows   the D-pad             Return   START\n"
            "Z  X     CROSS (B), CIRCLE (A) Backspace, Right Shift  SELECT\n"
            "A  S     SQUARE (Y), TRIANGLE  Q W 1 2  L1, R1, L2, R2\n"
            "I J K L  the left stick\n\n"
            "P        pause                 .        step one frame\n"
            "Space    fast-forward (hold)   M        marker\n"
            "F2  F4   save, load a state    F6  F7   previous, next slot\n"
            "F9       sound on or off       F11      full screen\n"
            "Escape   end the recording\n\n"
            "In `replay --window`, the comma steps back, Left and Right jump 5 seconds, Page Up and Page Down go to "
            "a marker, and Home to the start.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON | CLI_OUTPUT | CLI_AT | CLI_MACHINE,
    .options = options,
    .parse = parse,
    .run = run,
};

int main(int argc, char **argv)
{
    return cli_main(argc, argv, run, (const rtr_worker *const[]){&cli_guard_worker, NULL});
}
