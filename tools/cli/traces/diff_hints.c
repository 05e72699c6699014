/* What diff allowed for, and what else it could. */
#include "replay/replay.h"
#include "tools/cli/traces/diff.h"
#include "trace/base/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_HINTS = 4, HINT_TEXT = 128 };

typedef struct hint {
    const char *flag;
    char why[HINT_TEXT];
} hint;

static bool can_replay(const rtr_diff *diff)
{
    rtr_error ignored;
    return rtr_replay_check_trace(diff->traces[0], &ignored) && rtr_replay_check_trace(diff->traces[1], &ignored);
}

static size_t list_hints(const rtr_diff *diff, const rtr_diff_hints *found, hint hints[MOST_HINTS])
{
    size_t count = 0;
    if (found->unwritten_bytes) {
        hints[count].flag = "--written";
        snprintf(hints[count++].why, HINT_TEXT, "%zu bytes differ before either side has written them",
                 found->unwritten_bytes);
    }
    if (found->shift) {
        hints[count].flag = "--shift auto";
        snprintf(hints[count++].why, HINT_TEXT, "memory agrees best with --shift %" PRId64, found->shift);
    }
    if (found->pictures_never_agree && can_replay(diff))
        hints[count++] = (hint){"--any-palette", "the pictures may differ only in their palettes or borders"};
    if (found->sound_never_agrees)
        hints[count++] = (hint){"--ignore audio", "emulators seldom make the very same samples"};
    return count;
}

void cli_report_hints(const rtr_diff *diff, const rtr_diff_hints *found, json_t *report)
{
    hint hints[MOST_HINTS];
    size_t count = list_hints(diff, found, hints);
    json_t *list = json_array();
    if (count && !report)
        puts("between two emulators, these may help");
    for (size_t i = 0; i < count; i++)
        if (report)
            json_array_append_new(list, json_pack("{ss ss}", "flag", hints[i].flag, "why", hints[i].why));
        else
            printf("  %-16s %s\n", hints[i].flag, hints[i].why);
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

static bool pads_differ(const rtr_diff *diff)
{
    for (const rtr_column_divergence *item = diff->columns.items; item != RTR_ARRAY_END(diff->columns); item++)
        if (strncmp(rtr_trace_column_name(diff->traces[0], item->where.column), "pad.", strlen("pad.")) == 0)
            return true;
    return false;
}

static void print_allowances(const rtr_diff *diff, const rtr_diff_desc *asked, const rtr_bus_log *bus)
{
    if (asked->finds_shift)
        printf("the shift was found to be %" PRId64 "\n", diff->shift + bus->shift);
    if (asked->finds_shift && diff->shift && pads_differ(diff))
        printf("for both games to see the inputs at the same time, record %s with them %lld frames later\n",
               diff->shift > 0 ? "B" : "A", llabs(diff->shift));
    if (bus->trace)
        printf("the bus was compared from cycle %" PRIu64 "\n", bus->first_cycle);
    if (asked->written_only)
        printf("left out: %zu bytes that differed while neither side had written them\n", diff->unwritten_bytes);
    if (!diff->pictures.is_compared)
        return;
    printf("whatever the palettes, %" PRIu64 " of %" PRIu64 " pictures differ", diff->pictures.frame_count,
           diff->to - diff->from + 1);
    if (diff->pictures.recoloured_count)
        printf("; %" PRIu64 " of those only in colour", diff->pictures.recoloured_count);
    putchar('\n');
}

void cli_report_allowances(const rtr_diff *diff, const rtr_diff_desc *asked, const rtr_bus_log *bus, json_t *report)
{
    if (report)
        add_allowances(diff, asked, bus, report);
    else
        print_allowances(diff, asked, bus);
}
