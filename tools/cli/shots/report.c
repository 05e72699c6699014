/* `report`: a trace's shots as files, with a manifest and pages. */
#include "tools/checks/shots/pages.h"
#include "tools/cli/cli.h"

enum { KEY_AGAINST = CLI_OWN_KEY };

extern const cli_command cli_report_command;

static void parse_option(int key, char *argument, const cli_parser *parser)
{
    (void)key;
    *(const char **)parser->input = argument;
}

static int report(cli_call *call, shot_comparison *comparison)
{
    for (unsigned side = 0; side < SHOT_SIDES && comparison->names[side]; side++)
        if (!cli_open_trace(call, comparison->names[side], &comparison->traces[side], &call->error))
            return CLI_BAD;
    if (!shot_comparison_make(comparison, &call->error))
        return CLI_BAD;
    if (call->output && !shot_write_folder(comparison, call->output, call->force, &call->error))
        return CLI_BAD;
    rtr_buffer text = {0};
    if (call->json)
        cli_print_json(shot_manifest(comparison));
    else
        shot_put_summary(&text, comparison);
    bool ok = rtr_buffer_check(&text, &call->error);
    if (ok && text.size)
        fputs((char *)text.data, stdout);
    rtr_buffer_free(&text);
    if (!ok)
        return CLI_BAD;
    return comparison->difference_count ? CLI_DIFFERENT : CLI_OK;
}

static int run(int argc, char **argv)
{
    shot_comparison comparison = {0};
    cli_call call = cli_parse(&cli_report_command, argc, argv, (void *)&comparison.names[SHOT_THEIRS]);
    comparison.names[SHOT_OURS] = call.operands[0];
    int status = report(&call, &comparison);
    shot_comparison_free(&comparison);
    rtr_trace_close(comparison.traces[SHOT_OURS]);
    rtr_trace_close(comparison.traces[SHOT_THEIRS]);
    return cli_finish(&call, status);
}

const cli_command cli_report_command = {
    .name = "report",
    .summary = "Write a trace's shots as PNG files and pages, and compare them with another's",
    .operands = "TRACE",
    .help = "-o names a folder for LABEL.png, manifest.json, index.html and index.md; without it the shots are only "
            "listed. The exit status is 1 when a shot was changed, added or removed.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON | CLI_OUTPUT,
    .options =
        (const cli_option[]){
            {"against", KEY_AGAINST, "OTHER", "Compare each shot with the one of its label in this trace"}, {0}},
    .parse = parse_option,
    .run = run,
};
