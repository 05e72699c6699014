#include "cheevos/lint/lint.h"
#include "tools/cli/cli.h"
#include "trace/read/inspect.h"

enum { CONSOLE_KEY = CLI_OWN_KEY, WITH_KEY };

extern const cli_command cli_lint_command;

typedef struct lint_job {
    const rtr_console_map *console;
    RTR_ARRAY(const char *) overlays;
    rtr_set *set;
    rtr_findings findings;
    size_t unchecked;
} lint_job;

static void parse(int key, char *argument, const cli_parser *parser)
{
    lint_job *job = parser->input;
    if (key == WITH_KEY) {
        cli_require_memory(parser, RTR_ARRAY_PUSH(job->overlays, argument));
        return;
    }
    job->console = rtr_console_map_find(argument);
    if (!job->console)
        cli_refuse(parser, "--console takes a name such as nes, gba or ps1, not '%s'", argument);
}

static bool load_set(lint_job *job, cli_call *call)
{
    if (!rtr_set_open(call->operands[0], &job->set, &call->error) ||
        !rtr_set_add_presence_beside(job->set, &call->error))
        return false;
    for (size_t i = 0; i < job->overlays.count; i++)
        if (!rtr_set_add_file(job->set, job->overlays.items[i], &call->error))
            return false;
    const rtr_set *set = job->set;
    if (!set->achievements.count && !set->leaderboards.count && !set->presence.displays.count && !set->problems.count)
        return rtr_fail(&call->error, RTR_ERROR_INVALID, "%s has no logic to check", set->name);
    if (!job->console)
        job->console = rtr_set_console(set);
    return true;
}

static bool lint_trace(lint_job *job, cli_call *call, const char *name)
{
    rtr_trace *trace;
    if (!cli_open_trace(call, name, &trace, &call->error))
        return false;
    if (!job->console)
        job->console = rtr_console_map_find(rtr_trace_header(trace)->map.console);
    size_t unchecked;
    bool ok = rtr_lint_trace(job->set, trace, &job->findings, &unchecked, &call->error);
    if (ok && unchecked)
        rtr_warn(cli_warnings, "%s: %zu achievement%s on memory that was never recorded", name, unchecked,
                 unchecked == 1 ? " rests" : "s rest");
    job->unchecked += ok ? unchecked : 0;
    rtr_trace_close(trace);
    return ok;
}

static bool print_findings(const lint_job *job, cli_call *call)
{
    size_t count = job->findings.count;
    if (call->json) {
        cli_print_json(json_pack("{so ss? sI sI}", "findings", rtr_findings_json(&job->findings), "console",
                                 job->console ? job->console->name : NULL, "unreadable",
                                 (json_int_t)job->set->problems.count, "cannot_tell", (json_int_t)job->unchecked));
        return true;
    }
    rtr_buffer text = {0};
    rtr_findings_put(&job->findings, &text);
    rtr_buffer_printf(&text, "%zu finding%s%s\n", count, count == 1 ? "" : "s",
                      job->console ? "" : "; addresses are checked only with --console");
    bool ok = rtr_buffer_check(&text, &call->error);
    if (ok)
        fwrite(text.data, 1, text.size, stdout);
    rtr_buffer_free(&text);
    return ok;
}

static int lint(lint_job *job, cli_call *call)
{
    if (!load_set(job, call))
        return CLI_BAD;
    /* The traces come first, since they may name the console. */
    for (int i = 1; i < call->operand_count; i++)
        if (!lint_trace(job, call, call->operands[i]))
            return CLI_BAD;
    if (!rtr_lint_set(job->set, job->console, &job->findings, &call->error) || !print_findings(job, call))
        return CLI_BAD;
    for (size_t i = 0; i < job->set->problems.count; i++)
        fprintf(stderr, "retrace: %s\n", job->set->problems.items[i]);
    if (job->set->problems.count)
        rtr_fail(&call->error, RTR_ERROR_INVALID, "what could not be read was not checked");
    else if (job->findings.count)
        return CLI_DIFFERENT;
    else if (job->unchecked)
        rtr_fail(&call->error, RTR_ERROR_UNRECORDED, "cannot tell what the traces show of those achievements");
    else
        return CLI_OK;
    return CLI_BAD;
}

static int run(int argc, char **argv)
{
    lint_job job = {0};
    cli_call call = cli_parse(&cli_lint_command, argc, argv, &job);
    int status = lint(&job, &call);
    rtr_findings_free(&job.findings);
    rtr_set_free(job.set);
    free(job.overlays.items);
    return cli_finish(&call, status);
}

const cli_command cli_lint_command = {
    .name = "lint",
    .summary = "Find mistakes in a RetroAchievements set",
    .operands = "SET [TRACE...]",
    .help = "Finds conditions that are never true, contradict each other or do nothing. With traces it also finds "
            "achievements that hang on a single frame, or that a reset or a load could award. It exits with 1 if there "
            "are findings. docs/lint.md lists the rules.",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .shared = CLI_JSON | CLI_ASSUME_ZERO,
    .options =
        (const cli_option[]){
            {"console", CONSOLE_KEY, "NAME", "Check addresses for this console (default: the set's or a trace's)"},
            {"with", WITH_KEY, "FILE", "Lay another set or presence script over SET"},
            {0},
        },
    .parse = parse,
    .run = run,
};
