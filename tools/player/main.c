/* The command lines of `play` and `replay --window`. */
#include "tools/cli/program.h"
#include "tools/cli/runs/record.h"
#include "tools/player/play.h"
#include "trace/base/os/environment.h"

#include <string.h>

extern const cli_command cli_play_command, cli_replay_command;

enum { KEY_PAUSED = CLI_RECORD_OWN_KEY, KEY_BINDING, KEY_STICKS, KEY_FRESH };

typedef struct play_options {
    cli_record_options record; /* first, for cli_record_parse */
    play_state play;
} play_options;

static const cli_option options[] = {
    CLI_RECORD_OPTIONS,
    {"paused", KEY_PAUSED, NULL, "Pause on the first frame"},
    {"key", KEY_BINDING, "KEY=MASK", "Give a key a pad script's mask, poke, freeze or thaw; may be repeated"},
    {"fresh", KEY_FRESH, NULL, "Start without the save that was kept from last time"},
    {"sticks", KEY_STICKS, NULL, "Pass the sticks to a core that is not known to have any"},
    {0},
};

static void parse(int key, char *argument, const cli_parser *parser)
{
    play_state *play = &((play_options *)parser->input)->play;
    rtr_error error;
    if (key == KEY_PAUSED)
        play->player.paused = true;
    else if (key == KEY_STICKS)
        play->force_sticks = true;
    else if (key == KEY_FRESH)
        play->fresh = true;
    else if (key != KEY_BINDING)
        cli_record_parse(key, argument, parser);
    else if (!controls_bind(&play->player.controls, argument, &error))
        cli_refuse(parser, "--key %s: %s", argument, error.message);
}

static bool watch(cli_call *call, rtr_trace **trace, rtr_check_result *watched)
{
    rtr_error *error = &call->error;
    if (call->output)
        return rtr_fail(error, RTR_ERROR_INVALID,
                        "--window cannot be used with -o; `play --from` branches from a trace");
    if (!cli_open_trace(call, call->operands[0], trace, error))
        return false;
    uint64_t first = rtr_trace_first_frame(*trace);
    rtr_replay_desc desc = cli_replay_desc(call);
    return (!call->at || cli_frame(call, *trace, &first)) && player_watch(*trace, &desc, first, watched, error);
}

static int run_watch(int argc, char **argv)
{
    bool window;
    cli_call call = cli_parse(&cli_replay_command, argc, argv, &window);
    cli_guard_against_crash(&call);
    rtr_trace *trace = NULL;
    rtr_check_result watched = {0};
    int status = CLI_BAD;
    if (watch(&call, &trace, &watched))
        status = cli_report_replay(&call, trace, &watched);
    rtr_trace_close(trace);
    return cli_finish(&call, status);
}

static bool find_kept_save(void *user, rtr_record_desc *desc, rtr_error *error)
{
    play_state *play = user;
    return kept_open(&play->kept, desc, play->fresh, error);
}

static bool run_window(void *play, rtr_recording *recording, rtr_writer *writer, rtr_error *error)
{
    return play_run(play, recording, writer, error);
}

static int run(int argc, char **argv)
{
    if (strcmp(argv[0], "retrace replay") == 0)
        return run_watch(argc, argv);
    play_options own = {.play.player.warnings = cli_warnings};
    controls_start(&own.play.player.controls);
    cli_call call = cli_parse(&cli_play_command, argc, argv, &own);
    cli_guard_against_crash(&call);
    cli_record_driver driver = {
        .prepare = find_kept_save, .run = run_window, .user = &own.play, .ends_by_itself = true};
    own.play.growth.store = call.store_path;
    own.play.growth.trace = call.output;
    own.play.growth.content = call.operands[0];
    own.play.growth.symbols = call.symbols;
    int status = CLI_BAD;
    if (player_open(&own.play.player, rtr_path_name(call.operands[0]), &call.error))
        status = cli_record(&call, &own.record, driver);
    play_close(&own.play);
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
            "F3       type a poke           F8       next disc\n"
            "Escape   end the recording\n\n"
            "The game's own saves and the slots are kept for next time, under " RTR_DATA_FOLDER_TEXT "/retrace/saves. "
            "In `replay --window`, the comma steps back, Left and Right jump 5 seconds, Page Up and Page Down go to "
            "a marker, and Home to the start.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_SYMBOLS | CLI_JSON | CLI_OUTPUT | CLI_AT | CLI_MACHINE,
    .options = options,
    .parse = parse,
    .run = run,
};

int main(int argc, char **argv)
{
    return cli_main(argc, argv, run, (const rtr_worker *const[]){&cli_guard_worker, NULL});
}
