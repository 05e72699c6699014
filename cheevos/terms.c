#include "cheevos/terms.h"

#include "trace/base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_TABLE = 64 };

/* What makes two cells one. It is hashed as bytes. */
typedef struct identity {
    uint32_t kind;
    uint32_t op;
    uint32_t size;
    uint32_t sides[2][3];
} identity;

static identity identity_of(const rtr_cell *cell)
{
    identity made = {.kind = cell->kind, .op = cell->op, .size = cell->size};
    const rtr_term sides[] = {cell->left, cell->right};
    for (size_t i = 0; i < RTR_COUNT(sides); i++) {
        /* Two recalls of one cell pass for the same, even of its delta and its value, and the first is used. */
        bool is_blurred = sides[i].is_recalled && rtr_term_has_cell(sides[i]);
        made.sides[i][0] = is_blurred ? UINT32_MAX : sides[i].view << 1 | sides[i].is_recalled;
        made.sides[i][1] = is_blurred ? 0 : sides[i].size;
        made.sides[i][2] = sides[i].value;
    }
    return made;
}

/* Gives the first such cell's index plus 1, or 0. A cell that has changed is in the table twice. */
static uint32_t look_up(const rtr_terms *terms, const rtr_cell *cell, uint32_t **free_slot)
{
    identity wanted = identity_of(cell);
    uint32_t first = 0;
    for (size_t index = (size_t)rtr_hash(&wanted, sizeof wanted);; index++) {
        uint32_t *slot = *free_slot = &terms->table[index & (terms->table_size - 1)];
        if (!*slot)
            return first;
        identity found = identity_of(&terms->cells.items[*slot - 1]);
        if (memcmp(&found, &wanted, sizeof found) == 0 && (!first || *slot < first))
            first = *slot;
    }
}

static void enter(rtr_terms *terms, uint32_t cell)
{
    uint32_t *slot;
    look_up(terms, &terms->cells.items[cell], &slot);
    *slot = cell + 1;
    terms->table_count++;
}

static bool make_room(rtr_terms *terms)
{
    if (2 * terms->table_count < terms->table_size)
        return true;
    size_t size = RTR_MAX(4 * terms->table_size, SMALLEST_TABLE);
    uint32_t *table = calloc(size, sizeof *table);
    terms->failed |= !table;
    if (!table)
        return false;
    free(terms->table);
    terms->table = table;
    terms->table_size = size;
    terms->table_count = 0;
    for (uint32_t cell = 0; cell < terms->cells.count; cell++)
        enter(terms, cell);
    return true;
}

void rtr_terms_free(rtr_terms *terms)
{
    free(terms->cells.items);
    free(terms->conditions.items);
    free(terms->table);
}

static rtr_size size_of_type(bool is_float)
{
    return is_float ? RTR_SIZE_FLOAT : RTR_SIZE_32;
}

static rtr_term constant(uint32_t bits, bool is_float)
{
    return (rtr_term){is_float ? RTR_OPERAND_FLOAT : RTR_OPERAND_INTEGER, size_of_type(is_float), bits, false};
}

/* The cell's present value, seen in a size. */
static rtr_term add_cell(rtr_terms *terms, rtr_cell cell, rtr_size size)
{
    rtr_term term = {RTR_OPERAND_MEMORY, size, (uint32_t)terms->cells.count, false};
    if (terms->has_recalls && make_room(terms)) {
        uint32_t *unused;
        uint32_t found = look_up(terms, &cell, &unused);
        if (found)
            return (rtr_term){RTR_OPERAND_MEMORY, size, found - 1, false};
    }
    terms->failed = terms->failed || !RTR_ARRAY_PUSH(terms->cells, cell);
    if (terms->failed)
        return constant(0, false);
    if (terms->has_recalls)
        enter(terms, term.value);
    return term;
}

/* Reads of one address share 1, 2 or 4 bytes, except that the prior of fewer bits moves with those bits alone. */
static rtr_size followed_bits(const rtr_operand *operand)
{
    unsigned bytes = rtr_size_bytes(operand->size);
    if (operand->kind == RTR_OPERAND_PRIOR && (operand->size < RTR_SIZE_8 || bytes == 3))
        return operand->size;
    if (bytes == 1)
        return RTR_SIZE_8;
    return bytes == 2 ? RTR_SIZE_16 : RTR_SIZE_32;
}

static rtr_term term_of(rtr_terms *terms, const rtr_operand *operand)
{
    if (operand->kind == RTR_OPERAND_RECALL)
        return terms->chain.remembered;
    if (!rtr_operand_reads(operand))
        return constant(operand->value, operand->kind == RTR_OPERAND_FLOAT);
    rtr_cell read = {.kind = RTR_CELL_READ, .size = followed_bits(operand), .right = constant(operand->value, false)};
    if (terms->chain.has_pointer) {
        read.kind = RTR_CELL_READ_THROUGH;
        read.left = terms->chain.pointer;
    }
    rtr_term term = add_cell(terms, read, operand->size);
    if (rtr_term_has_cell(term))
        term.view = operand->kind;
    return term;
}

