#include "tools/cli/runs/record.h"

#include "replay/content.h"
#include "trace/base/os/program.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <string.h>

extern const cli_command cli_record_command;

enum { MOST_OFFSET = 1 << 24 };

static const cli_option options[] = {
    CLI_RECORD_OPTIONS,
    {0},
};

static int64_t parse_offset(const cli_parser *parser, const char *text)
{
    if (*text == '-')
        return -(int64_t)cli_number(parser, "--offset", text + 1, 0, MOST_OFFSET);
    return (int64_t)cli_number(parser, "--offset", text, 0, MOST_OFFSET);
}

void cli_record_parse(int key, char *argument, const cli_parser *parser)
{
    cli_record_options *own = parser->input;
    if (key == CLI_KEY_SCRIPT)
        own->desc.script = argument;
    else if (key == CLI_KEY_MOVIE)
        own->desc.movie = argument;
    else if (key == CLI_KEY_OFFSET)
        own->desc.movie_offset = parse_offset(parser, argument);
    else if (key == CLI_KEY_FRAMES)
        own->desc.frames = cli_number(parser, "--frames", argument, 1, RTR_MAX_TIME);
    else if (key == CLI_KEY_FROM)
        own->from = argument;
    else if (key == CLI_KEY_SAVE)
        own->desc.save = argument;
    else if (key == CLI_KEY_STATE)
        own->desc.state = argument;
    else if (key == CLI_KEY_LEAVE_OUT)
        cli_add_to_list(parser, &own->leave_out, argument);
    else if (key == CLI_KEY_BUS)
        own->bus = true;
    else if (key == CLI_KEY_OTHER_CONTENT)
        own->desc.other_content = true;
    else if (key == CLI_KEY_OTHER_SAVESTATES)
        own->desc.other_savestates = true;
}

static bool describe(cli_call *call, const cli_record_options *own, rtr_record_desc *desc)
{
    rtr_error *error = &call->error;
    call->content = call->operands[0];
    call->bus = own->bus;
    *desc = own->desc;
    desc->symbols = call->symbols;
    desc->leave_out = (const char *)own->leave_out.data;
    /* They are the content's, and a trace to branch from may be of another build. */
    call->symbols = NULL;
    desc->machine = cli_replay_desc(call).machine;
    if (desc->movie && desc->script)
        return rtr_fail(error, RTR_ERROR_INVALID, "give --script or --movie, not both");
    if (desc->movie_offset && !desc->movie)
        return rtr_fail(error, RTR_ERROR_INVALID, "--offset needs --movie");
    if (!own->from)
        return !call->at || rtr_fail(error, RTR_ERROR_INVALID, "--at needs --from TRACE");
    return cli_open_trace(call, own->from, &desc->origin, error) && cli_frame(call, desc->origin, &desc->origin_frame);
}

static int judge_origin(const cli_call *call, const rtr_recording *recording)
{
    const rtr_record_desc *desc = &recording->desc;
    const rtr_desync *desync = rtr_replay_desync(recording->replay);
    if (!desync)
        return CLI_OK;
    const char *name = rtr_trace_name(desc->origin);
    if (desc->other_content) {
        rtr_warn(cli_warnings, "this content parts from %s at frame %" PRIu64, name, desync->frame);
        return CLI_OK;
    }
    rtr_check_result result = {
        .first = rtr_trace_first_frame(desc->origin), .last = desc->origin_frame, .desync = *desync};
    cli_report_replay(call, desc->origin, &result);
    fprintf(stderr, "retrace: %s does not replay as far as frame %" PRIu64 ", so nothing was recorded\n", name,
            desc->origin_frame);
    return CLI_DIFFERENT;
}

static int begin(cli_call *call, const rtr_record_desc *desc, bool ends_by_itself, rtr_recording *recording)
{
    if (!rtr_recording_open(desc, recording, &call->error))
        return CLI_BAD;
    const rtr_movie *movie = &recording->movie;
    bool is_pal = movie->region && strcmp(movie->region, "pal") == 0;
    if (desc->movie)
        fprintf(stderr, "retrace: %s has %" PRIu64 " frames, and was made on %s%s%s\n", desc->movie, movie->frames,
                movie->emulator, is_pal ? " as PAL" : "", movie->hash_size ? "" : "; it has no ROM hash to check");
    if (!ends_by_itself && !rtr_recording_check_end(recording, &call->error)) {
        rtr_fail(&call->error, RTR_ERROR_INVALID, "%s: it never ends by itself; give --frames, --script or --movie",
                 call->content);
        return CLI_BAD;
    }
    const char *hidden_ram = rtr_session_machine(recording->session)->hidden_ram;
    if (hidden_ram)
        rtr_warn(cli_warnings, "%s, so whatever the game keeps there will be unknown", hidden_ram);
    return desc->origin ? judge_origin(call, recording) : CLI_OK;
}

