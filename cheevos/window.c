/* Evaluating the graph over a window of frames. */
#include "cheevos/graph.h"

/* Writes a node's points, dropping those that change nothing. */
typedef struct output {
    rtr_point *next;
    uint64_t last; /* no 32-bit value at first */
} output;

static inline void put(output *out, uint32_t time, uint32_t value)
{
    *out->next = (rtr_point){time, value};
    out->next += value != out->last;
    out->last = value;
}

static inline bool open_output(rtr_graph *graph, size_t most, output *out)
{
    if (!RTR_ARRAY_RESERVE(graph->points, graph->points.count + most + 1))
        return false;
    *out = (output){graph->points.items + graph->points.count, UINT64_MAX};
    return true;
}

static inline void close_output(rtr_graph *graph, rtr_node_id id, size_t first, rtr_point *end)
{
    *end = (rtr_point){RTR_NEVER, 0};
    graph->points.count = (size_t)(end - graph->points.items) + 1;
    graph->states.items[id].first_point = first;
    graph->states.items[id].point_count = (uint32_t)(graph->points.count - 1 - first);
}

static bool ask_peek(rtr_graph *graph, uint32_t address, uint32_t bytes, rtr_error *error)
{
    /* Bytes past the end of the address space are 0. */
    size_t size = (size_t)RTR_MIN(bytes, (uint64_t)UINT32_MAX + 1 - address);
    uint32_t value = graph->peek(graph->peek_user, address, size);
    graph->memory.series.count = 0;
    return rtr_series_add(&graph->memory.series, graph->memory.first_frame, value) || rtr_fail_memory(error);
}

/* Adds the values at an address to a node's points, which have none at these times yet. `unrecorded` may be NULL. */
static inline bool append_memory(rtr_graph *graph, rtr_point place, uint32_t end, uint32_t bytes, output *out,
                                 rtr_unrecorded *unrecorded, rtr_error *error)
{
    const rtr_series *series = &graph->memory.series;
    uint64_t window = graph->memory.first_frame;
    uint64_t last = out->last;
    bool ok = graph->peek ? ask_peek(graph, place.value, bytes, error)
                          : rtr_memory_read(&graph->memory, place.value, bytes, place.time, end, unrecorded, error);
    if (!ok)
        return false;
    if (!open_output(graph, series->count, out))
        return rtr_fail_memory(error);
    size_t repeated = (uint64_t)series->values[0] == last;
    rtr_point *next = out->next;
    for (size_t i = repeated; i < series->count; i++)
        *next++ = (rtr_point){(uint32_t)(series->times[i] - window), (uint32_t)series->values[i]};
    *out = (output){next, (uint64_t)series->values[series->count - 1]};
    graph->points.count = (size_t)(next - graph->points.items);
    graph->is_still &= series->count == 1;
    return true;
}

static void note_miss(rtr_graph *graph, size_t id, rtr_unrecorded unrecorded)
{
    rtr_node_state *state = &graph->states.items[id];
    if (!unrecorded.bits || state->missed)
        return;
    graph->has_missed = state->missed = true;
    state->missed_at = unrecorded.address;
}

static bool load_read(rtr_graph *graph, rtr_node_id id, rtr_error *error)
{
    const rtr_node *node = &graph->nodes.items[id];
    size_t first = graph->points.count;
    output out = {.last = UINT64_MAX};
    if (!append_memory(graph, (rtr_point){0, node->left}, graph->length, node->detail, &out, NULL, error))
        return false;
    close_output(graph, id, first, out.next);
    return true;
}

static bool load_read_through(rtr_graph *graph, rtr_node_id id, rtr_error *error)
{
    const rtr_node *node = &graph->nodes.items[id];
    size_t first = graph->points.count;
    output out = {.last = UINT64_MAX};
    size_t index = 0;
    do {
        const rtr_point *pointer = rtr_graph_points(graph, node->left) + index;
        uint32_t end = RTR_MIN(pointer[1].time, graph->length);
        rtr_unrecorded unrecorded = {0};
        if (!append_memory(graph, *pointer, end, node->detail, &out, &unrecorded, error))
            return false;
        note_miss(graph, id, unrecorded);
    } while (++index < graph->states.items[node->left].point_count);
    close_output(graph, id, first, out.next);
    return true;
}

