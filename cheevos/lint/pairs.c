/* Two conditions that compare the same thing with constants, and clash or repeat each other. */
#include "cheevos/lint/rules.h"
#include "trace/base/hash.h"

#include <math.h>
#include <stdlib.h>

/* Of the earlier conditions on one subject, in a group and in the core, so that the time stays in proportion. */
enum { MOST_COMPARED = 256 };

/* The last condition of a chain, as "subject op constant". */
typedef struct claim {
    uint64_t topic; /* a hash of the chain before it, and the subject's address */
    const rtr_condition *condition;
    const rtr_operand *subject;
    uint32_t constant;
    bool is_reversed; /* the constant is on the left */
} claim;

typedef RTR_ARRAY(claim) claims;

/* The values of the subject with which a trigger can hold: those from `low` to `high`, or all but that one. */
typedef struct demand {
    rtr_operator op;
    double low;
    double high;
} demand;

static uint64_t hash_operand(uint64_t hash, const rtr_operand *operand, uint64_t remembered)
{
    const uint64_t fields[] = {operand->kind, operand->size,
                               operand->kind == RTR_OPERAND_RECALL ? remembered : operand->value};
    return rtr_hash_more(hash, fields, sizeof fields);
}

static uint64_t hash_condition(uint64_t hash, const rtr_condition *condition, uint64_t remembered)
{
    const uint32_t fields[] = {condition->flag, condition->op, condition->target};
    hash = hash_operand(hash, &condition->left, remembered);
    hash = hash_operand(hash, &condition->right, remembered);
    return rtr_hash_more(hash, fields, sizeof fields);
}

/* What the conditions so far leave for the next. */
typedef struct chain {
    uint64_t comparisons; /* hashes: of its AndNexts, and of the sum and pointer since the last of them */
    uint64_t numbers;
    bool has_sum;
    bool is_opaque; /* it has an OrNext or counts hits, so its last condition need not hold */
} chain;

static bool add_claim(claims *list, const rtr_condition *condition, const chain *before)
{
    const rtr_operand *left = &condition->left;
    const rtr_operand *right = &condition->right;
    if (before->is_opaque || condition->target || !rtr_operator_compares(condition->op))
        return true;
    claim made = {.condition = condition};
    if (right->kind == RTR_OPERAND_INTEGER && (before->has_sum || rtr_operand_reads(left))) {
        made.subject = left;
        made.constant = right->value;
    } else if (left->kind == RTR_OPERAND_INTEGER && !before->has_sum && rtr_operand_reads(right)) {
        made.subject = right;
        made.constant = left->value;
        made.is_reversed = true;
    } else {
        return true;
    }
    const uint64_t fields[] = {before->comparisons, before->numbers, made.subject->value};
    made.topic = rtr_hash(fields, sizeof fields);
    return RTR_ARRAY_PUSH(*list, made);
}

static bool list_claims(const rtr_logic *logic, claims *list)
{
    chain before = {0};
    uint64_t remembered = 0;
    for (const rtr_condition *each = logic->conditions.items; each != RTR_ARRAY_END(logic->conditions); each++) {
        if (each != logic->conditions.items && each[-1].group != each->group)
            before = (chain){0};
        uint64_t numbers = hash_condition(before.numbers, each, remembered);
        if (rtr_flag_ends_chain(each->flag)) {
            /* What it recalls is part of its subject. */
            if (each->left.kind == RTR_OPERAND_RECALL)
                before.numbers = hash_operand(before.numbers, &each->left, remembered);
            if (!add_claim(list, each, &before))
                return false;
            before = (chain){0};
        } else if (each->flag == RTR_FLAG_REMEMBER) {
            remembered = numbers;
            before = (chain){.comparisons = before.comparisons, .is_opaque = before.is_opaque};
        } else if (rtr_flag_computes(each->flag)) {
            before.numbers = numbers;
            before.has_sum |= rtr_flag_adds(each->flag);
        } else {
            before = (chain){.comparisons = rtr_hash_more(before.comparisons, &numbers, sizeof numbers),
                             .is_opaque = before.is_opaque || each->flag != RTR_FLAG_AND_NEXT};
        }
    }
    return true;
}

static int compare_claims(const void *a, const void *b)
{
    const claim *left = a;
    const claim *right = b;
    if (left->topic != right->topic)
        return RTR_COMPARE(left->topic, right->topic);
    return RTR_COMPARE(left->condition, right->condition);
}

