#include "tools/cli/cpu/show.h"

#include "trace/read/inspect.h"

#include <inttypes.h>

extern const cli_command cli_disasm_command;

enum { KEY_CYCLE = CLI_OWN_KEY, KEY_LINE, KEY_BEFORE, KEY_COUNT, KEY_BUS };
enum { USUAL_COUNT = 20 };

#define NOT_GIVEN UINT64_MAX

typedef struct request {
    uint64_t cycle;
    uint64_t line;
    uint64_t before;
    uint64_t count;
    bool bus;
} request;

static const struct argp_option options[] = {
    {"cycle", KEY_CYCLE, "N", 0, "Start at the instruction in progress on this cycle", 0},
    {"line", KEY_LINE, "N", 0, "Start at this line of a CPU log", 0},
    {"before", KEY_BEFORE, "N", 0, "Also list N instructions before the start", 0},
    {"count", KEY_COUNT, "N", 0, "List N instructions from the start (20 after --cycle or --line, else all)", 0},
    {"bus", KEY_BUS, NULL, 0, "Show each instruction's bus cycles", 0},
    {0},
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    request *asked = state->input;
    if (key == KEY_CYCLE)
        asked->cycle = cli_number(state, "--cycle", text, 0, RTR_MAX_TIME);
    else if (key == KEY_LINE)
        asked->line = cli_number(state, "--line", text, 1, RTR_MAX_TIME);
    else if (key == KEY_BEFORE)
        asked->before = cli_number(state, "--before", text, 0, RTR_MAX_TIME);
    else if (key == KEY_COUNT)
        asked->count = cli_number(state, "--count", text, 1, RTR_MAX_TIME);
    else if (key == KEY_BUS)
        asked->bus = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* A listing can be far larger than memory, so its JSON array is printed an element at a time. */
static void print_element(json_t *element, uint64_t index)
{
    fputs(index ? ",\n" : "[\n", stdout);
    json_dumpf(element, stdout, 0);
    json_decref(element);
}

static void end_elements(const cli_call *call, uint64_t count)
{
    if (call->json)
        puts(count ? "\n]" : "[]");
}

static bool choose_ticks(cli_call *call, const rtr_trace *trace, const rtr_clock *clock, uint64_t *first, uint64_t *end)
{
    uint64_t from;
    uint64_t to;
    if (!cli_span(call, trace, &from, &to))
        return false;
    *first = rtr_clock_frame_start(clock, from);
    *end = rtr_clock_frame_end(clock, to);
    return true;
}

static bool list_instructions(cli_call *call, const request *asked, rtr_bus_history *history,
                              rtr_m6502_listing *listing)
{
    const rtr_clock *clock = &history->clock;
    uint64_t first;
    uint64_t end;
    if (!choose_ticks(call, history->trace, clock, &first, &end))
        return false;
    if (asked->cycle != NOT_GIVEN && (asked->cycle < first || asked->cycle >= end))
        return rtr_fail(&call->error, RTR_ERROR_INVALID,
                        "%s: has no cycle %" PRIu64 "; the %" PRIu64 " cycles of these frames start at %" PRIu64,
                        rtr_trace_name(history->trace), asked->cycle, end - first, first);
    first = asked->cycle == NOT_GIVEN ? first : asked->cycle;
    if (!rtr_m6502_listing_seek(listing, first, asked->before, &call->error))
        return false;
    uint64_t shown = 0;
    for (uint64_t left = asked->count; left && !ferror(stdout); shown++) {
        rtr_m6502_instruction instruction;
        rtr_step step = rtr_m6502_listing_next(listing, &instruction, &call->error);
        if (step == RTR_STEP_FAILED)
            return false;
        if (step == RTR_STEP_END || instruction.tick >= end)
            break;
        left -= instruction.tick + instruction.cycle_count > first;
        if (call->json)
            print_element(cli_instruction_json(&instruction, clock), shown);
        else
            cli_print_instruction("", &instruction, clock);
        if (asked->bus && !call->json)
            cli_print_cycles(&instruction);
    }
    end_elements(call, shown);
    return true;
}

static bool list_bus(cli_call *call, const request *asked, rtr_trace *trace)
{
    if (asked->line != NOT_GIVEN)
        return rtr_fail(&call->error, RTR_ERROR_INVALID, "%s: is not a CPU log, so it has no lines; use --cycle",
                        rtr_trace_name(trace));
    rtr_bus_history history;
    rtr_m6502_listing *listing = NULL;
    bool ok = rtr_bus_history_open(trace, &history, &call->error) &&
              rtr_m6502_listing_open(&history, &listing, &call->error) &&
              list_instructions(call, asked, &history, listing);
    rtr_m6502_listing_close(listing);
    rtr_bus_history_close(&history);
    return ok;
}

/* Moves `first` to the last row in which a rising field is at most the value. */
static bool find_row(cli_call *call, rtr_cpulog *log, size_t field, uint64_t value, uint64_t *first, uint64_t end)
{
    if (value == NOT_GIVEN)
        return true;
    if (!rtr_cpulog_has(log->fields, field))
        return rtr_fail(&call->error, RTR_ERROR_INVALID, "%s: has no column %s", rtr_trace_name(log->trace),
                        rtr_cpulog_column_name(field));
    rtr_cpulog_row row;
    if (*first < end && !rtr_cpulog_row_at(log, end - 1, &row, &call->error))
        return false;
    if (*first < end &&
        (int64_t)value > row.values[field] + (field == RTR_CPULOG_CYCLE ? RTR_M6502_LONGEST_INSTRUCTION : 0))
        return rtr_fail(&call->error, RTR_ERROR_NOT_FOUND, "%s: its last %s is %" PRId64, rtr_trace_name(log->trace),
                        rtr_cpulog_column_name(field), row.values[field]);
    while (*first + 1 < end) {
        uint64_t middle = *first + (end - *first) / 2;
        if (!rtr_cpulog_row_at(log, middle, &row, &call->error))
            return false;
        *(row.values[field] <= (int64_t)value ? first : &end) = middle;
    }
    return true;
}

static bool list_rows(cli_call *call, const request *asked, rtr_cpulog *log)
{
    uint64_t first;
    uint64_t end;
    if (!choose_ticks(call, log->trace, &log->clock, &first, &end) ||
        !find_row(call, log, RTR_CPULOG_CYCLE, asked->cycle, &first, end) ||
        !find_row(call, log, RTR_CPULOG_LINE, asked->line, &first, end))
        return false;
    end = first + RTR_MIN(asked->count, RTR_MAX(end, first) - first);
    first -= RTR_MIN(asked->before, first - log->clock.first_tick);
    for (uint64_t index = first; index < end && !ferror(stdout); index++) {
        rtr_cpulog_row row;
        if (!rtr_cpulog_row_at(log, index, &row, &call->error))
            return false;
        if (call->json)
            print_element(cli_row_json(&row), index - first);
        else
            cli_print_row("", &row);
    }
    end_elements(call, end - first);
    return true;
}

static bool list_log(cli_call *call, const request *asked, rtr_trace *trace)
{
    rtr_cpulog log;
    bool ok = rtr_cpulog_open(trace, &log, &call->error) && list_rows(call, asked, &log);
    rtr_cpulog_close(&log);
    return ok;
}

static int run(int argc, char **argv)
{
    request asked = {.cycle = NOT_GIVEN, .line = NOT_GIVEN, .count = NOT_GIVEN};
    cli_call call = cli_parse(&cli_disasm_command, argc, argv, &asked);
    if (asked.count == NOT_GIVEN && (asked.cycle != NOT_GIVEN || asked.line != NOT_GIVEN))
        asked.count = USUAL_COUNT;
    if (call.at)
        call.from = call.to = call.at;
    rtr_trace *trace;
    if (!cli_open_trace(&call, call.operands[0], &trace, &call.error))
        return cli_finish(&call, CLI_BAD);
    bool ok = (rtr_trace_has_cpulog(trace) ? list_log : list_bus)(&call, &asked, trace);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_disasm_command = {
    .name = "disasm",
    .summary = "List a 6502's instructions and registers",
    .operands = "TRACE",
    .help = "TRACE was recorded with --bus, or is a CPU log. Each line has the registers before its instruction.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON | CLI_AT | CLI_SPAN,
    .options = options,
    .parse = parse,
    .run = run,
};
