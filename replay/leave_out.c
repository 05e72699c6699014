#include "replay/leave_out.h"

#include "replay/restore.h"
#include "replay/symbols.h"
#include "trace/query/range_list.h"
#include "trace/read/source.h"

#include <stdlib.h>

/* A trace with the columns and the map that the recording would have, and nothing in them. */
static bool make_outline(rtr_session *session, const char *name, rtr_trace **outline, rtr_error *error)
{
    if (!rtr_session_writer(session) && !rtr_session_attach(session, NULL, 0, error))
        return false;
    rtr_header header;
    if (!rtr_header_copy(rtr_writer_header(rtr_session_writer(session)), &header, error))
        return false;
    header.frame_count = 1;
    return rtr_trace_assemble(name, &header, &(rtr_chunk_list){0}, NULL, outline, error);
}

bool rtr_leave_out(rtr_session *session, const char *list, const char *content, const char *symbols,
                   rtr_warnings warnings, rtr_error *error)
{
    rtr_trace *outline;
    if (!make_outline(session, content, &outline, error))
        return false;
    rtr_ranges ranges = {0};
    bool ok = rtr_trace_use_symbols(outline, symbols, content, warnings, error) &&
              rtr_range_list_parse(outline, list, &ranges, error);
    if (ok)
        rtr_session_leave_out(session, &ranges);
    free(ranges.items);
    rtr_trace_close(outline);
    return ok;
}
