#include "cheevos/unknown/window.h"

#include <stdlib.h>

bool rtr_estimate_window_init(rtr_estimate_window *window, const rtr_graph *graph)
{
    *window = (rtr_estimate_window){.graph = graph, .nodes = calloc(graph->nodes.count + 1, sizeof *window->nodes)};
    return window->nodes;
}

void rtr_estimate_window_free(rtr_estimate_window *window)
{
    free(window->nodes);
    free(window->points.items);
    rtr_memory_free(&window->memory);
}

void rtr_estimate_window_need_inputs(rtr_estimate_window *window)
{
    for (size_t id = window->graph->nodes.count; id--;) {
        const rtr_node *node = &window->graph->nodes.items[id];
        /* A loop's input comes after it, where this sweep has already been. */
        window->nodes[id].is_needed |= window->graph->has_loops;
        if (!window->nodes[id].is_needed || node->kind == RTR_NODE_CONSTANT || node->kind == RTR_NODE_READ)
            continue;
        window->nodes[node->left].is_needed = true;
        if (node->kind == RTR_NODE_APPLY)
            window->nodes[node->right].is_needed = true;
    }
}

void rtr_estimate_window_forget(rtr_estimate_window *window)
{
    for (size_t id = 0; id < window->graph->nodes.count; id++)
        window->nodes[id].value = window->nodes[id].prior = rtr_exactly(0);
}

/* Adds a point to the node in the making, unless it changes nothing. That may move all points. */
static void put(rtr_estimate_window *window, uint32_t time, rtr_estimate value)
{
    if (window->failed)
        return;
    if (time && time != RTR_NEVER) {
        rtr_estimate last = window->points.items[window->points.count - 1].value;
        if (time >= window->length || (rtr_same_estimate(last, value) && last.address == value.address))
            return;
    }
    window->failed = !RTR_ARRAY_PUSH(window->points, (rtr_estimate_point){time, value});
}

/* A stretch of an input node over which its estimate holds. */
typedef struct stretch {
    size_t point;
    uint32_t time;
    uint32_t end;
    rtr_estimate value;
} stretch;

static stretch stretch_at(const rtr_estimate_window *window, size_t index)
{
    const rtr_estimate_point *point = &window->points.items[index];
    if (point->time == RTR_NEVER)
        return (stretch){.time = RTR_NEVER};
    return (stretch){index, point->time, RTR_MIN(point[1].time, window->length), point->value};
}

static stretch first_stretch(const rtr_estimate_window *window, rtr_node_id node)
{
    return stretch_at(window, window->nodes[node].first_point);
}

static bool put_memory(rtr_estimate_window *window, stretch place, uint32_t bytes, rtr_error *error)
{
    if (!rtr_is_known(place.value)) {
        put(window, place.time, rtr_between(0, UINT32_MAX >> (32 - 8 * bytes), place.value.address));
        return true;
    }
    const rtr_series *series = &window->memory.series;
    rtr_unrecorded unrecorded;
    if (!rtr_memory_read(&window->memory, place.value.low, bytes, place.time, place.end, &unrecorded, error))
        return false;
    for (size_t i = 0; i < series->count; i++)
        put(window, (uint32_t)(series->times[i] - window->first_frame),
            rtr_with_loose_bits((uint32_t)series->values[i], unrecorded.bits, unrecorded.address));
    return true;
}

static rtr_amount amount_of(const rtr_estimate_window *window, rtr_node_id node, rtr_estimate bits)
{
    return (rtr_amount){bits, window->graph->nodes.items[node].is_float};
}

static void put_applied(rtr_estimate_window *window, const rtr_node *node)
{
    rtr_operator op = (rtr_operator)node->detail;
    /* Authors write 0xH10=0xH10 for a condition that is always true. */
    if (node->left == node->right && rtr_operator_compares(op) && !window->graph->nodes.items[node->left].is_float) {
        put(window, 0, rtr_exactly(rtr_integer_apply(op, 0, 0)));
        return;
    }
    stretch left = first_stretch(window, node->left);
    stretch right = first_stretch(window, node->right);
    for (uint32_t time = 0; time < window->length;) {
        put(window, time,
            rtr_amount_apply(op, amount_of(window, node->left, left.value), amount_of(window, node->right, right.value),
                             node->is_float));
        time = RTR_MIN(left.end, right.end);
        if (left.end == time)
            left = stretch_at(window, left.point + 1);
        if (right.end == time)
            right = stretch_at(window, right.point + 1);
    }
}

