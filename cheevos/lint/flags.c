/* Flags and hit targets that do nothing where they stand. */
#include "cheevos/lint/rules.h"

static void check_reset(rtr_linter *linter, const rtr_condition *reset)
{
    if (!linter->has_hit_targets)
        rtr_lint_flag(linter, RTR_RULE_NEEDLESS_RESET, reset,
                      "no condition has a hit target, so there is nothing to reset; use the opposite comparison "
                      "without a flag");
    else if (reset->target == 1)
        rtr_lint_flag(linter, RTR_RULE_NEEDLESS_RESET, reset,
                      "a ResetIf acts on its first hit anyway, so the hit target does nothing");
}

static void check_hits(rtr_linter *linter, rtr_group group)
{
    bool adds_hits = false;
    for (const rtr_condition *each = group.first; each != group.end; each++) {
        adds_hits |= each->flag == RTR_FLAG_ADD_HITS || each->flag == RTR_FLAG_SUB_HITS;
        if (!rtr_flag_ends_chain(each->flag))
            continue;
        if (each->flag == RTR_FLAG_RESET_IF && !adds_hits)
            check_reset(linter, each);
        if (each->flag != RTR_FLAG_RESET_IF && adds_hits && !each->target)
            rtr_lint_flag(linter, RTR_RULE_NO_HIT_TARGET, each,
                          "it ends a chain of AddHits or SubHits, and has no hit target for them to reach");
        adds_hits = false;
    }
}

static const rtr_condition *find_flag(rtr_group group, rtr_flag flag)
{
    for (const rtr_condition *each = group.first; each != group.end; each++)
        if (each->flag == flag)
            return each;
    return NULL;
}

void rtr_lint_flags(rtr_linter *linter, rtr_group group)
{
    check_hits(linter, group);
    const rtr_condition *last = group.end - 1;
    if (!rtr_flag_ends_chain(last->flag))
        rtr_lint_flag(linter, RTR_RULE_OPEN_CHAIN, last, "%s feeds the next condition, and its group has no more",
                      rtr_flag_name(last->flag));
    const rtr_condition *gate = find_flag(group, RTR_FLAG_MEASURED_IF);
    if (gate && !find_flag(group, RTR_FLAG_MEASURED))
        rtr_lint_flag(linter, RTR_RULE_NOTHING_MEASURED, gate,
                      "its group has no Measured condition for this MeasuredIf to hide");
}
