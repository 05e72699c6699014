#include "tools/cli/cli.h"
#include "trace/query/summary.h"

#include <inttypes.h>

extern const cli_command cli_mark_command;

enum { KEY_REMOVE = CLI_OWN_KEY, KEY_RENAME };

typedef struct marking {
    bool remove;
    const char *new_name;
} marking;

static const cli_option options[] = {
    {"remove", KEY_REMOVE, NULL, "Remove the marker"},
    {"rename", KEY_RENAME, "NEW", "Give the marker another name"},
    {0},
};

static void parse(int key, char *argument, const cli_parser *parser)
{
    marking *own = parser->input;
    if (key == KEY_REMOVE)
        own->remove = true;
    else if (key == KEY_RENAME)
        own->new_name = argument;
}

static bool list(cli_call *call)
{
    rtr_trace *trace;
    if (!cli_open_trace(call, call->operands[0], &trace, &call->error))
        return false;
    uint64_t frame;
    const char *name;
    for (size_t i = 0; !call->json && (name = rtr_trace_marker_at(trace, i, &frame)); i++)
        printf("%" PRIu64 "\t%s\n", frame, name);
    if (call->json)
        cli_print_json(rtr_markers_json(trace));
    rtr_trace_close(trace);
    return true;
}

static bool find_frame(cli_call *call, uint64_t *frame)
{
    rtr_trace *trace = NULL;
    bool ok = cli_open_trace(call, call->operands[0], &trace, &call->error) && cli_frame(call, trace, frame);
    rtr_trace_close(trace);
    return ok;
}

static bool mark(cli_call *call, const marking *own)
{
    const char *name = call->operand_count > 1 ? call->operands[1] : NULL;
    int actions = own->remove + (own->new_name != NULL) + (call->at != NULL);
    if (actions > (name != NULL))
        return rtr_fail(&call->error, RTR_ERROR_INVALID, "give a NAME, and at most one of --at, --rename and --remove");
    if (!name)
        return list(call);
    rtr_marker_edit edit = {.name = name, .has_frame = true, .may_move = true};
    if (own->remove || own->new_name)
        edit = (rtr_marker_edit){.old_name = name, .name = own->new_name};
    return find_frame(call, &edit.frame) &&
           rtr_named_edit_marker(call->store_path, call->operands[0], &edit, &call->error) &&
           (!call->json || list(call));
}

static int run(int argc, char **argv)
{
    marking own = {0};
    cli_call call = cli_parse(&cli_mark_command, argc, argv, &own);
    return cli_finish(&call, mark(&call, &own) ? CLI_OK : CLI_BAD);
}

const cli_command cli_mark_command = {
    .name = "mark",
    .summary = "List, set, rename or remove markers",
    .operands = "TRACE [NAME]",
    .help = "NAME is set at --at, or else at the last frame, which during a recording is the latest one saved. Without "
            "a NAME it lists the markers.",
    .least_operands = 1,
    .most_operands = 2,
    .has_text_operands = true,
    .shared = CLI_JSON | CLI_AT,
    .options = options,
    .parse = parse,
    .run = run,
};
