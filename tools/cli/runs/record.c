#include "tools/cli/runs/record.h"

#include "replay/movies/movie.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <string.h>

extern const cli_command cli_record_command;

enum { MOST_OFFSET = 1 << 24 };

typedef struct recording {
    rtr_movie movie;
    rtr_script *script;
    rtr_writer *writer;
    rtr_trace *origin;
    rtr_replay *replay; /* owns the session when there is one */
    rtr_session *session;
    uint64_t first_frame;
} recording;

static const struct argp_option options[] = {
    CLI_RECORD_OPTIONS,
    {0},
};

error_t cli_record_parse(int key, char *argument, struct argp_state *state)
{
    cli_record_options *own = state->input;
    if (key == CLI_KEY_SCRIPT)
        own->script = argument;
    else if (key == CLI_KEY_MOVIE)
        own->movie = argument;
    else if (key == CLI_KEY_OFFSET)
        own->offset = (*argument == '-' ? -1 : 1) *
                      (int64_t)cli_number(state, "--offset", argument + (*argument == '-'), 0, MOST_OFFSET);
    else if (key == CLI_KEY_FRAMES)
        own->frames = cli_number(state, "--frames", argument, 1, RTR_MAX_TIME);
    else if (key == CLI_KEY_FROM)
        own->from = argument;
    else if (key == CLI_KEY_BUS)
        own->bus = true;
    else if (key == CLI_KEY_OTHER_CONTENT)
        own->other_content = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static int branch(cli_call *call, const char *from, recording *run)
{
    if (!cli_open_trace(call, from, &run->origin, &call->error) || !cli_frame(call, run->origin, &run->first_frame) ||
        !cli_open_replay(call, run->origin, &run->replay) ||
        !rtr_replay_seek(run->replay, run->first_frame, NULL, &call->error))
        return CLI_BAD;
    const rtr_desync *desync = rtr_replay_desync(run->replay);
    if (desync && !call->other_content) {
        cli_report_replay(call, run->origin, rtr_trace_first_frame(run->origin), run->first_frame, desync);
        fprintf(stderr, "retrace: %s does not replay as far as frame %" PRIu64 ", so nothing was recorded\n", from,
                run->first_frame);
        return CLI_DIFFERENT;
    }
    if (desync)
        rtr_warn(cli_warnings, "this content parts from %s at frame %" PRIu64, from, desync->frame);
    run->session = rtr_replay_session(run->replay);
    return CLI_OK;
}

static bool load_movie(cli_call *call, const cli_record_options *own, recording *run)
{
    rtr_movie *movie = &run->movie;
    if (!rtr_movie_read(own->movie, cli_warnings, movie, &call->error) ||
        (!own->other_content && !rtr_movie_check_content(movie, call->content, &call->error)))
        return false;
    fprintf(stderr, "retrace: %s has %" PRIu64 " frames, and was made on %s%s%s\n", own->movie, movie->frames,
            movie->emulator, movie->is_pal ? " as PAL" : "", movie->hash_size ? "" : "; it has no ROM hash to check");
    return rtr_movie_to_script(movie, own->offset, &run->script, &call->error);
}

static bool load_inputs(cli_call *call, const cli_record_options *own, recording *run)
{
    rtr_error *error = &call->error;
    if (own->movie ? own->script != NULL : own->offset != 0)
        return rtr_fail(error, RTR_ERROR_INVALID,
                        own->movie ? "give --script or --movie, not both" : "--offset needs --movie");
    if (own->movie)
        return load_movie(call, own, run);
    return !own->script || (rtr_script_load(own->script, cli_warnings, &run->script, error) &&
                            (own->frames || rtr_script_length(run->script) ||
                             rtr_fail(error, RTR_ERROR_INVALID, "%s: the script has no frames", own->script)));
}

static int begin(cli_call *call, const cli_record_options *own, recording *run)
{
    rtr_error *error = &call->error;
    rtr_machine_desc desc = cli_machine_desc(call, call->content);
    if (!(!call->at || own->from || rtr_fail(error, RTR_ERROR_INVALID, "--at needs --from TRACE")) ||
        !load_inputs(call, own, run) || !cli_create_writer(call, &run->writer))
        return CLI_BAD;
    int status = own->from                                                        ? branch(call, own->from, run)
                 : rtr_session_power_on(&desc, run->writer, &run->session, error) ? CLI_OK
                                                                                  : CLI_BAD;
    if (status != CLI_OK || !own->movie)
        return status;
    rtr_writer_set_property(run->writer, RTR_KEY_MOVIE_EMULATOR, run->movie.emulator);
    return rtr_movie_check_machine(&run->movie, rtr_session_machine(run->session), error) ? CLI_OK : CLI_BAD;
}

static bool check_end(cli_call *call, const cli_record_options *own, const recording *run)
{
    return own->frames || run->script || rtr_session_machine(run->session)->type->exits ||
           rtr_fail(&call->error, RTR_ERROR_INVALID, "%s: it never ends by itself; give --frames, --script or --movie",
                    call->content);
}

static void report(const cli_call *call, uint64_t first, uint64_t last, const rtr_machine *ended)
{
    const char *end = ended->status == RTR_MACHINE_EXITED    ? "exit"
                      : ended->status == RTR_MACHINE_FAULTED ? "fault"
                      : cli_interrupted()                    ? "interrupt"
                                                             : "limit";
    if (call->json)
        cli_print_json(json_pack("{s:o, s:I, s:I, s:s, s:o}", "trace", cli_json_string(call->output), "first_frame",
                                 (json_int_t)first, "last_frame", (json_int_t)last, "end", end, "reason",
                                 cli_json_string(ended->stop_reason)));
    else
        printf("recorded frames %" PRIu64 " to %" PRIu64 " in %s\n", first, last, call->output);
    if (ended->status != RTR_MACHINE_RUNNING)
        fprintf(stderr, "retrace: the machine %s%s%s\n", ended->status == RTR_MACHINE_EXITED ? "stopped" : "faulted",
                *ended->stop_reason ? ": " : "", ended->stop_reason);
}

int cli_record(cli_call *call, const cli_record_options *own, cli_record_driver driver)
{
    call->content = call->operands[0];
    call->bus = own->bus;
    call->other_content = own->other_content;
    recording run = {0};
    rtr_machine ended = {0};
    uint64_t last = 0;
    int status = begin(call, own, &run);
    if (status == CLI_OK && !driver.ends_by_itself && !check_end(call, own, &run))
        status = CLI_BAD;
    bool begun = status == CLI_OK;
    bool ok = begun;
    if (begun) {
        cli_remember_content(call, call->content, run.session);
        ok = (!run.replay || rtr_replay_branch(run.replay, run.writer, &call->error)) &&
             driver.run(driver.user, &(cli_recording){run.session, run.writer, run.script, own->frames}, &call->error);
        ended = *rtr_session_machine(run.session);
        last = rtr_session_next_frame(run.session) - 1;
    }
    cli_progress_end();
    rtr_error later;
    rtr_error *error = ok ? &call->error : &later;
    ok &= run.replay ? rtr_replay_close(run.replay, error) : rtr_session_close(run.session, error);
    if (begun)
        ok &= rtr_writer_finish(run.writer, ok ? &call->error : &later);
    else
        rtr_writer_abandon(run.writer);
    if (ok)
        report(call, run.first_frame, last, &ended);
    rtr_trace_close(run.origin);
    rtr_script_free(run.script);
    rtr_movie_free(&run.movie);
    return begun && !ok ? CLI_BAD : status;
}

static bool run_headless(void *progress, const cli_recording *run, rtr_error *error)
{
    return rtr_session_run(run->session, run->script, run->frames, *(const rtr_progress *)progress, error);
}

static int run_command(int argc, char **argv)
{
    cli_record_options own = {0};
    cli_call call = cli_parse(&cli_record_command, argc, argv, &own);
    cli_guard_against_crash(&call);
    rtr_progress progress = cli_progress("recording frame");
    return cli_finish(&call, cli_record(&call, &own, (cli_record_driver){.run = run_headless, .user = &progress}));
}

const cli_command cli_record_command = {
    .name = "record",
    .summary = "Run a game or program without a window, and record it",
    .operands = "CONTENT -o TRACE",
    .help =
        "It runs until the frame limit, else the end of the script or movie, else the program's exit. Ctrl-C ends the "
        "recording cleanly. With --from, the first frame is the restored one, and the script starts on the next.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON | CLI_OUTPUT | CLI_AT | CLI_MACHINE,
    .options = options,
    .parse = cli_record_parse,
    .run = run_command,
};