static const char *name_end(const rtr_ending *ending)
{
    if (ending->status == RTR_MACHINE_EXITED)
        return "exit";
    if (ending->status == RTR_MACHINE_FAULTED)
        return "fault";
    return rtr_interrupted() ? "interrupt" : "limit";
}

static void report(const cli_call *call, uint64_t first, const rtr_ending *ending)
{
    if (call->json)
        cli_print_json(json_pack("{s:o, s:I, s:I, s:s, s:o}", "trace", rtr_json_string(call->output), "first_frame",
                                 (json_int_t)first, "last_frame", (json_int_t)ending->last_frame, "end",
                                 name_end(ending), "reason", rtr_json_string(ending->reason)));
    else
        printf("recorded frames %" PRIu64 " to %" PRIu64 " in %s\n", first, ending->last_frame, call->output);
    if (ending->status != RTR_MACHINE_RUNNING)
        fprintf(stderr, "retrace: the machine %s%s%s\n", ending->status == RTR_MACHINE_EXITED ? "stopped" : "faulted",
                *ending->reason ? ": " : "", ending->reason);
}

/* Closes the recording and finishes the writer, so that the frames before a failure are kept. */
static int drive(cli_call *call, rtr_recording *recording, rtr_writer *writer, cli_record_driver driver)
{
    rtr_content_remember(call->content, recording->desc.machine.system_dir,
                         rtr_session_content_hash(recording->session));
    bool ok = rtr_recording_attach(recording, writer, &call->error) &&
              driver.run(driver.user, recording, writer, &call->error);
    cli_progress_end();
    rtr_ending ending = ok ? rtr_recording_ending(recording) : (rtr_ending){0};
    rtr_error later;
    ok &= rtr_recording_close(recording, ok ? &call->error : &later);
    ok &= rtr_writer_finish(writer, ok ? &call->error : &later);
    if (!ok)
        return CLI_BAD;
    report(call, recording->desc.origin_frame, &ending);
    return ending.status == RTR_MACHINE_FAULTED ? CLI_DIFFERENT : CLI_OK;
}

int cli_record(cli_call *call, cli_record_options *own, cli_record_driver driver)
{
    rtr_record_desc desc;
    rtr_recording recording = {0};
    rtr_writer *writer = NULL;
    int status = CLI_BAD;
    bool is_described =
        describe(call, own, &desc) && (!driver.prepare || driver.prepare(driver.user, &desc, &call->error));
    if (is_described && cli_create_writer(call, &writer))
        status = begin(call, &desc, driver.ends_by_itself, &recording);
    if (status == CLI_OK) {
        status = drive(call, &recording, writer, driver);
    } else {
        rtr_recording_close(&recording, &(rtr_error){0});
        rtr_writer_abandon(writer);
    }
    rtr_trace_close(desc.origin);
    rtr_buffer_free(&own->leave_out);
    return status;
}

static bool run_headless(void *user, rtr_recording *recording, rtr_writer *writer, rtr_error *error)
{
    (void)user;
    (void)writer;
    return rtr_recording_run(recording, error);
}

static int run_command(int argc, char **argv)
{
    cli_record_options own = {0};
    cli_call call = cli_parse(&cli_record_command, argc, argv, &own);
    cli_guard_against_crash(&call);
    own.desc.progress = cli_progress("recording frame");
    return cli_finish(&call, cli_record(&call, &own, (cli_record_driver){.run = run_headless}));
}

const cli_command cli_record_command = {
    .name = "record",
    .summary = "Run a game or program without a window, and record it",
    .operands = "CONTENT -o TRACE",
    .help =
        "It runs until the frame limit, else the end of the script or movie, else the program's exit. Ctrl-C ends the "
        "recording cleanly. With --from, the first frame is the restored one, and the script starts on the next. "
        "If the machine faults, the trace is kept and the status is 1.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_SYMBOLS | CLI_JSON | CLI_OUTPUT | CLI_AT | CLI_MACHINE,
    .options = options,
    .parse = cli_record_parse,
    .run = run_command,
};
