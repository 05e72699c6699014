/* Turns the conditions of one achievement, leaderboard or presence script into nodes of the graph.
 *
 * This is where the numbers of rcheevos 12.4 are defined: the types of sums, what {recall} gives, and the oddities
 * that docs/achievements.md lists. Both steppers take their comparisons from here. */
#ifndef RTR_CHEEVOS_FORMULA_H
#define RTR_CHEEVOS_FORMULA_H

#include "cheevos/graph.h"

#define RTR_NO_NODE UINT32_MAX

/* The nodes of one condition. The left side includes the sum and pointer that lead up to it. */
typedef struct rtr_condition_nodes {
    rtr_node_id left;
    rtr_node_id right;
    rtr_node_id truth;
    rtr_node_id addresses[2]; /* where a pointer leads each side; RTR_NO_NODE for a side that follows none */
} rtr_condition_nodes;

/* One trigger or value. All after `nodes` is filled in, as are the nodes. */
typedef struct rtr_formula {
    const rtr_logic *logic;
    bool is_value;
    bool carries_on; /* it takes over what the logic before it remembered, and any sum or pointer that was left open */
    rtr_condition_nodes *nodes; /* one for each condition */
    /* Of the reads that an emulator checks against the console's memory, the one that ends last. */
    uint32_t furthest_address;
    uint64_t furthest_end;
} rtr_formula;

/* The formulas come in the order that rcheevos reads them. Adds the nodes that read memory to the list. */
bool rtr_graph_add_formulas(rtr_graph *graph, rtr_formula *const *formulas, size_t count, rtr_node_list *reads,
                            rtr_error *error);

#endif
