/* The numbers and comparisons of a set as one graph, in which equal parts are one node. It is evaluated a node at a
 * time over a window of frames, at a cost in proportion to what changes. */
#ifndef RTR_CHEEVOS_GRAPH_H
#define RTR_CHEEVOS_GRAPH_H

#include "cheevos/logic.h"
#include "cheevos/memory.h"
#include "trace/model/ranges.h"

/* A value from a time on. Times count from the window's first frame. A node's points begin at time 0, neighbours
 * differ, and one at RTR_NEVER follows the last. */
typedef struct rtr_point {
    uint32_t time;
    uint32_t value;
} rtr_point;

#define RTR_NEVER UINT32_MAX

typedef uint32_t rtr_node_id;
typedef RTR_ARRAY(rtr_node_id) rtr_node_list;

typedef enum rtr_node_kind {
    RTR_NODE_CONSTANT,     /* `detail` */
    RTR_NODE_READ,         /* `detail` bytes at the address `left`, which is no node */
    RTR_NODE_READ_THROUGH, /* `detail` bytes at the address that node `left` gives */
    RTR_NODE_DECODE,       /* `detail` is an rtr_size */
    RTR_NODE_BCD,
    RTR_NODE_DELTA,
    RTR_NODE_PRIOR,
    RTR_NODE_FEEDBACK, /* the delta of a later node, which rests on this one */
    RTR_NODE_APPLY,    /* `detail` is an rtr_operator */
} rtr_node_kind;

/* Compared and hashed as bytes, so it has no padding. */
typedef struct rtr_node {
    uint16_t kind;
    uint16_t is_float;
    uint32_t detail;
    rtr_node_id left;
    rtr_node_id right;
} rtr_node;

/* All that a delta or prior carries from one window to the next. */
typedef struct rtr_history {
    uint32_t value;
    uint32_t prior;
} rtr_history;

typedef struct rtr_node_state {
    size_t first_point;
    uint32_t point_count;
    uint32_t history;   /* an index, for a node that has one */
    bool missed;        /* it has read an address that the trace lacks */
    uint32_t missed_at; /* the first of them */
} rtr_node_state;

/* The zero value is empty. A node's inputs come before it. */
typedef struct rtr_graph {
    RTR_ARRAY(rtr_node) nodes;
    RTR_ARRAY(rtr_node_state) states;
    RTR_ARRAY(rtr_history) histories;
    rtr_node_list reads; /* by address, so that each chunk is decoded once */
    rtr_node_id *table;  /* open addressing, of ids plus 1 */
    size_t table_size;
    bool failed;    /* memory ran out while adding nodes */
    bool has_loops; /* it has feedback nodes, so a window must be one frame */

    RTR_ARRAY(rtr_point) points;
    uint32_t length; /* of the window */
    bool is_still;   /* no memory that it reads changes in the window */
    bool has_missed; /* any node has */
    rtr_memory memory;

    /* When set, memory comes from here instead of a trace, and holds still through each window. */
    uint32_t (*peek)(void *user, uint32_t address, size_t size);
    void *peek_user;
} rtr_graph;

static inline bool rtr_node_has_history(const rtr_node *node)
{
    return node->kind == RTR_NODE_DELTA || node->kind == RTR_NODE_PRIOR || node->kind == RTR_NODE_FEEDBACK;
}

/* Gives the equal node if there is one. Once `failed` is set, the ids mean nothing. */
rtr_node_id rtr_graph_add(rtr_graph *graph, rtr_node node);
/* A feedback node is given its source once that has been added. */
rtr_node_id rtr_graph_add_feedback(rtr_graph *graph, bool is_float);
void rtr_graph_close_loop(rtr_graph *graph, rtr_node_id feedback, rtr_node_id source);
/* After the last node, and before the first trace. */
void rtr_graph_seal(rtr_graph *graph);
void rtr_graph_free(rtr_graph *graph);

/* Borrows the trace, and notes which of the direct reads it lacks. */
void rtr_graph_start_trace(rtr_graph *graph, rtr_trace *trace);
/* Every delta and prior becomes 0. */
void rtr_graph_forget(rtr_graph *graph);
bool rtr_graph_load(rtr_graph *graph, uint64_t from, uint32_t length, rtr_error *error);

/* They last until the next window is loaded. */
static inline const rtr_point *rtr_graph_points(const rtr_graph *graph, rtr_node_id node)
{
    return graph->points.items + graph->states.items[node].first_point;
}

/* Adds the addresses that the window has read. False when memory runs out. */
bool rtr_graph_list_reads(const rtr_graph *graph, rtr_ranges *reads);
rtr_number rtr_graph_value_at(const rtr_graph *graph, rtr_node_id node, uint32_t time);

#endif
