/* Comparisons and masks whose outcome is settled by the sizes of what they read. */
#include "cheevos/lint/rules.h"

#include <math.h>

#define WRAP 4294967296.0

/* Where a number lies, whatever memory holds. While it is being worked out, an integer may pass 32 bits. */
typedef struct range {
    double low;
    double high;
    bool is_float;
} range;

static range anything(bool is_float)
{
    return is_float ? (range){-INFINITY, INFINITY, true} : (range){0, UINT32_MAX, false};
}

static bool is_constant(range number)
{
    return number.low == number.high;
}

static range as_integer(range number)
{
    double low = floor(number.low);
    double high = ceil(number.high);
    double turns = floor(low / WRAP);
    if (!isfinite(low) || turns != floor(high / WRAP) || fabs(turns) > 1)
        return anything(false);
    return (range){low - turns * WRAP, high - turns * WRAP, false};
}

static range range_of(const rtr_operand *operand, bool remembers_float)
{
    bool is_float = rtr_operand_is_float(operand);
    if (operand->kind == RTR_OPERAND_RECALL)
        return anything(remembers_float);
    if (!rtr_operand_reads(operand)) {
        double value = is_float ? (double)rtr_number_float((rtr_number){operand->value, true}) : operand->value;
        return (range){value, value, is_float};
    }
    if (is_float)
        return anything(true);
    uint32_t flipped = operand->kind == RTR_OPERAND_INVERTED ? rtr_size_inversion(operand->size) : 0;
    return (range){0, rtr_operand_largest(operand) | flipped, false};
}

/* Every bit that an integer in the range may have. */
static uint32_t bits_of(range number)
{
    uint32_t high = (uint32_t)number.high;
    return is_constant(number) ? high : UINT32_MAX >> __builtin_clz(high);
}

static range divide(range left, range right, bool is_float)
{
    /* Division by 0 gives 0. */
    if (!right.high)
        return (range){0, 0, is_float};
    if (!right.low)
        return is_float ? anything(true) : (range){0, left.high, false};
    range exact = {left.low / right.high, left.high / right.low, is_float};
    return is_float ? exact : (range){floor(exact.low), floor(exact.high), false};
}

static range apply(rtr_operator op, range left, range right)
{
    bool is_float = left.is_float || right.is_float;
    if (op == RTR_OP_ADD)
        return (range){left.low + right.low, left.high + right.high, is_float};
    if (op == RTR_OP_SUBTRACT)
        return (range){left.low - right.high, left.high - right.low, is_float};
    if (op == RTR_OP_AND || op == RTR_OP_XOR) {
        left = as_integer(left);
        right = as_integer(right);
    }
    if (op == RTR_OP_AND)
        return (range){0, fmin(fmin(left.high, right.high), bits_of(left) & bits_of(right)), false};
    if (op == RTR_OP_XOR)
        return (range){0, bits_of(left) | bits_of(right), false};
    if (left.low < 0 || right.low < 0)
        return anything(is_float);
    if (op == RTR_OP_MULTIPLY)
        return (range){left.low * right.low, left.high * right.high, is_float};
    if (op == RTR_OP_DIVIDE)
        return divide(left, right, is_float);
    double most = is_float ? right.high : fmax(right.high - 1, 0);
    return (range){0, fmin(left.high, most), is_float};
}

static bool is_same(const rtr_operand *a, const rtr_operand *b)
{
    return a->kind == b->kind && a->size == b->size && a->value == b->value;
}

static range range_of_arithmetic(const rtr_condition *condition, range left, range right)
{
    if (condition->op == RTR_OP_DIVIDE && is_same(&condition->left, &condition->right))
        return (range){0, 1, left.is_float};
    range result = apply(condition->op, left, right);
    return result.is_float ? result : as_integer(result);
}

/* Which terms of a sum lose their fraction depends on their order, so the range allows for either. */
static range add_term(range sum, range term, bool subtracts)
{
    range widened = {floor(term.low), ceil(term.high), false};
    return apply(subtracts ? RTR_OP_SUBTRACT : RTR_OP_ADD, sum, widened);
}

static bool can_equal(range left, range right)
{
    double low = fmax(left.low, right.low);
    double high = fmin(left.high, right.high);
    return left.is_float && right.is_float ? low <= high : ceil(low) <= floor(high);
}

