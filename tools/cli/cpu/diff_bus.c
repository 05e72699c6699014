#include "tools/cli/cpu/show.h"
#include "tools/cli/traces/diff.h"
#include "trace/read/bus_history.h"

#include <inttypes.h>

typedef struct side_report {
    const char *margin;
    json_t *cycle; /* both NULL when printing */
    json_t *before;
} side_report;

static bool show(void *user, const rtr_listed *listed)
{
    const side_report *report = user;
    if (!report->cycle)
        cli_print_listed(listed->is_before ? "    " : report->margin, listed);
    else if (listed->is_before)
        json_array_append_new(report->before, cli_listed_json(listed));
    else
        json_object_set_new(report->cycle, "instruction", cli_listed_json(listed));
    return true;
}

static void print_heading(const rtr_bus_divergence *bus)
{
    char texts[2][CLI_CYCLE_TEXT];
    cli_cycle_text(bus->cycles[0], texts[0]);
    cli_cycle_text(bus->cycles[1], texts[1]);
    printf("the bus first differs on cycle %" PRIu64, bus->ticks[0]);
    if (bus->ticks[1] != bus->ticks[0])
        printf(" (B's %" PRIu64 ")", bus->ticks[1]);
    printf(", in frame %" PRIu64 ": %s against %s\n", bus->frame, texts[0], texts[1]);
}

bool cli_report_bus_diff(rtr_trace *const traces[2], const rtr_diff *diff, uint64_t context, json_t *report,
                         rtr_error *error)
{
    const rtr_bus_divergence *bus = &diff->bus;
    if (report && rtr_trace_has_bus(traces[0]) && rtr_trace_has_bus(traces[1]))
        json_object_set_new(report, "first_cycle",
                            bus->differs ? json_integer((json_int_t)bus->ticks[0]) : json_null());
    if (!bus->differs)
        return true;
    side_report sides[2] = {{.margin = "  A "}, {.margin = "  B "}};
    if (report) {
        sides[0].cycle = cli_cycle_json(bus->ticks[0], bus->cycles[0]);
        sides[1].cycle = cli_cycle_json(bus->ticks[1], bus->cycles[1]);
        sides[0].before = json_array();
        json_object_set_new(report, "bus",
                            json_pack("{sI sO sO sO}", "frame", (json_int_t)bus->frame, "a", sides[0].cycle, "b",
                                      sides[1].cycle, "before", sides[0].before));
    } else {
        print_heading(bus);
    }
    bool ok = true;
    for (int side = 0; side < 2; side++) {
        rtr_listing_desc desc = {rtr_trace_first_frame(traces[side]),
                                 rtr_trace_last_frame(traces[side]),
                                 bus->ticks[side],
                                 RTR_LISTING_ANY,
                                 .before = side ? 0 : context,
                                 .count = 1};
        ok = ok && rtr_list_instructions(traces[side], &desc, show, &sides[side], error);
        json_decref(sides[side].cycle);
        json_decref(sides[side].before);
    }
    return ok;
}
