#include "replay/audit.h"

#include "tools/cli/machines.h"
#include "trace/base/json.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

extern const cli_command cli_audit_command;

enum { KEY_EVERY = CLI_OWN_KEY, KEY_RUN };
enum { DEFAULT_RUN = 120, LISTED = 10 };

static const cli_option options[] = {
    {"every", KEY_EVERY, "N", "Restore at every Nth frame (default: about 300 restores in all)"},
    {"run", KEY_RUN, "N", "Check this many frames after each restore (default: 120)"},
    {0},
};

static void parse(int key, char *argument, const cli_parser *parser)
{
    rtr_audit_desc *desc = parser->input;
    if (key == KEY_EVERY)
        desc->every = cli_number(parser, "--every", argument, 1, RTR_MAX_TIME);
    else if (key == KEY_RUN)
        desc->run = cli_number(parser, "--run", argument, 1, RTR_MAX_TIME);
}

static json_t *list_unrestored(const rtr_trace *trace)
{
    const rtr_header *header = rtr_trace_header(trace);
    json_t *names = json_array();
    for (size_t i = 0; i < header->columns.count; i++)
        if (header->columns.items[i].flags & RTR_COLUMN_UNRESTORED)
            json_array_append_new(names, json_string(header->columns.items[i].name));
    return names;
}

static void print_text(const rtr_audit *audit, uint64_t run)
{
    for (size_t i = 0; i < RTR_MIN(audit->failures.count, (size_t)LISTED); i++) {
        const rtr_audit_failure *failure = &audit->failures.items[i];
        printf("restored at frame %" PRIu64 ": ", failure->restored_at);
        if (!failure->desync.count)
            puts(failure->error.message);
        else if (i == 0)
            cli_print_desync(audit->straight, &failure->desync);
        else
            printf("desync at frame %" PRIu64 "\n", failure->desync.frame);
    }
    printf("%zu of %zu restores part from the straight run within %" PRIu64 " frames\n", audit->failures.count,
           audit->restores, run);
    json_t *names = list_unrestored(audit->straight);
    for (size_t i = 0; i < json_array_size(names); i++)
        fprintf(stderr, "retrace: '%s' was not compared: savestates are not expected to carry it\n",
                json_string_value(json_array_get(names, i)));
    json_decref(names);
}

static void print_json(const rtr_audit *audit)
{
    json_t *failures = json_array();
    for (size_t i = 0; i < audit->failures.count; i++) {
        const rtr_audit_failure *failure = &audit->failures.items[i];
        const rtr_desync *desync = failure->desync.count ? &failure->desync : NULL;
        json_array_append_new(failures, json_pack("{s:I, s:o, s:o}", "restored_at", (json_int_t)failure->restored_at,
                                                  "error", rtr_json_string(desync ? NULL : failure->error.message),
                                                  "desync", cli_desync_json(audit->straight, desync)));
    }
    cli_print_json(json_pack("{s:b, s:I, s:o, s:o}", "ok", !audit->failures.count, "restores",
                             (json_int_t)audit->restores, "failures", failures, "not_compared",
                             list_unrestored(audit->straight)));
}

static int run(int argc, char **argv)
{
    rtr_audit_desc desc = {.run = DEFAULT_RUN};
    cli_call call = cli_parse(&cli_audit_command, argc, argv, &desc);
    desc.place = (rtr_trace_place){call.operands[0], call.store_path};
    desc.replay = cli_replay_desc(&call);
    desc.replay.progress = cli_progress("restore");
    desc.jobs = call.jobs;
    rtr_trace *trace;
    if (!cli_open_trace(&call, call.operands[0], &trace, &call.error))
        return cli_finish(&call, CLI_BAD);
    rtr_audit audit;
    bool ok = rtr_audit_run(trace, &desc, &audit, &call.error);
    cli_progress_end();
    if (ok && call.json)
        print_json(&audit);
    else if (ok)
        print_text(&audit, desc.run);
    int status = audit.failures.count ? CLI_DIFFERENT : CLI_OK;
    rtr_audit_free(&audit);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? status : CLI_BAD);
}

const cli_command cli_audit_command = {
    .name = "audit",
    .summary = "Find out whether a core's savestates are complete",
    .operands = "TRACE",
    .help =
        "It runs the trace's inputs straight through, restores at many frames in fresh processes, and reports where "
        "each parts from the straight run. The status is 1 when any does.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON | CLI_MACHINE | CLI_CONTENT | CLI_JOBS,
    .options = options,
    .parse = parse,
    .run = run,
};
