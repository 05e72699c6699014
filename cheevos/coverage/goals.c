/* What there is to cover. */
#include "cheevos/coverage/coverage.h"

#include <stdlib.h>

static bool begins_group(const rtr_logic *logic, const rtr_condition *condition)
{
    return condition == logic->conditions.items || condition[-1].group != condition->group;
}

/* Such as 0=1, which no test can change. */
static bool is_fixed(const rtr_logic *logic, const rtr_condition *condition)
{
    if (condition->target || !rtr_operand_is_literal(&condition->left) || !rtr_operand_is_literal(&condition->right))
        return false;
    return begins_group(logic, condition) || !rtr_flag_computes(condition[-1].flag);
}

static rtr_number number_of(const rtr_operand *literal)
{
    return (rtr_number){literal->value, literal->kind == RTR_OPERAND_FLOAT};
}

/* An alt with 0=1 in it is there to hold a ResetIf, and is not meant to be true. */
static bool can_be_true(const rtr_logic *logic, const rtr_condition *first)
{
    for (const rtr_condition *each = first; each != RTR_ARRAY_END(logic->conditions) && each->group == first->group;
         each++) {
        bool stands_alone = each == first || rtr_flag_ends_chain(each[-1].flag);
        if (each->flag == RTR_FLAG_NONE && stands_alone && is_fixed(logic, each) &&
            !rtr_number_apply(each->op, number_of(&each->left), number_of(&each->right)).bits)
            return false;
    }
    return true;
}

static bool add_goal(rtr_coverage *coverage, rtr_goal_kind kind, const rtr_piece *piece, const rtr_condition *condition)
{
    return RTR_ARRAY_PUSH(coverage->goals, (rtr_goal){.kind = kind, .piece = piece, .condition = condition});
}

static bool add_goals(rtr_coverage *coverage, const rtr_piece *piece, const rtr_condition *condition)
{
    const rtr_logic *logic = piece->logic;
    bool begins_alt = !piece->is_value && condition->group && begins_group(logic, condition);
    if (begins_alt && can_be_true(logic, condition) && !add_goal(coverage, RTR_GOAL_ALT, piece, condition))
        return false;
    if (condition->flag == RTR_FLAG_RESET_IF)
        return add_goal(coverage, RTR_GOAL_RESET_IF, piece, condition);
    if (condition->flag == RTR_FLAG_PAUSE_IF)
        return add_goal(coverage, RTR_GOAL_PAUSE_IF, piece, condition);
    if (!rtr_operator_compares(condition->op) || is_fixed(logic, condition))
        return true;
    return add_goal(coverage, RTR_GOAL_CONDITION, piece, condition);
}

bool rtr_coverage_init(rtr_coverage *coverage, const rtr_set *set, rtr_error *error)
{
    *coverage = (rtr_coverage){.set = set};
    if (!rtr_set_list_pieces(set, &coverage->pieces, error))
        return false;
    for (const rtr_piece *piece = coverage->pieces.items; piece != RTR_ARRAY_END(coverage->pieces); piece++)
        for (size_t i = 0; i < piece->logic->conditions.count; i++)
            if (!add_goals(coverage, piece, &piece->logic->conditions.items[i]))
                return rtr_fail_memory(error);
    return true;
}

void rtr_coverage_free(rtr_coverage *coverage)
{
    free(coverage->pieces.items);
    free(coverage->goals.items);
    *coverage = (rtr_coverage){0};
}

void rtr_coverage_add(rtr_coverage *coverage, const uint8_t *marks)
{
    for (size_t i = 0; i < coverage->goals.count; i++) {
        rtr_goal *goal = &coverage->goals.items[i];
        goal->tested += (marks[i] & RTR_MARK_TESTED) != 0;
        goal->made_true += (marks[i] & RTR_MARK_TRUE) != 0;
        goal->decided += (marks[i] & RTR_MARK_DECIDED) != 0;
    }
}
