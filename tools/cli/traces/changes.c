#include "tools/cli/cli.h"
#include "trace/codec/events.h"
#include "trace/query/value.h"
#include "trace/read/lookahead.h"

#include <inttypes.h>

extern const cli_command cli_changes_command;

enum { EVENT_TEXT = 200 };

typedef struct history {
    const cli_call *call;
    const char *time_name;
    size_t count;
} history;

/* JSON goes out an entry at a time, since a history can have millions. */
static void print_entry(history *shown, uint64_t time, const char *text, json_t *value)
{
    if (!shown->call->json) {
        printf("%" PRIu64 "\t%s\n", time, text);
        return;
    }
    json_t *entry = json_pack("{s:I, s:o}", shown->time_name, (json_int_t)time, "value", value);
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

static bool print_values(history *shown, rtr_lookahead *ahead, rtr_value_size size, uint64_t from, uint64_t to,
                         rtr_error *error)
{
    /* One bit can stay as it is while its byte changes. */
    uint64_t mask = size.kind == 'b' ? 1U << size.bit : UINT64_MAX;
    uint64_t last = 0;
    for (uint64_t time = from; time <= to; time = rtr_lookahead_time(ahead)) {
        char text[RTR_SCALAR_TEXT];
        if (!rtr_lookahead_reach(ahead, time, error))
            return false;
        uint64_t raw = (uint64_t)ahead->value & mask;
        rtr_scalar number = rtr_scalar_of(size, raw);
        if (time == from || raw != last)
            print_entry(shown, time, rtr_scalar_text(number, text), shown->call->json ? rtr_scalar_json(number) : NULL);
        last = raw;
    }
    return true;
}

static bool print_history(cli_call *call, rtr_trace *trace)
{
    rtr_value value;
    uint64_t from;
    uint64_t to;
    if (!rtr_value_parse(trace, call->operands[1], &value, &call->error) || !cli_span(call, trace, &from, &to))
        return false;
    history shown = {.call = call, .time_name = value.clock ? value.clock : "frame"};
    rtr_lookahead ahead = {0};
    if (!rtr_value_times(trace, &value, &from, &to, &call->error) ||
        !rtr_value_open_cursor(trace, &value, &ahead.cursor, &call->error))
        return false;
    bool ok = rtr_lookahead_start(&ahead, from, &call->error);
    if (ok && value.kind == RTR_COLUMN_EVENT)
        ok = print_events(&shown, &ahead, to, &call->error);
    else if (ok)
        ok = print_values(&shown, &ahead, value.size, from, to, &call->error);
    if (ok && call->json)
        puts(shown.count ? "\n]" : "[]");
    rtr_cursor_close(ahead.cursor);
    return ok;
}

static int run(int argc, char **argv)
{
    cli_call call = cli_parse(&cli_changes_command, argc, argv, NULL);
    rtr_trace *trace = NULL;
    bool ok = cli_open_trace(&call, call.operands[0], &trace, &call.error) && print_history(&call, trace);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_changes_command = {
    .name = "changes",
    .summary = "Print the history of an address or column",
    .operands = "TRACE ADDR[:SIZE]|COLUMN",
    .help = "Each line has a frame and the value from then on, or an event. A column with a clock of its own gives "
            "ticks in place of frames. " RTR_SIZES_HELP,
    .least_operands = 2,
    .most_operands = 2,
    .shared = CLI_JSON | CLI_SPAN | CLI_ASSUME_ZERO,
    .run = run,
};
