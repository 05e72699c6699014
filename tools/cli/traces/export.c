#include "tools/cli/formats.h"
#include "tools/cli/machines.h"
#include "trace/formats/csv.h"
#include "trace/model/names.h"

#include <string.h>

extern const cli_command cli_export_command;

extern const cli_exporter cli_png_exporter, cli_state_exporter, cli_save_exporter, cli_csv_exporter,
    cli_stdout_exporter, cli_rtr_exporter, cli_recording_exporter, cli_script_exporter, cli_vcd_exporter;
extern const cli_exporter cli_video_exporter, cli_wav_exporter, cli_fm2_exporter;

static const cli_exporter *const exporters[] = {
    &cli_png_exporter,    &cli_state_exporter, &cli_save_exporter,      &cli_csv_exporter,
    &cli_stdout_exporter, &cli_rtr_exporter,   &cli_recording_exporter, &cli_script_exporter,
    &cli_vcd_exporter,    &cli_video_exporter, &cli_wav_exporter,       &cli_fm2_exporter,
};

enum { KEY_FORMAT = CLI_OWN_KEY, KEY_OVERLAY };

typedef struct export_options {
    const cli_exporter *exporter;
    bool overlay;
} export_options;

static bool write_stdout(cli_call *call, rtr_trace *trace)
{
    uint64_t from;
    uint64_t to;
    rtr_column column;
    rtr_output output;
    rtr_buffer text = {0};
    if (!rtr_trace_find_column(trace, RTR_NAME_STDOUT, &column))
        return rtr_fail(&call->error, RTR_ERROR_NOT_FOUND, "%s: its machine has no output text", rtr_trace_name(trace));
    if (!cli_span(call, trace, &from, &to) || (call->at && !cli_frame(call, trace, &to)) ||
        !cli_open_output(call, &output))
        return false;
    bool ok = rtr_trace_join_events(trace, column, from, to, &text, &call->error);
    if (ok)
        fwrite(text.data, 1, text.size, output.stream);
    rtr_buffer_free(&text);
    return cli_close_output(call, &output, ok);
}

static bool write_rtr(cli_call *call, rtr_trace *trace)
{
    if (call->output && strcmp(call->output, "-") != 0)
        return rtr_trace_save(trace, call->output, call->force, &call->error);
    return rtr_trace_write(trace, stdout, &call->error);
}

static bool write_csv(cli_call *call, rtr_trace *trace)
{
    rtr_csv_desc desc = {.values = call->operands + 1, .value_count = (size_t)call->operand_count - 1};
    rtr_output output;
    if (call->at)
        call->from = call->to = call->at;
    if (!cli_span(call, trace, &desc.from, &desc.to) || !cli_open_output(call, &output))
        return false;
    return cli_close_output(call, &output, rtr_csv_write(trace, &desc, output.stream, &call->error));
}

const cli_exporter cli_csv_exporter = {"csv", "every change, or a table of the values named", write_csv,
                                       CLI_TAKES_AT | CLI_TAKES_SPAN | CLI_TAKES_VALUES};
const cli_exporter cli_stdout_exporter = {"stdout", "the program's output text", write_stdout,
                                          CLI_TAKES_AT | CLI_TAKES_SPAN};
const cli_exporter cli_rtr_exporter = {"rtr", "the whole trace as a sealed file", write_rtr, 0};

static const cli_exporter *find_exporter(const char *name)
{
    for (size_t i = 0; i < RTR_COUNT(exporters); i++)
        if (strcmp(exporters[i]->name, name) == 0)
            return exporters[i];
    return NULL;
}

static void parse(int key, char *argument, const cli_parser *parser)
{
    export_options *own = parser->input;
    if (key == KEY_OVERLAY)
        own->overlay = true;
    else
        own->exporter = find_exporter(argument);
}

static void check_format(const cli_parser *parser)
{
    const export_options *own = parser->input;
    if (own->exporter)
        return;
    rtr_buffer list = {0};
    for (size_t i = 0; i < RTR_COUNT(exporters); i++)
        rtr_buffer_printf(&list, "\n  %-10s %s", exporters[i]->name, exporters[i]->description);
    cli_refuse(parser, "--format takes one of:%.*s", (int)list.size, (const char *)list.data);
}

static const cli_option options[] = {
    {"format", KEY_FORMAT, "FORMAT", "One of: png state save csv stdout rtr recording script vcd video wav fm2"},
    {"overlay", KEY_OVERLAY, NULL, "Show the frame and the buttons under a video's picture"},
    {0},
};

static bool check_request(cli_call *call, const cli_exporter *exporter)
{
    const char *unwanted = NULL;
    if (call->at && !(exporter->takes & CLI_TAKES_AT))
        unwanted = "--at";
    else if ((call->from || call->to) && !(exporter->takes & CLI_TAKES_SPAN))
        unwanted = "--from or --to; `retrace cut` makes a trace of a span";
    else if (call->operand_count > 1 && !(exporter->takes & CLI_TAKES_VALUES))
        unwanted = "addresses or columns";
    else if (call->overlay && !(exporter->takes & CLI_TAKES_OVERLAY))
        unwanted = "--overlay";
    return !unwanted || rtr_fail(&call->error, RTR_ERROR_INVALID, "--format %s takes no %s", exporter->name, unwanted);
}

static int run(int argc, char **argv)
{
    export_options own = {0};
    cli_call call = cli_parse(&cli_export_command, argc, argv, &own);
    const cli_exporter *exporter = own.exporter;
    call.overlay = own.overlay;
    cli_guard_against_crash(&call);
    rtr_trace *trace = NULL;
    bool ok = check_request(&call, exporter) && cli_open_trace(&call, call.operands[0], &trace, &call.error) &&
              exporter->write(&call, trace);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_export_command = {
    .name = "export",
    .summary = "Write a trace, or part of one, in another format",
    .operands = "TRACE --format FORMAT [ADDR[:SIZE]|COLUMN...]",
    .help = "Without -o it writes to standard output. png and state replay the trace where it has no stored one for "
            "the frame, and then need its content, as video, wav and fm2 always do. csv takes a list of values.",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .has_text_operands = true,
    .shared = CLI_SYMBOLS | CLI_OUTPUT | CLI_AT | CLI_SPAN | CLI_MACHINE | CLI_CONTENT | CLI_ASSUME_ZERO,
    .options = options,
    .parse = parse,
    .check = check_format,
    .run = run,
};
