#include "replay/cut_checks.h"

#include "replay/restore.h"
#include "trace/model/memory_check.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool add_check(rtr_cut_checks *checks, rtr_column column, rtr_error *error)
{
    rtr_trace *cut = checks->cut;
    const rtr_column_info *info = &rtr_trace_header(cut)->columns.items[column];
    const char *suffix = strrchr(info->name, '.');
    bool stands_in = suffix && strcmp(suffix, RTR_CHECK_SUFFIX) == 0;
    bool is_output = strcmp(info->name, RTR_NAME_PICTURE) == 0 || strcmp(info->name, RTR_NAME_AUDIO) == 0;
    if (!stands_in && !is_output)
        return true;
    uint64_t first = rtr_trace_first_frame(cut);
    rtr_cut_check check = {.name = info->name, .column = column, .exact_from = first};
    check.in_doubt = is_output && info->flags & RTR_COLUMN_UNRESTORED &&
                     rtr_trace_property_is(cut, RTR_KEY_START, RTR_START_KEYFRAME);
    if (!RTR_ARRAY_PUSH(checks->signals, check))
        return rtr_fail_memory(error);
    rtr_cut_check *added = &checks->signals.items[checks->signals.count - 1];
    return stands_in || rtr_lookahead_open(&added->recorded, cut, column, first, error);
}

bool rtr_cut_checks_open(rtr_cut_checks *checks, rtr_trace *cut, rtr_error *error)
{
    *checks = (rtr_cut_checks){.cut = cut};
    for (rtr_column column = 0; column < rtr_trace_column_count(cut); column++)
        if (!add_check(checks, column, error))
            return false;
    return true;
}

/* The replay does not compare what is in doubt, so these come from its writer. */
static bool learn_output(rtr_cut_check *check, const rtr_writer *writer, rtr_running_edge edge, rtr_error *error)
{
    uint64_t frame = rtr_writer_frame(writer) - 1;
    rtr_column live;
    if (!rtr_header_find_column(rtr_writer_header(writer), check->name, &live))
        return true;
    if (!rtr_lookahead_reach(&check->recorded, frame, error))
        return false;
    if (check->recorded.value != rtr_writer_signal(writer, live))
        check->exact_from = frame + 1;
    check->has_edge[edge] = rtr_writer_running_hash(writer, live, &check->edges[edge]);
    return true;
}

bool rtr_cut_checks_learn(rtr_cut_checks *checks, rtr_replay *replay, rtr_error *error)
{
    const rtr_writer *writer = rtr_session_writer(rtr_replay_session(replay));
    const rtr_verifier *verifier = rtr_replay_verifier(replay);
    uint64_t frame = rtr_writer_frame(writer) - 1;
    uint64_t first = rtr_trace_first_frame(checks->cut);
    bool in_first_span = first % RTR_RUNNING_SPAN && (frame - 1) / RTR_RUNNING_SPAN == first / RTR_RUNNING_SPAN;
    rtr_running_edge edge = in_first_span || (first && frame == first) ? RTR_RUNNING_FIRST : RTR_RUNNING_LAST;
    for (rtr_cut_check *check = checks->signals.items; check != RTR_ARRAY_END(checks->signals); check++) {
        if (!check->recorded.cursor)
            check->has_edge[edge] = rtr_verifier_running_hash(verifier, check->column, &check->edges[edge]);
        else if (!learn_output(check, writer, edge, error))
            return false;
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
    for (size_t i = 0; i < checks->signals.count; i++)
        if (!keep(&checks->signals.items[i], checks->cut, error))
            return false;
    return true;
}

void rtr_cut_checks_close(rtr_cut_checks *checks)
{
    for (size_t i = 0; i < checks->signals.count; i++)
        rtr_cursor_close(checks->signals.items[i].recorded.cursor);
    free(checks->signals.items);
}
