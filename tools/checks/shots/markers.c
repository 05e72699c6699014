#include "tools/checks/shots/markers.h"

#include "trace/model/names.h"

#include <ctype.h>
#include <string.h>

bool shot_list_markers(rtr_trace *trace, shot_markers *markers, rtr_error *error)
{
    rtr_column column;
    rtr_cursor *pictures = NULL;
    if (rtr_trace_find_column(trace, RTR_NAME_SCREENSHOT, &column) && !rtr_cursor_open(trace, column, &pictures, error))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < rtr_trace_marker_count(trace); i++) {
        shot_marker marker;
        marker.label = rtr_trace_marker_at(trace, i, &marker.frame);
        rtr_step step = pictures ? rtr_cursor_seek(pictures, marker.frame, error) : RTR_STEP_END;
        marker.is_shot = step == RTR_STEP_MOVED && rtr_cursor_time(pictures) == marker.frame;
        ok = step != RTR_STEP_FAILED && (RTR_ARRAY_PUSH(*markers, marker) || rtr_fail_memory(error));
    }
    if (pictures)
        rtr_cursor_close(pictures);
    return ok;
}

static void put_quoted(rtr_buffer *out, const char *text)
{
    rtr_buffer_printf(out, "\"");
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        rtr_buffer_printf(out, iscntrl(*byte) ? "\\x%02x" : strchr("\"\\", *byte) ? "\\%c" : "%c", *byte);
    rtr_buffer_printf(out, "\"");
}

void shot_put_label(rtr_buffer *out, const char *label)
{
    bool plain = !strchr("\"#", label[0]);
    for (const unsigned char *byte = (const unsigned char *)label; *byte; byte++)
        plain = plain && *byte != ' ' && !iscntrl(*byte);
    if (plain)
        rtr_buffer_printf(out, "%s", label);
    else
        put_quoted(out, label);
}
