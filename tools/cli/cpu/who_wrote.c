#include "tools/cli/cpu/show.h"

#include "trace/query/value.h"

#include <inttypes.h>
#include <string.h>

extern const cli_command cli_who_wrote_command;

enum { KEY_CYCLE = CLI_OWN_KEY, KEY_COUNT };

typedef struct request {
    uint32_t address;
    uint64_t last_cycle;
    uint64_t count;
    uint64_t shown;
    json_t *writes; /* NULL when printing */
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

static json_t *write_json(const rtr_bus_write *write)
{
    json_t *object = json_pack("{si sI sI so}", "value", write->value, "cycle", (json_int_t)write->cycle, "frame",
                               (json_int_t)write->frame, "instruction", cli_listed_json(&write->instruction));
    if (write->has_beam) {
        json_object_set_new(object, "scanline", json_integer(write->beam.line));
        json_object_set_new(object, "dot", json_integer(write->beam.dot));
    }
    return object;
}

static void print_write(uint32_t address, const rtr_bus_write *write)
{
    printf("$%04X was given $%02X on cycle %" PRIu64 ", in frame %" PRIu64, address, write->value, write->cycle,
           write->frame);
    if (write->has_beam)
        printf(", at dot %u of scanline %u", write->beam.dot, write->beam.line);
    puts(", by");
    cli_print_listed("  ", &write->instruction);
}

static bool show(void *user, const rtr_bus_write *write)
{
    request *asked = user;
    if (asked->writes)
        json_array_append_new(asked->writes, write_json(write));
    else
        print_write(asked->address, write);
    return ++asked->shown < asked->count;
}

static int run(int argc, char **argv)
{
    request asked = {.last_cycle = RTR_MAX_TIME, .count = 1};
    cli_call call = cli_parse(&cli_who_wrote_command, argc, argv, &asked);
    if (!rtr_address_parse(call.operands[1], strlen(call.operands[1]), &asked.address) ||
        asked.address >= RTR_BUS_ADDRESSES) {
        rtr_fail(&call.error, RTR_ERROR_INVALID, "'%s' is not an address from 0 to 0xffff", call.operands[1]);
        return cli_finish(&call, CLI_BAD);
    }
    rtr_trace *trace;
    if (!cli_open_trace(&call, call.operands[0], &trace, &call.error))
        return cli_finish(&call, CLI_BAD);
    uint64_t frame;
    asked.writes = call.json ? json_array() : NULL;
    bool ok = cli_frame(&call, trace, &frame) &&
              rtr_list_writes(trace, (uint16_t)asked.address, frame, asked.last_cycle, show, &asked, &call.error);
    if (ok && call.json)
        cli_print_json(json_pack("{sI sO}", "address", (json_int_t)asked.address, "writes", asked.writes));
    else if (ok && !asked.shown)
        printf("The CPU had not written to $%04X by then.\n", asked.address);
    json_decref(asked.writes);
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
