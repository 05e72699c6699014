/* The arithmetic of an entry's conditions, before it becomes nodes.
 *
 * A cell is a number that has a past: a read, or one step of arithmetic. A term is a way to look at a cell, or a
 * constant. rcheevos works out cells in the order that they first appear, so the order is part of their meaning. */
#ifndef RTR_CHEEVOS_TERMS_H
#define RTR_CHEEVOS_TERMS_H

#include "cheevos/logic.h"

typedef struct rtr_term {
    rtr_operand_kind view; /* RTR_OPERAND_RECALL when nothing has been remembered for it, which gives 0 */
    rtr_size size;         /* how its bits are decoded */
    uint32_t value;        /* a cell's index, or a constant's bits */
    bool is_recalled;
} rtr_term;

typedef enum rtr_cell_kind {
    RTR_CELL_READ,         /* at the constant `right` */
    RTR_CELL_READ_THROUGH, /* at `left` plus that constant */
    RTR_CELL_APPLY,        /* in floats if either side is one */
    RTR_CELL_ACCUMULATE,   /* in the type of `left` */
    RTR_CELL_TAKE_FROM,    /* `right` less `left` */
} rtr_cell_kind;

typedef struct rtr_cell {
    rtr_cell_kind kind;
    rtr_operator op;
    rtr_size size; /* of a read, the bits that it follows; otherwise whether the result is a float */
    rtr_term left;
    rtr_term right;
    bool is_bound; /* no {recall} in it is still looking for a Remember */
} rtr_cell;

typedef struct rtr_condition_terms {
    rtr_term written; /* the left side alone */
    rtr_term left;    /* with its arithmetic, and the sum that it ends */
    rtr_term right;
} rtr_condition_terms;

/* What the conditions so far leave for the next. */
typedef struct rtr_open_chain {
    bool has_pointer;
    bool has_sum;
    bool sum_is_subtracted; /* it is a lone SubSource so far */
    rtr_term pointer;
    rtr_term sum;
    rtr_term remembered;
} rtr_open_chain;

/* Set `has_recalls` in the zero value before the first logic. */
typedef struct rtr_terms {
    bool has_recalls; /* without any, it makes no difference which cells are one */
    RTR_ARRAY(rtr_cell) cells;
    RTR_ARRAY(rtr_condition_terms) conditions; /* of every logic, end to end */
    uint32_t *table;                           /* open addressing, of indexes plus 1 */
    size_t table_size;
    size_t table_count;
    rtr_open_chain chain;
    bool failed; /* memory ran out */
} rtr_terms;

void rtr_terms_add_logic(rtr_terms *terms, const rtr_logic *logic, bool is_value, bool carries_on);
void rtr_terms_free(rtr_terms *terms);

/* Whether the value does arithmetic on a {recall} that is a constant or comes before any Remember. In a macro of rich
 * presence rcheevos crashes on the one and refuses the other. */
bool rtr_value_computes_on_bare_recall(const rtr_logic *value, bool *computes, rtr_error *error);

static inline bool rtr_term_has_cell(rtr_term term)
{
    return term.view >= RTR_OPERAND_MEMORY;
}

/* AddSource, SubSource and AddAddress, which rcheevos keeps apart from their chains. */
static inline bool rtr_flag_leads_up(rtr_flag flag)
{
    return rtr_flag_computes(flag) && flag != RTR_FLAG_REMEMBER;
}

#endif
