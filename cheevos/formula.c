#include "cheevos/formula.h"

#include "cheevos/terms.h"

#include <stdlib.h>

/* A use of a term whose cell has no node yet. */
typedef struct loop {
    rtr_node_id feedback;
    rtr_term term;
} loop;

typedef struct builder {
    rtr_graph *graph;
    rtr_node_list *reads;
    rtr_terms terms;
    rtr_node_id *cell_nodes; /* the result of arithmetic, or the address that a pointer leads to */
    RTR_ARRAY(loop) loops;
} builder;

static bool is_float(const rtr_graph *graph, rtr_node_id node)
{
    return !graph->failed && graph->nodes.items[node].is_float;
}

static rtr_node_id constant(rtr_graph *graph, uint32_t bits, bool as_float)
{
    return rtr_graph_add(graph, (rtr_node){.kind = RTR_NODE_CONSTANT, .is_float = as_float, .detail = bits});
}

static rtr_node_id apply(rtr_graph *graph, rtr_operator op, rtr_node_id left, rtr_node_id right, bool to_float)
{
    return rtr_graph_add(graph, (rtr_node){RTR_NODE_APPLY, to_float, op, left, right});
}

static rtr_node_id derive(rtr_graph *graph, rtr_node_kind kind, rtr_node_id from)
{
    return rtr_graph_add(graph, (rtr_node){.kind = (uint16_t)kind, .is_float = is_float(graph, from), .left = from});
}

static rtr_node_id decode(rtr_graph *graph, rtr_node_id raw, rtr_size size)
{
    if ((size >= RTR_SIZE_8 && size <= RTR_SIZE_32) || (size == RTR_SIZE_FLOAT && is_float(graph, raw)))
        return raw;
    return rtr_graph_add(graph, (rtr_node){RTR_NODE_DECODE, rtr_size_is_float(size), size, raw, 0});
}

static const rtr_cell *cell_of(const builder *in, rtr_term term)
{
    return &in->terms.cells.items[term.value];
}

static bool has_cell_of_kind(const builder *in, rtr_term term, rtr_cell_kind kind)
{
    return rtr_term_has_cell(term) && cell_of(in, term)->kind == kind;
}

/* A read takes only the bytes of the size, so that it misses no byte that it does not need. */
static rtr_node_id undecoded(builder *in, rtr_term term, rtr_size size)
{
    const rtr_cell *cell = cell_of(in, term);
    if (cell->kind >= RTR_CELL_APPLY)
        return in->cell_nodes[term.value];
    rtr_node read = {.kind = RTR_NODE_READ, .detail = rtr_size_bytes(size), .left = cell->right.value};
    if (cell->kind == RTR_CELL_READ_THROUGH) {
        read.kind = RTR_NODE_READ_THROUGH;
        read.left = in->cell_nodes[term.value];
    }
    rtr_node_id raw = rtr_graph_add(in->graph, read);
    in->graph->failed |= !RTR_ARRAY_PUSH(*in->reads, raw);
    return raw;
}

static rtr_node_id node_of(builder *in, rtr_term term)
{
    rtr_graph *graph = in->graph;
    if (!rtr_term_has_cell(term))
        return constant(graph, term.view == RTR_OPERAND_RECALL ? 0 : term.value, term.view == RTR_OPERAND_FLOAT);
    rtr_node_id raw = undecoded(in, term, term.size);
    if (term.view == RTR_OPERAND_DELTA || term.view == RTR_OPERAND_PRIOR) {
        rtr_node_kind past = term.view == RTR_OPERAND_DELTA ? RTR_NODE_DELTA : RTR_NODE_PRIOR;
        /* The prior of a bit or nibble moves with those bits alone; any other moves with its bytes. */
        if (term.size < RTR_SIZE_8)
            return derive(graph, past, decode(graph, raw, term.size));
        return decode(graph, derive(graph, past, raw), term.size);
    }
    rtr_node_id present = decode(graph, raw, term.size);
    if (rtr_size_is_float(term.size))
        return present;
    if (term.view == RTR_OPERAND_BCD && term.size >= RTR_SIZE_8)
        return derive(graph, RTR_NODE_BCD, present);
    if (term.view == RTR_OPERAND_INVERTED)
        return apply(graph, RTR_OP_XOR, present, constant(graph, rtr_size_inversion(term.size), false), false);
    return present;
}

