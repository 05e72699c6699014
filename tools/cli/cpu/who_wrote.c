#include "tools/cli/cpu/show.h"

#include "trace/base/text.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

extern const cli_command cli_who_wrote_command;

enum { KEY_CYCLE = CLI_OWN_KEY, KEY_COUNT };

typedef struct request {
    uint64_t address;
    uint64_t last_cycle;
    uint64_t count;
} request;

static const struct argp_option options[] = {
    {"cycle", KEY_CYCLE, "N", 0, "Look back from this cycle, itself included", 0},
    {"count", KEY_COUNT, "N", 0, "Show the last N writes, latest first", 0},
    {0},
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    request *asked = state->input;
    if (key == KEY_CYCLE)
        asked->last_cycle = cli_number(state, "--cycle", text, 0, RTR_MAX_TIME);
    else if (key == KEY_COUNT)
        asked->count = cli_number(state, "--count", text, 1, RTR_MAX_TIME);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* Into the JSON array, or printed when that is NULL. */
static bool show_write(rtr_bus_history *history, rtr_m6502_listing *listing, uint64_t tick, json_t *writes,
                       rtr_error *error)
{
    rtr_bus_cycle cycle;
    rtr_m6502_instruction instruction;
    if (!rtr_bus_cycle_at(history, tick, &cycle, error) || !rtr_m6502_listing_seek(listing, tick, 0, error) ||
        rtr_m6502_listing_next(listing, &instruction, error) != RTR_STEP_MOVED)
        return false;
    uint64_t frame = rtr_clock_frame_of(&history->clock, tick);
    if (writes) {
        json_array_append_new(writes, json_pack("{si sI sI so}", "value", rtr_bus_data(cycle), "cycle",
                                                (json_int_t)tick, "frame", (json_int_t)frame, "instruction",
                                                cli_instruction_json(&instruction, &history->clock)));
        return true;
    }
    printf("$%04X was given $%02X on cycle %" PRIu64 ", in frame %" PRIu64 ", by\n", rtr_bus_address(cycle),
           rtr_bus_data(cycle), tick, frame);
    cli_print_instruction("  ", &instruction, &history->clock);
    return true;
}

static bool show_writes(cli_call *call, const request *asked, rtr_bus_history *history, rtr_m6502_listing *listing)
{
    uint64_t frame;
    if (!cli_frame(call, history->trace, &frame))
        return false;
    uint64_t tick = RTR_MIN(rtr_clock_frame_end(&history->clock, frame), asked->last_cycle + 1);
    json_t *writes = call->json ? json_array() : NULL;
    rtr_step step = RTR_STEP_MOVED;
    for (uint64_t shown = 0; shown < asked->count && step == RTR_STEP_MOVED; shown++) {
        step = rtr_bus_find_before(history, RTR_BUS_WRITE | UINT16_MAX, RTR_BUS_WRITE | (uint32_t)asked->address, &tick,
                                   &call->error);
        if (step == RTR_STEP_MOVED && !show_write(history, listing, tick, writes, &call->error))
            step = RTR_STEP_FAILED;
        if (step == RTR_STEP_END && !shown && !writes)
            printf("The CPU had not written to $%04" PRIX64 " by then.\n", asked->address);
    }
    if (writes && step != RTR_STEP_FAILED)
        cli_print_json(json_pack("{sI sO}", "address", (json_int_t)asked->address, "writes", writes));
    json_decref(writes);
    return step != RTR_STEP_FAILED;
}

static int run(int argc, char **argv)
{
    request asked = {.last_cycle = RTR_MAX_TIME, .count = 1};
    cli_call call = cli_parse(&cli_who_wrote_command, argc, argv, &asked);
    if (!rtr_text_to_u64(call.operands[1], &asked.address) || asked.address >= RTR_BUS_ADDRESSES) {
        rtr_fail(&call.error, RTR_ERROR_INVALID, "'%s' is not an address from 0 to 0xffff", call.operands[1]);
        return cli_finish(&call, CLI_BAD);
    }
    rtr_trace *trace;
    if (!cli_open_trace(&call, call.operands[0], &trace, &call.error))
        return cli_finish(&call, CLI_BAD);
    rtr_bus_history history;
    rtr_m6502_listing *listing = NULL;
    bool ok = rtr_bus_history_open(trace, &history, &call.error) &&
              rtr_m6502_listing_open(&history, &listing, &call.error) && show_writes(&call, &asked, &history, listing);
    rtr_m6502_listing_close(listing);
    rtr_bus_history_close(&history);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_who_wrote_command = {
    .name = "who-wrote",
    .summary = "Find the 6502 instruction that last wrote to an address",
    .operands = "TRACE ADDR",
    .help = "TRACE was recorded with --bus. The search goes back from the end of the frame --at, or of the trace.",
    .least_operands = 2,
    .most_operands = 2,
    .shared = CLI_JSON | CLI_AT,
    .options = options,
    .parse = parse,
    .run = run,
};
