#include "tools/cli/cli.h"
#include "tools/retroarch/setup.h"
#include "trace/base/os/environment.h"
#include "trace/base/os/shell.h"

#include <stdlib.h>

extern const cli_command cli_retroarch_command;

enum { KEY_TRACES = CLI_OWN_KEY, KEY_INTO, KEY_LEAVE_OUT };

static const cli_option options[] = {
    {"traces", KEY_TRACES, "DIR", "Where the traces go (default: " RTR_DATA_FOLDER_TEXT "/retrace/traces)"},
    {"into", KEY_INTO, "DIR", "Where the wrapper goes (default: " RTR_DATA_FOLDER_TEXT "/retrace/wrappers)"},
    {"leave-out", KEY_LEAVE_OUT, "RANGES", "Record only check values of this memory, and no keyframes"},
    {0},
};

static void parse(int key, char *argument, const cli_parser *parser)
{
    wrapper_order *order = parser->input;
    if (key == KEY_TRACES)
        order->traces = argument;
    else if (key == KEY_LEAVE_OUT && order->leave_out)
        cli_refuse(parser, "give --leave-out once, with commas between its ranges");
    else if (key == KEY_LEAVE_OUT)
        order->leave_out = argument;
    else if (key == KEY_INTO)
        order->folder = argument;
}

static void report(const cli_call *call, const wrapper_setup *setup)
{
    if (call->json) {
        cli_print_json(json_pack("{s:o, s:o, s:o}", "wrapper", rtr_json_string(setup->wrapper), "core",
                                 rtr_json_string(setup->core), "traces", rtr_json_string(setup->traces)));
        return;
    }
    char *quoted = rtr_shell_quote(setup->wrapper);
    printf("wrapped %s\nTo play and record:\n\n  retroarch -L %s GAME\n\n", setup->core, quoted ? quoted : "WRAPPER");
    printf("Each game that you start makes a trace in %s\n", setup->traces);
    free(quoted);
}

static int run(int argc, char **argv)
{
    wrapper_order order = {0};
    cli_call call = cli_parse(&cli_retroarch_command, argc, argv, &order);
    order.core = call.operands[0];
    wrapper_setup setup = {0};
    bool ok = wrapper_setup_write(&order, &setup, &call.error);
    if (ok)
        report(&call, &setup);
    wrapper_setup_free(&setup);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_retroarch_command = {
    .name = "retroarch",
    .summary = "Wrap a libretro core, so that RetroArch records while you play",
    .operands = "CORE",
    .help = "CORE is a name, such as nestopia, or a path. The wrapper is a core that runs the real one with your pads, "
            "saves, states and options. None of RetroArch's files is changed. Run this again after upgrading retrace.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON,
    .options = options,
    .parse = parse,
    .run = run,
};