static inline void put_delta(output *out, const rtr_point *in, uint32_t length, rtr_history *history)
{
    put(out, 0, history->value);
    for (; in->time != RTR_NEVER; in++) {
        if (in->time + 1 < length)
            put(out, in->time + 1, in->value);
    }
    history->value = in[-1].value;
}

static inline void put_prior(output *out, const rtr_point *in, rtr_history *history)
{
    for (; in->time != RTR_NEVER; in++) {
        if (in->value != history->value)
            *history = (rtr_history){in->value, history->value};
        put(out, in->time, history->prior);
    }
}

/* A comparison with a constant is a test for a range of values, which needs no choice of operator in its loop. */
static inline void put_comparison(output *out, rtr_operator op, const rtr_point *in, uint32_t constant)
{
    uint32_t low = op == RTR_OP_AT_MOST || op == RTR_OP_GREATER ? 0 : constant;
    uint32_t high = op == RTR_OP_AT_LEAST || op == RTR_OP_LESS ? UINT32_MAX : constant;
    bool outside = op == RTR_OP_UNEQUAL || op == RTR_OP_GREATER || op == RTR_OP_LESS;
    for (; in->time != RTR_NEVER; in++) {
        uint32_t truth = (in->value - low <= high - low) != outside;
        if (truth != out->last)
            put(out, in->time, truth);
    }
}

static inline void put_applied(output *out, const rtr_graph *graph, const rtr_node *node)
{
    rtr_operator op = (rtr_operator)node->detail;
    const rtr_point *left = rtr_graph_points(graph, node->left);
    const rtr_point *right = rtr_graph_points(graph, node->right);
    bool left_float = graph->nodes.items[node->left].is_float;
    bool right_float = graph->nodes.items[node->right].is_float;
    bool integers = !left_float && !right_float && !node->is_float;
    if (integers && right[1].time == RTR_NEVER && left[1].time != RTR_NEVER && rtr_operator_compares(op)) {
        put_comparison(out, op, left, right->value);
        return;
    }
    for (uint32_t time = 0;;) {
        if (integers) {
            put(out, time, rtr_integer_apply(op, left->value, right->value));
        } else {
            rtr_number result =
                rtr_number_apply(op, (rtr_number){left->value, left_float}, (rtr_number){right->value, right_float});
            put(out, time, rtr_number_convert(result, node->is_float).bits);
        }
        time = RTR_MIN(left[1].time, right[1].time);
        if (time == RTR_NEVER)
            return;
        left += left[1].time == time;
        right += right[1].time == time;
    }
}

/* Most nodes of most windows are constants, or integer arithmetic on values that hold still. */
static inline bool find_still_value(const rtr_graph *graph, const rtr_node *node, uint32_t *value)
{
    const rtr_node *nodes = graph->nodes.items;
    const rtr_node_state *states = graph->states.items;
    *value = node->detail;
    if (node->kind == RTR_NODE_FEEDBACK)
        *value = graph->histories.items[states[node - nodes].history].value;
    if (node->kind != RTR_NODE_APPLY)
        return node->kind == RTR_NODE_CONSTANT || node->kind == RTR_NODE_FEEDBACK;
    if ((states[node->left].point_count | states[node->right].point_count) != 1 ||
        (node->is_float | nodes[node->left].is_float | nodes[node->right].is_float))
        return false;
    *value = rtr_integer_apply((rtr_operator)node->detail, rtr_graph_points(graph, node->left)->value,
                               rtr_graph_points(graph, node->right)->value);
    return true;
}

