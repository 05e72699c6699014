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
    if (right.high == 0)
        return (range){0, 0, is_float};
    if (right.low == 0)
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
    return apply(condition->op, left, right);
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

static bool is_settled(rtr_operator op, range left, range right)
{
    return !can_hold(op, left, right) || !can_hold(rtr_comparison_opposite(op), left, right);
}

static void flag_settled(rtr_linter *linter, const rtr_condition *condition, range left, range right)
{
    bool can_be_true = can_hold(condition->op, left, right);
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
    if (result.high == 0)
        rtr_lint_flag(linter, RTR_RULE_MASK, condition, "the mask leaves no bit, so this is always 0");
    else if (!may_be_wide && condition->right.value > source.high)
        rtr_lint_flag(linter, RTR_RULE_MASK, condition, "the mask has bits that the value, at most %.10g, lacks",
                      source.high);
}

/* The terms that lead up to a condition. */
typedef struct sum {
    bool exists;
    range exact;
    range misread; /* as the validator has it: each term fits 32 bits, and none is a float */
} sum;

static void extend(sum *total, range term, bool subtracts)
{
    bool fits = !term.is_float && term.high <= UINT32_MAX;
    total->exists = true;
    total->exact = add_term(total->exact, term, subtracts);
    total->misread = add_term(total->misread, fits ? term : anything(false), subtracts);
}

/* The validator overlooks that a sum which subtracts a whole 32-bit value can wrap around to anything. */
static bool is_misread_sum(const rtr_condition *condition, const sum *total, range right)
{
    bool wraps = total->misread.low < 0 && total->misread.low + WRAP <= total->misread.high;
    return wraps && is_settled(condition->op, (range){0, total->misread.high, false}, right);
}

/* With a constant on the left, it takes a float on the right for an unsigned integer. */
static bool is_misread_float(const rtr_condition *condition, range left)
{
    const rtr_operand *right = &condition->right;
    return rtr_operand_is_literal(&condition->left) && rtr_operand_reads(right) && rtr_operand_is_float(right) &&
           (left.low <= 0 || left.low >= UINT32_MAX) && is_settled(condition->op, left, anything(false));
}

static void check_comparison(rtr_linter *linter, const rtr_condition *condition, sum total, range left, range right)
{
    /* 1=1 and 0=1 are how one writes true and false. */
    if (!total.exists && rtr_operand_is_literal(&condition->left) && rtr_operand_is_literal(&condition->right))
        return;
    if (total.exists) {
        extend(&total, left, false);
        left = left.is_float ? anything(true) : as_integer(total.exact);
    }
    if (is_settled(condition->op, left, right))
        flag_settled(linter, condition, left, right);
    else if (total.exists && !left.is_float && is_misread_sum(condition, &total, right))
        rtr_lint_flag(linter, RTR_RULE_MISREAD, condition,
                      "RetroAchievements' validator may take its outcome to be fixed, as if the sum could not wrap");
    else if (!total.exists && is_misread_float(condition, left))
        rtr_lint_flag(linter, RTR_RULE_MISREAD, condition,
                      "RetroAchievements' validator may take a float on the right for a whole number; swap the sides");
}

static range check_arithmetic(rtr_linter *linter, const rtr_condition *condition, range left, range right)
{
    bool is_measured_value = linter->piece.is_value && condition->flag == RTR_FLAG_MEASURED;
    if (!rtr_flag_computes(condition->flag) && !is_measured_value)
        rtr_lint_flag(linter, RTR_RULE_ALWAYS_TRUE, condition,
                      "it is always true: it has arithmetic and no comparison");
    range result = range_of_arithmetic(condition, left, right);
    if (condition->op == RTR_OP_AND)
        check_mask(linter, condition, left, result);
    return result;
}

void rtr_lint_ranges(rtr_linter *linter, rtr_group group)
{
    sum total = {0};
    bool remembers_float = false;
    for (const rtr_condition *each = group.first; each != group.end; each++) {
        range left = range_of(&each->left, remembers_float);
        range right = range_of(&each->right, remembers_float);
        if (rtr_operator_compares(each->op))
            check_comparison(linter, each, total, left, right);
        else if (each->op)
            left = check_arithmetic(linter, each, left, right);
        remembers_float |= each->flag == RTR_FLAG_REMEMBER && left.is_float;
        if (rtr_flag_adds(each->flag))
            extend(&total, left, each->flag == RTR_FLAG_SUB_SOURCE);
        else if (each->flag != RTR_FLAG_ADD_ADDRESS)
            total = (sum){0};
    }
}
