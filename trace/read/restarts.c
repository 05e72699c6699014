#include "trace/read/restarts.h"

#include "trace/base/text.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/read/lookahead.h"

#include <stdio.h>

typedef struct columns {
    rtr_lookahead resets;
    rtr_lookahead loads;
    rtr_lookahead saves;
} columns;

static bool follow(rtr_trace *trace, const char *name, rtr_column_kind kind, uint64_t from, rtr_lookahead *ahead,
                   rtr_error *error)
{
    rtr_column column;
    if (!rtr_trace_find_column(trace, name, &column) || rtr_trace_column_kind(trace, column) != kind)
        return true;
    if (!rtr_lookahead_open(ahead, trace, column, from, error))
        return false;
    return kind != RTR_COLUMN_SIGNAL || rtr_trace_read_signal(trace, from, column, &ahead->value, error);
}

static bool read_saved_frame(const rtr_trace *trace, rtr_cursor *saves, rtr_restart *restart, rtr_error *error)
{
    const void *bytes;
    size_t size;
    char text[sizeof "18446744073709551615"] = "";
    if (!rtr_cursor_event(saves, &bytes, &size, error))
        return false;
    if (size && size < sizeof text)
        snprintf(text, sizeof text, "%.*s", (int)size, (const char *)bytes);
    restart->knows_state = rtr_text_to_u64(text, &restart->saved_frame) && restart->saved_frame < restart->frame;
    return restart->knows_state ||
           rtr_fail(error, RTR_ERROR_INVALID, "%s: the event '%s' at frame %llu is not the number of an earlier frame",
                    rtr_trace_name(trace), RTR_NAME_LOAD_SAVED, (unsigned long long)restart->frame);
}

static bool read_frame(const rtr_trace *trace, columns *in, rtr_restart *restart, rtr_error *error)
{
    uint64_t frame = restart->frame;
    restart->loads = rtr_lookahead_time(&in->loads) == frame;
    if (!rtr_lookahead_reach(&in->resets, frame, error) || !rtr_lookahead_reach(&in->loads, frame, error))
        return false;
    restart->resets = in->resets.value != 0;
    if (frame && !rtr_lookahead_reach(&in->saves, frame - 1, error))
        return false;
    if (!restart->loads || rtr_lookahead_time(&in->saves) != frame)
        return true;
    return read_saved_frame(trace, in->saves.cursor, restart, error);
}

static bool list(const rtr_trace *trace, columns *in, uint64_t from, uint64_t to, rtr_restarts *restarts,
                 rtr_error *error)
{
    for (uint64_t frame = from; frame <= to;) {
        rtr_restart restart = {.frame = frame};
        if (!read_frame(trace, in, &restart, error))
            return false;
        if ((restart.resets || restart.loads) && !RTR_ARRAY_PUSH(*restarts, restart))
            return rtr_fail_memory(error);
        if (restarts->count > RTR_MAX_RESTARTS)
            return rtr_fail(error, RTR_ERROR_LIMIT, "%s: more than %d frames have a reset or a state load",
                            rtr_trace_name(trace), RTR_MAX_RESTARTS);
        uint64_t next_stop = RTR_MIN(rtr_lookahead_time(&in->resets), rtr_lookahead_time(&in->loads));
        frame = restart.resets ? frame + 1 : next_stop;
    }
    return true;
}

bool rtr_trace_list_restarts(rtr_trace *trace, uint64_t from, uint64_t to, rtr_restarts *restarts, rtr_error *error)
{
    columns in = {0};
    restarts->count = 0;
    bool ok = follow(trace, RTR_NAME_RESET, RTR_COLUMN_SIGNAL, from, &in.resets, error) &&
              follow(trace, RTR_NAME_LOAD, RTR_COLUMN_EVENT, from, &in.loads, error) &&
              follow(trace, RTR_NAME_LOAD_SAVED, RTR_COLUMN_EVENT, from, &in.saves, error) &&
              list(trace, &in, from, to, restarts, error);
    rtr_cursor_close(in.resets.cursor);
    rtr_cursor_close(in.loads.cursor);
    rtr_cursor_close(in.saves.cursor);
    return ok;
}