static bool is_ready(const builder *in, rtr_term term)
{
    return !rtr_term_has_cell(term) || cell_of(in, term)->kind == RTR_CELL_READ ||
           in->cell_nodes[term.value] != RTR_NO_NODE;
}

/* A cell that recalls a later one, across a PauseIf, finds it as the frame before left it. */
static rtr_node_id input_of(builder *in, uint32_t user, rtr_term term)
{
    if (!rtr_term_has_cell(term) || term.value < user || cell_of(in, term)->kind == RTR_CELL_READ)
        return node_of(in, term);
    if (is_ready(in, term))
        return derive(in->graph, RTR_NODE_DELTA, node_of(in, term));
    const rtr_cell *cell = cell_of(in, term);
    bool gives_float = rtr_size_is_float(term.size) || (cell->kind >= RTR_CELL_APPLY && rtr_size_is_float(cell->size));
    rtr_node_id feedback = rtr_graph_add_feedback(in->graph, gives_float);
    in->graph->failed |= !RTR_ARRAY_PUSH(in->loops, (loop){feedback, term});
    return feedback;
}

static rtr_node_id add_cell(builder *in, uint32_t index)
{
    rtr_graph *graph = in->graph;
    const rtr_cell *cell = &in->terms.cells.items[index];
    rtr_node_id left = input_of(in, index, cell->left);
    rtr_node_id right = input_of(in, index, cell->right);
    bool to_float = rtr_size_is_float(cell->size);
    if (cell->kind == RTR_CELL_READ_THROUGH)
        return apply(graph, RTR_OP_ADD, left, right, false);
    if (cell->kind == RTR_CELL_TAKE_FROM)
        return apply(graph, RTR_OP_SUBTRACT, right, left, to_float);
    if (cell->kind == RTR_CELL_ACCUMULATE && !is_float(graph, left) && is_float(graph, right))
        right = apply(graph, RTR_OP_NONE, right, right, false);
    return apply(graph, cell->op, left, right, to_float);
}

/* Cells that recall later ones wait a round for them. What still waits after that goes round in a loop. */
static void add_cells(builder *in)
{
    enum { ROUNDS = 3 };
    for (size_t i = 0; i < in->terms.cells.count; i++)
        in->cell_nodes[i] = RTR_NO_NODE;
    for (int round = 1; round <= ROUNDS; round++) {
        for (uint32_t i = 0; i < in->terms.cells.count; i++) {
            const rtr_cell *cell = &in->terms.cells.items[i];
            if (cell->kind == RTR_CELL_READ || in->cell_nodes[i] != RTR_NO_NODE)
                continue;
            if (round == ROUNDS || (is_ready(in, cell->left) && is_ready(in, cell->right)))
                in->cell_nodes[i] = add_cell(in, i);
        }
    }
    for (size_t i = 0; i < in->loops.count; i++)
        rtr_graph_close_loop(in->graph, in->loops.items[i].feedback, node_of(in, in->loops.items[i].term));
}

static bool reads_directly(const builder *in, rtr_term term)
{
    return !term.is_recalled && has_cell_of_kind(in, term, RTR_CELL_READ);
}

/* A value against the delta of another size at its address, such as 0xL10>d0xU10. */
static bool mixes_sizes(const builder *in, rtr_term left, rtr_term right)
{
    if (!reads_directly(in, left) || !reads_directly(in, right) || left.size == right.size)
        return false;
    if (rtr_size_is_float(left.size) || rtr_size_is_float(right.size))
        return false;
    bool is_change = (left.view == RTR_OPERAND_MEMORY && right.view == RTR_OPERAND_DELTA) ||
                     (left.view == RTR_OPERAND_DELTA && right.view == RTR_OPERAND_MEMORY);
    return is_change && cell_of(in, left)->size == cell_of(in, right)->size &&
           cell_of(in, left)->right.value == cell_of(in, right)->right.value;
}

