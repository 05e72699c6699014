/* What diff allowed for, and what else it could. */
#include "tools/cli/traces/diff.h"
#include "trace/base/json.h"

void cli_report_hints(const rtr_diff_findings *found, json_t *report)
{
    rtr_remedy hints[RTR_MOST_HINTS];
    size_t count = rtr_list_hints(found, hints);
    json_t *list = json_array();
    if (count && !report)
        puts("between two emulators, these may help");
    for (size_t i = 0; i < count; i++) {
        char flag[CLI_FLAG_TEXT];
        cli_spell_remedy(hints[i], flag);
        if (report)
            json_array_append_new(list, json_pack("{ss ss}", "flag", flag, "why", hints[i].why));
        else
            printf("  %-16s %s\n", flag, hints[i].why);
    }
    if (report)
        json_object_set(report, "suggestions", list);
    json_decref(list);
}

static void add_allowances(const rtr_diff *diff, const rtr_diff_desc *asked, const rtr_bus_log *bus, json_t *report)
{
    json_object_set_new(report, "shift", json_integer(diff->shift + bus->shift));
    if (bus->trace)
        json_object_set_new(report, "bus_from_cycle", json_integer((json_int_t)bus->first_cycle));
    if (asked->written_only)
        json_object_set_new(report, "unwritten_bytes", json_integer((json_int_t)diff->unwritten_bytes));
    if (diff->pictures.is_compared)
        json_object_set_new(report, "pictures",
                            json_pack("{sI sI}", "differing", (json_int_t)diff->pictures.frame_count, "only_in_colour",
                                      (json_int_t)diff->pictures.recoloured_count));
}

void cli_report_allowances(const rtr_diff_findings *found, json_t *report)
{
    if (report) {
        add_allowances(&found->diff, found->asked, &found->bus, report);
        return;
    }
    rtr_buffer text = {0};
    rtr_put_allowances(&text, found);
    cli_print_words(&text);
}