static rtr_operator swapped(rtr_operator op)
{
    static const rtr_operator swaps[] = {
        [RTR_OP_EQUAL] = RTR_OP_EQUAL,      [RTR_OP_UNEQUAL] = RTR_OP_UNEQUAL, [RTR_OP_LESS] = RTR_OP_GREATER,
        [RTR_OP_AT_MOST] = RTR_OP_AT_LEAST, [RTR_OP_GREATER] = RTR_OP_LESS,    [RTR_OP_AT_LEAST] = RTR_OP_AT_MOST,
    };
    return swaps[op];
}

/* Two claims, and how they are being read. The first is in the core, or in the group of the second. */
typedef struct pair {
    const rtr_linter *linter;
    const claim *first;
    const claim *second;
    bool as_validator; /* with the mistakes of rcheevos 12.4's, so that authors can be told why it objects */
} pair;

static bool share_group(const pair *both)
{
    return both->first->condition->group == both->second->condition->group;
}

static int count_flag(const pair *both, rtr_flag flag)
{
    return (both->first->condition->flag == flag) + (both->second->condition->flag == flag);
}

static demand demand_of(const pair *both, const claim *own)
{
    rtr_flag flag = own->condition->flag;
    rtr_operator op = own->condition->op;
    if (own->is_reversed)
        op = both->as_validator ? rtr_comparison_opposite(op) : swapped(op);
    if (flag == RTR_FLAG_RESET_IF || (flag == RTR_FLAG_PAUSE_IF && share_group(both)))
        op = rtr_comparison_opposite(op);
    /* There are floats between any two whole numbers. */
    double step = rtr_operand_is_float(own->subject) ? 0.25 : 1;
    demand made = {op, own->constant, own->constant};
    if (op == RTR_OP_LESS || op == RTR_OP_AT_MOST)
        made.low = -INFINITY;
    if (op == RTR_OP_GREATER || op == RTR_OP_AT_LEAST)
        made.high = INFINITY;
    made.high -= op == RTR_OP_LESS ? step : 0;
    made.low += op == RTR_OP_GREATER ? step : 0;
    return made;
}

/* Whether every value that meets the first meets the second. */
static bool implies(demand narrow, demand wide)
{
    if (narrow.op == RTR_OP_UNEQUAL)
        return wide.op == RTR_OP_UNEQUAL && narrow.low == wide.low;
    if (wide.op == RTR_OP_UNEQUAL)
        return wide.low < narrow.low || wide.low > narrow.high;
    return wide.low <= narrow.low && narrow.high <= wide.high;
}

static bool are_alike(demand a, demand b)
{
    return implies(a, b) && implies(b, a);
}

static bool exclude_each_other(demand a, demand b)
{
    if (a.op == RTR_OP_UNEQUAL || b.op == RTR_OP_UNEQUAL)
        return (a.op == RTR_OP_EQUAL || b.op == RTR_OP_EQUAL) && a.low == b.low;
    return a.high < b.low || b.high < a.low;
}

/* A flag may give a condition a purpose though another one demands as much. */
static bool can_stand_in(const pair *both, const claim *kept, const claim *spare)
{
    rtr_flag kept_flag = kept->condition->flag;
    rtr_flag spare_flag = spare->condition->flag;
    if (count_flag(both, RTR_FLAG_PAUSE_IF))
        return are_alike(demand_of(both, kept), demand_of(both, spare));
    if (count_flag(both, RTR_FLAG_RESET_IF) == 1)
        return !both->linter->has_hit_targets;
    if (count_flag(both, RTR_FLAG_MEASURED_IF))
        return share_group(both) && kept_flag == RTR_FLAG_MEASURED_IF;
    return kept_flag != RTR_FLAG_TRIGGER || spare_flag == RTR_FLAG_TRIGGER;
}

static bool makes_redundant(const pair *both, const claim *kept, const claim *spare)
{
    demand narrow = demand_of(both, kept);
    demand wide = demand_of(both, spare);
    bool is_implied = implies(narrow, wide);
    if (kept->condition->group && !spare->condition->group)
        is_implied = are_alike(narrow, wide);
    else if (both->as_validator && narrow.op == RTR_OP_AT_LEAST && wide.op == RTR_OP_AT_LEAST)
        is_implied = true;
    return is_implied && can_stand_in(both, kept, spare);
}

typedef enum relation { UNRELATED, CONFLICT, PAUSE_HIDES_RESET, SECOND_IS_SPARE, FIRST_IS_SPARE } relation;

