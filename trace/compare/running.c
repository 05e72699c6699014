#include "trace/compare/running.h"

#include "trace/base/error.h"
#include "trace/read/inspect.h"

static bool fail_damaged(const rtr_trace *trace, rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: one of its running hashes is malformed", rtr_trace_name(trace));
}

bool rtr_running_reader_open(rtr_running_reader *reader, rtr_trace *trace, const char *signal, uint64_t frame,
                             rtr_error *error)
{
    *reader = (rtr_running_reader){.trace = trace};
    char name[RTR_RUNNING_TEXT];
    for (rtr_running_edge edge = 0; edge < RTR_RUNNING_EDGES; edge++) {
        rtr_running_edge_key(signal, edge, name);
        const char *text = rtr_trace_property(trace, name);
        if (text && !rtr_running_hash_parse(text, &reader->edges[edge]))
            return fail_damaged(trace, error);
        reader->has_edge[edge] = text && reader->edges[edge].last >= frame;
    }
    snprintf(name, sizeof name, "%s" RTR_RUNNING_SUFFIX, signal);
    rtr_column column;
    if (rtr_trace_find_column(trace, name, &column) && rtr_trace_column_kind(trace, column) == RTR_COLUMN_EVENT &&
        !rtr_lookahead_open(&reader->events, trace, column, frame, error))
        return false;
    return rtr_running_reader_pass(reader, error);
}

bool rtr_running_reader_pass(rtr_running_reader *reader, rtr_error *error)
{
    uint64_t frame = rtr_lookahead_time(&reader->events);
    rtr_running_edge earliest = RTR_RUNNING_EDGES;
    for (rtr_running_edge edge = 0; edge < RTR_RUNNING_EDGES; edge++) {
        if (reader->has_edge[edge] && reader->edges[edge].last < frame) {
            earliest = edge;
            frame = reader->edges[edge].last;
        }
    }
    reader->more = frame != UINT64_MAX;
    if (!reader->more)
        return true;
    if (earliest != RTR_RUNNING_EDGES) {
        reader->next = reader->edges[earliest];
        reader->has_edge[earliest] = false;
        return true;
    }
    const rtr_cursor *cursor = reader->events.cursor;
    if (!rtr_running_hash_decode(rtr_cursor_event_body(cursor), (size_t)rtr_cursor_value(cursor), frame, &reader->next))
        return fail_damaged(reader->trace, error);
    return rtr_lookahead_pass(&reader->events, error);
}

void rtr_running_reader_close(rtr_running_reader *reader)
{
    rtr_cursor_close(reader->events.cursor);
}

static bool precedes(const rtr_running_hash *a, const rtr_running_hash *b)
{
    return a->last < b->last || (a->last == b->last && a->first < b->first);
}

static void compare_hashes(rtr_running_hash a, const rtr_running_hash *b, uint64_t from, uint64_t to,
                           rtr_running_difference *found)
{
    if (a.first != b->first || a.last != b->last || a.value == b->value)
        return;
    rtr_running_hash_locate(&a, b->value);
    if (a.first >= from && a.last <= to)
        *found = (rtr_running_difference){true, a.first, a.last};
}

bool rtr_running_compare(rtr_trace *a, rtr_trace *b, const char *signal, uint64_t from, uint64_t to,
                         rtr_running_difference *found, rtr_error *error)
{
    *found = (rtr_running_difference){0};
    rtr_running_reader in_a = {0};
    rtr_running_reader in_b = {0};
    bool ok = rtr_running_reader_open(&in_a, a, signal, from, error) &&
              rtr_running_reader_open(&in_b, b, signal, from, error);
    while (ok && in_a.more && in_b.more && in_a.next.first <= to && !found->differs) {
        compare_hashes(in_a.next, &in_b.next, from, to, found);
        ok = rtr_running_reader_pass(precedes(&in_b.next, &in_a.next) ? &in_b : &in_a, error);
    }
    rtr_running_reader_close(&in_a);
    rtr_running_reader_close(&in_b);
    return ok;
}
