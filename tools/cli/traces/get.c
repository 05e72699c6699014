#include "tools/cli/traces/values.h"
#include "trace/read/lookahead.h"

extern const cli_command cli_get_command;

/* A column with a clock of its own is read at the frame's last tick. */
static bool read_signal(rtr_trace *trace, rtr_column column, uint64_t frame, int64_t *value, rtr_error *error)
{
    uint64_t from = frame;
    uint64_t time = frame;
    return (!rtr_trace_header(trace)->columns.items[column].clock ||
            cli_ticks_of_frames(trace, column, &from, &time, error)) &&
           rtr_trace_read_signal(trace, time, column, value, error);
}

static bool count_events(rtr_trace *trace, rtr_column column, uint64_t frame, int64_t *count, rtr_error *error)
{
    rtr_lookahead ahead;
    bool ok = rtr_lookahead_open(&ahead, trace, column, frame, error);
    for (*count = 0; ok && rtr_lookahead_time(&ahead) == frame; ++*count)
        ok = rtr_lookahead_pass(&ahead, error);
    rtr_cursor_close(ahead.cursor);
    return ok;
}

static bool read_raw(rtr_trace *trace, const cli_value *value, uint64_t frame, uint64_t *raw, rtr_error *error)
{
    if (value->kind != RTR_COLUMN_MEMORY)
        return (value->kind == RTR_COLUMN_SIGNAL ? read_signal : count_events)(trace, value->column, frame,
                                                                               (int64_t *)raw, error);
    uint8_t bytes[sizeof *raw] = {0};
    bool ok = rtr_trace_read_memory(trace, frame, value->address, bytes, value->size.bytes, error);
    *raw = rtr_load_le(bytes, sizeof bytes);
    return ok;
}

/* Nothing is printed unless every value can be. */
static bool print_values(cli_call *call, rtr_trace *trace, uint64_t frame)
{
    json_t *values = json_object();
    rtr_buffer lines = {0};
    bool ok = true;
    for (int i = 1; ok && i < call->operand_count; i++) {
        cli_value value;
        uint64_t raw = 0;
        char text[CLI_VALUE_TEXT];
        ok = cli_parse_value(trace, call->operands[i], &value, &call->error) &&
             read_raw(trace, &value, frame, &raw, &call->error);
        if (ok) {
            json_object_set_new(values, value.name, cli_size_json(value.size, raw));
            rtr_buffer_printf(&lines, "%s\n", cli_size_text(value.size, raw, text));
        }
    }
    ok = ok && rtr_buffer_check(&lines, &call->error);
    if (ok && call->json)
        cli_print_json(json_pack("{s:I, s:O}", "frame", (json_int_t)frame, "values", values));
    else if (ok)
        fwrite(lines.data, 1, lines.size, stdout);
    json_decref(values);
    rtr_buffer_free(&lines);
    return ok;
}

static int run(int argc, char **argv)
{
    cli_call call = cli_parse(&cli_get_command, argc, argv, NULL);
    rtr_trace *trace = NULL;
    uint64_t frame;
    bool ok = cli_open_trace(&call, call.operands[0], &trace, &call.error) && cli_frame(&call, trace, &frame) &&
              print_values(&call, trace, frame);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_get_command = {
    .name = "get",
    .summary = "Print values at a frame, one a line",
    .operands = "TRACE ADDR[:SIZE]|COLUMN...",
    .help = CLI_SIZES_HELP " An event column gives the number of its events in that frame. Without --at, the frame is "
                           "the last.",
    .least_operands = 2,
    .most_operands = CLI_ANY_NUMBER,
    .shared = CLI_JSON | CLI_AT,
    .run = run,
};
