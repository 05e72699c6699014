#include "tools/cli/traces/values.h"

extern const cli_command cli_get_command;

/* Nothing is printed unless every value can be. */
static bool print_values(cli_call *call, rtr_trace *trace, uint64_t frame, bool hex)
{
    json_t *values = json_object();
    rtr_buffer lines = {0};
    bool ok = true;
    for (int i = 1; ok && i < call->operand_count; i++) {
        rtr_value value;
        rtr_reading reading;
        char text[RTR_SCALAR_TEXT];
        ok = rtr_value_parse(trace, call->operands[i], &value, &call->error) &&
             rtr_value_read_raw(trace, &value, frame, &reading, &call->error);
        if (ok) {
            cli_warn_of_bus_address(trace, &value, reading);
            json_object_set_new(values, value.name, rtr_raw_json(value.size, reading.raw, hex));
            rtr_buffer_printf(&lines, "%s\n", cli_value_text(value.size, reading.raw, hex, text));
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
    bool hex = false;
    cli_call call = cli_parse(&cli_get_command, argc, argv, &hex);
    rtr_trace *trace = NULL;
    uint64_t frame;
    bool ok = cli_open_trace(&call, call.operands[0], &trace, &call.error) && cli_frame(&call, trace, &frame) &&
              print_values(&call, trace, frame, hex);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_get_command = {
    .name = "get",
    .summary = "Print values at a frame, one a line",
    .operands = "TRACE ADDR[:SIZE]|COLUMN...",
    .help = RTR_VALUES_HELP " An event column gives the number of its events in that frame. Without --at, the frame is "
                            "the last.",
    .least_operands = 2,
    .most_operands = CLI_ANY_NUMBER,
    .has_text_operands = true,
    .shared = CLI_SYMBOLS | CLI_JSON | CLI_AT | CLI_ASSUME_ZERO,
    .options = cli_hex_options,
    .parse = cli_parse_hex,
    .run = run,
};