/* Whether arithmetic on it is kept as a float. On a recalled sum it never is. */
static bool makes_float(const rtr_terms *terms, rtr_term term)
{
    if (rtr_term_has_cell(term) && !term.is_recalled && terms->cells.items[term.value].kind >= RTR_CELL_APPLY)
        return rtr_size_is_float(terms->cells.items[term.value].size);
    return rtr_size_is_float(term.size);
}

static rtr_term apply(rtr_terms *terms, rtr_operator op, rtr_term left, rtr_term right)
{
    rtr_size size = size_of_type(makes_float(terms, left) || makes_float(terms, right));
    return add_cell(terms, (rtr_cell){RTR_CELL_APPLY, op, size, left, right, false}, size);
}

static bool is_past(rtr_term term)
{
    return !term.is_recalled && (term.view == RTR_OPERAND_DELTA || term.view == RTR_OPERAND_PRIOR);
}

/* The past of a sum stands in for a sum of pasts. For priors the two differ, and sets rely on it. */
static rtr_term add_to_sum(rtr_terms *terms, rtr_cell_kind kind, rtr_operator op, rtr_term next, bool is_float)
{
    rtr_cell sum = {kind, op, size_of_type(is_float), terms->chain.sum, next, false};
    if (terms->chain.sum_is_subtracted) {
        sum.kind = RTR_CELL_TAKE_FROM;
        sum.op = RTR_OP_SUBTRACT;
    }
    bool both_past = is_past(next) && is_past(terms->chain.sum) && next.view == terms->chain.sum.view;
    if (both_past)
        sum.left.view = sum.right.view = RTR_OPERAND_MEMORY;
    rtr_term term = add_cell(terms, sum, RTR_SIZE_32);
    if (both_past && rtr_term_has_cell(term))
        term.view = next.view;
    return term;
}

/* A SubSource needs a cell to subtract from. A recalled term keeps its size as it becomes one, and is decoded twice. */
static void prepare_to_subtract(rtr_terms *terms, bool is_float)
{
    rtr_size type = size_of_type(is_float);
    if (terms->chain.sum_is_subtracted) {
        rtr_cell negated = {RTR_CELL_TAKE_FROM, RTR_OP_SUBTRACT, type, terms->chain.sum, constant(0, is_float), false};
        terms->chain.sum = add_cell(terms, negated, type);
        terms->chain.sum_is_subtracted = false;
    } else if (terms->chain.sum.is_recalled || !rtr_term_has_cell(terms->chain.sum)) {
        rtr_cell copy = {RTR_CELL_ACCUMULATE, RTR_OP_ADD, type, terms->chain.sum, constant(0, false), false};
        terms->chain.sum = add_cell(terms, copy, terms->chain.sum.size);
    }
}

/* A sum keeps the type of its first term until its last, whose type it takes. */
static void extend_sum(rtr_terms *terms, rtr_term next, bool subtracts)
{
    if (!terms->chain.has_sum) {
        terms->chain.sum = next;
        terms->chain.sum_is_subtracted = subtracts;
        terms->chain.has_sum = true;
        return;
    }
    bool is_float = makes_float(terms, terms->chain.sum);
    if (subtracts)
        prepare_to_subtract(terms, is_float);
    terms->chain.sum = add_to_sum(terms, RTR_CELL_ACCUMULATE, subtracts ? RTR_OP_SUBTRACT : RTR_OP_ADD, next, is_float);
    terms->chain.sum_is_subtracted = false;
}

/* BCD and inversion are lost. */
static rtr_term recalled(rtr_term term)
{
    term.is_recalled = true;
    if (term.view == RTR_OPERAND_BCD || term.view == RTR_OPERAND_INVERTED)
        term.view = RTR_OPERAND_MEMORY;
    return term;
}

static rtr_condition_terms add_condition(rtr_terms *terms, const rtr_condition *condition, bool is_value)
{
    rtr_flag flag = condition->flag;
    rtr_condition_terms own = {.written = term_of(terms, &condition->left)};
    own.right = term_of(terms, &condition->right);
    own.left = own.written;
    bool has_arithmetic = condition->op && !rtr_operator_compares(condition->op);
    if (has_arithmetic && (rtr_flag_computes(flag) || (is_value && flag == RTR_FLAG_MEASURED)))
        own.left = apply(terms, condition->op, own.written, own.right);
    terms->chain.has_pointer = flag == RTR_FLAG_ADD_ADDRESS;
    if (terms->chain.has_pointer) {
        terms->chain.pointer = own.left;
        return own;
    }
    if (rtr_flag_leads_up(flag)) {
        extend_sum(terms, own.left, flag == RTR_FLAG_SUB_SOURCE);
        return own;
    }
    rtr_cell_kind ending = flag == RTR_FLAG_REMEMBER ? RTR_CELL_ACCUMULATE : RTR_CELL_APPLY;
    if (terms->chain.has_sum)
        own.left = add_to_sum(terms, ending, RTR_OP_ADD, own.left, rtr_size_is_float(own.left.size));
    terms->chain.has_sum = false;
    if (flag == RTR_FLAG_REMEMBER)
        terms->chain.remembered = recalled(own.left);
    return own;
}

