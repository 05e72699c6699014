/* The graph's nodes. formula.c chooses them, and window.c evaluates them. */
#include "cheevos/graph.h"

#include "trace/base/hash.h"
#include "trace/base/sort.h"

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
    return RTR_ARRAY_PUSH(graph->nodes, node) &&
           RTR_ARRAY_PUSH(graph->states, (rtr_node_state){.history = (uint32_t)graph->histories.count}) &&
           (!rtr_node_has_history(&node) || RTR_ARRAY_PUSH(graph->histories, (rtr_history){0})) &&
           (node.kind != RTR_NODE_READ || RTR_ARRAY_PUSH(graph->reads, (rtr_node_id)graph->nodes.count - 1));
}

rtr_node_id rtr_graph_add(rtr_graph *graph, rtr_node node)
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

rtr_node_id rtr_graph_add_feedback(rtr_graph *graph, bool is_float)
{
    graph->has_loops = true;
    /* The detail keeps it apart from the others. */
    return rtr_graph_add(
        graph, (rtr_node){.kind = RTR_NODE_FEEDBACK, .is_float = is_float, .detail = (uint32_t)graph->nodes.count});
}

void rtr_graph_close_loop(rtr_graph *graph, rtr_node_id feedback, rtr_node_id source)
{
    if (!graph->failed)
        graph->nodes.items[feedback].left = source;
}

static int compare_reads(const void *a, const void *b, void *nodes)
{
    const rtr_node *all = nodes;
    return RTR_COMPARE(all[*(const rtr_node_id *)a].left, all[*(const rtr_node_id *)b].left);
}

void rtr_graph_seal(rtr_graph *graph)
{
    if (graph->reads.count)
        rtr_sort_with(graph->reads.items, graph->reads.count, sizeof(rtr_node_id), compare_reads, graph->nodes.items);
}

void rtr_graph_free(rtr_graph *graph)
{
    free(graph->nodes.items);
    free(graph->states.items);
    free(graph->histories.items);
    free(graph->reads.items);
    free(graph->table);
    free(graph->points.items);
    rtr_memory_free(&graph->memory);
    *graph = (rtr_graph){0};
}