static bool can_hold(rtr_operator op, range left, range right)
{
    bool can_be_less = left.low < right.high;
    bool can_be_greater = left.high > right.low;
    switch (op) {
    case RTR_OP_EQUAL:
        return can_equal(left, right);
    case RTR_OP_UNEQUAL:
        return can_be_less || can_be_greater;
    case RTR_OP_LESS:
        return can_be_less;
    case RTR_OP_AT_MOST:
        return can_be_less || can_equal(left, right);
    case RTR_OP_GREATER:
        return can_be_greater;
    default:
        return can_be_greater || can_equal(left, right);
    }
}

static void check_comparison(rtr_linter *linter, const rtr_condition *condition, range left, range right)
{
    bool can_be_true = can_hold(condition->op, left, right);
    if (can_be_true && can_hold(rtr_comparison_opposite(condition->op), left, right))
        return;
    rtr_rule rule = can_be_true ? RTR_RULE_ALWAYS_TRUE : RTR_RULE_NEVER_TRUE;
    bool tells_of_right = is_constant(left) && !is_constant(right);
    range side = tells_of_right ? right : left;
    rtr_lint_flag(linter, rule, condition, "it is %s true: its %s side is a %snumber from %.10g to %.10g",
                  can_be_true ? "always" : "never", tells_of_right ? "right" : "left", side.is_float ? "" : "whole ",
                  side.low, side.high);
}

static void check_mask(rtr_linter *linter, const rtr_condition *condition, range source, range result)
{
    /* One mask for all of a game's pointers is usual, whatever their size. */
    bool may_be_wide = rtr_flag_computes(condition->flag) || condition->right.kind != RTR_OPERAND_INTEGER;
    if (!result.high)
        rtr_lint_flag(linter, RTR_RULE_MASK, condition, "the mask leaves no bit, so this is always 0");
    else if (!may_be_wide && condition->right.value > source.high)
        rtr_lint_flag(linter, RTR_RULE_MASK, condition, "the mask has bits that the value, at most %.10g, lacks",
                      source.high);
}

static bool is_literal(const rtr_operand *operand)
{
    return operand->kind == RTR_OPERAND_INTEGER || operand->kind == RTR_OPERAND_FLOAT;
}

/* With a constant on the left, the validator takes a float on the right for an unsigned integer. */
static void check_misread_float(rtr_linter *linter, const rtr_condition *condition, range left)
{
    if (!is_literal(&condition->left) || !rtr_operand_reads(&condition->right) || !rtr_operand_is_float(&condition->right))
        return;
    range misread = anything(false);
    if (left.low != floor(left.low) && left.low > 0)
        return;
    if (!can_hold(condition->op, left, misread) || !can_hold(rtr_comparison_opposite(condition->op), left, misread))
        rtr_lint_flag(linter, RTR_RULE_MISREAD, condition,
                      "RetroAchievements' validator takes a float on the right to be never negative; swap the sides");
}

void rtr_lint_ranges(rtr_linter *linter, rtr_group group)
{
    range sum = {0};
    bool has_sum = false;
    bool remembers_float = false;
    for (const rtr_condition *each = group.first; each != group.end; each++) {
        range left = range_of(&each->left, remembers_float);
        range right = range_of(&each->right, remembers_float);
        bool compares = rtr_operator_compares(each->op);
        bool gives_number = rtr_flag_computes(each->flag) || (linter->piece.is_value && each->flag == RTR_FLAG_MEASURED);
        if (each->op && !compares && !gives_number)
            rtr_lint_flag(linter, RTR_RULE_ALWAYS_TRUE, each, "it is always true: it has arithmetic and no comparison");
        if (each->op && !compares) {
            range result = range_of_arithmetic(each, left, right);
            if (each->op == RTR_OP_AND)
                check_mask(linter, each, left, result);
            left = result;
        }
        if (each->flag == RTR_FLAG_ADD_ADDRESS)
            continue;
        if (rtr_flag_adds(each->flag)) {
            sum = add_term(sum, left, each->flag == RTR_FLAG_SUB_SOURCE);
            has_sum = true;
            continue;
        }
        if (has_sum)
            left = left.is_float ? anything(true) : as_integer(add_term(sum, left, false));
        remembers_float |= each->flag == RTR_FLAG_REMEMBER && left.is_float;
        /* 1=1 and 0=1 are how one writes true and false. */
        if (compares && (has_sum || !is_literal(&each->left) || !is_literal(&each->right)))
            check_comparison(linter, each, left, right);
        if (compares && !has_sum)
            check_misread_float(linter, each, left);
        sum = (range){0};
        has_sum = false;
    }
}
