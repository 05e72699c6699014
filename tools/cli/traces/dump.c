#include "tools/cli/cli.h"
#include "trace/query/value.h"

extern const cli_command cli_dump_command;

enum { KEY_RANGE = CLI_OWN_KEY, STEP = 65536 };

static const cli_option options[] = {
    {"range", KEY_RANGE, "ADDR+LENGTH", "The bytes to write; also FIRST-LAST, or a memory column's name"},
    {0},
};

static void parse(int key, char *argument, const cli_parser *parser)
{
    const char **range = parser->input;
    if (key == KEY_RANGE)
        *range = argument;
}

static void check_options(const cli_parser *parser)
{
    const char **range = parser->input;
    if (!*range)
        cli_refuse(parser, "--range ADDR+LENGTH is needed");
}

static bool write_bytes(cli_call *call, rtr_trace *trace, uint64_t frame, rtr_range range)
{
    static uint8_t bytes[STEP];
    rtr_output output;
    if (!cli_open_output(call, &output))
        return false;
    bool ok = true;
    for (uint32_t done = 0, size; ok && done < range.size && !ferror(output.stream); done += size) {
        size = RTR_MIN(range.size - done, (uint32_t)STEP);
        ok = rtr_trace_read_memory(trace, frame, range.address + done, bytes, size, &call->error);
        if (ok)
            fwrite(bytes, 1, size, output.stream);
    }
    return cli_close_output(call, &output, ok);
}

static bool dump(cli_call *call, rtr_trace *trace, const char *range_text)
{
    uint64_t frame;
    rtr_range range;
    if (!cli_frame(call, trace, &frame) || !rtr_range_parse(trace, range_text, &range, &call->error))
        return false;
    if (rtr_trace_require_memory(trace, range.address, range.size, &call->error))
        return write_bytes(call, trace, frame, range);
    /* A column of scattered ranges is still written, padded so that offsets match addresses. The failure stands. */
    if (rtr_trace_find_column(trace, range_text, &(rtr_column){0}) && rtr_trace_covers(trace, range.address, 1)) {
        rtr_trace_assume_zero(trace);
        if (write_bytes(call, trace, frame, range))
            rtr_fail_in(&call->error, "the gaps in '%s' were written as 0", range_text);
    }
    return false;
}

static int run(int argc, char **argv)
{
    const char *range_text = NULL;
    cli_call call = cli_parse(&cli_dump_command, argc, argv, &range_text);
    rtr_trace *trace = NULL;
    bool ok = cli_open_trace(&call, call.operands[0], &trace, &call.error) && dump(&call, trace, range_text);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_dump_command = {
    .name = "dump",
    .summary = "Write raw bytes of memory at a frame",
    .operands = "TRACE --range ADDR+LENGTH",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_SYMBOLS | CLI_OUTPUT | CLI_AT | CLI_ASSUME_ZERO,
    .options = options,
    .parse = parse,
    .check = check_options,
    .run = run,
};