static rtr_node_id add_truth(builder *in, rtr_operator op, const rtr_condition_terms *terms, rtr_condition_nodes nodes)
{
    rtr_graph *graph = in->graph;
    if (!rtr_operator_compares(op))
        return constant(graph, 1, false);
    rtr_node_id truth = apply(graph, op, nodes.left, nodes.right, false);
    if (!mixes_sizes(in, terms->left, terms->right))
        return truth;
    /* On a frame on which the bytes that they share stay the same, the two sides count as equal. */
    rtr_node_id bytes = undecoded(in, terms->left, cell_of(in, terms->left)->size);
    rtr_node_id changed = apply(graph, RTR_OP_UNEQUAL, bytes, derive(graph, RTR_NODE_DELTA, bytes), false);
    bool holds_if_equal = rtr_integer_apply(op, 0, 0);
    return apply(graph, holds_if_equal ? RTR_OP_AT_LEAST : RTR_OP_AND, truth, changed, false);
}

static rtr_node_id address_of(const builder *in, rtr_term term)
{
    bool follows_pointer = !term.is_recalled && has_cell_of_kind(in, term, RTR_CELL_READ_THROUGH);
    return follows_pointer ? in->cell_nodes[term.value] : RTR_NO_NODE;
}

static void note_reach(const builder *in, rtr_term term, rtr_formula *formula)
{
    if (!reads_directly(in, term))
        return;
    uint32_t address = cell_of(in, term)->right.value;
    uint64_t end = (uint64_t)address + rtr_fetched_bytes(rtr_size_bytes(term.size));
    if (end <= formula->furthest_end)
        return;
    formula->furthest_address = address;
    formula->furthest_end = end;
}

static void add_conditions(builder *in, const rtr_condition_terms *terms, rtr_formula *formula)
{
    for (size_t i = 0; i < formula->logic->conditions.count; i++) {
        const rtr_condition *condition = &formula->logic->conditions.items[i];
        rtr_condition_nodes *nodes = &formula->nodes[i];
        nodes->left = node_of(in, terms[i].left);
        nodes->right = node_of(in, terms[i].right);
        nodes->truth = add_truth(in, condition->op, &terms[i], *nodes);
        nodes->addresses[0] = address_of(in, terms[i].written);
        nodes->addresses[1] = address_of(in, terms[i].right);
        /* An emulator overlooks a left side that has been folded into a sum or product. */
        note_reach(in, rtr_flag_leads_up(condition->flag) ? terms[i].written : terms[i].left, formula);
        note_reach(in, terms[i].right, formula);
    }
}

static bool has_recall(const rtr_logic *logic)
{
    for (const rtr_condition *each = logic->conditions.items; each != RTR_ARRAY_END(logic->conditions); each++)
        if (each->left.kind == RTR_OPERAND_RECALL || each->right.kind == RTR_OPERAND_RECALL)
            return true;
    return false;
}

static bool build(builder *in, rtr_formula *const *formulas, size_t count)
{
    for (size_t i = 0; i < count; i++)
        in->terms.has_recalls |= has_recall(formulas[i]->logic);
    for (size_t i = 0; i < count; i++)
        rtr_terms_add_logic(&in->terms, formulas[i]->logic, formulas[i]->is_value, formulas[i]->carries_on);
    in->cell_nodes = calloc(in->terms.cells.count + 1, sizeof *in->cell_nodes);
    if (in->terms.failed || !in->cell_nodes)
        return false;
    add_cells(in);
    for (size_t i = 0, first = 0; i < count; first += formulas[i++]->logic->conditions.count)
        if (formulas[i]->logic->conditions.count)
            add_conditions(in, in->terms.conditions.items + first, formulas[i]);
    return !in->graph->failed;
}

bool rtr_graph_add_formulas(rtr_graph *graph, rtr_formula *const *formulas, size_t count, rtr_node_list *reads,
                            rtr_error *error)
{
    builder in = {.graph = graph, .reads = reads};
    bool ok = build(&in, formulas, count);
    rtr_terms_free(&in.terms);
    free(in.cell_nodes);
    free(in.loops.items);
    return ok || rtr_fail_memory(error);
}