static const rtr_term unbound = {.view = RTR_OPERAND_RECALL, .size = RTR_SIZE_32, .is_recalled = true};

static void forget(rtr_term *term)
{
    if (term->is_recalled && rtr_term_has_cell(*term))
        *term = unbound;
}

/* Tells whether it was still unbound. */
static bool bind_recall(rtr_term *term, rtr_term remembered)
{
    bool is_unbound = term->view == RTR_OPERAND_RECALL;
    if (is_unbound)
        *term = remembered;
    return is_unbound;
}

/* The cells that the term is made of change for everything that shares them. */
static void bind_within(rtr_terms *terms, rtr_term whole, rtr_term remembered)
{
    RTR_ARRAY(rtr_term) parts = {0};
    terms->failed |= !RTR_ARRAY_PUSH(parts, whole);
    while (parts.count && !terms->failed) {
        rtr_term part = parts.items[--parts.count];
        if (part.is_recalled || !rtr_term_has_cell(part) || terms->cells.items[part.value].is_bound)
            continue;
        rtr_cell *cell = &terms->cells.items[part.value];
        cell->is_bound = true;
        bool has_changed = bind_recall(&cell->left, remembered);
        has_changed |= bind_recall(&cell->right, remembered);
        if (has_changed && make_room(terms))
            enter(terms, part.value);
        terms->failed |= !RTR_ARRAY_PUSH(parts, cell->left) || !RTR_ARRAY_PUSH(parts, cell->right);
    }
    free(parts.items);
}

static bool runs_with_pauses(const rtr_condition *condition)
{
    return condition->phase == RTR_PHASE_PAUSE && !rtr_flag_leads_up(condition->flag);
}

/* PauseIf chains run first. So until one of them remembers, their comparisons recall 0; and what the last of them
 * remembers goes to the other conditions that come before any Remember. */
static void recall_across_pauses(rtr_terms *terms, const rtr_condition *conditions, rtr_condition_terms *own,
                                 size_t count)
{
    const rtr_term *last = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!runs_with_pauses(&conditions[i]))
            continue;
        if (conditions[i].flag == RTR_FLAG_REMEMBER) {
            last = &own[i].left;
        } else if (!last) {
            forget(&own[i].left);
            forget(&own[i].right);
        }
    }
    if (!last || last->view == RTR_OPERAND_RECALL)
        return;
    rtr_term remembered = recalled(*last);
    for (size_t i = 0; i < count && (!i || conditions[i - 1].flag != RTR_FLAG_REMEMBER); i++) {
        if (runs_with_pauses(&conditions[i]))
            continue;
        bind_within(terms, rtr_flag_leads_up(conditions[i].flag) ? own[i].written : own[i].left, remembered);
        bind_within(terms, own[i].right, remembered);
        bind_recall(&own[i].left, remembered);
        bind_recall(&own[i].right, remembered);
    }
}

static void add_group(rtr_terms *terms, const rtr_condition *conditions, size_t count, bool is_value)
{
    terms->failed |= !RTR_ARRAY_RESERVE(terms->conditions, terms->conditions.count + count);
    if (terms->failed)
        return;
    rtr_condition_terms *own = terms->conditions.items + terms->conditions.count;
    terms->conditions.count += count;
    for (size_t i = 0; i < count; i++)
        own[i] = add_condition(terms, &conditions[i], is_value);
    if (terms->has_recalls)
        recall_across_pauses(terms, conditions, own, count);
}

void rtr_terms_add_logic(rtr_terms *terms, const rtr_logic *logic, bool is_value, bool carries_on)
{
    const rtr_condition *conditions = logic->conditions.items;
    for (size_t first = 0, end = 0; first < logic->conditions.count; first = end) {
        while (end < logic->conditions.count && conditions[end].group == conditions[first].group)
            end++;
        if (!carries_on || !terms->conditions.count)
            terms->chain = (rtr_open_chain){.remembered = unbound};
        add_group(terms, conditions + first, end - first, is_value);
    }
}

static bool is_bare_recall(rtr_term term)
{
    return term.is_recalled && !rtr_term_has_cell(term);
}

bool rtr_value_computes_on_bare_recall(const rtr_logic *value, bool *computes, rtr_error *error)
{
    *computes = false;
    if (!strchr(value->text, '{'))
        return true;
    /* It checks this before any PauseIf lends its Remember. */
    rtr_terms terms = {.has_recalls = false};
    rtr_terms_add_logic(&terms, value, true, false);
    for (const rtr_cell *cell = terms.cells.items; cell != RTR_ARRAY_END(terms.cells); cell++)
        *computes |= is_bare_recall(cell->left) || is_bare_recall(cell->right);
    rtr_terms_free(&terms);
    return !terms.failed || rtr_fail_memory(error);
}
