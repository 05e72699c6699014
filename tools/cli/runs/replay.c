#include "tools/cli/cpu/parting.h"
#include "tools/cli/machines.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

extern const cli_command cli_replay_command;

enum { KEY_WINDOW = CLI_OWN_KEY, KEY_ONLY, KEY_IGNORE };

typedef struct replay_options {
    bool window;
    rtr_buffer only;
    rtr_buffer ignored;
} replay_options;

static bool has_stream(const rtr_trace *trace)
{
    const rtr_header *header = rtr_trace_header(trace);
    for (size_t i = 0; i < header->columns.count; i++)
        if (header->columns.items[i].clock)
            return true;
    return false;
}

static json_t *list_left_out(const rtr_trace *trace, const rtr_check_result *result)
{
    json_t *names = json_array();
    for (size_t i = 0; i < result->left_out_count; i++)
        json_array_append_new(names, json_string(rtr_trace_column_name(trace, result->left_out[i])));
    return names;
}

static void print_match(const rtr_trace *trace, const rtr_check_result *result)
{
    printf("frames %" PRIu64 " to %" PRIu64 " replay as recorded\n", result->first, result->last);
    for (size_t i = 0; i < result->left_out_count; i++)
        fprintf(stderr, "retrace: '%s' was not compared on every frame: this core's savestates need not carry it\n",
                rtr_trace_column_name(trace, result->left_out[i]));
}

/* The trace's own build is looked for, and stepped beside the one that was given. */
static void report_parting(const cli_call *call, rtr_trace *trace, const rtr_desync *desync, json_t *report)
{
    if (!call->other_content && !call->options.count)
        return;
    rtr_parting_desc desc = {
        .runs = {{trace, .replay.machine.system_dir = call->system_dir}, {trace, .replay = cli_replay_desc(call)}}};
    if (!call->other_content)
        desc.runs[0].replay.machine.content = call->content;
    rtr_parting_aim_at_desync(&desc, desync);
    cli_report_parting(&desc, (const char *const[]){"the recording", "the replay"}, report);
}

/* `to_step` is the same trace, or NULL to stop at the frame. */
static int report_replay(const cli_call *call, const rtr_trace *trace, const rtr_check_result *result,
                         rtr_trace *to_step)
{
    const rtr_desync *desync = result->desync.count ? &result->desync : NULL;
    json_t *report = NULL;
    if (call->json)
        report = json_pack("{s:b, s:I, s:I, s:o, s:o}", "ok", !desync, "from", (json_int_t)result->first, "to",
                           (json_int_t)result->last, "desync", cli_desync_json(trace, desync), "not_compared",
                           list_left_out(trace, result));
    else if (desync)
        cli_print_desync(trace, desync);
    else
        print_match(trace, result);
    if (desync && to_step)
        report_parting(call, to_step, desync, report);
    if (report)
        cli_print_json(report);
    return desync ? CLI_DIFFERENT : CLI_OK;
}

int cli_report_replay(const cli_call *call, const rtr_trace *trace, const rtr_check_result *result)
{
    return report_replay(call, trace, result, NULL);
}

static int replay_trace(cli_call *call, rtr_trace *trace, const replay_options *own)
{
    rtr_check_plan plan = {.start = call->at ? RTR_CHECK_FROM_FRAME : RTR_CHECK_FROM_START};
    rtr_writer *writer = NULL;
    if (!cli_frame(call, trace, &plan.frame) || (call->output && !cli_create_writer(call, &writer)))
        return CLI_BAD;
    call->bus = call->output && has_stream(trace);
    rtr_replay_desc desc = cli_replay_desc(call);
    desc.thorough = true;
    desc.compared = (rtr_choice_lists){(const char *)own->only.data, (const char *)own->ignored.data};
    desc.progress = cli_progress("replaying frame");
    rtr_check_result result;
    bool ok = rtr_check_replay(trace, &desc, &plan, writer, &result, &call->error);
    cli_progress_end();
    if (writer && rtr_writer_header(writer)->frame_count)
        ok &= rtr_writer_finish(writer, ok ? &call->error : &(rtr_error){0});
    else
        rtr_writer_abandon(writer);
    return ok ? report_replay(call, trace, &result, trace) : CLI_BAD;
}

static void parse(int key, char *argument, const cli_parser *parser)
{
    replay_options *own = parser->input;
    if (key == KEY_WINDOW)
        own->window = true;
    else if (key == KEY_ONLY || key == KEY_IGNORE)
        cli_add_to_list(parser, key == KEY_ONLY ? &own->only : &own->ignored, argument);
}

static void check_options(const cli_parser *parser)
{
    const replay_options *own = parser->input;
    if (own->window && (own->only.size || own->ignored.size))
        cli_refuse(parser, "--window takes no --only or --ignore");
}

static int hand_to_player(cli_call *call, char **argv)
{
    /* Parsing has cut each K=V in two, and the player parses them again. */
    for (size_t i = 0; i < call->options.count; i++)
        ((char *)call->options.items[i].value)[-1] = '=';
    return cli_finish(call, cli_run_sibling("play", argv));
}

static int run(int argc, char **argv)
{
    replay_options own = {0};
    cli_call call = cli_parse(&cli_replay_command, argc, argv, &own);
    if (own.window)
        return hand_to_player(&call, argv);
    cli_guard_against_crash(&call);
    rtr_trace *trace = NULL;
    int status =
        cli_open_trace(&call, call.operands[0], &trace, &call.error) ? replay_trace(&call, trace, &own) : CLI_BAD;
    rtr_buffer_free(&own.only);
    rtr_buffer_free(&own.ignored);
    rtr_trace_close(trace);
    return cli_finish(&call, status);
}

const cli_command cli_replay_command = {
    .name = "replay",
    .summary = "Run a trace's inputs again, checking every frame",
    .operands = "TRACE",
    .help = "--at starts from the nearest keyframe. -o records the replay, to its end even after a desync, for `diff`. "
            "A desync gives exit status 1.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_SYMBOLS | CLI_JSON | CLI_OUTPUT | CLI_AT | CLI_MACHINE | CLI_CONTENT,
    .options = (const cli_option[]){{"window", KEY_WINDOW, NULL, "Watch it, with the keys of `retrace play`"},
                                    {"only", KEY_ONLY, "WHAT,...", "Compare only these columns or addresses"},
                                    {"ignore", KEY_IGNORE, "WHAT,...",
                                     "Leave out columns (audio) or addresses (0x100+256, 0x100-0x1ff)"},
                                    {0}},
    .parse = parse,
    .check = check_options,
    .run = run,
};
