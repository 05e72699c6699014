#include "tools/cli/traces/diff.h"
#include "trace/base/json.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_SPELLED_OUT = 8, FLAG_TEXT = RTR_GAP_TEXT + sizeof "--ignore " };

static bool is_one_sided(const rtr_diff_gap *gap)
{
    return gap->cause == RTR_GAP_ONLY_IN_A || gap->cause == RTR_GAP_ONLY_IN_B;
}

/* Empty when no flag would help. */
static void spell_flag(const rtr_diff *diff, const rtr_diff_gap *gap, char flag[FLAG_TEXT])
{
    char name[RTR_GAP_TEXT];
    rtr_diff_name_gap(gap, name);
    *flag = 0;
    if (gap->cause == RTR_GAP_CROPPED || gap->cause == RTR_GAP_MOVED || gap->kind == RTR_GAP_LINES ||
        gap->kind == RTR_GAP_CYCLES || gap->kind == RTR_GAP_CUT_LINE)
        snprintf(flag, FLAG_TEXT, "--common");
    else if (gap->kind == RTR_GAP_COLUMN || gap->kind == RTR_GAP_ADDRESSES)
        snprintf(flag, FLAG_TEXT, "--ignore %s", name);
    else if (gap->kind == RTR_GAP_FIRST_FRAMES)
        snprintf(flag, FLAG_TEXT, "--from %" PRIu64, diff->from);
    else if (gap->kind == RTR_GAP_LAST_FRAMES)
        snprintf(flag, FLAG_TEXT, "--to %" PRIu64, diff->to);
}

static void print_advice(const rtr_diff *diff)
{
    size_t one_sided = 0;
    for (size_t i = 0; i < diff->gaps.count; i++)
        one_sided += is_one_sided(&diff->gaps.items[i]);
    bool uses_common = one_sided > MOST_SPELLED_OUT;
    printf("to leave that out:%s", uses_common ? " --common" : "");
    for (const rtr_diff_gap *gap = diff->gaps.items; gap != RTR_ARRAY_END(diff->gaps); gap++) {
        char flag[FLAG_TEXT];
        spell_flag(diff, gap, flag);
        if (!uses_common || !is_one_sided(gap))
            printf(" %s", flag);
    }
    putchar('\n');
}

void cli_print_gaps(const rtr_diff *diff, size_t limit)
{
    if (!diff->gaps.count)
        return;
    puts("not compared");
    size_t shown = RTR_MIN(diff->gaps.count, RTR_MAX(limit, MOST_SPELLED_OUT));
    for (size_t i = 0; i < shown; i++) {
        char name[RTR_GAP_TEXT];
        char reason[RTR_GAP_TEXT];
        rtr_diff_name_gap(&diff->gaps.items[i], name);
        rtr_diff_explain_gap(diff, &diff->gaps.items[i], reason);
        printf("  %-16s %s\n", name, reason);
    }
    if (shown < diff->gaps.count)
        printf("  and %zu more; --limit shows them\n", diff->gaps.count - shown);
    if (!diff->differs && diff->compared_columns)
        print_advice(diff);
}

static json_t *one_sided_columns(const rtr_diff *diff, rtr_gap_cause cause)
{
    json_t *names = json_array();
    const char *last = NULL;
    for (const rtr_diff_gap *gap = diff->gaps.items; gap != RTR_ARRAY_END(diff->gaps); gap++) {
        if (gap->cause != cause || !gap->column || gap->column == last)
            continue;
        json_array_append_new(names, json_string(gap->column));
        last = gap->column;
    }
    return names;
}

void cli_add_gaps(const rtr_diff *diff, json_t *report)
{
    json_t *gaps = json_array();
    for (const rtr_diff_gap *gap = diff->gaps.items; gap != RTR_ARRAY_END(diff->gaps); gap++) {
        char name[RTR_GAP_TEXT];
        char reason[RTR_GAP_TEXT];
        char flag[FLAG_TEXT];
        rtr_diff_name_gap(gap, name);
        rtr_diff_explain_gap(diff, gap, reason);
        spell_flag(diff, gap, flag);
        json_array_append_new(gaps, json_pack("{so so s:s?}", "what", rtr_json_string(name), "why",
                                              rtr_json_string(reason), "leave_out", *flag ? flag : NULL));
    }
    const char *verdict = diff->gaps.count ? "cannot tell" : "same";
    json_object_set_new(report, "verdict", json_string(diff->differs ? "different" : verdict));
    json_object_set_new(report, "not_compared", gaps);
    json_object_set_new(report, "only_in_a", one_sided_columns(diff, RTR_GAP_ONLY_IN_A));
    json_object_set_new(report, "only_in_b", one_sided_columns(diff, RTR_GAP_ONLY_IN_B));
}