static void put_prior(rtr_estimate_window *window, rtr_estimate_node *history, uint32_t time, rtr_estimate now)
{
    rtr_estimate changed = rtr_estimate_apply(RTR_OP_UNEQUAL, now, history->value);
    history->prior = rtr_choose(changed, history->value, history->prior);
    history->value = now;
    put(window, time, history->prior);
}

static void put_derived(rtr_estimate_window *window, const rtr_node *node, rtr_estimate_node *history, stretch in)
{
    switch (node->kind) {
    case RTR_NODE_DELTA:
        if (!in.time)
            put(window, 0, history->value);
        put(window, in.time + 1, in.value);
        history->value = in.value;
        break;
    case RTR_NODE_PRIOR:
        put_prior(window, history, in.time, in.value);
        /* An unknown value may change again on any later frame. */
        if (in.time + 1 < in.end)
            put_prior(window, history, in.time + 1, in.value);
        break;
    case RTR_NODE_DECODE:
        put(window, in.time, rtr_estimate_decode((rtr_size)node->detail, in.value));
        break;
    default:
        put(window, in.time, rtr_estimate_bcd(in.value));
    }
}

static bool put_node(rtr_estimate_window *window, rtr_node_id id, rtr_error *error)
{
    const rtr_node *node = &window->graph->nodes.items[id];
    if (node->kind == RTR_NODE_READ) {
        stretch whole = {.end = window->length, .value = rtr_exactly(node->left)};
        return put_memory(window, whole, node->detail, error);
    }
    if (node->kind == RTR_NODE_CONSTANT) {
        put(window, 0, rtr_exactly(node->detail));
        return true;
    }
    if (node->kind == RTR_NODE_FEEDBACK) {
        put(window, 0, window->nodes[id].value);
        return true;
    }
    if (node->kind == RTR_NODE_APPLY) {
        put_applied(window, node);
        return true;
    }
    for (stretch in = first_stretch(window, node->left); in.time != RTR_NEVER; in = stretch_at(window, in.point + 1)) {
        if (node->kind != RTR_NODE_READ_THROUGH)
            put_derived(window, node, &window->nodes[id], in);
        else if (!put_memory(window, in, node->detail, error))
            return false;
    }
    return true;
}

static bool load_node(rtr_estimate_window *window, rtr_node_id id, rtr_error *error)
{
    if (!window->nodes[id].is_needed)
        return true;
    window->nodes[id].first_point = window->points.count;
    if (!put_node(window, id, error))
        return false;
    put(window, RTR_NEVER, rtr_exactly(0));
    return !window->failed || rtr_fail_memory(error);
}

bool rtr_estimate_window_load(rtr_estimate_window *window, uint64_t from, uint32_t length, rtr_error *error)
{
    const rtr_graph *graph = window->graph;
    window->points.count = 0;
    window->first_frame = from;
    window->length = length;
    window->failed = false;
    window->memory.trace = graph->memory.trace;
    window->memory.end = graph->memory.end;
    rtr_memory_enter(&window->memory, from, length);
    for (size_t i = 0; i < graph->reads.count; i++)
        if (!load_node(window, graph->reads.items[i], error))
            return false;
    for (rtr_node_id id = 0; id < graph->nodes.count; id++)
        if (graph->nodes.items[id].kind != RTR_NODE_READ && !load_node(window, id, error))
            return false;
    for (rtr_node_id id = 0; graph->has_loops && id < graph->nodes.count; id++)
        if (graph->nodes.items[id].kind == RTR_NODE_FEEDBACK)
            window->nodes[id].value = rtr_estimate_points(window, graph->nodes.items[id].left)->value;
    return true;
}

rtr_amount rtr_estimate_at(const rtr_estimate_window *window, rtr_node_id node, uint32_t time)
{
    const rtr_estimate_point *point = rtr_estimate_points(window, node);
    while (point[1].time <= time)
        point++;
    return amount_of(window, node, point->value);
}
