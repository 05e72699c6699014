/* What the rules share. Which mistakes to look for is a fact taken from the validator of rcheevos 12.4. */
#ifndef RTR_CHEEVOS_LINT_RULES_H
#define RTR_CHEEVOS_LINT_RULES_H

#include "cheevos/lint/lint.h"

/* At work on one piece. */
typedef struct rtr_linter {
    rtr_piece piece;
    const rtr_console_map *console;
    bool has_hit_targets;
    rtr_findings *findings;
    bool failed; /* memory ran out */
} rtr_linter;

/* Adds the finding, with the linter's piece and the message. */
RTR_PRINTF(3) void rtr_lint_add(rtr_linter *linter, rtr_finding finding, const char *format, ...);
#define rtr_lint_flag(linter, which, where, ...) \
    rtr_lint_add(linter, (rtr_finding){.rule = (which), .condition = (where)}, __VA_ARGS__)

typedef struct rtr_group {
    const rtr_condition *first;
    const rtr_condition *end;
} rtr_group;

void rtr_lint_flags(rtr_linter *linter, rtr_group group);
void rtr_lint_operands(rtr_linter *linter, rtr_group group);
void rtr_lint_ranges(rtr_linter *linter, rtr_group group);
void rtr_lint_pairs(rtr_linter *linter);

/* The most that a read can give; for a float, the most that its bits can be. */
uint32_t rtr_operand_largest(const rtr_operand *operand);

static inline bool rtr_operand_is_float(const rtr_operand *operand)
{
    return rtr_operand_reads(operand) ? rtr_size_is_float(operand->size) : operand->kind == RTR_OPERAND_FLOAT;
}

/* The comparison that is true just when this one is false. */
static inline rtr_operator rtr_comparison_opposite(rtr_operator comparison)
{
    static const rtr_operator opposites[] = {
        [RTR_OP_EQUAL] = RTR_OP_UNEQUAL,   [RTR_OP_UNEQUAL] = RTR_OP_EQUAL,   [RTR_OP_LESS] = RTR_OP_AT_LEAST,
        [RTR_OP_AT_MOST] = RTR_OP_GREATER, [RTR_OP_GREATER] = RTR_OP_AT_MOST, [RTR_OP_AT_LEAST] = RTR_OP_LESS,
    };
    return opposites[comparison];
}

#endif
