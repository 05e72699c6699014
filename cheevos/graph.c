/* Building the graph. window.c evaluates it. */
#include "cheevos/graph.h"

#include "trace/base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_TABLE = 256 };

static rtr_node_id *find_slot(const rtr_graph *graph, const rtr_node *node)
{
    for (size_t index = (size_t)rtr_hash(node, sizeof *node);; index++) {
        rtr_node_id *slot = &graph->table[index & (graph->table_size - 1)];
        if (!*slot || memcmp(&graph->nodes.items[*slot - 1], node, sizeof *node) == 0)
            return slot;
    }
}

static bool grow_table(rtr_graph *graph)
{
    size_t size = RTR_MAX(graph->table_size * 4, SMALLEST_TABLE);
    rtr_node_id *table = calloc(size, sizeof *table);
    if (!table)
        return false;
    free(graph->table);
    graph->table = table;
    graph->table_size = size;
    for (rtr_node_id id = 0; id < graph->nodes.count; id++)
        *find_slot(graph, &graph->nodes.items[id]) = id + 1;
    return true;
}

static bool append(rtr_graph *graph, rtr_node node)
{
    bool remembers = node.kind == RTR_NODE_DELTA || node.kind == RTR_NODE_PRIOR;
    return RTR_ARRAY_PUSH(graph->nodes, node) &&
           RTR_ARRAY_PUSH(graph->states, (rtr_node_state){.history = (uint32_t)graph->histories.count}) &&
           (!remembers || RTR_ARRAY_PUSH(graph->histories, (rtr_history){0})) &&
           (node.kind != RTR_NODE_READ || RTR_ARRAY_PUSH(graph->reads, (rtr_node_id)graph->nodes.count - 1));
}

/* Gives the equal node if there is one. */
static rtr_node_id add_node(rtr_graph *graph, rtr_node node)
{
    graph->failed = graph->failed || (graph->nodes.count * 2 >= graph->table_size && !grow_table(graph));
    if (graph->failed)
        return 0;
    rtr_node_id *slot = find_slot(graph, &node);
    if (!*slot) {
        graph->failed = !append(graph, node);
        *slot = (rtr_node_id)graph->nodes.count;
    }
    return graph->failed ? 0 : *slot - 1;
}

static int compare_reads(const void *a, const void *b, void *nodes)
{
    const rtr_node *all = nodes;
    return RTR_COMPARE(all[*(const rtr_node_id *)a].left, all[*(const rtr_node_id *)b].left);
}

void rtr_graph_seal(rtr_graph *graph)
{
    if (graph->reads.count)
        qsort_r(graph->reads.items, graph->reads.count, sizeof(rtr_node_id), compare_reads, graph->nodes.items);
}

void rtr_graph_free(rtr_graph *graph)
{
    free(graph->nodes.items);
    free(graph->states.items);
    free(graph->histories.items);
    free(graph->reads.items);
    free(graph->table);
    free(graph->points.items);
    rtr_series_free(&graph->series);
    *graph = (rtr_graph){0};
}

/* A number on its way through a chain. */
typedef struct term {
    rtr_node_id node;
    bool makes_float; /* whether arithmetic on it is kept as a float */
    /* For a bare delta or prior: its kind, and the present value that it is the past of. */
    rtr_node_kind past;
    rtr_node_id present;
} term;

/* What the conditions so far leave for the next. */
typedef struct chain {
    rtr_graph *graph;
    rtr_node_list *reads;
    bool has_pointer;
    bool has_sum;
    bool sum_is_subtracted; /* it is a lone SubSource so far */
    term pointer;
    term sum;
    term remembered;
} chain;

static rtr_node_id constant(rtr_graph *graph, uint32_t bits, bool is_float)
{
    return add_node(graph, (rtr_node){.kind = RTR_NODE_CONSTANT, .is_float = is_float, .detail = bits});
}

