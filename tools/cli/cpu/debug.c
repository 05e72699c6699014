#include "replay/debug/gdb/server.h"
#include "tools/cli/machines.h"

#include <inttypes.h>

extern const cli_command cli_debug_command;

enum { KEY_PORT = CLI_OWN_KEY, USUAL_PORT = 2345 };

static const cli_option options[] = {
    {"port", KEY_PORT, "N", "Serve on this port (default 2345; 0 picks a free one)"},
    {0},
};

static void parse(int key, char *argument, const cli_parser *parser)
{
    (void)key;
    *(uint16_t *)parser->input = (uint16_t)cli_number(parser, "--port", argument, 0, UINT16_MAX);
}

static int serve(cli_call *call, rtr_trace *trace, rtr_replay *replay, uint16_t port)
{
    uint64_t frame;
    rtr_gdb_server *server = NULL;
    bool ok = cli_frame(call, trace, &frame) && rtr_gdb_open(replay, trace, frame, &port, &server, &call->error);
    if (ok) {
        printf("At frame %" PRIu64 ". In gdb-multiarch: target remote 127.0.0.1:%u\n", frame, port);
        fflush(stdout);
        ok = rtr_gdb_serve(server, &call->error);
    }
    rtr_gdb_close(server);
    if (!rtr_replay_desync(replay))
        return ok ? CLI_OK : CLI_BAD;
    cli_print_desync(trace, rtr_replay_desync(replay));
    return CLI_DIFFERENT;
}

static int run(int argc, char **argv)
{
    uint16_t port = USUAL_PORT;
    cli_call call = cli_parse(&cli_debug_command, argc, argv, &port);
    cli_guard_against_crash(&call);
    rtr_trace *trace;
    if (!cli_open_trace(&call, call.operands[0], &trace, &call.error))
        return cli_finish(&call, CLI_BAD);
    rtr_replay_desc desc = cli_replay_desc(&call);
    rtr_replay *replay = NULL;
    int status = rtr_replay_open(trace, &desc, &replay, &call.error) ? serve(&call, trace, replay, port) : CLI_BAD;
    rtr_replay_close(replay, &(rtr_error){0});
    rtr_trace_close(trace);
    return cli_finish(&call, status);
}

const cli_command cli_debug_command = {
    .name = "debug",
    .summary = "Serve a PSP or GBA recording to GDB, which can run it backwards",
    .operands = "TRACE",
    .help = "It stops at the last instruction of the frame --at, or of the trace, and serves one GDB on this computer. "
            "Nothing can be written. In GDB, `monitor help` tells how to go to another frame. The status is 1 if a "
            "frame does not replay as it was recorded.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_AT | CLI_MACHINE | CLI_CONTENT,
    .options = options,
    .parse = parse,
    .run = run,
};
