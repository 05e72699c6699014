#include "replay/cut_checks.h"

#include "replay/restore.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

bool rtr_cut_checks_open(rtr_cut_checks *checks, rtr_trace *cut, rtr_error *error)
{
    *checks = (rtr_cut_checks){cut, {{.name = RTR_NAME_PICTURE}, {.name = RTR_NAME_AUDIO}}};
    uint64_t first = rtr_trace_first_frame(cut);
    for (size_t i = 0; i < RTR_COUNT(checks->signals); i++) {
        rtr_cut_check *check = &checks->signals[i];
        rtr_column column;
        if (!rtr_trace_find_column(cut, check->name, &column))
            continue;
        check->in_doubt = rtr_trace_header(cut)->columns.items[column].flags & RTR_COLUMN_UNRESTORED &&
                          rtr_trace_property_is(cut, RTR_KEY_START, RTR_START_KEYFRAME);
        check->exact_from = first;
        if (!rtr_lookahead_open(&check->recorded, cut, column, first, error))
            return false;
    }
    return true;
}

bool rtr_cut_checks_learn(rtr_cut_checks *checks, const rtr_writer *writer, rtr_error *error)
{
    uint64_t frame = rtr_writer_frame(writer) - 1;
    uint64_t first = rtr_trace_first_frame(checks->cut);
    for (size_t i = 0; i < RTR_COUNT(checks->signals); i++) {
        rtr_cut_check *check = &checks->signals[i];
        rtr_column live;
        if (!check->recorded.cursor || !rtr_header_find_column(rtr_writer_header(writer), check->name, &live))
            continue;
        if (!rtr_lookahead_reach(&check->recorded, frame, error))
            return false;
        if (check->recorded.value != rtr_writer_signal(writer, live))
            check->exact_from = frame + 1;
        bool in_first_span = first % RTR_RUNNING_SPAN && (frame - 1) / RTR_RUNNING_SPAN == first / RTR_RUNNING_SPAN;
        rtr_running_edge edge = in_first_span ? RTR_RUNNING_FIRST : RTR_RUNNING_LAST;
        check->has_edge[edge] = rtr_writer_running_hash(writer, live, &check->edges[edge]);
    }
    return true;
}

static bool keep(const rtr_cut_check *check, rtr_trace *cut, rtr_error *error)
{
    rtr_header *header = rtr_trace_edit_header(cut);
    char key[RTR_RUNNING_TEXT];
    char text[RTR_RUNNING_TEXT];
    for (rtr_running_edge edge = 0; edge < RTR_RUNNING_EDGES; edge++) {
        if (!check->has_edge[edge] || check->edges[edge].first < check->exact_from)
            continue;
        rtr_running_edge_key(check->name, edge, key);
        rtr_running_hash_format(&check->edges[edge], text, sizeof text);
        if (!rtr_header_set_property(header, key, text, error))
            return false;
    }
    if (!check->in_doubt || check->exact_from > rtr_trace_last_frame(cut))
        return true;
    snprintf(key, sizeof key, RTR_KEY_EXACT_PREFIX "%s", check->name);
    snprintf(text, sizeof text, "%" PRIu64, check->exact_from);
    return rtr_header_set_property(header, key, text, error);
}

bool rtr_cut_checks_keep(const rtr_cut_checks *checks, rtr_error *error)
{
    for (size_t i = 0; i < RTR_COUNT(checks->signals); i++)
        if (!keep(&checks->signals[i], checks->cut, error))
            return false;
    return true;
}

void rtr_cut_checks_close(rtr_cut_checks *checks)
{
    for (size_t i = 0; i < RTR_COUNT(checks->signals); i++)
        rtr_cursor_close(checks->signals[i].recorded.cursor);
}