static rtr_node_id apply(rtr_graph *graph, rtr_operator op, rtr_node_id left, rtr_node_id right, bool is_float)
{
    return add_node(graph, (rtr_node){RTR_NODE_APPLY, is_float, op, left, right});
}

static rtr_node_id derive(rtr_graph *graph, rtr_node_kind kind, rtr_node_id from, bool is_float)
{
    return add_node(graph, (rtr_node){.kind = (uint16_t)kind, .is_float = is_float, .left = from});
}

static rtr_node_id decode(rtr_graph *graph, rtr_node_id raw, rtr_size size)
{
    if (size >= RTR_SIZE_8 && size <= RTR_SIZE_32)
        return raw;
    return add_node(graph, (rtr_node){RTR_NODE_DECODE, rtr_size_is_float(size), size, raw, 0});
}

static term memory_term(const chain *in, const rtr_operand *operand)
{
    rtr_graph *graph = in->graph;
    rtr_node read = {.kind = RTR_NODE_READ, .detail = rtr_size_bytes(operand->size), .left = operand->value};
    if (in->has_pointer) {
        read.kind = RTR_NODE_READ_THROUGH;
        read.left = apply(graph, RTR_OP_ADD, in->pointer.node, constant(graph, operand->value, false), false);
    }
    rtr_node_id raw = add_node(graph, read);
    graph->failed |= !RTR_ARRAY_PUSH(*in->reads, raw);
    bool is_float = rtr_size_is_float(operand->size);
    term result = {.node = decode(graph, raw, operand->size), .makes_float = is_float};
    if (operand->kind == RTR_OPERAND_DELTA || operand->kind == RTR_OPERAND_PRIOR) {
        result.past = operand->kind == RTR_OPERAND_DELTA ? RTR_NODE_DELTA : RTR_NODE_PRIOR;
        result.present = result.node;
        /* The prior of a bit or nibble moves with those bits alone; any other moves with its bytes. */
        result.node = operand->size < RTR_SIZE_8 ? derive(graph, result.past, result.present, false)
                                                 : decode(graph, derive(graph, result.past, raw, false), operand->size);
    } else if (operand->kind == RTR_OPERAND_BCD && operand->size >= RTR_SIZE_8 && !is_float) {
        result.node = derive(graph, RTR_NODE_BCD, result.node, false);
    } else if (operand->kind == RTR_OPERAND_INVERTED && !is_float) {
        rtr_node_id mask = constant(graph, rtr_size_inversion(operand->size), false);
        result.node = apply(graph, RTR_OP_XOR, result.node, mask, false);
    }
    return result;
}

static term operand_term(const chain *in, const rtr_operand *operand)
{
    if (rtr_operand_reads(operand))
        return memory_term(in, operand);
    if (operand->kind == RTR_OPERAND_RECALL)
        return in->remembered;
    bool is_float = operand->kind == RTR_OPERAND_FLOAT;
    return (term){.node = constant(in->graph, operand->value, is_float), .makes_float = is_float};
}

static term add_to_sum(const chain *in, term next, bool subtracts, bool is_float)
{
    rtr_graph *graph = in->graph;
    /* The past of a sum stands in for a sum of pasts. For priors the two differ, and sets rely on it. */
    bool both_past = next.past && next.past == in->sum.past;
    rtr_node_id sum = both_past ? in->sum.present : in->sum.node;
    rtr_node_id added = both_past ? next.present : next.node;
    term result = {.makes_float = is_float};
    result.node = in->sum_is_subtracted ? apply(graph, RTR_OP_SUBTRACT, added, sum, is_float)
                                        : apply(graph, subtracts ? RTR_OP_SUBTRACT : RTR_OP_ADD, sum, added, is_float);
    if (both_past) {
        result.past = next.past;
        result.present = result.node;
        result.node = derive(graph, next.past, result.present, is_float);
    }
    return result;
}

