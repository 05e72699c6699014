#include "tools/cli/traces/diff.h"
#include "trace/base/json.h"

enum { MOST_SPELLED_OUT = 8 };

static bool is_one_sided(const rtr_diff_gap *gap)
{
    return gap->cause == RTR_GAP_ONLY_IN_A || gap->cause == RTR_GAP_ONLY_IN_B;
}

void cli_spell_remedy(rtr_remedy remedy, char flag[CLI_FLAG_TEXT])
{
    *flag = 0;
    if (remedy.option)
        snprintf(flag, CLI_FLAG_TEXT, "--%s%s%s", remedy.option, *remedy.argument ? " " : "", remedy.argument);
}

static void print_advice(const rtr_diff *diff)
{
    size_t one_sided = 0;
    for (size_t i = 0; i < diff->gaps.count; i++)
        one_sided += is_one_sided(&diff->gaps.items[i]);
    bool uses_common = one_sided > MOST_SPELLED_OUT;
    printf("to leave that out:%s", uses_common ? " --common" : "");
    for (const rtr_diff_gap *gap = diff->gaps.items; gap != RTR_ARRAY_END(diff->gaps); gap++) {
        char flag[CLI_FLAG_TEXT];
        cli_spell_remedy(rtr_gap_remedy(diff, gap), flag);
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
        char flag[CLI_FLAG_TEXT];
        rtr_diff_name_gap(gap, name);
        rtr_diff_explain_gap(diff, gap, reason);
        cli_spell_remedy(rtr_gap_remedy(diff, gap), flag);
        json_array_append_new(gaps, json_pack("{so so s:s?}", "what", rtr_json_string(name), "why",
                                              rtr_json_string(reason), "leave_out", *flag ? flag : NULL));
    }
    json_object_set_new(report, "verdict", json_string(rtr_diff_verdict_name(diff)));
    json_object_set_new(report, "not_compared", gaps);
    json_object_set_new(report, "only_in_a", one_sided_columns(diff, RTR_GAP_ONLY_IN_A));
    json_object_set_new(report, "only_in_b", one_sided_columns(diff, RTR_GAP_ONLY_IN_B));
}
