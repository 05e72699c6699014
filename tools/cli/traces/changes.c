#include "tools/cli/traces/values.h"
#include "trace/codec/events.h"
#include "trace/query/names.h"
#include "trace/read/lookahead.h"

#include <inttypes.h>
#include <stdlib.h>

extern const cli_command cli_changes_command;

enum { EVENT_TEXT = 200 };

typedef struct history {
    const cli_call *call;
    const char *time_name;
    char name[RTR_NAME_TEXT]; /* of the variable at an address that was given as a number */
    bool hex;
    size_t count;
} history;

/* JSON goes out an entry at a time, since a history can have millions. */
static void print_entry(history *shown, uint64_t time, const char *text, json_t *value)
{
    if (!shown->call->json) {
        printf("%" PRIu64 "\t%s\n", time, text);
        return;
    }
    json_t *entry = json_pack("{s:I, s:o, s:s*}", shown->time_name, (json_int_t)time, "value", value, "name",
                              *shown->name ? shown->name : NULL);
    fputs(shown->count++ ? ",\n  " : "[\n  ", stdout);
    json_dumpf(entry, stdout, 0);
    json_decref(entry);
}

static bool print_events(history *shown, rtr_lookahead *ahead, uint64_t to, rtr_error *error)
{
    while (rtr_lookahead_time(ahead) <= to) {
        char text[EVENT_TEXT];
        rtr_event_describe(rtr_cursor_event_body(ahead->cursor), (size_t)rtr_cursor_value(ahead->cursor), text,
                           sizeof text);
        print_entry(shown, rtr_lookahead_time(ahead), text, shown->call->json ? json_string(text) : NULL);
        if (!rtr_lookahead_pass(ahead, error))
            return false;
    }
    return true;
}

static void print_value(history *shown, uint64_t time, rtr_value_size size, uint64_t raw)
{
    char text[RTR_SCALAR_TEXT];
    print_entry(shown, time, cli_value_text(size, raw, shown->hex, text),
                shown->call->json ? rtr_raw_json(size, raw, shown->hex) : NULL);
}

static bool print_values(history *shown, rtr_lookahead *ahead, rtr_value_size size, uint64_t from, uint64_t to,
                         rtr_error *error)
{
    uint64_t last = 0;
    for (uint64_t time = from; time <= to; time = rtr_lookahead_time(ahead)) {
        if (!rtr_lookahead_reach(ahead, time, error))
            return false;
        uint64_t raw = rtr_scalar_significant(size, (uint64_t)ahead->value);
        if (time == from || raw != last)
            print_value(shown, time, size, raw);
        last = raw;
    }
    return true;
}

static bool print_fixed(history *shown, rtr_trace *trace, const rtr_value *value, uint64_t from, uint64_t to,
                        rtr_error *error)
{
    rtr_lookahead ahead = {0};
    if (!rtr_value_times(trace, value, &from, &to, error) || !rtr_value_open_cursor(trace, value, &ahead.cursor, error))
        return false;
    bool ok = rtr_lookahead_start(&ahead, from, error);
    if (ok && value->kind == RTR_COLUMN_EVENT)
        ok = print_events(shown, &ahead, to, error);
    else if (ok)
        ok = print_values(shown, &ahead, value->size, from, to, error);
    rtr_cursor_close(ahead.cursor);
    return ok;
}

/* `unknown` becomes the first reading that the trace cannot tell, if there is one. */
static bool print_followed(history *shown, rtr_trace *trace, const rtr_value *value, uint64_t from, uint64_t to,
                           rtr_reading *unknown, rtr_error *error)
{
    rtr_readings readings;
    bool ok = rtr_value_follow(trace, value, from, to, &readings, error);
    bool has_warned = false;
    for (size_t i = 0; ok && i < readings.count; i++) {
        rtr_reading reading = readings.items[i];
        has_warned = has_warned || cli_warn_of_bus_address(trace, value, reading);
        if (reading.kind == RTR_READING_VALUE)
            print_value(shown, reading.frame, value->size, reading.raw);
        else if (reading.kind == RTR_READING_NULL)
            print_entry(shown, reading.frame, "null", json_null());
        else
            print_entry(shown, reading.frame, "unknown", shown->call->json ? json_string("unknown") : NULL);
        if (reading.kind == RTR_READING_UNKNOWN && unknown->kind != RTR_READING_UNKNOWN)
            *unknown = reading;
    }
    free(readings.items);
    return ok;
}

static bool print_history(cli_call *call, rtr_trace *trace, bool hex)
{
    rtr_value value;
    uint64_t from;
    uint64_t to;
    if (!rtr_value_parse(trace, call->operands[1], &value, &call->error) || !cli_span(call, trace, &from, &to))
        return false;
    history shown = {.call = call, .time_name = value.clock ? value.clock : "frame", .hex = hex};
    if (value.kind == RTR_COLUMN_MEMORY && !value.pointer_count && !rtr_is_name(value.name))
        rtr_trace_name_range(trace, (rtr_range){value.address, value.size.bytes}, shown.name);
    if (*shown.name && !call->json)
        fprintf(stderr, "retrace: %s is %s\n", value.name, shown.name);
    rtr_reading unknown = {0};
    bool ok = value.pointer_count ? print_followed(&shown, trace, &value, from, to, &unknown, &call->error)
                                  : print_fixed(&shown, trace, &value, from, to, &call->error);
    if (ok && call->json)
        puts(shown.count ? "\n]" : "[]");
    return ok && rtr_reading_require(trace, &value, unknown, &call->error);
}

static int run(int argc, char **argv)
{
    bool hex = false;
    cli_call call = cli_parse(&cli_changes_command, argc, argv, &hex);
    rtr_trace *trace = NULL;
    bool ok = cli_open_trace(&call, call.operands[0], &trace, &call.error) && print_history(&call, trace, hex);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_changes_command = {
    .name = "changes",
    .summary = "Print the history of an address or column",
    .operands = "TRACE ADDR[:SIZE]|COLUMN",
    .help = "Each line has a frame and the value from then on, or an event. A column with a clock of its own gives "
            "ticks in place of frames. " RTR_VALUES_HELP,
    .least_operands = 2,
    .most_operands = 2,
    .has_text_operands = true,
    .shared = CLI_SYMBOLS | CLI_JSON | CLI_SPAN | CLI_ASSUME_ZERO,
    .options = cli_hex_options,
    .parse = cli_parse_hex,
    .run = run,
};
