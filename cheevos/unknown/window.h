/* Estimates of some of a graph's nodes over a window of frames. It mirrors cheevos/window.c. */
#ifndef RTR_CHEEVOS_UNKNOWN_WINDOW_H
#define RTR_CHEEVOS_UNKNOWN_WINDOW_H

#include "cheevos/graph.h"
#include "cheevos/unknown/estimate.h"

/* As an rtr_point. An unknown value may change from frame to frame while its estimate holds. */
typedef struct rtr_estimate_point {
    uint32_t time;
    rtr_estimate value;
} rtr_estimate_point;

typedef struct rtr_estimate_node {
    bool is_needed;
    size_t first_point;
    /* As in an rtr_history. */
    rtr_estimate value;
    rtr_estimate prior;
} rtr_estimate_node;

typedef struct rtr_estimate_window {
    const rtr_graph *graph;
    rtr_estimate_node *nodes; /* one for each of the graph's */
    RTR_ARRAY(rtr_estimate_point) points;
    rtr_memory memory;
    uint64_t first_frame;
    uint32_t length;
    bool failed; /* memory ran out */
} rtr_estimate_window;

/* The graph is borrowed. It needs freeing even after a failure. */
bool rtr_estimate_window_init(rtr_estimate_window *window, const rtr_graph *graph);
void rtr_estimate_window_free(rtr_estimate_window *window);

/* Marks the inputs of the nodes that are marked as needed. */
void rtr_estimate_window_need_inputs(rtr_estimate_window *window);
/* Every delta and prior becomes 0. */
void rtr_estimate_window_forget(rtr_estimate_window *window);
/* From the trace that the graph has. */
bool rtr_estimate_window_load(rtr_estimate_window *window, uint64_t from, uint32_t length, rtr_error *error);

static inline const rtr_estimate_point *rtr_estimate_points(const rtr_estimate_window *window, rtr_node_id node)
{
    return window->points.items + window->nodes[node].first_point;
}

rtr_amount rtr_estimate_at(const rtr_estimate_window *window, rtr_node_id node, uint32_t time);

#endif