static inline bool compute(rtr_graph *graph, rtr_node_id id)
{
    const rtr_node *node = &graph->nodes.items[id];
    const rtr_node_state *states = graph->states.items;
    size_t first = graph->points.count;
    output out;
    uint32_t still;
    if (find_still_value(graph, node, &still)) {
        if (!open_output(graph, 1, &out))
            return false;
        *out.next = (rtr_point){0, still};
        close_output(graph, id, first, out.next + 1);
        return true;
    }
    size_t most = (size_t)states[node->left].point_count + states[node->right].point_count + 1;
    if (!open_output(graph, most, &out))
        return false;
    const rtr_point *in = rtr_graph_points(graph, node->left);
    switch (node->kind) {
    case RTR_NODE_APPLY:
        put_applied(&out, graph, node);
        break;
    case RTR_NODE_DELTA:
        put_delta(&out, in, graph->length, &graph->histories.items[states[id].history]);
        break;
    case RTR_NODE_PRIOR:
        put_prior(&out, in, &graph->histories.items[states[id].history]);
        break;
    case RTR_NODE_DECODE:
        for (; in->time != RTR_NEVER; in++)
            put(&out, in->time, rtr_size_decode((rtr_size)node->detail, in->value).bits);
        break;
    default:
        for (; in->time != RTR_NEVER; in++)
            put(&out, in->time, rtr_decode_bcd(in->value));
    }
    close_output(graph, id, first, out.next);
    return true;
}

static void feed_back(rtr_graph *graph)
{
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const rtr_node *node = &graph->nodes.items[id];
        if (node->kind == RTR_NODE_FEEDBACK)
            graph->histories.items[graph->states.items[id].history].value = rtr_graph_points(graph, node->left)->value;
    }
}

bool rtr_graph_load(rtr_graph *graph, uint64_t from, uint32_t length, rtr_error *error)
{
    graph->points.count = 0;
    graph->length = length;
    graph->is_still = true;
    rtr_memory_enter(&graph->memory, from, length);
    for (size_t i = 0; i < graph->reads.count; i++)
        if (!load_read(graph, graph->reads.items[i], error))
            return false;
    for (rtr_node_id id = 0; id < graph->nodes.count; id++) {
        rtr_node_kind kind = graph->nodes.items[id].kind;
        if (kind == RTR_NODE_READ_THROUGH) {
            if (!load_read_through(graph, id, error))
                return false;
        } else if (kind != RTR_NODE_READ && !compute(graph, id)) {
            return rtr_fail_memory(error);
        }
    }
    if (graph->has_loops)
        feed_back(graph);
    return true;
}

void rtr_graph_start_trace(rtr_graph *graph, rtr_trace *trace)
{
    rtr_memory_start_trace(&graph->memory, trace);
    graph->has_missed = false;
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const rtr_node *node = &graph->nodes.items[id];
        graph->states.items[id].missed = false;
        if (node->kind == RTR_NODE_READ)
            note_miss(graph, id, rtr_memory_unrecorded(&graph->memory, node->left, node->detail));
    }
}

void rtr_graph_forget(rtr_graph *graph)
{
    for (size_t i = 0; i < graph->histories.count; i++)
        graph->histories.items[i] = (rtr_history){0};
}

bool rtr_graph_list_reads(const rtr_graph *graph, rtr_ranges *reads)
{
    for (const rtr_node *node = graph->nodes.items; node != RTR_ARRAY_END(graph->nodes); node++) {
        if (node->kind == RTR_NODE_READ && !rtr_ranges_add(reads, (rtr_range){node->left, node->detail}))
            return false;
        if (node->kind != RTR_NODE_READ_THROUGH)
            continue;
        for (const rtr_point *pointer = rtr_graph_points(graph, node->left); pointer->time != RTR_NEVER; pointer++)
            if (!rtr_ranges_add(reads, (rtr_range){pointer->value, node->detail}))
                return false;
    }
    return true;
}

rtr_number rtr_graph_value_at(const rtr_graph *graph, rtr_node_id node, uint32_t time)
{
    const rtr_point *points = rtr_graph_points(graph, node);
    for (size_t count = graph->states.items[node].point_count; count > 1; count -= count / 2)
        if (points[count / 2].time <= time)
            points += count / 2;
    return (rtr_number){points->value, graph->nodes.items[node].is_float};
}