/* A sum keeps the type of its first term until its last, whose type it takes. */
static void extend_sum(chain *in, term next, bool subtracts)
{
    bool is_float = in->sum.makes_float;
    if (in->has_sum && in->sum_is_subtracted && subtracts) {
        rtr_node_id zero = constant(in->graph, 0, is_float);
        in->sum = (term){.node = apply(in->graph, RTR_OP_SUBTRACT, zero, in->sum.node, is_float)};
        in->sum_is_subtracted = false;
    }
    in->sum = in->has_sum ? add_to_sum(in, next, subtracts, is_float) : next;
    in->sum_is_subtracted = subtracts && !in->has_sum;
    in->has_sum = true;
}

static rtr_condition_nodes add_condition(chain *in, const rtr_condition *condition, bool is_value)
{
    rtr_graph *graph = in->graph;
    rtr_flag flag = condition->flag;
    bool compares = rtr_operator_compares(condition->op);
    term left = operand_term(in, &condition->left);
    term right = operand_term(in, &condition->right);
    if (condition->op && !compares && (rtr_flag_computes(flag) || (is_value && flag == RTR_FLAG_MEASURED))) {
        bool is_float = left.makes_float || right.makes_float;
        left = (term){.node = apply(graph, condition->op, left.node, right.node, is_float), .makes_float = is_float};
    }
    in->has_pointer = flag == RTR_FLAG_ADD_ADDRESS;
    if (in->has_pointer) {
        in->pointer = left;
    } else if (flag == RTR_FLAG_ADD_SOURCE || flag == RTR_FLAG_SUB_SOURCE) {
        extend_sum(in, left, flag == RTR_FLAG_SUB_SOURCE);
    } else {
        if (in->has_sum)
            left = add_to_sum(in, left, false, left.makes_float);
        /* Arithmetic on a recalled sum is in integers, even when the sum is a float. */
        if (flag == RTR_FLAG_REMEMBER)
            in->remembered = (term){.node = left.node, .makes_float = left.makes_float && !in->has_sum};
        in->has_sum = false;
    }
    rtr_node_id truth =
        compares ? apply(graph, condition->op, left.node, right.node, false) : constant(graph, 1, false);
    return (rtr_condition_nodes){left.node, right.node, truth};
}

/* PauseIf chains run first, so they recall only each other, and the rest start from what they remembered. */
static void add_group(rtr_graph *graph, const rtr_condition *conditions, size_t count, bool is_value,
                      rtr_condition_nodes *nodes, rtr_node_list *reads)
{
    chain pausing = {.graph = graph, .reads = reads, .remembered = {.node = constant(graph, 0, false)}};
    for (size_t i = 0; i < count; i++)
        if (conditions[i].phase == RTR_PHASE_PAUSE)
            nodes[i] = add_condition(&pausing, &conditions[i], is_value);
    chain rest = pausing;
    pausing.remembered = (term){.node = constant(graph, 0, false)};
    for (size_t i = 0; i < count; i++) {
        if (conditions[i].phase != RTR_PHASE_PAUSE) {
            nodes[i] = add_condition(&rest, &conditions[i], is_value);
        } else {
            add_condition(&pausing, &conditions[i], is_value);
            if (conditions[i].flag == RTR_FLAG_REMEMBER)
                rest.remembered = pausing.remembered;
        }
    }
}

bool rtr_graph_add_logic(rtr_graph *graph, const rtr_logic *logic, bool is_value, rtr_condition_nodes *nodes,
                         rtr_node_list *reads, rtr_error *error)
{
    const rtr_condition *conditions = logic->conditions.items;
    for (size_t first = 0, end = 0; first < logic->conditions.count; first = end) {
        while (end < logic->conditions.count && conditions[end].group == conditions[first].group)
            end++;
        add_group(graph, conditions + first, end - first, is_value, nodes + first, reads);
    }
    return !graph->failed || rtr_fail_memory(error);
}
