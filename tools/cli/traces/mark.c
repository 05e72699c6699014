#include "tools/cli/traces/info.h"

#include <inttypes.h>

extern const cli_command cli_mark_command;

enum { KEY_REMOVE = CLI_OWN_KEY, KEY_RENAME };

typedef struct marking {
    const char *name;
    bool remove;
    const char *new_name;
} marking;

static const struct argp_option options[] = {
    {"remove", KEY_REMOVE, NULL, 0, "Remove the marker", 0},
    {"rename", KEY_RENAME, "NEW", 0, "Give the marker another name", 0},
    {0},
};

static error_t parse(int key, char *argument, struct argp_state *state)
{
    marking *own = state->input;
    if (key == KEY_REMOVE)
        own->remove = true;
    else if (key == KEY_RENAME)
        own->new_name = argument;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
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
        cli_print_json(cli_markers_json(trace));
    rtr_trace_close(trace);
    return true;
}

static bool change(cli_call *call, const marking *own)
{
    rtr_trace *trace;
    if (!cli_open_trace(call, call->operands[0], &trace, &call->error))
        return false;
    rtr_marker_edit edit = {.name = own->name, .has_frame = true, .may_move = true};
    if (own->remove || own->new_name)
        edit = (rtr_marker_edit){.old_name = own->name, .name = own->new_name};
    bool ok = cli_frame(call, trace, &edit.frame);
    rtr_trace_close(trace);
    return ok && rtr_named_edit_marker(call->store_path, call->operands[0], &edit, &call->error) &&
           (!call->json || list(call));
}

static int run(int argc, char **argv)
{
    marking own = {0};
    cli_call call = cli_parse(&cli_mark_command, argc, argv, &own);
    own.name = call.operand_count > 1 ? call.operands[1] : NULL;
    int actions = own.remove + (own.new_name != NULL) + (call.at != NULL);
    bool ok =
        (actions <= (own.name != NULL) ||
         rtr_fail(&call.error, RTR_ERROR_INVALID, "give a NAME, and at most one of --at, --rename and --remove")) &&
        (own.name ? change(&call, &own) : list(&call));
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_mark_command = {
    .name = "mark",
    .summary = "List, set, rename or remove markers",
    .operands = "TRACE [NAME]",
    .help = "NAME is set at --at, or else at the last frame, which during a recording is the latest one saved. Without "
            "a NAME it lists the markers.",
    .least_operands = 1,
    .most_operands = 2,
    .shared = CLI_JSON | CLI_AT,
    .options = options,
    .parse = parse,
    .run = run,
};
