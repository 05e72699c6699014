#include "tools/cli/cpu/show.h"
#include "tools/cli/traces/diff.h"
#include "trace/read/bus_history.h"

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
        json_array_append_new(report->before, rtr_listed_json(listed));
    else
        json_object_set_new(report->cycle, "instruction", rtr_listed_json(listed));
    return true;
}

bool cli_report_bus_diff(const rtr_diff_findings *found, json_t *report, rtr_error *error)
{
    const rtr_bus_divergence *bus = &found->diff.bus;
    if (report && rtr_trace_has_bus(found->compared[0]) && rtr_trace_has_bus(found->compared[1]))
        json_object_set_new(report, "first_cycle",
                            bus->differs ? json_integer((json_int_t)bus->ticks[0]) : json_null());
    if (!bus->differs)
        return true;
    side_report sides[2] = {{.margin = "  A "}, {.margin = "  B "}};
    if (report) {
        sides[0].cycle = rtr_cycle_json(bus->ticks[0], bus->cycles[0]);
        sides[1].cycle = rtr_cycle_json(bus->ticks[1], bus->cycles[1]);
        sides[0].before = json_array();
        json_object_set_new(report, "bus",
                            json_pack("{sI sO sO sO}", "frame", (json_int_t)bus->frame, "a", sides[0].cycle, "b",
                                      sides[1].cycle, "before", sides[0].before));
    } else {
        rtr_buffer heading = {0};
        rtr_put_bus_divergence(&heading, bus);
        cli_print_words(&heading);
    }
    bool ok = true;
    for (int side = 0; side < 2; side++) {
        ok = ok && rtr_diff_findings_list_bus(found, side, show, &sides[side], error);
        json_decref(sides[side].cycle);
        json_decref(sides[side].before);
    }
    return ok;
}