static relation relate(const pair *both)
{
    demand first = demand_of(both, both->first);
    demand second = demand_of(both, both->second);
    int pauses = count_flag(both, RTR_FLAG_PAUSE_IF);
    /* A PauseIf acts on its own group alone. */
    if (pauses && !share_group(both))
        return both->as_validator && pauses == 2 && exclude_each_other(first, second) ? CONFLICT : UNRELATED;
    if (exclude_each_other(first, second))
        return CONFLICT;
    if (pauses && count_flag(both, RTR_FLAG_RESET_IF) && are_alike(first, second))
        return PAUSE_HIDES_RESET;
    if (makes_redundant(both, both->first, both->second))
        return SECOND_IS_SPARE;
    return makes_redundant(both, both->second, both->first) ? FIRST_IS_SPARE : UNRELATED;
}

static bool is_past(const claim *own)
{
    return own->subject->kind == RTR_OPERAND_DELTA || own->subject->kind == RTR_OPERAND_PRIOR;
}

static bool asks_the_same_of_the_past(const claim *present, const claim *past)
{
    return present->subject->kind == RTR_OPERAND_MEMORY && is_past(past) && present->constant == past->constant &&
           present->condition->flag == past->condition->flag && present->condition->op == past->condition->op &&
           !present->is_reversed && !past->is_reversed;
}

static void flag_pair(rtr_linter *linter, rtr_rule rule, const claim *at, const claim *other, const char *opening,
                      const char *ending)
{
    rtr_lint_add(linter, (rtr_finding){.rule = rule, .condition = at->condition, .other = other->condition},
                 "%s condition %zu%s", opening, rtr_condition_number(linter->piece.logic, other->condition), ending);
}

static void flag_misread(rtr_linter *linter, const pair *both)
{
    flag_pair(linter, RTR_RULE_MISREAD, both->second, both->first,
              "RetroAchievements' validator may take it to repeat or contradict", ", though it does not");
}

static bool check_pair(rtr_linter *linter, const claim *first, const claim *second)
{
    pair both = {linter, first, second, false};
    bool has_one_size = first->subject->size == second->subject->size;
    if (asks_the_same_of_the_past(first, second) || asks_the_same_of_the_past(second, first)) {
        if (has_one_size)
            flag_pair(linter, RTR_RULE_NO_CHANGE, second, first, "it asks the same of another frame as",
                      ", so the two do not see a change");
        else
            flag_misread(linter, &both);
        return true;
    }
    if (first->subject->kind != second->subject->kind || !has_one_size)
        return false;
    switch (relate(&both)) {
    case CONFLICT:
        flag_pair(linter, RTR_RULE_CONFLICT, second, first, "it contradicts", ": no value gets past both");
        return true;
    case PAUSE_HIDES_RESET:
        flag_pair(linter, RTR_RULE_CONFLICT, second, first, "it is true just when",
                  " is, so the pause stops the reset");
        return true;
    case SECOND_IS_SPARE:
        flag_pair(linter, RTR_RULE_REDUNDANT, second, first, "it demands nothing that", " does not");
        return true;
    case FIRST_IS_SPARE:
        flag_pair(linter, RTR_RULE_REDUNDANT, first, second, "it demands nothing that", " does not");
        return true;
    case UNRELATED:
        break;
    }
    both.as_validator = true;
    if (relate(&both) == UNRELATED)
        return false;
    flag_misread(linter, &both);
    return true;
}

/* One finding for each later condition is enough. */
static bool check_against(rtr_linter *linter, const claim *from, const claim *end, const claim *second)
{
    if (end - from > MOST_COMPARED)
        from = end - MOST_COMPARED;
    for (const claim *first = from; first != end; first++)
        if (check_pair(linter, first, second))
            return true;
    return false;
}

void rtr_lint_pairs(rtr_linter *linter)
{
    claims list = {0};
    linter->failed |= !list_claims(linter->piece.logic, &list);
    if (list.count)
        qsort(list.items, list.count, sizeof(claim), compare_claims);
    /* Among the claims of one topic, those of the core come first. A value has no core. */
    const claim *core = NULL;
    const claim *core_end = NULL;
    const claim *group = NULL;
    for (const claim *each = list.items; each != RTR_ARRAY_END(list); each++) {
        if (!group || group->topic != each->topic)
            core = core_end = group = each;
        if (group->condition->group != each->condition->group) {
            if (!group->condition->group && !linter->piece.is_value)
                core_end = each;
            group = each;
        }
        if (!check_against(linter, group, each, each))
            check_against(linter, core, core_end, each);
    }
    free(list.items);
}
