#include "tools/cli/cpu/diff.h"

#include "tools/cli/cpu/show.h"

#include <inttypes.h>

typedef struct side {
    rtr_bus_history history;
    rtr_m6502_listing *listing;
    uint64_t tick;
    rtr_bus_cycle cycle;
} side;

static bool open_side(rtr_trace *trace, uint64_t tick, uint64_t context, side *opened, rtr_error *error)
{
    opened->tick = tick;
    return rtr_bus_history_open(trace, &opened->history, error) &&
           rtr_bus_cycle_at(&opened->history, tick, &opened->cycle, error) &&
           rtr_m6502_listing_open(&opened->history, &opened->listing, error) &&
           rtr_m6502_listing_seek(opened->listing, tick, context, error);
}

/* Up to the instruction that holds the cycle, which goes under the key; the earlier ones go in "before". */
static bool list_side(side *listed, const char *margin, const char *key, json_t *bus, rtr_error *error)
{
    const rtr_clock *clock = &listed->history.clock;
    for (;;) {
        rtr_m6502_instruction instruction;
        rtr_step step = rtr_m6502_listing_next(listed->listing, &instruction, error);
        if (step != RTR_STEP_MOVED)
            return step == RTR_STEP_END;
        bool reached = instruction.tick + instruction.cycle_count > listed->tick;
        if (!bus)
            cli_print_instruction(reached ? margin : "    ", &instruction, clock);
        else if (reached)
            json_object_set_new(json_object_get(bus, key), "instruction", cli_instruction_json(&instruction, clock));
        else
            json_array_append_new(json_object_get(bus, "before"), cli_instruction_json(&instruction, clock));
        if (reached)
            return true;
    }
}

static void print_heading(const side sides[2])
{
    char texts[2][CLI_CYCLE_TEXT];
    cli_cycle_text(sides[0].cycle, texts[0]);
    cli_cycle_text(sides[1].cycle, texts[1]);
    printf("the bus first differs on cycle %" PRIu64, sides[0].tick);
    if (sides[1].tick != sides[0].tick)
        printf(" (B's %" PRIu64 ")", sides[1].tick);
    printf(", in frame %" PRIu64 ": %s against %s\n", rtr_clock_frame_of(&sides[0].history.clock, sides[0].tick),
           texts[0], texts[1]);
}

static bool show(side sides[2], json_t *report, rtr_error *error)
{
    json_t *bus = NULL;
    if (report) {
        bus =
            json_pack("{sI so so s[]}", "frame", (json_int_t)rtr_clock_frame_of(&sides[0].history.clock, sides[0].tick),
                      "a", cli_cycle_json(sides[0].tick, sides[0].cycle), "b",
                      cli_cycle_json(sides[1].tick, sides[1].cycle), "before");
        json_object_set(report, "bus", bus);
    } else {
        print_heading(sides);
    }
    bool ok = list_side(&sides[0], "  A ", "a", bus, error) && list_side(&sides[1], "  B ", "b", bus, error);
    json_decref(bus);
    return ok;
}

bool cli_report_bus_diff(rtr_trace *const traces[2], const rtr_diff *diff, uint64_t context, json_t *report,
                         rtr_error *error)
{
    if (report && rtr_trace_has_bus(traces[0]) && rtr_trace_has_bus(traces[1]))
        json_object_set_new(report, "first_cycle",
                            diff->bus_differs ? json_integer((json_int_t)diff->first_cycles[0]) : json_null());
    if (!diff->bus_differs)
        return true;
    side sides[2] = {0};
    bool ok = open_side(traces[0], diff->first_cycles[0], context, &sides[0], error) &&
              open_side(traces[1], diff->first_cycles[1], 0, &sides[1], error) && show(sides, report, error);
    for (int i = 0; i < 2; i++) {
        rtr_m6502_listing_close(sides[i].listing);
        rtr_bus_history_close(&sides[i].history);
    }
    return ok;
}
